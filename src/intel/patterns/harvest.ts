// A harvest is one source that tries many addresses. The tries are counted in memory, since a refused recipient must
// not cost a write. That a source has been reported is stored.
import { hostOfAddress } from "../../message/domains.ts";
import type { Recorded } from "../../pipeline/steps.ts";
import { networkOf } from "../../smtp/networks.ts";
import { db } from "../../store/sql.ts";
import { announce, type Batch } from "../batch.ts";
import { keyOf } from "../indicators/values.ts";

export interface Harvest {
  /** An IPv4 address, or an IPv6 /64. */
  readonly source: string;
  readonly domain: string;
  readonly at: number;
}

/** Notes a try, and tells when it completes a harvest. */
export type CountTry = (ip: string, recipient: string, at: number) => Harvest | null;

const PAUSE_MS = 3_600_000;
/** A source that has been quiet for this long is reported anew. */
export const HARVEST_QUIET_MS = 86_400_000;
const MAX_SOURCES = 5000;

export function countTries(threshold: number): CountTry {
  const sources = new Map<string, { readonly addresses: Set<number>; readonly last: number }>();
  return (ip, recipient, at) => {
    const source = networkOf(ip);
    const known = sources.get(source);
    const addresses = known && at - known.last < PAUSE_MS ? known.addresses : new Set<number>();
    // A map keeps its order, so the first source is the one that has been quiet for longest.
    sources.delete(source);
    if (addresses.add(keyOf(recipient.toLowerCase())).size >= threshold)
      return { source, domain: hostOfAddress(recipient), at };
    sources.set(source, { addresses, last: at });
    if (sources.size > MAX_SOURCES)
      for (const idle of [...sources.keys()].slice(0, MAX_SOURCES / 10)) sources.delete(idle);
    return null;
  };
}

/** `catchAll` is the honeypot that took the mail, if the addresses were not refused. */
export function reportHarvest(batch: Batch, { source, domain, at }: Harvest, catchAll?: number): void {
  const { tx, settings } = batch;
  const earlier = tx.get(db.selectFrom("harvests").select("last_seen").where("source", "=", source));
  tx.run(db.replaceInto("harvests").values({ source, last_seen: at }));
  if (earlier && at - earlier.last_seen < HARVEST_QUIET_MS) return;
  const address_count = settings.intel.harvest_addresses;
  const summary = `${source} has tried ${address_count} ${catchAll ? "addresses of a catch-all" : "unknown addresses"}.`;
  announce(batch, { kind: "harvest", summary, source_ip: source, domain, address_count }, catchAll);
}

export function watchCatchAlls(batch: Batch, countTry: CountTry, entries: readonly Recorded[]): void {
  for (const { emails } of entries) {
    for (const email of emails) {
      if (!email.source_ip || batch.honeypot(email.honeypot_id)?.local_part !== "*" || !batch.isLive(email)) continue;
      for (const recipient of JSON.parse(email.recipients) as string[]) {
        const harvest = countTry(email.source_ip, recipient, email.received_at);
        if (harvest) reportHarvest(batch, harvest, email.honeypot_id);
      }
    }
  }
}
