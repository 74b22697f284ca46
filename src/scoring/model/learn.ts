// Learns from the admin's labels, on top of the shipped model.
// Labels are mostly corrections, so they are few and one-sided. Weights therefore move only on what sets the labelled
// messages apart: their senders, their links and their rarer words. Mail unlike any of them scores as it did before.
import type { Category } from "../verdict.ts";
import { encodeAddition } from "./addition.ts";
import type { Features } from "./features.ts";
import { fit, type Row } from "./logistic.ts";
import { logOdds, POINTS_PER_LOG_ODDS } from "./predict.ts";
import { shippedModel } from "./shipped.ts";

/** One message as plain data, from `Scorer.example`. */
export interface Example {
  readonly features: Features;
  /** What the rules added to its spam and phishing scores. */
  readonly points: number;
}

export interface Lesson {
  readonly example: Example;
  readonly label: "clean" | Category;
}

const COST = 30;

/** The result is what `createScorer` takes as `learned`. The same lessons always give the same bytes. */
export function learn(lessons: readonly Lesson[]): Uint8Array {
  const shipped = shippedModel();
  const model = { shipped, addition: null };
  const unwanted: Row[] = [];
  const phishing: Row[] = [];
  for (const {
    example: { features, points },
    label,
  } of lessons) {
    const groups = [features.letters, features.words, features.heading, features.identities].map(
      ({ value, slots }) => ({
        value,
        slots: slots.filter((slot) => !shipped.isCommon(slot)),
      }),
    );
    const offset = logOdds(model, "unwanted", features) + points / POINTS_PER_LOG_ODDS;
    unwanted.push({ groups, cost: COST, offset, target: Number(label !== "clean") });
    if (label === "spam" || label === "phishing") {
      phishing.push({
        groups,
        cost: COST,
        offset: logOdds(model, "phishing", features),
        target: Number(label === "phishing"),
      });
    }
  }
  return encodeAddition({ unwanted: fit(unwanted), phishing: fit(phishing) });
}
