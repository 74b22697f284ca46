import { expect } from "chai";
import { runCli } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";

describe("sundew honeypots", () => {
  const dataDir = scratchFolder();
  const honeypots = (args, input = "") => runCli(["honeypots", ...args], { dataDir, input });

  it("adds, changes, lists and removes", async () => {
    const added = (await honeypots(["add", "a@honey.test", "--tags", "x,y", "--threshold", "0", "--json"])).json;
    expect(added).to.deep.include({
      purpose: "monitoring",
      tags: ["x", "y"],
      alerts: { enabled: true, threat_threshold: 0 },
    });
    const changed = (await honeypots(["update", "A@honey.test", "--no-alerts", "--json"])).json;
    expect(changed).to.deep.include({
      id: added.id,
      tags: ["x", "y"],
      alerts: { enabled: false, threat_threshold: 0 },
    });
    expect((await honeypots(["list"])).stdout).to.match(
      /^ID +ADDRESS.*\nhp_0000000001 +a@honey.test +monitoring +active +off +x,y\n$/,
    );
    expect((await honeypots(["remove", added.id])).code).to.equal(0);
    expect((await honeypots(["list", "--json"])).json).to.eql([]);
  });

  it("imports a list all or nothing, and passes over what exists", async () => {
    const bad = await honeypots(["import", "-"], "b@honey.test\nc@\n");
    expect([bad.code, bad.stderr]).to.satisfy(
      ([code, text]) => code === 1 && /^sundew: Line 2: .*Nothing was added/.test(text),
    );
    const { created, skipped } = (
      await honeypots(["import", "-", "--json"], "b@honey.test\nc@honey.test\nB@honey.test\n")
    ).json;
    expect([created.map((each) => each.email_address), skipped]).to.eql([
      ["b@honey.test", "c@honey.test"],
      ["B@honey.test"],
    ]);
  });

  it("exits with 2 for wrong usage, 1 for a failure and 0 for help", async () => {
    const codes = await Promise.all(
      [["honeypots", "add"], ["nonsense"], ["honeypots", "add", "nobody"], ["--help"], ["help", "honeypots"]].map(
        async (args) => (await runCli(args, { dataDir })).code,
      ),
    );
    expect(codes).to.eql([2, 2, 1, 0, 0]);
  });
});
