import { isPrivateAddress } from "../../config/private-address.ts";
import type { Settings } from "../../config/settings.ts";
import { measureBacklog } from "../../pipeline/queue.ts";
import type { Reader } from "../../store/connection.ts";
import { db } from "../../store/sql.ts";
import { lastArrival, recentSources } from "../arrivals.ts";
import { timeInWords } from "../wording.ts";
import { failed, type Outcome, ok, skipped, warning } from "./check.ts";

/** Fewer are likely to be the admin's own tests. */
const MIN_SOURCES = 5;

const firstTaking = db
  .selectFrom("honeypots")
  .select("created_at")
  .where("status", "in", ["active", "pending"])
  .orderBy("id")
  .limit(1)
  .compile();

export function checkHoneypots(reader: Reader): Outcome {
  if (reader.get(firstTaking)) return ok("At least one honeypot takes mail.");
  return warning("No honeypot is active, so all mail is refused.", "Add one with `sundew honeypots add ADDRESS`.");
}

export function checkSilence(reader: Reader, { warnings }: Settings): Outcome {
  const honeypot = reader.get(firstTaking);
  if (!honeypot) return skipped("No honeypot is active.");
  const last = lastArrival(reader);
  const quiet = Math.max(0, Date.now() - (last ?? honeypot.created_at));
  const summary = last === null ? "No mail has arrived yet." : `The last message arrived ${timeInWords(quiet)} ago.`;
  const fix = "From another network, check that port 25 of the MX reaches Sundew: many providers block it.";
  if (quiet > warnings.silence) return warning(summary, `${fix} If long gaps are usual, raise warnings.silence.`);
  return last === null ? skipped(summary, fix) : ok(summary);
}

export function checkSources(reader: Reader, { smtp }: Settings): Outcome {
  const sources = recentSources(reader);
  if (!sources.every(isPrivateAddress)) return ok("Senders appear under public addresses.");
  if (sources.length < MIN_SOURCES) return skipped("Too little mail has arrived to tell.");
  if (/^(127\.|::1$|localhost$)/.test(smtp.host ?? "") && sources.every((ip) => /^(127\.|::1$)/.test(ip))) {
    return skipped(
      "Sundew listens on loopback only.",
      "Behind a local proxy or relay, set smtp.proxy_networks or smtp.trusted_relays.",
    );
  }
  return warning(
    `The last ${sources.length} emails all came from private addresses, such as ${sources[0]}. Countries, SPF and per-address limits need the real ones.`,
    "With Docker, use host networking, or enable IPv6 on its network. Behind a proxy or a relay, set smtp.proxy_networks or smtp.trusted_relays.",
  );
}

export function checkBacklog(reader: Reader, { warnings, analysis }: Settings): Outcome {
  const { messages, ageMs } = measureBacklog(reader);
  if (messages === 0) return ok("No mail waits for analysis.");
  const summary = `Messages that wait for analysis: ${messages}, the oldest for ${timeInWords(ageMs)}.`;
  const fix =
    "Nothing is lost. Check the resolver, clamd and the log; if mail is just heavy, add cores and raise analysis.processes.";
  if (ageMs > analysis.max_backlog) return failed(`${summary} The heaviest sources are asked to retry.`, fix);
  return ageMs > warnings.backlog ? warning(summary, fix) : ok(summary);
}
