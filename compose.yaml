services:
  sundew:
    build: .
    image: sundew
    container_name: sundew
    restart: unless-stopped
    ports:
      - "25:2525"
      # For this machine alone. docs/install.md shows how to reach the console from another.
      - "127.0.0.1:8025:8025"
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local

volumes:
  data:

# Before you publish an AAAA record, turn this on. Otherwise Docker hands on IPv6 senders under its own address.
# networks:
#   default:
#     enable_ipv6: true
