// The PROXY protocol, versions 1 and 2: sections 2.1 and 2.2 of HAProxy's proxy-protocol.txt.
import { isIP, type Socket } from "node:net";
import ipaddr from "ipaddr.js";
import { plainIp } from "./networks.ts";

export interface Endpoint {
  readonly ip: string;
  readonly port: number;
}

export type ProxyHeader =
  /** `source` is null when the proxy speaks for itself, as in a health check. */
  | { readonly kind: "complete"; readonly length: number; readonly source: Endpoint | null }
  | { readonly kind: "incomplete" }
  | { readonly kind: "invalid"; readonly problem: string };

const V1_SIGNATURE = Buffer.from("PROXY ");
const V1_MAX_LENGTH = 107;
const V2_SIGNATURE = Buffer.from("\r\n\r\n\0\r\nQUIT\n");
const V2_FIXED_LENGTH = 16;
const V2_LOCAL = 0x20;
const V2_PROXY = 0x21;
/** By the byte that names the family and the transport: TCP over IPv4, and TCP over IPv6. */
const V2_ADDRESS_LENGTHS: Readonly<Record<number, number>> = { 17: 4, 33: 16 };

const incomplete = { kind: "incomplete" } as const;
const invalid = (problem: string) => ({ kind: "invalid", problem }) as const;

export function parseProxyHeader(bytes: Buffer): ProxyHeader {
  const agrees = (signature: Buffer) => bytes.subarray(0, signature.length).equals(signature.subarray(0, bytes.length));
  if (agrees(V1_SIGNATURE)) return parseText(bytes);
  return agrees(V2_SIGNATURE) ? parseBinary(bytes) : invalid("The connection does not start with a PROXY header.");
}

function parseText(bytes: Buffer): ProxyHeader {
  const end = bytes.subarray(0, V1_MAX_LENGTH).indexOf("\r\n");
  if (end < 0) return bytes.length < V1_MAX_LENGTH ? incomplete : invalid("The PROXY line is too long.");
  const line = bytes.toString("latin1", 0, end);
  if (/^PROXY UNKNOWN( |$)/.test(line)) return { kind: "complete", length: end + 2, source: null };
  const [, family, ip = "", port] =
    /^PROXY TCP([46]) ([\da-fA-F:.]+) [\da-fA-F:.]+ (\d{1,5}) \d{1,5}$/.exec(line) ?? [];
  if (isIP(ip) !== Number(family) || Number(port) > 65535) return invalid("The PROXY line is malformed.");
  return { kind: "complete", length: end + 2, source: { ip: plainIp(ip), port: Number(port) } };
}

function parseBinary(bytes: Buffer): ProxyHeader {
  if (bytes.length < V2_FIXED_LENGTH) return incomplete;
  const command = bytes.readUInt8(12);
  if (command !== V2_LOCAL && command !== V2_PROXY) return invalid("The PROXY version or command is unknown.");
  const length = V2_FIXED_LENGTH + bytes.readUInt16BE(14);
  if (bytes.length < length) return incomplete;
  const addressLength = V2_ADDRESS_LENGTHS[bytes.readUInt8(13)];
  if (command === V2_LOCAL || !addressLength) return { kind: "complete", length, source: null };
  const block = bytes.subarray(V2_FIXED_LENGTH, length);
  if (block.length < 2 * addressLength + 4) return invalid("The PROXY addresses are cut short.");
  const ip = plainIp(ipaddr.fromByteArray([...block.subarray(0, addressLength)]).toString());
  return { kind: "complete", length, source: { ip, port: block.readUInt16BE(2 * addressLength) } };
}

/** Takes the header off the socket and leaves what follows it. "Incomplete" means that the peer left without a word. */
export function readProxyHeader(socket: Socket, timeoutMs: number, done: (header: ProxyHeader) => void): void {
  let bytes = Buffer.alloc(0);
  const timer = setTimeout(
    () => finish(invalid("No PROXY header arrived in time. Turn it on in the proxy, or narrow smtp.proxy_networks.")),
    timeoutMs,
  );
  const onGone = () => finish(bytes.length > 0 ? invalid("The PROXY header is cut short.") : incomplete);
  const onData = (chunk: Buffer) => {
    bytes = Buffer.concat([bytes, chunk]);
    const header = parseProxyHeader(bytes);
    if (header.kind !== "incomplete") finish(header);
  };
  function finish(header: ProxyHeader): void {
    clearTimeout(timer);
    socket.pause().off("data", onData).off("end", onGone).off("close", onGone);
    if (header.kind === "complete") socket.unshift(bytes.subarray(header.length));
    done(header);
  }
  // An error is followed by "close".
  socket
    .on("data", onData)
    .on("end", onGone)
    .on("close", onGone)
    .on("error", () => {});
}
