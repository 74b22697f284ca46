// An analyst's word on the feeds: a block lists something for a time, and the allowlist keeps it off for good.

import ipaddr from "ipaddr.js";
import { sql } from "kysely";
import { audit } from "../../access/audit.ts";
import { Failure, invalid, notFound } from "../../config/failure.ts";
import type { Settings } from "../../config/settings.ts";
import type { Caller } from "../../http/caller.ts";
import { parsePeriod } from "../../http/time.ts";
import { db, prepared } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/writer.ts";
import { allowanceIds, blockIds } from "../ids.ts";
import { readValue } from "../indicators/values.ts";
import type { BlockRow, FeedType } from "../tables.ts";
import { noteFeedChange } from "./changes.ts";
import { loadPolicy, refusals } from "./policy.ts";
import {
  type Allowance,
  type Block,
  type NewAllowance,
  type NewBlock,
  presentAllowance,
  presentBlock,
} from "./shapes.ts";

export interface FeedNeeds {
  readonly store: Store;
  readonly settings: Settings;
}

const MAX_BLOCK_MS = 365 * 86_400_000;

function feedValueOf(typed: string): { type: FeedType; value: string } {
  const found = readValue(typed, true);
  if (found && found.type !== "sender") return { type: found.type, value: found.value };
  throw invalid("value", typed, "must be an IP address, a domain, a URL with its scheme, or a SHA-256.");
}

export function expiryOf(duration: string | undefined, settings: Settings): number {
  if (duration === undefined) return Date.now() + settings.feeds.lifetime;
  const length = parsePeriod(duration);
  if (length && length <= MAX_BLOCK_MS) return Date.now() + length;
  throw invalid("duration", duration, "must be a period such as 12h or 30d, of at most 365d.");
}

/** A value has one block. A campaign's never shortens it, and never takes over one that was made by itself. */
export const saveBlock = prepared<Omit<BlockRow, "id" | "updated_at">>()(
  ({ type, value, note, campaign_id, created_by, expires_at, created_at }) =>
    db
      .insertInto("blocks")
      .values({ type, value, note, campaign_id, created_by, expires_at, created_at, updated_at: created_at })
      .onConflict((conflict) =>
        conflict
          .column("value")
          .doUpdateSet({ note, campaign_id, created_by, expires_at, updated_at: created_at })
          .where(sql<boolean>`excluded.campaign_id is null or excluded.campaign_id is blocks.campaign_id
          or blocks.expires_at < iif(blocks.campaign_id is null, excluded.created_at, excluded.expires_at)`),
      )
      .returningAll(),
);

export async function addBlock({ store, settings }: FeedNeeds, caller: Caller, given: NewBlock): Promise<Block> {
  const target = feedValueOf(given.value);
  const expires_at = expiryOf(given.duration, settings);
  const refusal = (await loadPolicy(store, settings)).refusalOf(target);
  if (refusal) throw new Failure("conflict", `No feed may list this. ${refusals[refusal]}`, { refusal });
  return store.write((tx) => {
    const terms = {
      note: given.note ?? null,
      campaign_id: null,
      created_by: caller.name,
      expires_at,
      created_at: Date.now(),
    };
    const row = tx.get(saveBlock({ ...target, ...terms }));
    if (!row) throw new Error("The block was not saved.");
    const block = presentBlock(row);
    noteFeedChange(tx, "revised");
    audit(tx, caller, "block.created", block.id, { ...target, expires_at: block.expires_at });
    return block;
  });
}

export function addAllowance(tx: Transaction, caller: Caller, given: NewAllowance): Allowance {
  const typed = given.value.trim().replace(/^\*?\./, "");
  const isRange = /^(?:\d+(?:\.\d+){3}|[\da-f]*:[\da-f:]*)\/\d+$/i.test(typed) && ipaddr.isValidCIDR(typed);
  const target = isRange ? ({ type: "ip", value: ipaddr.parseCIDR(typed).join("/") } as const) : feedValueOf(typed);
  const existing = tx.get(db.selectFrom("allowlist").select("id").where("value", "=", target.value));
  if (existing)
    throw new Failure("conflict", `${target.value} is on the allowlist already.`, {
      id: allowanceIds.format(existing.id),
    });
  const row = { ...target, note: given.note ?? null, created_by: caller.name, created_at: Date.now() };
  const allowance = presentAllowance({ ...row, id: tx.insert("allowlist", row) });
  noteFeedChange(tx, "revised");
  audit(tx, caller, "allowlist.added", allowance.id, target);
  return allowance;
}

const removals = {
  blocks: { ids: blockIds, action: "block.deleted" },
  allowlist: { ids: allowanceIds, action: "allowlist.removed" },
};

export function removeOverride(tx: Transaction, caller: Caller, table: keyof typeof removals, id: string): void {
  const { ids, action } = removals[table];
  const row = tx.get(db.deleteFrom(table).where("id", "=", ids.require(id)).returning(["type", "value"]));
  if (!row) throw notFound(ids.noun, id);
  noteFeedChange(tx, "revised");
  audit(tx, caller, action, id, row);
}
