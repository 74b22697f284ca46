import Type, { type Static } from "typebox";
import { closed, idOf, isoTime, nullable, oneOf, timestamp } from "../../http/shapes.ts";
import { indicatorIds } from "../ids.ts";
import { count, seen } from "../shapes.ts";
import { type IndicatorRow, indicatorTypes } from "../tables.ts";

const identity = {
  type: oneOf(indicatorTypes, { example: "domain" }),
  value: Type.String({
    description: "An IP address, a sender's address, a registered domain, a URL or a file's SHA-256.",
    example: "parcel-track.example",
  }),
};

export const Indicator = closed(
  {
    id: nullable(idOf(indicatorIds, { description: "Null for a minor one, which only a look-up by `value` finds." })),
    ...identity,
    ...seen,
    message_count: count(120),
    threat_count: count(118, "Its messages that are threats."),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "Indicator" },
);
export type Indicator = Static<typeof Indicator>;

export const CountedIndicator = closed(
  { id: idOf(indicatorIds), ...identity, email_count: count(97, "Among the emails in question.") },
  { title: "CountedIndicator" },
);
export type CountedIndicator = Static<typeof CountedIndicator>;

export function presentIndicator(row: Omit<IndicatorRow, "id" | "key"> & { readonly id: number | null }): Indicator {
  return {
    id: row.id === null ? null : indicatorIds.format(row.id),
    type: row.type,
    value: row.value,
    first_seen: isoTime(row.first_seen),
    last_seen: isoTime(row.last_seen),
    email_count: row.email_count,
    message_count: row.message_count,
    threat_count: row.threat_count,
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}
