import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "chai";
import { packagePath } from "../../src/config/package.ts";
import { scratchFolder } from "../support/scratch.ts";

describe("a command that is given no data folder", () => {
  it("says so when it starts a new database", async () => {
    const options = { cwd: scratchFolder(), env: {} };
    const list = () => promisify(execFile)(process.execPath, [packagePath("bin/sundew.js"), "keys", "list"], options);
    expect((await list()).stderr)
      .to.include("Starting a new database in")
      .and.include("--data-dir");
    expect((await list()).stderr).not.to.include("new database");
  });
});
