// Many events as one alert. The counting is done in a reader thread, since there may be a million.
import { sql } from "kysely";
import type { EventType } from "../../config/event-types.ts";
import { isoTime } from "../../http/shapes.ts";
import { severityOf } from "../../scoring/verdict.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import type { pendingOf } from "../deliveries.ts";
import { eventIdOf } from "../ids.ts";
import type { Alert } from "./alert.ts";
import { harmless } from "./text.ts";

const EXAMPLES = 5;

const nouns: Readonly<Record<EventType, string>> = {
  "email.received": "email",
  "threat.detected": "threat",
  "pattern.detected": "pattern",
  "system.warning": "warning",
};

const figure = (count: number) => count.toLocaleString("en");
const minute = (time: number) => isoTime(time).slice(0, 16).replace("T", " ");
const field = <T>(name: string) => sql<T>`data ->> ${sql.lit(name)}`;

export async function summarise(
  store: Store,
  deliveries: ReturnType<typeof pendingOf>,
): Promise<{ id: string; alert: Alert } | null> {
  const events = db.selectFrom("events").where("id", "in", deliveries.select("event_id"));
  const [totals, groups] = await store.readTogether([
    events
      .select(({ fn }) => [
        "type",
        fn.countAll<number>().as("count"),
        fn.min("created_at").as("first"),
        fn.max("created_at").as("last"),
        fn.max("id").as("newest"),
      ])
      .groupBy("type"),
    // The worst kind first, so that one piece of malware is not lost among ten thousand of spam.
    events
      .select([
        sql<string>`coalesce(${field("summary")}, ${field("subject")})`.as("text"),
        field<string | null>("threat_type").as("threatType"),
        sql<number | null>`max(${field("threat_score")})`.as("score"),
        sql<number>`count(distinct iif(${field("summary")} is null, ${field("id")}, id))`.as("count"),
        sql<number>`count(*) over ()`.as("groups"),
      ])
      .groupBy(sql`coalesce(${field("summary")}, ${field("campaign_id")}, ${field("subject")}), threatType`)
      .orderBy(sql`case threatType when 'malware' then 0 when 'phishing' then 1 when 'spam' then 2 else 3 end`)
      .orderBy("count", "desc")
      .limit(EXAMPLES),
  ]);
  if (!groups[0]) return null;

  const last = Math.max(...totals.map((each) => each.last));
  const counts = totals.map(({ type, count }) => `${figure(count)} ${nouns[type]}${count === 1 ? "" : "s"}`);
  const ofMail = totals.some(({ type }) => type === "email.received" || type === "threat.detected");
  const others = groups[0].groups - groups.length;
  const examples = groups.map(({ count, threatType, score, text }) => {
    const verdict = ofMail ? ` ${threatType}, score ${score}:` : "";
    return `${figure(count)} ×${verdict} ${harmless(store, text) || "(no subject)"}`;
  });
  const alert: Alert = {
    title: `Summary: ${counts.join(", ")}`,
    lines: [
      `From ${minute(Math.min(...totals.map((each) => each.first)))} to ${minute(last)} UTC`,
      ...examples,
      ...(others > 0 ? [`and ${figure(others)} more`] : []),
    ],
    severity: ofMail ? severityOf(Math.max(...groups.map(({ score }) => score ?? 0))) : "high",
    page: ofMail ? "/emails" : "",
  };
  return { id: `${eventIdOf({ id: Math.max(...totals.map((each) => each.newest)), created_at: last })}s`, alert };
}
