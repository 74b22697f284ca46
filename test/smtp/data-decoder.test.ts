import { expect } from "chai";
import fc from "fast-check";
import { createDataDecoder } from "../../src/smtp/data-decoder.ts";
import { onTheWire } from "../support/smtp-client.ts";

const awkward = fc.string({ unit: fc.constantFrom("\r", "\n", "\r\n", ".", ".", "a", "\0", "\xff"), maxLength: 40 });
const lengths = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

function decodeInChunks(wire: Buffer, sizes: number[]) {
  const decode = createDataDecoder();
  let [content, bareLf] = ["", false];
  for (let start = 0, index = 0; start < wire.length; index++) {
    const end = start + sizes[index % sizes.length];
    const decoded = decode(wire.subarray(start, end));
    content += decoded.content;
    bareLf ||= decoded.bareLf;
    if (decoded.rest) return { content, bareLf, rest: decoded.rest.toString("latin1") + wire.toString("latin1", end) };
    start = end;
  }
  return null;
}

/** The same rules, one line at a time. */
function decodeByLine(wire: string) {
  const lines = wire.split(/(?<=\n)/);
  const end = lines.findIndex((line, index) => line === ".\r\n" && (index === 0 || lines[index - 1].endsWith("\r\n")));
  if (end < 0) return null;
  const message = lines.slice(0, end);
  return {
    content: message.map((line) => (line.startsWith("..") ? line.slice(1) : line)).join(""),
    bareLf: message.some((line) => !line.endsWith("\r\n")),
    rest: lines.slice(end + 1).join(""),
  };
}

describe("the DATA decoder", () => {
  it("returns what a sender stuffed, wherever the chunks are cut", () => {
    const property = fc.property(awkward, awkward, lengths, (text, rest, sizes) => {
      const content = `${text}\r\n`;
      const wire = Buffer.concat([onTheWire(Buffer.from(content, "latin1")), Buffer.from(rest, "latin1")]);
      expect(decodeInChunks(wire, sizes)).to.include({ content, rest });
    });
    fc.assert(property, { seed: 452, numRuns: 5000 });
  });

  it("agrees with a line-by-line reading of any input", () => {
    const property = fc.property(awkward, fc.constantFrom("", "\r\n.\r\n"), lengths, (text, ending, sizes) => {
      expect(decodeInChunks(Buffer.from(text + ending, "latin1"), sizes)).to.deep.equal(decodeByLine(text + ending));
    });
    fc.assert(property, { seed: 4114, numRuns: 10_000 });
  });
});
