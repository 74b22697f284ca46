import Type, { type Static } from "typebox";
import * as column from "../http/list/columns.ts";
import { defineList } from "../http/list/list.ts";
import { bulk, closed, idOf, isoTime, nullable, oneOf, partial, timestamp } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import { normaliseDomain } from "./address.ts";
import { honeypotIds } from "./ids.ts";
import { type HoneypotRow, statuses } from "./tables.ts";

const note = (maxLength: number, example: string, description?: string) =>
  nullable(Type.String({ maxLength, example, description }));

const alerts = {
  enabled: Type.Boolean({ description: "Whether its mail raises `threat.detected`.", example: true }),
  threat_threshold: Type.Integer({ minimum: 0, maximum: 100, description: "From this threat score.", example: 50 }),
};

const emailAddress = Type.String({
  maxLength: 320,
  description: "An address, or `*@domain` for all of a domain's. It can't be changed.",
  example: "billing@trap.example",
});

const settable = {
  purpose: Type.String({
    pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$",
    "x-expected": "a short name of letters, digits and hyphens, such as monitoring or leak-detection",
    description: "Any short name. `leak-detection` also watches for senders who should not have the address.",
    example: "monitoring",
  }),
  description: note(2000, "Published on the contact page"),
  category: note(100, "finance"),
  priority: note(100, "medium", "Free text, such as low, medium, high or critical."),
  tags: Type.Array(Type.String({ minLength: 1, maxLength: 100 }), { maxItems: 100, example: ["web"] }),
  alerts: partial(alerts),
  status: oneOf(statuses, {
    description:
      "`active` captures. `pending` captures, but raises no event and feeds no list. Senders get 450 from a `suspended` honeypot and 550 from an `inactive` one.",
    example: "active",
  }),
  given_to: note(200, "Example Shop", "Who was given the address, for leak detection."),
  expected_senders: Type.Array(Type.String({ maxLength: 320 }), {
    maxItems: 1000,
    description: "The domains and addresses whose mail is no leak.",
    example: ["shop.example"],
  }),
};

export const HoneypotChanges = partial(settable, {
  title: "HoneypotChanges",
  example: { alerts: { threat_threshold: 75 } },
});
export type HoneypotChanges = Static<typeof HoneypotChanges>;

export const NewHoneypot = closed(
  { email_address: emailAddress, ...HoneypotChanges.properties, purpose: settable.purpose },
  { title: "NewHoneypot", example: { email_address: "billing@trap.example", purpose: "monitoring" } },
);
export type NewHoneypot = Static<typeof NewHoneypot>;

export const BulkChanges = closed({ ids: bulk(idOf(honeypotIds)), updates: HoneypotChanges });
export const BulkRemoval = closed({ ids: bulk(idOf(honeypotIds)) });

export const Honeypot = closed(
  {
    id: idOf(honeypotIds),
    email_address: emailAddress,
    ...settable,
    alerts: closed(alerts),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "Honeypot" },
);
export type Honeypot = Static<typeof Honeypot>;

export function presentHoneypot(row: HoneypotRow): Honeypot {
  return {
    id: honeypotIds.format(row.id),
    email_address: row.email_address,
    purpose: row.purpose,
    description: row.description,
    category: row.category,
    priority: row.priority,
    tags: JSON.parse(row.tags) as string[],
    alerts: { enabled: row.alerts_enabled === 1, threat_threshold: row.threat_threshold },
    status: row.status,
    given_to: row.given_to,
    expected_senders: JSON.parse(row.expected_senders) as string[],
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

/** Domains are stored in lower-case punycode, and are found by any of their spellings. */
function domainColumn(): column.Column {
  const plain = column.text("domain");
  const stored = (list: string) => list.replace(/[^,]+/g, (each) => normaliseDomain(each.trim()) ?? each);
  return {
    ...plain,
    where: ({ operator, operand }) =>
      plain.where({ operator, operand: ["contains", "regex"].includes(operator) ? operand : stored(operand) }),
  };
}

export const honeypotList = defineList({
  table: "honeypots",
  shape: Honeypot,
  columns: {
    id: column.id("honeypots.id", honeypotIds),
    email_address: column.address("email_address"),
    email: column.address("email_address"),
    domain: domainColumn(),
    purpose: column.text("purpose"),
    description: column.text("description"),
    category: column.text("category"),
    priority: column.text("priority"),
    tags: column.several("tags"),
    status: column.choice("status", statuses),
    given_to: column.text("given_to"),
    expected_senders: column.several("expected_senders", column.address),
    created_at: column.time("created_at"),
    updated_at: column.time("updated_at"),
  },
  rows: db.selectFrom("honeypots").selectAll(),
  present: presentHoneypot,
});
