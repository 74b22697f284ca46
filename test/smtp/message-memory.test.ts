import { expect } from "chai";
import fc from "fast-check";
import { createMessageMemory } from "../../src/smtp/message-memory.ts";

describe("the memory for messages", () => {
  it("stays within its budget, and returns each message whole or not at all", () => {
    const step = fc.tuple(fc.nat(5), fc.string({ maxLength: 60, size: "max" }));
    const outcomes = new Set();
    const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
      const memory = createMessageMemory(800);
      const messages = [..."aaabbc"].map((network) => ({ held: memory.hold(network), text: "" }));
      for (const [index, text] of steps) {
        messages[index].held.append(text);
        messages[index].text += text;
        expect(memory.bytes()).to.be.at.most(800);
      }
      for (const { held, text } of messages) {
        const raw = held.finish();
        outcomes.add(raw ? "kept" : "dropped");
        if (raw) expect(raw.toString()).to.equal(text);
        else expect(text.length).to.be.above(800 / 8 / 3);
        held.release();
      }
      expect(memory.bytes()).to.equal(0);
    });
    fc.assert(property, { seed: 1870, numRuns: 500 });
    expect(outcomes).to.have.keys("kept", "dropped");
  });

  it("keeps a large message whole, and frees it on release", () => {
    const held = createMessageMemory(2 ** 24).hold("a");
    const pieces = Array.from({ length: 100 }, (_, index) => `${index}\xff`.repeat(9000));
    for (const piece of pieces) held.append(piece);
    const raw = held.finish();
    expect(raw.toString("latin1") === pieces.join("")).to.equal(true);
    held.release();
    expect(raw.buffer.byteLength).to.equal(0);
  });
});
