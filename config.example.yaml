## Sundew's settings, with their defaults. To change one, remove the "# " before it, and restart.
## The environment overrides this file: smtp.port is SUNDEW_SMTP_PORT, and so on.

## The folder of the database, the TLS files and sundew.yaml.
# data_dir: ./data

smtp:
  ## The address to listen on. Unset means all interfaces, IPv4 and IPv6.
  # host: null
  ## The port to listen on. Publish or forward it as port 25.
  # port: 2525
  ## The name in the greeting and the certificate. sundew init sets it from --domain; unset means the machine's
  ## name.
  # hostname: null
  ## A larger message gets 552.
  # max_message_size: 50 MB
  ## Recipients of one message. The next gets 452, and is retried.
  # max_recipients: 100
  ## Open connections. When full, the slowest connection of the largest source makes room.
  # max_connections: 1000
  ## Open connections of one address. An IPv6 /64 is one.
  # max_connections_per_ip: 50
  ## Bytes of unstored messages over all connections, and never less than twice max_message_size. When full, the
  ## largest message of the heaviest source gets 452.
  # max_memory: 256 MB
  ## Unknown, malformed or misplaced commands before a 421. Refused recipients do not count.
  # max_bad_commands: 20
  ## Bytes in a command line. A longer one ends the connection.
  # max_command_length: 4096
  ## A client that is silent for this long gets 421.
  # idle_timeout: 5m
  ## A connection that has been open for this long gets 421.
  # max_connection_time: 30m
  ## A pause before the greeting, which exposes more of the clients that talk too early. Unset means none.
  # greeting_delay: null
  ## A PEM certificate chain for STARTTLS, read again when it is renewed. Unset means a self-signed certificate.
  # tls_cert: null
  ## The PEM private key of tls_cert, without a passphrase.
  # tls_key: null
  ## Load balancers that start each connection with a PROXY header, version 1 or 2. From these peers it is required.
  # proxy_networks: []
  ## Upstream mail servers whose Received header supplies the real source. max_connections_per_ip spares them.
  # trusted_relays: []

http:
  ## The address that the API and the console listen on.
  # host: 127.0.0.1
  ## Their port.
  # port: 8025
  ## The address that users reach Sundew at. Every link is built from it. Unset means the host and port above.
  # public_url: null
  ## Reverse proxies whose X-Forwarded-For header names the client.
  # trusted_proxies: []
  ## A PEM certificate chain, to serve HTTPS. Reloaded when it is renewed.
  # tls_cert: null
  ## The PEM private key of http.tls_cert.
  # tls_key: null

dns:
  ## Look up SPF, DKIM, DMARC and reverse DNS for each message.
  # enabled: true
  ## Resolvers, as IP or IP:port. Empty means the system's.
  # servers: []
  ## The time for all the look-ups of one message. What is left open is unknown.
  # timeout: 5s
  ## Let private and loopback sources fail SPF and reverse DNS. Off, since such an address usually hides the real
  ## one.
  # judge_private_sources: false

analysis:
  ## Child processes that parse and score mail. 0 means one a core, up to 4.
  # processes: 0
  ## The time that one message may take before its process is ended.
  # timeout: 15s
  ## The memory that one analysis process may use before it is ended.
  # max_memory: 768 MB
  ## Once mail has waited this long for analysis, the heaviest sources get 451.
  # max_backlog: 5m

scoring:
  ## Your own domains. Mail that imitates one of them is flagged.
  # protected_domains: []
  ## Full names of colleagues. Mail that uses one from outside the protected domains is flagged.
  # protected_names: []
  ## Points for rules, by code, in place of the shipped ones. 0 turns a rule off.
  # weights: {}
  ## Your own rules, each with a name, a field, an RE2 pattern and points; category and description are optional.
  # custom_rules: []

clamav:
  ## clamd's socket, as a path or host:port. Unset means no ClamAV scan.
  # socket: null
  ## The time to wait for clamd's verdict. A message without one is scanned later.
  # timeout: 8s

geoip:
  ## An MMDB file of countries, in place of the bundled one.
  # country_file: null
  ## An MMDB file of autonomous systems. Unset means no ASN is recorded.
  # asn_file: null

intel:
  ## A campaign raises pattern.detected at this many messages.
  # campaign_size: 10
  ## A burst is at least this many emails to a honeypot in an hour.
  # burst_minimum: 50
  ## A burst is also at least this many times the honeypot's usual rate.
  # burst_factor: 10
  ## A source harvests when it tries this many unknown or catch-all addresses with no pause of an hour.
  # harvest_addresses: 20

feeds:
  ## How long a message counts as evidence for a feed entry.
  # lifetime: 7d
  ## The distinct messages that an entry needs within that time.
  # min_messages: 3
  ## The spam, phishing or malware score from which a message is evidence.
  # min_score: 75
  ## The name under which STIX, TAXII and MISP output is published.
  # publisher: Sundew

webhooks:
  ## Private, loopback or link-local ranges that webhooks may call, such as 10.0.0.0/8. Public addresses need no
  ## entry.
  # allow_networks: []
  ## The time that an endpoint has to answer.
  # timeout: 15s
  ## The most requests that one endpoint gets at a time.
  # parallel_requests: 32
  ## How long an event waits for an endpoint or the syslog server before it fails.
  # retry_for: 3d
  ## How long a finished delivery stays in the log, and can be sent again.
  # keep_deliveries: 7d
  ## The messages that a chat webhook may get in a row before a flood is folded.
  # chat_burst: 5
  ## During a flood, a chat webhook gets one summary in this time.
  # chat_interval: 5m

syslog:
  ## The syslog server, as udp://host:514, tcp://host:514 or tls://host:6514. Unset means no syslog.
  # url: null
  ## The body of each RFC 5424 message.
  # format: json
  ## How messages are told apart over TCP and TLS. Use newline for a collector that reads lines.
  # framing: octet-counting
  ## The facility's number: 16 to 23 are local0 to local7.
  # facility: 16
  ## The events to send.
  # events: [ email.received, threat.detected, pattern.detected, system.warning ]
  ## Only events of these honeypots, by id or address. Empty means all.
  # honeypots: []
  ## Only events of honeypots with one of these tags. Empty means all.
  # tags: []
  ## Only events of these threat types. Empty means all.
  # threat_types: []
  ## Only events with at least this threat score.
  # min_score: 0
  ## Send the audit log too.
  # audit: false
  ## A PEM file of the authorities to trust. Unset means the public ones.
  # tls_ca: null
  ## A PEM client certificate, for a server that asks for one.
  # tls_cert: null
  ## The PEM private key of syslog.tls_cert.
  # tls_key: null

outbound:
  ## The relay for sign-in links and reports, as smtp://user:password@host:587 or smtps://…. Percent-encode /, ? and
  ## # in the password.
  # smtp_url: null
  ## The sender of that mail. Unset means the relay's user name if that is an address, else sundew@ and
  ## smtp.hostname.
  # from: null
  ## verify insists on TLS with a valid certificate, unverified on TLS with any, and off skips STARTTLS. auto is
  ## verify, but asks nothing of a relay on loopback.
  # tls: auto
  ## How long the relay may stay silent.
  # timeout: 30s

reports:
  ## A name for the title block of reports, such as your company's.
  # organisation: null
  ## The paper size of PDF reports.
  # paper: a4
  ## A report that takes longer to generate fails.
  # timeout: 10m
  ## Remove generated reports after this long, such as 1y. Unset keeps them.
  # max_age: null

storage:
  ## Senders get 452 once less is free. On a small disk, at most a tenth of it.
  # min_free: 256 MB

retention:
  ## Remove raw messages, and so their bodies and attachments, after this long, such as 90d. Their emails stay.
  ## Unset keeps them.
  # raw_max_age: null
  ## Remove emails after this long, such as 2y. Unset keeps them.
  # max_age: null
  ## Remove the oldest emails while the database is larger than this, such as 50 GB. Unset means no limit.
  # max_size: null
  ## How often these limits are applied.
  # interval: 1m

backup:
  ## Write a backup this often, such as 1d. Unset means never.
  # interval: null
  ## Where scheduled backups go, best on another disk. Unset means backups in the data folder.
  # folder: null
  ## Scheduled backups to keep. The oldest goes once a newer one is complete.
  # keep: 7

warnings:
  ## Warn once less is free. On a small disk, at most a fifth of it.
  # low_disk: 2 GB
  ## Warn once the disk would be full within this many days. 0 is never.
  # days_until_full: 14
  ## Warn once mail has waited this long for analysis.
  # backlog: 2m
  ## Warn once no mail has arrived for this long.
  # silence: 3d
  ## How often these limits are checked.
  # interval: 10s

log:
  ## The least severe level that is logged.
  # level: info
