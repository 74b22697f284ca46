// A clock that jumps ahead makes all mail look old. So retention keeps a time of its own, which advances only while
// Sundew runs, and removes nothing by age while the two are far apart.
import type { Reader } from "../../store/connection.ts";
import { getMeta, setMeta } from "../../store/meta.ts";
import { db } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";
import { DAY } from "../wording.ts";

const OWN_TIME = "retention_time";
const JUMP = "clock_jump";
/** A weekend without power is no jump. */
const TOLERANCE = 3 * DAY;

/** How far the system's clock is ahead, or behind if negative. 0 unless retention is paused. */
export function clockJump(reader: Reader): number {
  return Number(getMeta(reader, JUMP) ?? 0);
}

/** `elapsed` is the time since the last call, by a monotonic clock. Says whether `now` can be trusted. */
export function followClock(tx: Transaction, elapsed: number, now = Date.now()): boolean {
  const expected = Number(getMeta(tx, OWN_TIME) ?? now - elapsed) + elapsed;
  const jump = Math.abs(now - expected) > TOLERANCE ? now - expected : 0;
  // The gap closes as fast as time passes: soon after a long shutdown, and never in practice after a jump of years.
  setMeta(tx, OWN_TIME, Math.round(jump === 0 ? now : expected + Math.sign(jump) * elapsed));
  setMeta(tx, JUMP, Math.round(jump));
  return jump === 0;
}

/** From now on, the system's clock is taken to be right. */
export function acceptClock(tx: Transaction): void {
  tx.run(db.deleteFrom("meta").where("name", "in", [OWN_TIME, JUMP]));
}
