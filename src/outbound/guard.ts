// Which addresses a user's URL may lead to. The test is made on the address that is about to be connected to, so
// neither a name that points inward nor one that changes its answer gets past it.
import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { inNetworks } from "../config/networks.ts";

export type Resolve = (hostname: string) => Promise<LookupAddress[]>;

export interface Guard {
  /** Throws unless the address may be called. Node looks up no address that is written in the URL itself. */
  check(address: string): void;
  /** Answers with only those of a name's addresses that may be called. */
  readonly lookup: LookupFunction;
}

const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");

/** False for every special-purpose range (RFC 6890), and for IPv6 ranges that wrap an IPv4 address. */
export function isPublicAddress(ip: string): boolean {
  // ipaddr.js reads ::a.b.c.d as ::ffff:a.b.c.d, which the kernel does not.
  if (!ipaddr.isValid(ip) || /^::\d+\./.test(ip)) return false;
  const address = ipaddr.process(ip);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_UNICAST));
}

export function createGuard(allowNetworks: readonly string[], resolve: Resolve): Guard {
  const isListed = inNetworks(allowNetworks);
  const permits = (ip: string) => isPublicAddress(ip) || isListed(ip);
  const refusal = (ip: string | undefined) =>
    new Error(`${ip} is not a public address. To let webhooks call it, add its range to webhooks.allow_networks.`);

  // Look-ups share a few threads, which the requests to one name with a dead DNS server would otherwise fill.
  const asked = new Map<string, Promise<LookupAddress[]>>();
  function resolveOnce(hostname: string): Promise<LookupAddress[]> {
    const answer = asked.get(hostname) ?? resolve(hostname).finally(() => asked.delete(hostname));
    asked.set(hostname, answer);
    return answer;
  }

  return {
    check(address) {
      if (!permits(address)) throw refusal(address);
    },
    lookup(hostname, options, callback) {
      resolveOnce(hostname).then(
        (found) => {
          const usable = found.filter(({ address }) => permits(address));
          if (!usable[0]) callback(refusal(found[0]?.address), []);
          else if (options.all) callback(null, usable);
          else callback(null, usable[0].address, usable[0].family);
        },
        (error: Error) => callback(error, []),
      );
    },
  };
}
