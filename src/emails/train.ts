// Learns from the admin's labels, and keeps the result only if it passes three trials. Each trial scores real stored
// mail with the real scorer, so it measures what the appliance would do.
import { getDomain } from "tldts";
import { Failure } from "../config/failure.ts";
import { Defeated } from "../pipeline/analyser.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import type { JobOutput } from "../pipeline/jobs.ts";
import { loadLearned } from "../pipeline/model.ts";
import type { Label } from "../pipeline/tables.ts";
import { type Lesson, learn } from "../scoring/model/learn.ts";
import { type Rating, rate, THREAT } from "../scoring/verdict.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { inBatches } from "./stored.ts";

interface Needs {
  readonly store: Store;
  readonly analysers: Analysers;
}

/** Counts of messages. */
export interface Trials {
  readonly labels: number;
  /** Labels that the model in use, and the new one, disagree with. */
  readonly wrong: { readonly current: number; readonly trained: number };
  /** The same for the shipped model, and for models that were trained without the label in question. */
  readonly held_out: { readonly shipped: number; readonly trained: number };
  /** Recent mail with nothing to do with the labels, and how much of it crosses the threshold by a long way. */
  readonly unrelated: { readonly examined: number; readonly flipped: number };
}

export interface Trained {
  readonly model: Uint8Array;
  readonly trials: Trials;
  /** Why the model does worse, or null. */
  readonly objection: string | null;
}

const MAX_LABELS = 10_000;
const MAX_UNRELATED = 2000;
const FOLDS = 5;
/** Mail that was near the threshold may cross it. */
const FLIP_POINTS = 25;
const TOLERATED_FLIPS = { share: 0.02, count: 2 };

const emailRows = db.selectFrom("emails").select(["message_id", "label", "from_address", "campaign_id"]);

const senderOf = (address: string) =>
  getDomain(address.slice(address.lastIndexOf("@") + 1), { allowPrivateDomains: true });

/** The labelled messages, and recent ones from other senders and campaigns. */
function chooseMail(store: Store): { labels: Map<number, Label>; unrelated: number[] } {
  const labelled = store.all(emailRows.where("label", "is not", null).orderBy("updated_at", "desc").limit(MAX_LABELS));
  // Where the emails of one message disagree, the latest label holds.
  const labels = new Map(
    labelled.toReversed().flatMap(({ message_id, label }) => (label ? [[message_id, label]] : [])),
  );
  const senders = new Set(labelled.map((row) => senderOf(row.from_address)));
  const campaigns = new Set(labelled.flatMap((row) => row.campaign_id ?? []));
  const others = store
    .all(emailRows.orderBy("id", "desc").limit(MAX_LABELS + 5 * MAX_UNRELATED))
    .filter((row) => !senders.has(senderOf(row.from_address)) && !campaigns.has(row.campaign_id ?? 0));
  return { labels, unrelated: [...new Set(others.map((row) => row.message_id))].slice(0, MAX_UNRELATED) };
}

/** The model has no class for malware, so any threat agrees with that label. */
function agrees(label: Label | undefined, { threatType, threatScore }: Rating): boolean {
  return label === "malware" ? threatScore >= THREAT : label === threatType;
}

function objectionTo({ wrong, held_out, unrelated }: Trials): string | null {
  if (wrong.trained > wrong.current) {
    return `It gets ${wrong.trained} of your labels wrong, and the model in use ${wrong.current}.`;
  }
  if (held_out.trained > held_out.shipped) {
    const counts = `it gets ${held_out.trained} wrong, and the shipped model ${held_out.shipped}`;
    return `Of labels that it has not seen, ${counts}. Look for similar emails with different labels.`;
  }
  if (unrelated.flipped > Math.max(TOLERATED_FLIPS.count, TOLERATED_FLIPS.share * unrelated.examined)) {
    const counts = `${unrelated.flipped} of ${unrelated.examined} recent messages from other senders`;
    return `It reverses the verdict on ${counts}. Check your labels, or label some of that mail too.`;
  }
  return null;
}

/** Stores nothing. `onStart` gets the amount of work, and what it returns is told of the work done. */
export async function train(
  { store, analysers }: Needs,
  onStart?: (total: number) => (done: number) => void,
): Promise<Trained> {
  const { labels, unrelated } = chooseMail(store);
  const advance = onStart?.(5 * labels.size + 2 * unrelated.length);

  /** Leaves out messages whose raw bytes are gone, and those that defeat analysis. */
  async function run<Name extends "analyse" | "example">(name: Name, ids: Iterable<number>) {
    const outputs = new Map<number, JobOutput<Name>>();
    for (const batch of inBatches(store, ids)) {
      const jobs = batch.map(async ({ entry, mail, facts }) => {
        try {
          outputs.set(entry.messageId, await analysers.run(name, mail, facts));
        } catch (error) {
          if (!(error instanceof Defeated)) throw error;
        }
      });
      await Promise.all(jobs);
      advance?.(batch.length);
    }
    return outputs;
  }

  async function ratings(model: Uint8Array | null, ids: readonly number[]): Promise<Map<number, Rating>> {
    analysers.useModel(model);
    const analyses = [...(await run("analyse", ids))];
    return new Map(analyses.map(([id, { details }]) => [id, rate(details.verdict.scores, true)]));
  }

  const countWrong = async (model: Uint8Array | null, ids: readonly number[]) =>
    [...(await ratings(model, ids))].filter(([id, rating]) => !agrees(labels.get(id), rating)).length;

  analysers.useModel(null);
  const examples = await run("example", labels.keys());
  const lessons = [...labels]
    .sort(([a], [b]) => a - b)
    .flatMap(([id, label]): (Lesson & { id: number })[] => {
      const example = examples.get(id);
      return example ? [{ id, label, example }] : [];
    });
  if (lessons.length === 0) {
    const how = 'Relabel emails in the console, or with PATCH /v1/emails/{id} and a body such as {"label": "clean"}.';
    throw new Failure("not_found", `There are no labelled emails to learn from. ${how}`);
  }
  const ids = lessons.map(({ id }) => id);
  const model = learn(lessons);

  const held_out = { shipped: await countWrong(null, ids), trained: 0 };
  for (let fold = 0; fold < Math.min(FOLDS, lessons.length); fold++) {
    const isHeld = (_: unknown, index: number) => index % FOLDS === fold;
    const seen = lessons.filter((lesson, index) => !isHeld(lesson, index));
    held_out.trained += await countWrong(seen.length > 0 ? learn(seen) : null, ids.filter(isHeld));
  }
  const wrong = { current: await countWrong(loadLearned(store), ids), trained: await countWrong(model, ids) };

  const before = await ratings(null, unrelated);
  const after = await ratings(model, unrelated);
  const flipped = [...after].filter(([id, { threatScore: now }]) => {
    const then = before.get(id)?.threatScore ?? now;
    return then >= THREAT !== now >= THREAT && Math.abs(now - then) >= FLIP_POINTS;
  });
  const trials = { labels: ids.length, wrong, held_out, unrelated: { examined: after.size, flipped: flipped.length } };
  return { model, trials, objection: objectionTo(trials) };
}
