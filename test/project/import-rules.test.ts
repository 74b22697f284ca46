import { expect } from "chai";
import { importProblems } from "../../scripts/import-rules.ts";

const problems = (sources) => importProblems(new Map(Object.entries(sources)));

describe("the import check", () => {
  it("allows imports downwards and within a folder", () => {
    expect(problems({ "emails/a.ts": 'import { b } from "./b.ts"; import("../store/c.ts")' })).to.eql([]);
  });

  it("finds imports upwards and sideways, strays and cycles", () => {
    expect(
      problems({
        "store/a.ts": 'import type { B } from "../emails/b.ts";',
        "smtp/a.ts": 'await import("../pipeline/b.ts");',
        "utils/a.ts": "",
        "http/a.ts": 'import "./b.ts";',
        "http/b.ts": 'export { a } from "./a.ts";',
      }),
    ).to.eql([
      "store/a.ts may not import emails/b.ts",
      "smtp/a.ts may not import pipeline/b.ts",
      "utils/a.ts is in no layer",
      "cycle: http/a.ts → http/b.ts → http/a.ts",
    ]);
  });
});
