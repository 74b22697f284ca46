import { sql } from "kysely";
import Type, { type Static } from "typebox";
import { campaignIds } from "../../emails/ids.ts";
import { honeypotIds } from "../../honeypots/ids.ts";
import { closed, idOf, isoTime, nullable, oneOf, partial, timestamp } from "../../http/shapes.ts";
import { categories } from "../../scoring/verdict.ts";
import { CountedIndicator } from "../indicators/shapes.ts";
import { count, notes, seen } from "../shapes.ts";
import { type CampaignRow, campaignStatuses } from "../tables.ts";

export const campaignTypes = [...categories, "clean"] as const;

const status = oneOf(campaignStatuses, { description: "An `ignored` campaign raises no event.", example: "new" });

export const Campaign = closed(
  {
    id: idOf(campaignIds),
    subject: Type.String({ description: "That of its first message.", example: "Your parcel is on hold" }),
    status,
    notes,
    threat_type: oneOf(campaignTypes, { description: "That of most of its emails.", example: "phishing" }),
    ...seen,
    message_count: count(120),
    threat_count: count(131, "Its emails that are threats."),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "Campaign" },
);
export type Campaign = Static<typeof Campaign>;

export const CampaignDetail = closed(
  {
    ...Campaign.properties,
    sampled: Type.Boolean({ description: "The fields below cover only its newest 2,000 emails.", example: false }),
    honeypot_count: count(14),
    sender_count: count(37),
    source_count: count(52),
    honeypots: Type.Array(
      closed({
        honeypot_id: idOf(honeypotIds),
        email_address: nullable(Type.String({ description: "Null once deleted.", example: "billing@trap.example" })),
        email_count: count(12),
      }),
      { description: "The 50 with the most emails." },
    ),
    senders: Type.Array(closed({ address: Type.String({ example: "notice@parcel.example" }), email_count: count(9) }), {
      description: "The 50 with the most emails.",
    }),
    indicators: Type.Array(CountedIndicator, { description: "The 20 most frequent of each type." }),
    blocked_count: count(0, "Its indicators that an analyst's block covers now."),
    blocked_until: nullable(timestamp()),
  },
  { title: "CampaignDetail" },
);
export type CampaignDetail = Static<typeof CampaignDetail>;

export const CampaignChanges = partial(
  { status, notes },
  { title: "CampaignChanges", example: { status: "investigating", notes: "Reported to the registrar." } },
);
export type CampaignChanges = Static<typeof CampaignChanges>;

/** As `presentCampaign` has it. */
export const threatTypeSql = sql`(case
  when 2 * (malware + phishing + spam) < email_count then 'clean'
  when malware >= max(phishing, spam) then 'malware'
  when phishing >= spam then 'phishing'
  else 'spam' end)`;

export function presentCampaign(row: CampaignRow): Campaign {
  const threats = row.malware + row.phishing + row.spam;
  const commonest = categories.reduce((best, each) => (row[each] > row[best] ? each : best));
  return {
    id: campaignIds.format(row.id),
    subject: row.subject,
    status: row.status,
    notes: row.notes,
    threat_type: 2 * threats < row.email_count ? "clean" : commonest,
    first_seen: isoTime(row.first_seen),
    last_seen: isoTime(row.last_seen),
    email_count: row.email_count,
    message_count: row.message_count,
    threat_count: threats,
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}
