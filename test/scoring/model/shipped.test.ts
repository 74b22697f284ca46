import { statSync } from "node:fs";
import { expect } from "chai";
import { writtenExamples } from "../../../scripts/model/written.ts";
import { settingsWith } from "../../../src/config/load.ts";
import { packagePath } from "../../../src/config/package.ts";
import { noFacts } from "../../../src/scoring/facts.ts";
import { SHIPPED_SLOTS } from "../../../src/scoring/model/features.ts";
import { fit, sigmoid } from "../../../src/scoring/model/logistic.ts";
import { decodeModel, encodeModel, MODEL_FILE } from "../../../src/scoring/model/shipped.ts";
import { createScorer } from "../../../src/scoring/scorer.ts";
import { topics } from "../../../src/scoring/tables/lexicon.ts";
import { tableLines } from "../../../src/scoring/tables/table-file.ts";
import { rate } from "../../../src/scoring/verdict.ts";

describe("the shipped model", () => {
  it("is under 5 MB", () => {
    expect(statSync(packagePath(MODEL_FILE)).size).to.be.below(5_000_000);
  });

  // This measures no accuracy. It fails when the features have changed and the weights have not.
  it("still fits the written examples that it was trained on", async () => {
    const scorer = createScorer(settingsWith().scoring, null);
    const sample = (await writtenExamples(1)).map(
      ({ label, message }) =>
        (rate(scorer.score(message, noFacts).scores, true).threatType === "clean") === (label === "ham"),
    );
    expect(sample.filter(Boolean).length / sample.length).to.be.above(0.97);
  });

  it("keeps weights, biases and common features through its file", () => {
    const weights = { unwanted: new Float32Array(SHIPPED_SLOTS), phishing: new Float32Array(SHIPPED_SLOTS) };
    weights.unwanted.set([0.02, -3], SHIPPED_SLOTS - 2);
    weights.phishing[5] = 1;
    const model = decodeModel(encodeModel(weights, { unwanted: -1, phishing: 0.5 }, new Set([9])));
    expect(model.bias).to.deep.equal({ unwanted: -1, phishing: 0.5 });
    expect(model.sum("unwanted", [5, SHIPPED_SLOTS - 2, SHIPPED_SLOTS - 1, SHIPPED_SLOTS])).to.be.closeTo(-2.98, 0.05);
    expect(model.sum("phishing", [5])).to.be.closeTo(1, 0.04);
    expect([8, 9, 10].map(model.isCommon)).to.deep.equal([false, true, false]);
  });

  it("is fitted to the optimum, where the penalty balances the errors", () => {
    const rows = [1, 1, 1, 0].map((target) => ({ groups: [{ value: 1, slots: [7] }], target, cost: 2, offset: 0 }));
    const weight = fit(rows, 50)[7] ?? 0;
    expect(weight).to.be.closeTo(2 * (3 - 4 * sigmoid(weight)), 0.001);
  });

  it("has a topic for each section of the lexicon", () => {
    expect([...new Set(tableLines("model/lexicon.txt").map(({ section }) => section))]).to.deep.equal(topics);
  });
});
