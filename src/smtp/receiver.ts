// The SMTP listener: who may connect, and how it starts and stops. docs/smtp.md describes what a sender sees.
import { once } from "node:events";
import type { AddressInfo, Server, Socket } from "node:net";
import { readKeyPair, watchKeyPair } from "../config/certificate-watch.ts";
import { codeOf, Failure, messageOf } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import { inNetworks } from "../config/networks.ts";
import type { Settings } from "../config/settings.ts";
import type { TlsFiles } from "./certificate.ts";
import { createConnectionTable } from "./connection-table.ts";
import type { ReceiverHooks } from "./hooks.ts";
import { createMessageMemory } from "./message-memory.ts";
import { networkOf, plainIp } from "./networks.ts";
import { type Endpoint, readProxyHeader } from "./proxy-header.ts";
import { createRefusals, type RefusalReason } from "./refusals.ts";
import { Session, type SessionContext } from "./session.ts";
import { createTransport } from "./transport.ts";

export interface ReceiverOptions {
  readonly settings: Settings["smtp"];
  readonly hostname: string;
  readonly tls: TlsFiles;
  readonly log: Log;
  readonly hooks: ReceiverHooks;
}

export interface ReceiverStats {
  readonly openConnections: number;
  /** Bytes of messages that are arriving or waiting for the store. */
  readonly bytesHeld: number;
  /** This and the rest count from the start. Refused connections are included. */
  readonly connections: number;
  readonly accepted: number;
  readonly refusals: Readonly<Partial<Record<RefusalReason, number>>>;
}

export interface Receiver {
  readonly host: string;
  readonly port: number;
  stats(): ReceiverStats;
  /** Stops accepting, sends 421 to idle clients, and gives messages in flight `graceMs` to finish. */
  stop(graceMs: number): Promise<void>;
}

const PROXY_HEADER_TIMEOUT_MS = 5000;

const LISTEN_PROBLEMS: Readonly<Record<string, string>> = {
  EADDRINUSE: "the port is in use. Stop the program that holds it, or set smtp.port to another.",
  EACCES:
    "this user may not open the port. Grant CAP_NET_BIND_SERVICE, or set smtp.port to 1024 or more and forward to it.",
  EADDRNOTAVAIL: "this machine has no such address. Correct smtp.host, or leave it unset.",
};

export async function startReceiver({ settings, hostname, tls, log, hooks }: ReceiverOptions): Promise<Receiver> {
  const isProxy = inNetworks(settings.proxy_networks);
  const isRelay = inNetworks(settings.trusted_relays);
  const sessions = createConnectionTable<Session>();
  const awaitingHeader = new Set<Socket>();
  const refusals = createRefusals(hostname, log);
  const memory = createMessageMemory(Math.max(settings.max_memory, 2 * settings.max_message_size));
  const totals = { connections: 0, accepted: 0 };
  const context: SessionContext = {
    settings,
    hostname,
    hooks,
    memory,
    refusals,
    onAccepted: () => totals.accepted++,
    onLeft: sessions.remove,
  };

  function turnAway(socket: Socket, { ip }: Endpoint, reason: RefusalReason, detail?: string): void {
    const reply = refusals.record({ reason, ip, network: networkOf(ip), detail });
    socket.on("error", () => {}).end(`${reply}\r\n`, () => socket.destroy());
  }

  function hasRoom(): boolean {
    if (sessions.size() >= settings.max_connections) sessions.nextToDrop()?.expel("displaced");
    return sessions.size() < settings.max_connections;
  }

  function admit(socket: Socket, source: Endpoint): void {
    const peer = { ...source, network: networkOf(source.ip) };
    if (sessions.countOf(peer.network) >= settings.max_connections_per_ip && !isRelay(peer.ip)) {
      turnAway(socket, source, "too_many_connections_from_source");
    } else if (!hasRoom()) turnAway(socket, source, "too_many_connections");
    else {
      transport.attach(socket, (wire) => {
        const session = new Session(context, peer, wire);
        sessions.add(session);
        return session;
      });
    }
  }

  function admitThroughProxy(socket: Socket, proxy: Endpoint): void {
    awaitingHeader.add(socket);
    readProxyHeader(socket, Math.min(PROXY_HEADER_TIMEOUT_MS, settings.idle_timeout), (header) => {
      awaitingHeader.delete(socket);
      if (header.kind === "complete") admit(socket, header.source ?? proxy);
      else if (header.kind === "invalid") turnAway(socket, proxy, "bad_proxy_header", header.problem);
      else socket.destroy();
    });
  }

  function onSocket(socket: Socket): void {
    totals.connections++;
    const { remoteAddress, remotePort = 0 } = socket;
    // A connection that was reset while it waited to be accepted has no address.
    if (!remoteAddress) {
      socket.destroy();
      return;
    }
    const peer = { ip: plainIp(remoteAddress), port: remotePort };
    if (!isProxy(peer.ip)) admit(socket, peer);
    else if (awaitingHeader.size < settings.max_connections) admitThroughProxy(socket, peer);
    else turnAway(socket, peer, "too_many_connections");
  }

  const transport = createTransport({
    keyPair: readKeyPair(tls),
    hostname,
    idleTimeout: settings.idle_timeout,
    maxCommandLength: settings.max_command_length,
    onSocket,
  });
  const { address, port } = await listen(transport.listener, settings);
  transport.listener.on("error", (err) => log.error({ err }, "Cannot accept an SMTP connection"));
  const stopWatching = watchKeyPair(tls, log, transport.useKeyPair);

  return {
    host: address,
    port,
    stats: () => ({
      openConnections: sessions.size() + awaitingHeader.size,
      bytesHeld: memory.bytes(),
      ...totals,
      refusals: refusals.counts(),
    }),
    async stop(graceMs) {
      stopWatching();
      let grace: NodeJS.Timeout | undefined;
      await new Promise((resolve) => {
        transport.listener.close(resolve);
        grace = setTimeout(resolve, graceMs);
        for (const socket of awaitingHeader) socket.destroy();
        for (const session of sessions.all()) session.dismiss("shutting_down");
      });
      clearTimeout(grace);
      for (const session of sessions.all()) session.expel("shutting_down");
      refusals.flush();
    },
  };
}

async function listen(listener: Server, { host, port, max_connections }: Settings["smtp"]): Promise<AddressInfo> {
  try {
    // With no host, Node listens on IPv6 and IPv4 together, or on IPv4 alone where there is no IPv6.
    await once(
      listener.listen({ host: host ?? undefined, port, backlog: Math.max(511, max_connections) }),
      "listening",
    );
  } catch (error) {
    const problem = LISTEN_PROBLEMS[codeOf(error)] ?? `${messageOf(error)}. Check smtp.host and smtp.port.`;
    throw new Failure("unavailable", `Cannot listen for SMTP on ${host ? `${host} ` : ""}port ${port}: ${problem}`);
  }
  return listener.address() as AddressInfo;
}
