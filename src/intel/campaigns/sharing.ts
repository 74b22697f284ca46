// A campaign's indicators as a file or as blocks. Both leave out what no feed may list, and the bystanders.
import { audit } from "../../access/audit.ts";
import type { Caller } from "../../http/caller.ts";
import type { Download } from "../../http/route.ts";
import { isoTime } from "../../http/shapes.ts";
import { inSlices } from "../../store/slices.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { noteFeedChange } from "../feeds/changes.ts";
import type { FeedEntry } from "../feeds/entries.ts";
import { mediaTypes } from "../feeds/files.ts";
import { asText, csvLine } from "../feeds/lists.ts";
import { expiryOf, type FeedNeeds, saveBlock } from "../feeds/overrides.ts";
import { loadPolicy, type Refusal } from "../feeds/policy.ts";
import { publisherOf } from "../feeds/publisher.ts";
import type { BlockOutcome, CampaignBlock } from "../feeds/shapes.ts";
import { inTurns, render } from "../feeds/snapshot.ts";
import { asBundle, STIX_TYPE } from "../feeds/stix.ts";
import { type CountedRow, countedIndicators } from "../indicators/counted.ts";
import { type FeedType, feedTypes } from "../tables.ts";
import { emailsOfCampaign, requireCampaign } from "./reading.ts";

export const exportFormats = ["csv", "json", "txt", "stix"] as const;

const MAX_OF_A_TYPE = 10_000;
const MAX_REFUSALS = 100;

type Judged = CountedRow & { readonly refusal: Refusal | null };

/** Its suspects and its senders, the most frequent first. */
async function judgedIndicators({ store, settings }: FeedNeeds, campaignId: number): Promise<Judged[]> {
  const [policy, rows] = await Promise.all([
    loadPolicy(store, settings),
    store.read(countedIndicators(emailsOfCampaign(campaignId), MAX_OF_A_TYPE)),
  ]);
  const judged: Judged[] = [];
  for await (const some of inTurns(rows)) {
    for (const row of some)
      if (row.suspect || row.type === "sender") judged.push({ ...row, refusal: policy.refusalOf(row) });
  }
  return judged;
}

const hasFeed = <Row extends CountedRow>(row: Row): row is Row & { type: FeedType } => row.type !== "sender";

export async function exportIndicators(
  needs: FeedNeeds,
  id: string,
  format: (typeof exportFormats)[number],
): Promise<Download> {
  const campaign = requireCampaign(needs.store, id);
  const rows = (await judgedIndicators(needs, campaign.id)).filter((row) => !row.refusal);
  const plain = rows.map(({ type, value, email_count }) => ({ type, value, email_count }));
  const writers = {
    txt: () => asText(rows.filter(hasFeed)),
    json: () => [`${JSON.stringify({ campaign_id: id, indicators: plain })}\n`],
    *csv() {
      yield "type,value,email_count\n";
      for (const row of plain) yield csvLine(Object.values(row));
    },
    stix() {
      const now = Date.now();
      const entries = rows.filter(hasFeed).map(({ type, value, created_at }): FeedEntry => {
        return {
          type,
          value,
          reason: "campaign",
          createdAt: created_at,
          modifiedAt: now,
          expiresAt: now + needs.settings.feeds.lifetime,
        };
      });
      return asBundle(publisherOf(needs.store, needs.settings), id, entries);
    },
  };
  const { content } = await render(writers[format]());
  if (format === "stix") return { contentType: STIX_TYPE, content, filename: `${id}.stix.json` };
  return { contentType: mediaTypes[format], content, filename: `${id}.${format}` };
}

export async function blockCampaign(
  needs: FeedNeeds,
  caller: Caller,
  id: string,
  terms: CampaignBlock,
): Promise<BlockOutcome> {
  const { store, settings } = needs;
  const campaign_id = requireCampaign(store, id).id;
  const expires_at = expiryOf(terms.duration, settings);
  const types: readonly FeedType[] = terms.types ?? feedTypes;
  const rows = (await judgedIndicators(needs, campaign_id)).filter(hasFeed).filter((row) => types.includes(row.type));
  const waiting = rows.filter((row) => !row.refusal);
  const outcome = { blocked: waiting.length, expires_at: isoTime(expires_at) };
  const common = { note: terms.note ?? null, campaign_id, created_by: caller.name, expires_at, created_at: Date.now() };
  await inSlices(store, (tx, size) => {
    if (waiting.length === outcome.blocked) audit(tx, caller, "campaign.blocked", id, { ...outcome, types });
    for (const { type, value } of waiting.splice(0, size)) tx.get(saveBlock({ type, value, ...common }));
    noteFeedChange(tx, "revised");
    return waiting.length > 0;
  });
  const refused = rows.flatMap(({ type, value, refusal }) => (refusal ? { type, value, refusal } : []));
  return { ...outcome, refused: refused.slice(0, MAX_REFUSALS) };
}

export async function unblockCampaign(store: Store, caller: Caller, id: string): Promise<void> {
  const blocks = db.selectFrom("blocks").select("id").where("campaign_id", "=", requireCampaign(store, id).id);
  await inSlices(store, (tx, size) => {
    const more = tx.run(db.deleteFrom("blocks").where("id", "in", blocks.limit(size))) === size;
    noteFeedChange(tx, "revised");
    if (!more) audit(tx, caller, "campaign.unblocked", id);
    return more;
  });
}
