import Type, { type Static } from "typebox";
import { campaignIds, emailIds } from "../../emails/ids.ts";
import * as column from "../../http/list/columns.ts";
import { defineList } from "../../http/list/list.ts";
import { closed, idOf, isoTime, nullable, oneOf, timestamp } from "../../http/shapes.ts";
import { db } from "../../store/sql.ts";
import { allowanceIds, blockIds } from "../ids.ts";
import { count } from "../shapes.ts";
import { type AllowanceRow, type BlockRow, evidenceReasons, feedTypes, indicatorTypes } from "../tables.ts";
import { type Refusal, refusals } from "./policy.ts";

const type = oneOf(feedTypes, { example: "domain" });
const value = (description?: string) =>
  Type.String({ minLength: 1, maxLength: 4096, description, example: "parcel-track.example" });
const note = nullable(Type.String({ maxLength: 1000, example: "Ticket 4711" }));
const refusal = oneOf(Object.keys(refusals) as Refusal[], { example: "well_known" });
const made = { note, created_by: Type.String({ example: "soc" }), created_at: timestamp(), updated_at: timestamp() };

const terms = {
  duration: Type.Optional(
    Type.String({ description: "Such as 12h or 30d, up to 365d. By default, `feeds.lifetime`.", example: "7d" }),
  ),
  note: Type.Optional(note),
};

export const NewBlock = closed(
  { value: value("An IP address, a domain, a URL or a SHA-256."), ...terms },
  { title: "NewBlock" },
);
export type NewBlock = Static<typeof NewBlock>;

export const CampaignBlock = closed(
  { types: Type.Optional(Type.Array(type, { minItems: 1, description: "By default, all." })), ...terms },
  { title: "CampaignBlock" },
);
export type CampaignBlock = Static<typeof CampaignBlock>;

export const BlockOutcome = closed(
  {
    blocked: count(58),
    expires_at: timestamp(),
    refused: Type.Array(closed({ type, value: value(), refusal }), {
      description: "The first 100 that no feed may list.",
    }),
  },
  { title: "BlockOutcome" },
);
export type BlockOutcome = Static<typeof BlockOutcome>;

export const Block = closed(
  {
    id: idOf(blockIds),
    type,
    value: value(),
    campaign_id: nullable(idOf(campaignIds)),
    expires_at: timestamp(),
    ...made,
  },
  { title: "Block" },
);
export type Block = Static<typeof Block>;

export const NewAllowance = closed(
  {
    value: value("An IP address or CIDR range, a domain with all that is under it, a URL or a SHA-256."),
    note: terms.note,
  },
  { title: "NewAllowlistEntry" },
);
export type NewAllowance = Static<typeof NewAllowance>;

export const Allowance = closed({ id: idOf(allowanceIds), type, value: value(), ...made }, { title: "AllowlistEntry" });
export type Allowance = Static<typeof Allowance>;

export const FeedEvidence = closed(
  {
    type: oneOf(indicatorTypes, { example: "domain" }),
    value: value(),
    listed: Type.Boolean({ example: true }),
    explanation: Type.String({ example: "Authenticated sender of threats to honeypots." }),
    refusal: nullable(refusal),
    expires_at: nullable(timestamp()),
    block: nullable(closed(Block.properties)),
    evidence: Type.Array(
      closed({
        email_id: idOf(emailIds),
        received_at: timestamp(),
        subject: Type.String({ example: "Your parcel is on hold" }),
        threat_score: count(92),
        reason: oneOf(evidenceReasons, { example: "sender" }),
      }),
      { description: "The newest 100 messages that count against it." },
    ),
  },
  { title: "FeedEvidence" },
);
export type FeedEvidence = Static<typeof FeedEvidence>;

export function presentBlock({ id, type, value, campaign_id, note, created_by, ...times }: BlockRow): Block {
  return {
    id: blockIds.format(id),
    type,
    value,
    campaign_id: campaign_id === null ? null : campaignIds.format(campaign_id),
    expires_at: isoTime(times.expires_at),
    note,
    created_by,
    created_at: isoTime(times.created_at),
    updated_at: isoTime(times.updated_at),
  };
}

export function presentAllowance({ id, type, value, note, created_by, created_at }: AllowanceRow): Allowance {
  const at = isoTime(created_at);
  return { id: allowanceIds.format(id), type, value, note, created_by, created_at: at, updated_at: at };
}

const columns = {
  type: column.choice("type", feedTypes),
  value: column.text("value"),
  note: column.orNull(column.text("note")),
  created_by: column.text("created_by"),
  created_at: column.time("created_at"),
};

export const blockList = defineList({
  table: "blocks",
  shape: Block,
  columns: {
    id: column.id("id", blockIds),
    ...columns,
    campaign_id: column.orNull(column.id("campaign_id", campaignIds)),
    expires_at: column.time("expires_at"),
    updated_at: column.time("updated_at"),
  },
  rows: db.selectFrom("blocks").selectAll(),
  present: presentBlock,
});

export const allowanceList = defineList({
  table: "allowlist",
  shape: Allowance,
  columns: { id: column.id("id", allowanceIds), ...columns, updated_at: columns.created_at },
  rows: db.selectFrom("allowlist").selectAll(),
  present: presentAllowance,
});
