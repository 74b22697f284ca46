// Turns the results of checks into system.warning events. A problem is told when it begins and when it gets worse.
import type { Settings } from "../config/settings.ts";
import { emit } from "../events/outbox.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Check } from "./checks/check.ts";
import { HOUR, MINUTE } from "./wording.ts";

/** One that comes back sooner is the same problem, so a value that hovers at its limit is told once. */
const FORGET_MS = HOUR;
const NOTE_MS = 5 * MINUTE;

const problemOf = ({ id, subject }: Check) => (subject === null ? id : `${id} ${subject}`);

/** `checks` are the latest results of all the checks. Resolves with those that were told. */
export async function raiseWarnings(store: Store, settings: Settings, checks: readonly Check[], now = Date.now()) {
  const bad = checks.flatMap((check) =>
    check.status === "warning" || check.status === "failed" ? { check, status: check.status } : [],
  );
  // After a restart, a problem is not forgotten before its check has run again.
  const settled = checks.every((check) => check.status !== "pending");
  return store.write((tx) => {
    const known = new Map(tx.all(db.selectFrom("warnings").selectAll()).map((row) => [row.problem, row]));
    const told: Check[] = [];
    for (const { check, status } of bad) {
      const problem = problemOf(check);
      const before = known.get(problem);
      const news = !before || (before.status === "warning" && status === "failed");
      if (news || Math.abs(now - before.seen_at) > NOTE_MS) {
        tx.run(db.replaceInto("warnings").values({ problem, status: news ? status : before.status, seen_at: now }));
      }
      if (!news) continue;
      const { id: kind, subject, fix } = check;
      const summary = `${check.title}: ${check.summary}`;
      emit(tx, settings, { type: "system.warning", data: { kind, summary, status, subject, fix } });
      told.push(check);
    }
    if (settled) tx.run(db.deleteFrom("warnings").where("seen_at", "<", now - FORGET_MS));
    return told;
  });
}
