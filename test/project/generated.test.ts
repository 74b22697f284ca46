import { readFileSync } from "node:fs";
import { expect } from "chai";
import { generatedFiles } from "../../scripts/generated.ts";
import { packagePath } from "../../src/config/package.ts";

describe("the generated files", () => {
  it("are current", async () => {
    const files = Object.entries(await generatedFiles());
    const stale = files.filter(([name, content]) => readFileSync(packagePath(name), "utf8") !== content);
    expect(
      stale.map(([name]) => name),
      "run `npm run generate`",
    ).to.eql([]);
  });
});
