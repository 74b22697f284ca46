// The model's opinion of a message, and the words and traits that weighed most in it.
import type { Reading } from "../reading/reading.ts";
import type { Addition } from "./addition.ts";
import { type Features, groupNames, identitySlot, slotsOfWord, statementSlot } from "./features.ts";
import type { Answers, ShippedModel } from "./shipped.ts";
import { identitiesOf, structureOf } from "./traits.ts";

/** Scores are log-odds on a scale of their own, so that the rules' points can be added to them. */
export const POINTS_PER_LOG_ODDS = 8;

export interface Model {
  readonly shipped: ShippedModel;
  readonly addition: Addition | null;
}

function sum({ shipped, addition }: Model, question: keyof Answers<unknown>, slots: readonly number[]): number {
  let total = shipped.sum(question, slots);
  if (addition) for (const slot of slots) total += addition[question][slot] ?? 0;
  return total;
}

export function logOdds(model: Model, question: keyof Answers<unknown>, features: Features): number {
  return groupNames.reduce(
    (total, name) => total + features[name].value * sum(model, question, features[name].slots),
    model.shipped.bias[question],
  );
}

function heaviest(weighed: Iterable<[string, number]>, count: number): string[] {
  return [...weighed]
    .filter(([, weight]) => weight > 0.03)
    .sort((a, b) => b[1] - a[1])
    .slice(0, count)
    .map(([text]) => text);
}

export function explain(model: Model, reading: Reading, features: Features): string {
  const words = new Map<string, number>();
  const places = [
    ["heading", reading.prose.foldedSubject],
    ["body", reading.prose.foldedBody.slice(0, 500)],
  ] as const;
  for (const [place, text] of places) {
    for (const word of new Set(text.match(/[a-z\u00df-\u2e7f]{5,24}|[\u2e80-\uffff]{2,8}/g))) {
      let weight = words.get(word) ?? 0;
      for (const [group, slots] of slotsOfWord(word, place))
        weight += features[group].value * sum(model, "unwanted", slots);
      words.set(word, weight);
    }
  }
  const weigh = (trait: string, value: number, slot: number): [string, number] => [
    trait,
    value * sum(model, "unwanted", [slot]),
  ];
  const traits = [
    ...structureOf(reading).map((trait) => weigh(trait, features.structure.value, statementSlot(trait))),
    ...(model.addition ? identitiesOf(reading) : []).map((each) =>
      weigh(`${each} (learnt)`, features.identities.value, identitySlot(each)),
    ),
  ];
  const quoted = heaviest(words, 6).map((word) => `"${word}"`);
  return [quoted.join(", "), ...heaviest(traits, 3)].filter(Boolean).join("; ") || "no word stands out";
}
