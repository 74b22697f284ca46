# Any Debian-based image with Node 24 will do.
ARG BASE_IMAGE=node:24-bookworm-slim

FROM ${BASE_IMAGE} AS dependencies
# better-sqlite3 is compiled when no prebuilt binary can be had, against the headers that come with Node.
RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
 && npm_config_nodedir="$(node -p 'path.resolve(process.execPath, "../..")')" npm rebuild better-sqlite3 \
 && cd node_modules/better-sqlite3 \
 && rm -rf deps src build/deps build/Release/obj build/Release/obj.target build/Release/*.a

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
# Packing builds the program, and gives the image the same files as the npm package.
RUN npm pack --loglevel=warn && mkdir /app && tar -xzf sundew-*.tgz -C /app --strip-components=1

FROM ${BASE_IMAGE}
LABEL org.opencontainers.image.title="Sundew" \
      org.opencontainers.image.description="A self-hosted email honeypot"
COPY --from=dependencies /app/node_modules /app/node_modules
COPY --from=build /app /app
RUN chmod 755 /app/bin/sundew.js \
 && ln -s /app/bin/sundew.js /usr/local/bin/sundew \
 && install -d -o 1000 -g 1000 -m 700 /data
# Temporary files go to the volume too, so that the root can be read-only.
ENV NODE_ENV=production SUNDEW_DATA_DIR=/data SUNDEW_HTTP_HOST=0.0.0.0 TMPDIR=/data
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 2525 8025
HEALTHCHECK --interval=30s --timeout=10s --start-period=5m CMD ["node", "/app/dist/workers/health.js"]
ENTRYPOINT ["sundew"]
CMD ["serve"]
