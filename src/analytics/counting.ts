// Exact counts for any span: whole blocks from the rollups, and the edges from the emails. The rollups know no filter,
// so with one the whole span is an edge. Emails that retention removed are counted either way.
import { type RawBuilder, sql } from "kysely";
import type { Span } from "../http/time.ts";
import { categories } from "../scoring/verdict.ts";
import type { Readers } from "../store/readers.ts";
import { db } from "../store/sql.ts";
import { type Dimension, dimensions } from "./dimensions.ts";
import { emailsIn, type Filter, matching, selectsAll } from "./filter.ts";
import { type Cover, cover, coverUpToNow, MINUTE } from "./grains.ts";
import { addPages, addToSlot, emptyPage, honeypotGrains, honeypotsOn, pageOf, readSlot, viewOf } from "./pages.ts";
import { emptyTally, type Tally, type TallyColumn, type ThreatCounts, tallyColumns } from "./tally.ts";

export type Source = Pick<Readers, "readTogether">;
type Sql = RawBuilder<unknown>;

const columns = sql.raw(tallyColumns.join(", "));
const sums = sql.raw(tallyColumns.map((column) => `sum(${column}) as ${column}`).join(", "));
const ofOneEmail = (sign: number) =>
  sql.raw(
    [
      `${sign} as emails`,
      ...categories.map((category) => `${sign} * (threat_type = '${category}') as ${category}`),
      `${sign} * threat_score as score_sum`,
    ].join(", "),
  );
const together = (selects: readonly Sql[]) => sql.join(selects, sql` union all `);
const within = (block: Cover["blocks"][number]) =>
  sql`minutes = ${block.grain / MINUTE} and start >= ${block.start} and start < ${block.end}`;

/** Rows of a key and a tally, one for each email. */
function edgeRows(edges: Cover["edges"], key: Sql, filter: Filter): Sql[] {
  return edges.flatMap((edge) =>
    [emailsIn(edge, filter), sql`expired_emails where ${matching(edge, filter)}`].map(
      (rows) => sql`select ${key} as key, ${ofOneEmail(edge.sign)} from ${rows}`,
    ),
  );
}

function blockRows(blocks: Cover["blocks"], dimension: Dimension, key: Sql): Sql[] {
  return blocks.map(
    (block) => sql`select ${key} as key, ${columns} from counts where dimension = ${dimension} and ${within(block)}`,
  );
}

const grouped = <Key>(rows: readonly Sql[]) =>
  sql<Tally & { key: Key }>`select key, ${sums} from (${together(rows)}) group by key`;

/** For each span, the tally of every key that has emails. Spans must not be empty. */
export async function countBy(source: Source, dimension: Dimension, spans: readonly Span[], filter: Filter = {}) {
  const { grains, key } = dimensions[dimension];
  const queries = spans.map((span) => {
    const { blocks, edges } = coverUpToNow(span, selectsAll(filter) ? grains : []);
    return grouped<string>([...blockRows(blocks, dimension, sql`key`), ...edgeRows(edges, key, filter)]).compile(db);
  });
  return (await source.readTogether(queries)).map(
    (rows) => new Map<string, Tally>(rows.filter((row) => row.emails > 0).map(({ key, ...tally }) => [key, tally])),
  );
}

/** The honeypots that have emails in the span, by row id. */
export async function countByHoneypot(source: Source, span: Span, filter: Filter = {}) {
  const { honeypots, ...others } = filter;
  const { blocks, edges } = coverUpToNow(span, selectsAll(others) ? honeypotGrains : []);
  const inBlocks = blocks.map((block) => sql`select page, counters from honeypot_counts where ${within(block)}`);
  const inEdges = edgeRows(edges, sql`honeypot_id`, filter);
  // Rows cost far more to hand between threads than bytes do, so both queries join theirs up.
  const joinedPages = sql<{ page: number; counters: Uint8Array }>`
    select page, cast(group_concat(counters, '') as blob) as counters
    from (${together([sql`select 0 as page, x'' as counters where 0`, ...inBlocks])}) group by page`;
  const joinedEdges = sql<{ rows: string }>`
    select json_group_array(json_array(key, emails, malware, phishing, spam)) as rows
    from (${grouped([sql`select 0 as key, ${columns} from counts where 0`, ...inEdges])})`;
  const [stored, [ragged]] = await source.readTogether([joinedPages.compile(db), joinedEdges.compile(db)]);

  const pages = new Map<number, DataView>();
  const sumFor = (page: number) => {
    const sum = pages.get(page) ?? emptyPage();
    pages.set(page, sum);
    return sum;
  };
  for (const { page, counters } of stored) addPages(sumFor(page), viewOf(counters));
  const rows = JSON.parse(ragged?.rows ?? "[]") as [number, number, number, number, number][];
  for (const [id, emails, malware, phishing, spam] of rows) {
    addToSlot(sumFor(pageOf(id)), id, { emails, malware, phishing, spam });
  }

  const wanted = honeypots && new Set(honeypots);
  const counts = new Map<number, ThreatCounts>();
  for (const [page, sum] of pages) {
    for (const id of honeypotsOn(page)) {
      const slot = readSlot(sum, id);
      if (slot.emails > 0 && (wanted?.has(id) ?? true)) counts.set(id, slot);
    }
  }
  return counts;
}

/**
 * A tally for each bucket, of the emails within `span`. `starts` are in order, and the first is at or before the span's.
 * Columns other than `needs` stay zero.
 */
export async function countOverTime(
  source: Source,
  span: Span,
  starts: readonly number[],
  needs: readonly TallyColumn[] = tallyColumns,
  filter: Filter = {},
): Promise<Tally[]> {
  const { grains } = dimensions.total;
  const usable = grains.filter((grain) => starts.slice(1).every((start) => start % grain === 0));
  const step = sql.lit(usable[0] ?? 1);
  const { blocks, edges } = cover(span, selectsAll(filter) ? usable : []);
  const inEdges = edgeRows(edges, sql`received_at - (received_at % ${step} + ${step}) % ${step}`, filter);
  const rows = blockRows(blocks, "total", sql`start`);
  if (inEdges.length > 0) rows.push(grouped(inEdges));
  const lists = sql.raw(["key", ...needs].map((column) => `json_group_array(${column}) as ${column}`).join(", "));
  const query = sql<Record<"key" | TallyColumn, string>>`select ${lists} from (${together(rows)})`;
  const [[row]] = await source.readTogether([query.compile(db)]);

  const listOf = (column: "key" | TallyColumn) => JSON.parse(row?.[column] ?? "[]") as number[];
  const tallies = starts.map(emptyTally);
  const targets = listOf("key").map((time) => tallies[bucketOf(starts, time)]);
  for (const column of needs) {
    listOf(column).forEach((amount, index) => {
      const target = targets[index];
      if (target) target[column] += amount;
    });
  }
  return tallies;
}

/** The last bucket that starts at or before `time`, or else the first. */
function bucketOf(starts: readonly number[], time: number): number {
  let low = 0;
  for (let high = starts.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? time) <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}
