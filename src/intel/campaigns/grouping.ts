// Puts each message into the campaign of the seed that it is like. It is compared with the seed, never with a later
// member, so a campaign can't drift from one mailing into another.
import { sql } from "kysely";
import { campaignIds } from "../../emails/ids.ts";
import { type Fingerprint, type Sketch, sketchOf } from "../../message/fingerprint.ts";
import type { Entry, Recorded, Retracted } from "../../pipeline/steps.ts";
import type { EmailRow } from "../../pipeline/tables.ts";
import { among, db, prepared } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";
import { announce, type Batch } from "../batch.ts";
import { findEnd, inBothOrders, type Remainder, type Stretch } from "../ends.ts";
import { keysOf, sameMailing } from "./likeness.ts";
import { type SeedIndex, storedSketch } from "./seed-index.ts";
import { presentCampaign } from "./shapes.ts";

/** What a batch adds to a campaign. */
interface Tally {
  id: number;
  messages: number;
  emails: number;
  malware: number;
  phishing: number;
  spam: number;
  first: number;
  last: number;
  now: number;
}
type Tallies = Map<number, Tally>;

const byId = prepared<{ id: number }>();
const seedById = byId(($) => db.selectFrom("seeds").selectAll().where("id", "=", $.id));
const campaignById = byId(($) => db.selectFrom("campaigns").selectAll().where("id", "=", $.id));
const emailsOfMessage = byId(($) =>
  db.selectFrom("emails").select(["subject", "received_at", "threat_type"]).where("message_id", "=", $.id),
);
const assign = prepared<{ id: number; message: number; now: number }>()(($) =>
  db.updateTable("emails").set({ campaign_id: $.id, updated_at: $.now }).where("message_id", "=", $.message),
);
// Leaves updated_at, and so its index, alone.
const assignNew = prepared<{ id: number; email: number }>()(($) =>
  db.updateTable("emails").set({ campaign_id: $.id }).where("id", "=", $.email),
);
const sprout = prepared<{ id: number; seed: number }>()(($) =>
  db.updateTable("seeds").set({ campaign_id: $.id }).where("id", "=", $.seed),
);
const addTally = prepared<Tally>()(($) =>
  db
    .updateTable("campaigns")
    .set({
      message_count: sql`message_count + ${$.messages}`,
      email_count: sql`email_count + ${$.emails}`,
      malware: sql`malware + ${$.malware}`,
      phishing: sql`phishing + ${$.phishing}`,
      spam: sql`spam + ${$.spam}`,
      first_seen: sql`min(first_seen, ${$.first})`,
      last_seen: sql`max(last_seen, ${$.last})`,
      updated_at: $.now,
    })
    .where("id", "=", $.id),
);
const dueCampaign = prepared<{ id: number; size: number }>()(($) =>
  db
    .selectFrom("campaigns")
    .selectAll()
    .where("id", "=", $.id)
    .where("announced", "=", 0)
    .where("message_count", ">=", $.size),
);

type Counted = Pick<EmailRow, "received_at" | "threat_type">;

function count(tallies: Tallies, id: number, emails: readonly Counted[], sign: 1 | -1, messages: number): void {
  const never = { first: Number.MAX_SAFE_INTEGER, last: Number.MIN_SAFE_INTEGER };
  const tally = tallies.get(id) ?? {
    id,
    messages: 0,
    emails: 0,
    malware: 0,
    phishing: 0,
    spam: 0,
    now: Date.now(),
    ...never,
  };
  tallies.set(id, tally);
  tally.messages += sign * messages;
  for (const { threat_type, received_at } of emails) {
    tally.emails += sign;
    if (threat_type !== "clean" && threat_type !== "unknown") tally[threat_type] += sign;
    tally.first = Math.min(tally.first, received_at);
    tally.last = Math.max(tally.last, received_at);
  }
}

function findSeed(tx: Transaction, candidates: readonly number[], sketch: Sketch) {
  for (const id of candidates) {
    const seed = tx.get(seedById({ id }));
    if (seed && sameMailing(storedSketch(seed.fingerprint), sketch)) return seed;
  }
  return undefined;
}

function setCampaign({ emails }: Entry, id: number): void {
  // The later steps read these same rows.
  for (const email of emails) Object.assign(email, { campaign_id: id });
}

export function groupMessages(batch: Batch, index: SeedIndex, entries: readonly Recorded[]): void {
  const { tx, now } = batch;
  const tallies: Tallies = new Map();
  const liveHoneypots = new Map<number, number>();

  function start(seed: { readonly id: number; readonly message_id: number }): number {
    const emails = tx.all(emailsOfMessage({ id: seed.message_id }));
    const { subject = "", received_at = now } = emails[0] ?? {};
    const empty = { message_count: 0, email_count: 0, malware: 0, phishing: 0, spam: 0, announced: 0 };
    const times = { first_seen: received_at, last_seen: received_at, created_at: now, updated_at: now };
    const id = tx.insert("campaigns", { seed_id: seed.id, subject, status: "new", ...empty, ...times });
    tx.run(sprout({ id, seed: seed.id }));
    tx.run(assign({ id, message: seed.message_id, now }));
    count(tallies, id, emails, 1, 1);
    const inBatch = entries.find((each) => each.messageId === seed.message_id);
    if (inBatch) setCampaign(inBatch, id);
    return id;
  }

  function place(entry: Recorded, fingerprint: Fingerprint): void {
    const sketch = sketchOf(fingerprint);
    const keys = keysOf(sketch);
    const seed = findSeed(tx, index.candidates(keys), sketch);
    if (!seed) {
      const blob = Buffer.from(fingerprint.buffer, fingerprint.byteOffset, fingerprint.byteLength);
      if (keys.length > 0) index.add(tx.insert("seeds", { message_id: entry.messageId, fingerprint: blob }), keys);
      return;
    }
    index.add(seed.id, keys);
    const id = seed.campaign_id ?? start(seed);
    for (const email of entry.emails) tx.run(assignNew({ id, email: email.id }));
    setCampaign(entry, id);
    count(tallies, id, entry.emails, 1, 1);
    const live = entry.emails.find(batch.isLive);
    if (live) liveHoneypots.set(id, live.honeypot_id);
  }

  index.catchUp(tx);
  for (const entry of entries) if (entry.analysis?.fingerprint) place(entry, entry.analysis.fingerprint);
  for (const tally of tallies.values()) tx.run(addTally(tally));
  for (const [id, honeypotId] of liveHoneypots) announceIfDue(batch, id, honeypotId);
}

function announceIfDue(batch: Batch, id: number, honeypotId: number): void {
  const row = batch.tx.get(dueCampaign({ id, size: batch.settings.intel.campaign_size }));
  if (!row) return;
  batch.tx.run(db.updateTable("campaigns").set({ announced: 1 }).where("id", "=", id));
  if (row.status === "ignored") return;
  const summary = `A campaign has reached ${row.message_count} messages: ${row.subject || "(no subject)"}`;
  announce(
    batch,
    { kind: "campaign", summary, campaign_id: campaignIds.format(id), campaign: presentCampaign(row) },
    honeypotId,
  );
}

/** A revision changes verdicts, and leaves each message in its campaign. */
export function recountCampaigns(tx: Transaction, entries: readonly Recorded[]): void {
  const tallies: Tallies = new Map();
  for (const { emails, before } of entries) {
    const id = emails[0]?.campaign_id;
    if (!id || !before) continue;
    count(tallies, id, before, -1, 0);
    count(tallies, id, emails, 1, 0);
  }
  for (const tally of tallies.values()) if (tally.malware || tally.phishing || tally.spam) tx.run(addTally(tally));
}

const timesOf = inBothOrders((order) =>
  prepared<Stretch & { id: number; leaving: string }>()(($) =>
    db
      .selectFrom("emails")
      .select("received_at")
      .where("campaign_id", "=", $.id)
      .where((eb) => eb.between("id", $.from, $.to))
      .where("id", "not in", sql<number>`(select value from json_each(${$.leaving}))`)
      .orderBy("id", order)
      .limit($.limit),
  ),
);
const setEnds = prepared<{ id: number; first: number; last: number }>()(($) =>
  db.updateTable("campaigns").set({ first_seen: $.first, last_seen: $.last }).where("id", "=", $.id),
);

export function ungroupMessages(tx: Transaction, entries: readonly Retracted[]): void {
  const tallies: Tallies = new Map();
  const leaving = new Map<number, number[]>();
  for (const { emails, last } of entries) {
    const id = emails[0]?.campaign_id;
    if (!id) continue;
    count(tallies, id, emails, -1, Number(last));
    const ids = leaving.get(id) ?? [];
    ids.push(...emails.map((each) => each.id));
    leaving.set(id, ids);
  }
  const gone = entries.filter((entry) => entry.last).map((entry) => entry.messageId);
  tx.run(db.deleteFrom("seeds").where("message_id", "in", among(gone)).where("campaign_id", "is", null));

  for (const tally of tallies.values()) {
    const { id } = tally;
    tx.run(addTally(tally));
    const row = tx.get(campaignById({ id }));
    if (row?.email_count === 0) {
      tx.run(db.deleteFrom("seeds").where("id", "=", row.seed_id));
      tx.run(db.deleteFrom("campaigns").where("id", "=", id));
    } else if (row && (tally.first <= row.first_seen || tally.last >= row.last_seen)) {
      const rest: Remainder = {
        count: row.email_count,
        ids: "id",
        times: (order, stretch) => timesOf[order]({ id, leaving: `[${leaving.get(id)}]`, ...stretch }),
      };
      const first = tally.first <= row.first_seen ? findEnd(tx, "asc", rest) : undefined;
      const last = tally.last >= row.last_seen ? findEnd(tx, "desc", rest) : undefined;
      tx.run(setEnds({ id, first: first ?? row.first_seen, last: last ?? row.last_seen }));
    }
  }
}
