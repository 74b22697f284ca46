// Every sample, damaged at random. A reader that throws anything but a read past the end shows as "unreadable file",
// and one that loops as a time limit. FUZZ_RUNS lengthens the run.
import { expect } from "chai";
import fc from "fast-check";
import { createBudget } from "../../../src/message/files/budget.ts";
import { bytes, drawnPdf, inspectFile, pdf, pdfStream, qrPng, tnef, u32 } from "../../support/samples.ts";
import { cases } from "../../support/samples-cases.ts";

const image = await qrPng("https://example.org/");
const samples = [
  ...Object.entries(cases).flatMap(([kind, { fires, quiet }]) => (kind === "archive_bomb" ? [] : [...fires, ...quiet])),
  ["a", await drawnPdf((document) => document.image(image), { compress: false })],
  ["a", await drawnPdf((document) => document.text("a", { link: "a" }), { pdfVersion: "1.7ext3", ownerPassword: "x" })],
  ["a", pdf("<</JS 2 0 R>>", "<</Filter[/A85/AHx]>>stream\n87cURz~>\nendstream")],
  ["a", pdf("<</Type/Page/Contents 2 0 R>>", pdfStream("", "1 1 2 2 re\n".repeat(90)))],
  ["a", tnef("a", "x", bytes(u32(0, 0), "LZFu", u32(0), "\x55".repeat(60)))],
].map(([name, content]) => [name, bytes(content)]);

const junk = fc.oneof(
  fc.uint8Array({ maxLength: 4 }),
  fc.constantFrom(
    "\xff\xff\xff\xff",
    "\0\0\0\0",
    "\xff\xff\xff\x7f",
    "-1",
    "1e99",
    ".5",
    "(",
    "<<",
    "[",
    "\\",
    "{",
    "<",
  ),
);
const edit = fc.record({ place: fc.noBias(fc.nat(2 ** 20)), junk, overwrite: fc.boolean() });

describe("file inspection, fuzzed", () => {
  it("neither fails nor hangs on damaged files", async function () {
    const numRuns = Number(process.env.FUZZ_RUNS ?? 1000);
    this.timeout(numRuns * 100);
    const damaged = fc.tuple(fc.noBias(fc.nat(samples.length - 1)), fc.array(edit, { minLength: 1, maxLength: 8 }));
    await fc.assert(
      fc.asyncProperty(damaged, async ([index, edits]) => {
        const content = edits.reduce((data, { place, junk, overwrite }) => {
          const at = place % (data.length + 1);
          return bytes(data.subarray(0, at), junk, data.subarray(overwrite ? at + junk.length : at));
        }, samples[index][1]);
        const budget = { ...createBudget(), pixels: 1_000_000, sparePixels: 1_000_000 };
        const { limitsHit } = await inspectFile(samples[index][0], content, { budget, bodyText: "Password: 4711" });
        expect(limitsHit).not.to.include("unreadable file").and.not.include("file inspection time");
      }),
      { seed: 1, numRuns },
    );
  });

  it("makes neither a limit nor a new finding of a file that is cut short", async () => {
    for (const [name, content] of samples) {
      const whole = (await inspectFile(name, content)).traits.map(({ kind }) => kind);
      for (const length of [1, 20, 57].filter((each) => each < content.length)) {
        const { traits, limitsHit } = await inspectFile(name, content.subarray(0, length));
        expect(limitsHit, name).to.deep.equal([]);
        // With its signature gone, a file is known only by its name.
        const found = traits.map(({ kind }) => kind).filter((kind) => kind !== "risky_name");
        expect(whole, `${name} at ${length}`).to.include.members(found);
      }
    }
  });
});
