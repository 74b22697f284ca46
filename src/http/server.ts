import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { readKeyPair, watchKeyPair } from "../config/certificate-watch.ts";
import { codeOf, Failure } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";

export interface HttpServer {
  readonly port: number;
  stop(graceMs: number): Promise<void>;
}

export async function startHttpServer(settings: Settings["http"], log: Log, app: RequestListener): Promise<HttpServer> {
  const server = createListener(settings, log, app);
  // Longer than a reverse proxy keeps a connection, so that the proxy is the one to close it.
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen(settings.port, settings.host), "listening");
  } catch (error) {
    server.emit("close");
    const where = `${settings.host} port ${settings.port}`;
    throw new Failure(
      "unavailable",
      codeOf(error) === "EADDRINUSE"
        ? `Cannot serve HTTP: ${where} is in use. Stop the program that has it, or set SUNDEW_HTTP_PORT to another port.`
        : `Cannot serve HTTP on ${where} (${codeOf(error)}). Set SUNDEW_HTTP_HOST and SUNDEW_HTTP_PORT to an address of this machine and a port above 1023.`,
    );
  }
  return {
    port: (server.address() as AddressInfo).port,
    async stop(graceMs) {
      const impatience = setTimeout(() => server.closeAllConnections(), graceMs);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(impatience);
    },
  };
}

function createListener(
  { tls_cert: certFile, tls_key: keyFile }: Settings["http"],
  log: Log,
  app: RequestListener,
): Server {
  if (!certFile && !keyFile) return createServer(app);
  if (!certFile || !keyFile)
    throw new Failure("validation_error", "Set both http.tls_cert and http.tls_key, or neither.");
  const server = createTlsServer(readKeyPair({ certFile, keyFile }), app);
  return server.on(
    "close",
    watchKeyPair({ certFile, keyFile }, log, (pair) => server.setSecureContext(pair)),
  );
}

/** A host as it stands in a URL that works on this machine. */
export function localHost(host: string | null): string {
  if (host === null || host === "0.0.0.0" || host === "::") return "localhost";
  return isIPv6(host) ? `[${host}]` : host;
}

/** The base of every link, with no trailing slash. It never comes from a request's Host header. */
export function publicUrlOf(settings: Settings["http"], port = settings.port): string {
  const scheme = settings.tls_cert ? "https" : "http";
  return settings.public_url?.replace(/\/+$/, "") ?? `${scheme}://${localHost(settings.host)}:${port}`;
}
