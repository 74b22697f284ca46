import { expect } from "chai";
import { db } from "../../src/store/sql.ts";
import { openStore } from "../../src/store/store.ts";
import { startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { until } from "../support/until.ts";

const TRAP = "trap@honey.test";

/** Spam that reads like a note from a colleague, which the shipped model therefore lets through. */
const note = (n, domain = "quillon-works.test") =>
  plainMail({
    From: `Orsolya Quillon <orsolya@${domain}>`,
    Subject: `Notes on the zymurgy workshop, part ${n}`,
    body: `Thanks for the patch. I reviewed the zymurgy flocculation notes and the sparging quorum looks fine to me. Part ${n}.`,
  });

describe("sundew train", () => {
  let sundew;
  const label = ({ id }, label) => sundew.api.data("PATCH", `/v1/emails/${id}`, { label });
  const scan = async (raw) => (await sundew.cli(["scan", "--json"], raw)).json.threat_type;
  const captureAs = async (raw, as) => label(await sundew.capture(TRAP, raw), as);
  beforeEach(async () => {
    sundew = await startSundew();
    await sundew.addHoneypot(TRAP);
  });
  afterEach(() => sundew.stop());

  it("says how to make labels when there are none", async () => {
    const { code, stderr } = await sundew.cli(["train"]);
    expect(code).to.equal(1);
    expect(stderr).to.contain("no labelled emails").and.contain("PATCH");
  });

  it("teaches the running server, scan and rescore, until it is reset", async () => {
    const unlabelled = await sundew.capture(TRAP, note(0));
    const other = await sundew.capture(TRAP, plainMail());
    expect([unlabelled.threat_type, other.threat_type]).to.deep.equal(["clean", "clean"]);
    for (const n of [1, 2, 3]) await captureAs(note(n), "spam");

    expect((await sundew.cli(["train", "--json"])).json).to.deep.equal({
      kept: true,
      objection: null,
      labels: 3,
      wrong: { current: 3, trained: 0 },
      held_out: { shipped: 3, trained: 0 },
      unrelated: { examined: 1, flipped: 0 },
    });
    await until(() => sundew.output.stderr.includes("model loaded"));
    expect((await sundew.capture(TRAP, note(4))).threat_type).to.equal("spam");
    expect(await scan(note(5))).to.equal("spam");
    expect((await sundew.cli(["rescore", "--json"])).json.moved).to.deep.equal({ "clean>spam": 1 });

    expect((await sundew.cli(["train", "--reset"])).stdout).to.contain("shipped model");
    expect(await scan(note(5))).to.equal("clean");
    await until(() => sundew.output.stderr.includes('"version":2,'));
    expect((await sundew.capture(TRAP, note(6))).threat_type).to.equal("clean");
  });

  it("refuses what it learns from labels that contradict each other", async () => {
    for (const n of [1, 2, 3, 4]) await captureAs(note(1), n % 2 === 0 ? "spam" : "clean");
    const { code, json, stderr } = await sundew.cli(["train", "--json"]);
    expect(code).to.equal(1);
    expect(json.kept).to.equal(false);
    expect(stderr).to.contain("similar emails with different labels");
    expect(sundew.output.stderr).not.to.contain("model loaded");
  });

  it("refuses a model that reverses other senders' verdicts, unless it is forced", async () => {
    // With so many senders, the text is all that the labelled messages share.
    for (let n = 1; n <= 20; n++) await captureAs(note(n, `sender-${n}.test`), "spam");
    const others = ["alder", "birch", "cedar"].map((word) => note(1, `${word}.test`));
    for (const raw of others) await sundew.capture(TRAP, raw);
    // Mail of a labelled campaign is meant to follow its labels, so these must belong to none.
    const store = openStore(sundew.dataDir);
    await store.write((tx) => tx.run(db.updateTable("emails").set({ campaign_id: null })));
    await store.close();
    const refused = await sundew.cli(["train"]);
    expect(refused.code).to.equal(1);
    expect(refused.stderr).to.contain("reverses the verdict on 3 of 3");
    expect(await scan(others[0])).to.equal("clean");
    expect((await sundew.cli(["train", "--force"])).code).to.equal(0);
    expect(await scan(others[0])).to.equal("spam");
  });
});
