// Checks the rollups against the rows that they count: the emails, and what retention kept of those that it removed.
import { sql } from "kysely";
import { honeypotIds } from "../honeypots/ids.ts";
import { isoTime } from "../http/shapes.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import { dimensionNames, dimensions } from "./dimensions.ts";
import { MINUTE } from "./grains.ts";
import { addToSlot, emptyPage, honeypotGrains, honeypotsOn, pageOf, readSlot, viewOf } from "./pages.ts";
import { countedColumns } from "./tables.ts";
import { type ThreatCounts, tallyColumns } from "./tally.ts";

const MAX_PROBLEMS = 20;

const counted = sql.raw(
  `(select ${countedColumns} from emails union all select ${countedColumns} from expired_emails)`,
);
const threatSums = sql`sum(threat_type = 'malware') as malware, sum(threat_type = 'phishing') as phishing,
  sum(threat_type = 'spam') as spam`;
const blockOf = (grain: number) => sql.raw(`received_at - (received_at % ${grain} + ${grain}) % ${grain}`);
const wrong = (what: string, start: number, grain: number) =>
  `The count of ${what} for the ${grain / MINUTE} minutes from ${isoTime(start)} differs from the emails.`;

/**
 * One line for each count that is wrong, up to 20. It reads every email several times: give it a connection of its own,
 * inside a transaction if anything may write meanwhile.
 */
export function verifyCounts(reader: Reader): string[] {
  return [...wrongRows(reader), ...honeypotGrains.flatMap((grain) => wrongPages(reader, grain))].slice(0, MAX_PROBLEMS);
}

function wrongRows(reader: Reader): string[] {
  const negated = sql.raw(tallyColumns.map((column) => `-${column}`).join(", "));
  const unequal = sql.raw(tallyColumns.map((column) => `sum(${column}) != 0`).join(" or "));
  return dimensionNames.flatMap((name) =>
    dimensions[name].grains.flatMap((grain) => {
      const differences = sql<{ start: number; key: string }>`
        select start, key from (
          select ${blockOf(grain)} as start, ${dimensions[name].key} as key, count(*) as emails, ${threatSums},
            sum(threat_score) as score_sum
          from ${counted} group by 1, 2
          union all
          select start, key, ${negated} from counts where dimension = ${name} and minutes = ${grain / MINUTE}
        ) group by start, key having ${unequal} limit ${MAX_PROBLEMS}`;
      const rows = reader.all(differences.compile(db));
      return rows.map(({ start, key }) => wrong(key === "" ? "all emails" : `${name} ${key}`, start, grain));
    }),
  );
}

/** A block at a time, to bound the memory. */
function wrongPages(reader: Reader, grain: number): string[] {
  const stored = db.selectFrom("honeypot_counts").where("minutes", "=", grain / MINUTE);
  const blocks = sql<{ start: number }>`
    select ${blockOf(grain)} as start from (select received_at from emails union all select received_at from expired_emails)
    union select start from ${stored.select("start")}`;
  return reader.all(blocks.compile(db)).flatMap(({ start }) => {
    const rows = reader.all(stored.select(["page", "counters"]).where("start", "=", start));
    const pages = new Map(rows.map(({ page, counters }) => [page, viewOf(counters)]));
    const actual = sql<ThreatCounts & { id: number }>`
      select honeypot_id as id, count(*) as emails, ${threatSums} from ${counted}
      where received_at >= ${start} and received_at < ${start + grain} group by +honeypot_id`;
    for (const { id, ...counts } of reader.all(actual.compile(db))) {
      const page = pages.get(pageOf(id)) ?? emptyPage();
      addToSlot(page, id, counts, -1);
      pages.set(pageOf(id), page);
    }
    return [...pages]
      .flatMap(([page, rest]) => honeypotsOn(page).filter((id) => Object.values(readSlot(rest, id)).some(Boolean)))
      .slice(0, MAX_PROBLEMS)
      .map((id) => wrong(honeypotIds.format(id), start, grain));
  });
}
