// From labelled messages to a model. Both `train-model` and `eval` go through here.
import { settingsWith } from "../../src/config/load.ts";
import { createAssessor } from "../../src/scoring/assess.ts";
import { noFacts } from "../../src/scoring/facts.ts";
import { type Features, type GroupName, SHIPPED_SLOTS, statementSlot } from "../../src/scoring/model/features.ts";
import { fit, type Row } from "../../src/scoring/model/logistic.ts";
import { encodeModel } from "../../src/scoring/model/shipped.ts";
import type { CorpusLabel, Labelled } from "./corpus.ts";
import { isCommercial, isOld } from "./sources.ts";
import { WRITTEN } from "./written.ts";

/** What an error costs, against the penalty on the weights. */
const COST = 5;
/** Added to the log-odds, so that about 3% of left-out commercial mail reaches a score of 50. */
const CAUTION = -0.6;
/** The corpus has two spams for each phishing message. Today's mail has no such tilt. */
const PHISHING_PRIOR = 0.5;
const PASSES = 6;

export interface Prepared extends Labelled {
  readonly features: Features;
  /** The sender's domain, or the whole address at a free provider. */
  readonly sender: string;
  /** How many messages of the same source and label say nearly the same, this one included. */
  readonly copies: number;
}

export const defaultScoring = settingsWith({}).scoring;

/** Near-duplicates very likely share the five lowest of their hashed words in at least one of four orderings. */
function sketches({ words }: Features): string[] {
  return [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f].map(
    (order) =>
      `${order} ${Int32Array.from(words.slots, (slot) => Math.imul(slot + 1, order))
        .sort()
        .subarray(0, 5)}`,
  );
}

export function prepare(messages: readonly Labelled[]): Prepared[] {
  const assess = createAssessor(defaultScoring);
  const counts = new Map<string, number>();
  const assessed = messages.map((each) => {
    const {
      features: all,
      reading: { sender },
    } = assess(each.message, noFacts);
    // The written examples' headers and markup are all alike, and teach nothing.
    const features = each.source === WRITTEN ? { ...all, craft: { value: 0, slots: [] } } : all;
    const keys = sketches(features).map((sketch) => `${each.source} ${each.label} ${sketch}`);
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return { ...each, features, keys, sender: sender.free ? sender.address : (sender.domain.registrable ?? "") };
  });
  return assessed.map(({ keys, ...each }) => ({
    ...each,
    copies: Math.max(...keys.map((key) => counts.get(key) ?? 1)),
  }));
}

/** Old mail counts for less, scarce commercial mail for more, and a hundred copies as about four messages. */
function importance({ source, label, copies }: Prepared): number {
  if (source === WRITTEN) return 0.7;
  const share = isOld(source) ? 0.2 : label === "ham" && isCommercial(source) ? 5 : 1;
  return share / copies ** 0.7;
}

const TEXT: GroupName[] = ["letters", "words", "heading", "topics"];
const SHAPE: GroupName[] = ["topics", "structure", "craft", "findings"];
const BIAS = { value: 1, slots: [statementSlot("any message")] };

function rows(
  examples: readonly Prepared[],
  names: readonly GroupName[],
  positive: (label: CorpusLabel) => boolean,
  cost: number,
): Row[] {
  return examples.map((example) => ({
    groups: [BIAS, ...names.map((name) => example.features[name])],
    target: Number(positive(example.label)),
    cost: cost * importance(example),
    offset: 0,
  }));
}

function commonSlots(examples: readonly Prepared[]): Set<number> {
  const counts = new Uint32Array(SHIPPED_SLOTS);
  for (const { features } of examples) {
    for (const name of TEXT) for (const slot of features[name].slots) counts[slot] = (counts[slot] ?? 0) + 1;
  }
  return new Set([...counts.keys()].filter((slot) => (counts[slot] ?? 0) > examples.length / 100));
}

export function train(examples: readonly Prepared[]): Buffer {
  const both = [...new Set([...TEXT, ...SHAPE])];
  const isUnwanted = (label: CorpusLabel) => label !== "ham";
  // The text and the shape must each also judge alone, so that one still works when the other is new.
  const views = [
    rows(examples, both, isUnwanted, COST),
    ...[TEXT, SHAPE].map((half) => rows(examples, half, isUnwanted, COST / 2)),
  ];
  const unwanted = fit(views.flat(), PASSES);
  const typed = examples.filter(({ label }) => label === "spam" || label === "phishing");
  const phishing = fit(
    rows(typed, both, (label) => label === "phishing", COST),
    PASSES,
  );
  const [slot = 0] = BIAS.slots;
  const bias = { unwanted: (unwanted[slot] ?? 0) + CAUTION, phishing: (phishing[slot] ?? 0) + PHISHING_PRIOR };
  unwanted[slot] = 0;
  phishing[slot] = 0;
  return encodeModel({ unwanted, phishing }, bias, commonSlots(examples));
}
