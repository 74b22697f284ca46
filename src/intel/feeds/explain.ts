// Why something is on the feeds, or why it is not.
import { sql } from "kysely";
import { Failure } from "../../config/failure.ts";
import { emailIds } from "../../emails/ids.ts";
import { isoTime } from "../../http/shapes.ts";
import { db } from "../../store/sql.ts";
import { keyOf, readValue } from "../indicators/values.ts";
import { mostlyWanted, provenEntries, standingEvidence } from "./entries.ts";
import { explanations } from "./lists.ts";
import type { FeedNeeds } from "./overrides.ts";
import { loadPolicy, refusals } from "./policy.ts";
import { type FeedEvidence, presentBlock } from "./shapes.ts";

const SHOWN = 100;

const needs = {
  sender: "Senders' addresses are too easily forged to be listed.",
  ip: "An IP address needs confident threats that are no bounces and come through no large provider.",
  domain: "A domain needs confident threats that it has authenticated, or a deceptive name in their links.",
  url: "A URL needs confident threats that have it among their leading links.",
  hash: "A file needs confident threats that carry it, and must not be a picture or plain text.",
};

export async function explainListing({ store, settings }: FeedNeeds, typed: string): Promise<FeedEvidence> {
  const now = Date.now();
  const [exact, target] = [readValue(typed, true), readValue(typed)];
  if (!exact || !target) {
    throw new Failure("bad_request", "value must be an IP address, a domain, a URL or a SHA-256.", {
      field: "value",
      value: typed,
    });
  }
  const basis = { store, settings, policy: await loadPolicy(store, settings), now };
  const { type, value } = target;
  const id =
    store.get(db.selectFrom("indicators").select("id").where("key", "=", keyOf(value)).where("value", "=", value))
      ?.id ?? 0;
  const block = store.get(
    db.selectFrom("blocks").selectAll().where("value", "in", [exact.value, value]).where("expires_at", ">", now),
  );
  const [isWanted, [proven], evidence] = await Promise.all([
    mostlyWanted(store, [target]),
    provenEntries(basis, [id]),
    store.read(
      standingEvidence(basis)
        .where("indicator_id", "=", id)
        .innerJoin("emails as first", (join) =>
          join.on("first.id", "=", sql<number>`(select min(id) from emails where message_id = evidence.message_id)`),
        )
        .select(["first.id", "evidence.received_at", "first.subject", "first.threat_score", "reason"])
        .orderBy("evidence.message_id", "desc")
        .limit(SHOWN),
    ),
  ]);
  const refusal = basis.policy.refusalOf(block ?? target);
  const reason = refusal ? undefined : (proven?.reason ?? (block && "block"));
  const tooFew =
    evidence.length > 0 ? `It needs ${settings.feeds.min_messages} distinct messages as evidence.` : needs[type];
  const lacking = isWanted(target) ? "Its domain is mostly seen in mail that is no threat." : tooFew;
  return {
    type,
    value: block?.value ?? value,
    listed: reason !== undefined,
    explanation: refusal ? refusals[refusal] : reason ? `${explanations[reason]}.` : lacking,
    refusal,
    expires_at: reason ? isoTime(Math.max(proven?.expiresAt ?? 0, block?.expires_at ?? 0)) : null,
    block: block ? presentBlock(block) : null,
    evidence: evidence.map(({ id, received_at, ...rest }) => ({
      email_id: emailIds.format(id),
      received_at: isoTime(received_at),
      ...rest,
    })),
  };
}
