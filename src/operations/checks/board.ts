// The checks of a running server. Quick ones run at each look; slow ones in the background, so a look never waits.
import { MINUTE } from "../wording.ts";
import {
  type Check,
  type CheckId,
  checkIds,
  entriesOf,
  type Probe,
  type Probes,
  pendingCheck,
  runProbe,
  runProbes,
  worstOf,
} from "./check.ts";

export interface Board {
  look(): Promise<Check[]>;
  /** Runs the slow checks whose results are older than this, and resolves when they are done. */
  refresh(maxAgeMs: number): Promise<void>;
}

interface Slot {
  checks: Check[];
  at: number;
  running?: Promise<void>;
}

/** What is wrong is tried again soon, to show that it has been put right. */
const RETRY_MS = MINUTE;

export function createBoard(quick: Probes, slow: Probes): Board {
  const slots = new Map<CheckId, Slot>(
    entriesOf(slow).map(([id]) => [id, { checks: [pendingCheck(id)], at: Number.NEGATIVE_INFINITY }]),
  );

  async function update(id: CheckId, probe: Probe, maxAgeMs: number): Promise<void> {
    const slot = slots.get(id);
    if (!slot || performance.now() - slot.at < Math.min(maxAgeMs, worstOf(slot.checks) === "ok" ? maxAgeMs : RETRY_MS))
      return;
    slot.running ??= runProbe(id, probe).then((checks) => void slots.set(id, { checks, at: performance.now() }));
    await slot.running;
  }

  return {
    async look() {
      const checks = [...(await runProbes(quick)), ...[...slots.values()].flatMap((slot) => slot.checks)];
      return checks.sort((a, b) => checkIds.indexOf(a.id) - checkIds.indexOf(b.id));
    },
    refresh: async (maxAgeMs) =>
      void (await Promise.all(entriesOf(slow).map(([id, probe]) => update(id, probe, maxAgeMs)))),
  };
}
