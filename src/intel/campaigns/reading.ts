import { sql } from "kysely";
import { notFound } from "../../config/failure.ts";
import { campaignIds } from "../../emails/ids.ts";
import { honeypotIds } from "../../honeypots/ids.ts";
import * as column from "../../http/list/columns.ts";
import { defineList } from "../../http/list/list.ts";
import { BadFilter } from "../../http/list/operators.ts";
import { isoTime } from "../../http/shapes.ts";
import type { Reader } from "../../store/connection.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { countedIndicators, presentCounted } from "../indicators/counted.ts";
import { seenColumns } from "../shapes.ts";
import { type CampaignRow, campaignStatuses } from "../tables.ts";
import { Campaign, type CampaignDetail, campaignTypes, presentCampaign, threatTypeSql } from "./shapes.ts";

const SAMPLE = 2000;
const TOP = 50;

export function requireCampaign(reader: Reader, id: string): CampaignRow {
  const row = reader.get(db.selectFrom("campaigns").selectAll().where("id", "=", campaignIds.require(id)));
  if (!row) throw notFound(campaignIds.noun, id);
  return row;
}

function reaching(honeypot: string): column.Condition {
  const id = honeypotIds.parse(honeypot);
  if (id === null) throw new BadFilter(`must be an id such as ${honeypotIds.format(42)}`);
  return sql`campaigns.id in (select campaign_id from emails where honeypot_id = ${id})`;
}

export const campaignList = defineList({
  table: "campaigns",
  shape: Campaign,
  columns: {
    ...seenColumns("campaigns", campaignIds),
    subject: column.text("subject"),
    status: column.choice("status", campaignStatuses),
    notes: column.orNull(column.text("notes")),
    threat_type: column.choice(threatTypeSql, campaignTypes),
    message_count: column.number("message_count"),
    threat_count: column.number(sql`(malware + phishing + spam)`),
    honeypot_id: column.custom("the id of a honeypot that it reached", reaching),
  },
  rows: db.selectFrom("campaigns").selectAll(),
  present: presentCampaign,
});

export const emailsOfCampaign = (id: number) => db.selectFrom("emails").where("campaign_id", "=", id);

export async function getCampaign(store: Store, id: string): Promise<CampaignDetail> {
  const row = requireCampaign(store, id);
  const newest = emailsOfCampaign(row.id).orderBy("id", "desc").limit(SAMPLE);
  const sample = db.selectFrom(newest.select(["honeypot_id", "from_address", "source_ip"]).as("sample"));
  const email_count = db.fn.countAll<number>().as("email_count");
  const distinct = (name: string) => sql<number>`count(distinct ${sql.ref(name)})`;
  const [[counts], honeypots, senders, indicators, [blocked]] = await store.readTogether([
    sample.select([
      distinct("honeypot_id").as("honeypot_count"),
      distinct("from_address").as("sender_count"),
      distinct("source_ip").as("source_count"),
    ]),
    sample
      .leftJoin("honeypots", "honeypots.id", "honeypot_id")
      .select(["honeypot_id", "email_address", email_count])
      .groupBy("honeypot_id")
      .orderBy("email_count", "desc")
      .limit(TOP),
    sample
      .select(["from_address as address", email_count])
      .groupBy("from_address")
      .orderBy("email_count", "desc")
      .limit(TOP),
    countedIndicators(newest, 20),
    db
      .selectFrom("blocks")
      .select([db.fn.countAll<number>().as("count"), sql<number | null>`max(expires_at)`.as("until")])
      .where("campaign_id", "=", row.id)
      .where("expires_at", ">", Date.now()),
  ]);
  return {
    ...presentCampaign(row),
    sampled: row.email_count > SAMPLE,
    honeypot_count: 0,
    sender_count: 0,
    source_count: 0,
    ...counts,
    honeypots: honeypots.map((each) => ({ ...each, honeypot_id: honeypotIds.format(each.honeypot_id) })),
    senders,
    indicators: indicators.map(presentCounted),
    blocked_count: blocked?.count ?? 0,
    blocked_until: isoTime(blocked?.until ?? null),
  };
}
