// Adding, changing and removing webhooks, within the caller's write. No error and no audit entry repeats a secret, or
// more of a URL than its origin.
import { audit } from "../access/audit.ts";
import { Failure, invalid, notFound } from "../config/failure.ts";
import { resolveHoneypot } from "../honeypots/honeypots.ts";
import { honeypotIds } from "../honeypots/ids.ts";
import type { Caller } from "../http/caller.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import type { Filters } from "./filters.ts";
import { webhookIds } from "./ids.ts";
import { hasSecretUrl, isUsableSecret, newSigningSecret, shownUrl } from "./secrets.ts";
import { type NewWebhook, presentWebhook, type SavedWebhook, type WebhookChanges } from "./shapes.ts";
import type { WebhookRow } from "./tables.ts";

/** Each one adds a row to the transaction that records an email. */
export const MAX_WEBHOOKS = 200;

type Terms = Pick<
  WebhookRow,
  "url" | "shown_url" | "secret" | "format" | "description" | "events" | "filters" | "status"
>;

const noFilters: Filters = { honeypots: [], tags: [], threat_types: [], min_score: 0 };
const blank: Terms = {
  url: "",
  shown_url: "",
  secret: "",
  format: "json",
  description: null,
  events: "[]",
  filters: JSON.stringify(noFilters),
  status: "active",
};

const refused = (field: string, problem: string) => new Failure("validation_error", `${field} ${problem}`, { field });
const distinct = <T>(values: readonly T[]) => [...new Set(values)];

export function requireWebhook(reader: Reader, id: string): WebhookRow {
  const row = reader.get(db.selectFrom("webhooks").selectAll().where("id", "=", webhookIds.require(id)));
  if (!row) throw notFound(webhookIds.noun, id);
  return row;
}

export function createWebhook(tx: Transaction, caller: Caller, given: NewWebhook): SavedWebhook {
  if (tx.all(db.selectFrom("webhooks").select("id")).length >= MAX_WEBHOOKS) {
    throw new Failure("conflict", `There are ${MAX_WEBHOOKS} webhooks, which is the limit. Delete one first.`);
  }
  const changes = { secret: null, ...given };
  const now = Date.now();
  const id = tx.insert("webhooks", { ...withChanges(tx, blank, changes), created_at: now, updated_at: now });
  return saved(tx, caller, "webhook.created", webhookIds.format(id), changes);
}

export function updateWebhook(tx: Transaction, caller: Caller, id: string, changes: WebhookChanges): SavedWebhook {
  const row = requireWebhook(tx, id);
  const terms = withChanges(tx, row, changes);
  const restarted = terms.url !== row.url || (terms.status === "active" && row.status === "disabled");
  const values = {
    ...terms,
    ...(restarted && { failures: 0, last_error: null }),
    ...(terms.url !== row.url && { last_success_at: null, last_failure_at: null }),
    ...(terms.status === "active" && { disabled_reason: null }),
    updated_at: Date.now(),
  };
  tx.run(db.updateTable("webhooks").set(values).where("id", "=", row.id));
  const onlyStatus = changes.status && Object.keys(changes).length === 1;
  const verb = onlyStatus ? (changes.status === "active" ? "enabled" : "disabled") : "updated";
  return saved(tx, caller, `webhook.${verb}`, id, changes);
}

/** Its deliveries are removed afterwards, in slices. */
export function deleteWebhook(tx: Transaction, caller: Caller, id: string): void {
  const row = requireWebhook(tx, id);
  tx.run(db.deleteFrom("webhooks").where("id", "=", row.id));
  audit(tx, caller, "webhook.deleted", id, { origin: new URL(row.url).origin });
}

function saved(tx: Transaction, caller: Caller, action: string, id: string, changes: WebhookChanges): SavedWebhook {
  const row = requireWebhook(tx, id);
  const { url, secret, ...open } = changes;
  audit(tx, caller, action, id, { origin: new URL(row.url).origin, fields: Object.keys(changes), ...open });
  return { ...presentWebhook(row), ...(secret === null && { secret: row.secret }) };
}

function withChanges(reader: Reader, old: Terms, changes: WebhookChanges): Terms {
  // A client that writes back what it has read means no change.
  const urlKept = changes.url === undefined || (old.url !== "" && changes.url === old.shown_url);
  const target = { url: urlKept ? old.url : checkedUrl(changes.url ?? ""), format: changes.format ?? old.format };
  if (urlKept && hasSecretUrl(old) && !hasSecretUrl(target)) {
    throw refused("url", "must be given again with the format json, which shows it to every reader.");
  }
  if (changes.secret && !isUsableSecret(changes.secret)) throw refused("secret", "must be base64 after whsec_.");
  const filters = { ...(JSON.parse(old.filters) as Filters), ...changes.filters };
  const known = (JSON.parse(old.filters) as Filters).honeypots;
  return {
    ...target,
    shown_url: shownUrl(target),
    secret: changes.secret === null ? newSigningSecret() : (changes.secret ?? old.secret),
    description: changes.description === undefined ? old.description : changes.description,
    events: changes.events ? JSON.stringify(distinct(changes.events)) : old.events,
    filters: JSON.stringify({
      // One that has been deleted stays: without it the list could become empty, and let everything through.
      honeypots: distinct(filters.honeypots.map((each, at) => (known.includes(each) ? each : idOf(reader, each, at)))),
      tags: distinct(filters.tags),
      threat_types: distinct(filters.threat_types),
      min_score: filters.min_score,
    }),
    status: changes.status ?? old.status,
  };
}

function checkedUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:\/\/\S+$/i.test(text.trim()) && isDecodable(url.username + url.password)) return text.trim();
  throw refused("url", "must be a URL that starts with https:// or http://.");
}

/** Node decodes the user name and the password for the Authorization header, and throws on a stray "%". */
function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

function idOf(reader: Reader, idOrAddress: string, index: number): string {
  try {
    return honeypotIds.format(resolveHoneypot(reader, idOrAddress));
  } catch (error) {
    throw error instanceof Failure ? invalid(`filters.honeypots[${index}]`, idOrAddress, "names no honeypot.") : error;
  }
}
