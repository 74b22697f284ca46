import ipaddr from "ipaddr.js";
import type { Authentication } from "../scoring/facts.ts";
import { isAbsent, type Resolve } from "./resolver.ts";

const MAX_NAMES = 3;

function pointerName(address: ipaddr.IPv4 | ipaddr.IPv6): string {
  const bytes = address.toByteArray();
  return address.kind() === "ipv4"
    ? `${bytes.reverse().join(".")}.in-addr.arpa`
    : `${[...Buffer.from(bytes).toString("hex")].reverse().join(".")}.ip6.arpa`;
}

/** The address's name, and whether that name leads back to it: the "iprev" check of RFC 8601 §3. */
export async function reverseDns(ip: string, resolve: Resolve): Promise<Authentication["reverseDns"]> {
  const address = ipaddr.process(ip);
  let names: string[];
  try {
    names = (await resolve(pointerName(address), "PTR")).slice(0, MAX_NAMES).map((name) => name.toLowerCase());
  } catch (error) {
    return { status: isAbsent(error) ? "none" : "unknown", name: null };
  }
  let status: "unconfirmed" | "unknown" = "unconfirmed";
  for (const name of names) {
    try {
      const addresses = await resolve(name, address.kind() === "ipv4" ? "A" : "AAAA");
      if (addresses.some((each) => String(ipaddr.process(each)) === String(address))) {
        return { status: "confirmed", name };
      }
    } catch (error) {
      if (!isAbsent(error)) status = "unknown";
    }
  }
  return names[0] === undefined ? { status: "none", name: null } : { status, name: names[0] };
}
