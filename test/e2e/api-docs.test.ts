import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect } from "chai";
import { effective } from "../../src/access/permissions.ts";
import { families, limitsOfPlan, plans } from "../../src/access/plans.ts";
import { packagePath } from "../../src/config/package.ts";
import { permissions } from "../../src/http/caller.ts";
import { binary, environmentFor, serve } from "../support/appliance.ts";
import { needProgram } from "../support/programs.ts";

describe("docs/api.md", () => {
  const page = readFileSync(packagePath("docs/api.md"), "utf8");
  const rowOf = (name) =>
    page
      .split("\n")
      .find((line) => line.startsWith(`| \`${name}\``))
      .split("|")
      .slice(2, -1)
      .map((cell) => cell.trim());

  it("has examples that print what it shows", async function () {
    for (const program of ["bash", "curl", "jq"]) needProgram(this, program);
    const lines = [...page.matchAll(/^```console\n(.*?)\n```$/gms)].flatMap(([, block]) => block.split("\n"));
    const commands = lines.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
    expect(commands.length).to.be.above(10);

    const server = await serve();
    try {
      const script = [
        "set -e -o pipefail",
        'sundew() { "$NODE" "$BINARY" "$@"; }',
        ...commands.map((command) => command.replace("http://127.0.0.1:8025", server.url)),
      ].join("\n");
      const env = { ...environmentFor(server.dataDir), NODE: process.execPath, BINARY: binary, no_proxy: "*" };
      const { stdout } = await promisify(execFile)("bash", ["-c", script], { env });
      expect(stdout.trimEnd().split(/\r?\n/)).to.eql(lines.filter((line) => !line.startsWith("$ ")));
    } finally {
      await server.stop();
    }
  });

  it("gives the plans' limits", () => {
    for (const plan of plans) {
      const limits = [...Object.values(limitsOfPlan[plan]), ...families.map((each) => each.perMinute[plan])];
      expect(rowOf(plan)).to.eql(limits.map((calls) => (calls === 0 ? "none" : calls.toLocaleString("en"))));
    }
  });

  it("gives the roles' permissions", () => {
    for (const permission of permissions) {
      const held = ["analyst", "viewer"].map((role) => (effective(["admin"], role).has(permission) ? "yes" : ""));
      expect(rowOf(permission).slice(1), permission).to.eql(held);
    }
  });
});
