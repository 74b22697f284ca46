import { expect } from "chai";
import { rescore } from "../../src/emails/rescore.ts";
import { loadEntry } from "../../src/pipeline/rows.ts";
import { db } from "../../src/store/sql.ts";
import { runCli, startSundew } from "../support/appliance.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";
import { program, shortcut } from "../support/samples.ts";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";

const TRAP = "trap@honey.test";

describe("sundew rescore", () => {
  let sundew;
  let receiver;
  after(() => Promise.all([sundew.stop(), receiver.close()]));

  it("applies today's weights beside a running server, leaves labels alone and raises no alert", async () => {
    sundew = await startSundew({ settings: { "scoring.weights": { file_executable: 1 }, ...allowLoopback } });
    await sundew.addHoneypot(TRAP);
    receiver = await startReceiver();
    await sundew.api.data("POST", "/v1/webhooks", { url: receiver.url, events: ["threat.detected"] });
    const raw = mailWithFiles([{ filename: "a", content: program }]);
    const now = ({ id }) => sundew.api.data("GET", `/v1/emails/${id}`);
    const emails = [];
    for (const each of [raw, raw, plainMail()]) emails.push(await sundew.capture(TRAP, each));
    // Read again, since a later message can put an earlier one into a campaign.
    const [missed, labelled, plain] = await Promise.all(emails.map(now));
    expect(missed.malware_score).to.equal(1);
    await sundew.api.data("PATCH", `/v1/emails/${labelled.id}`, { label: "clean" });
    const run = (...more) => runCli(["rescore", ...more], { dataDir: sundew.dataDir, settings: allowLoopback });

    expect((await run("--dry-run")).stdout).to.equal(
      `Examined 3 emails; 1 would change.\n  1 email from ${missed.threat_type} to malware\n`,
    );
    expect(await now(missed)).to.deep.equal(missed);
    const moved = { [`${missed.threat_type}>malware`]: 1 };
    expect((await run("--json")).json).to.deep.equal({ examined: 3, changed: 1, moved, skipped: 0 });
    expect(await now(missed)).to.include({ threat_type: "malware" });
    expect(await now(labelled)).to.include({ threat_type: "clean", label: "clean" });
    expect(await now(plain)).to.deep.equal(plain);
    expect((await run("--json")).json).to.include({ examined: 3, changed: 0 });

    const news = await sundew.capture(TRAP, mailWithFiles([{ filename: "a", content: shortcut }]));
    expect((await receiver.received(1)).map(({ json }) => json.data.id)).to.deep.equal([news.id]);
  });
});

describe("rescore", () => {
  let core;
  const everything = { since: 0, dryRun: false };
  const wrong = { scores: { malware: 90 } };
  const malwareScore = (id) => loadEntry(core.store, id).emails[0].malware_score;
  beforeEach(async () => {
    core = openTestCore();
    await addHoneypot(core, TRAP);
  });
  afterEach(() => core.close());

  it("goes through many batches, within the period, and passes over what retention has removed", async () => {
    const [old, removed, ...rest] = await recordEmails(core, [
      { ...wrong, receivedAt: 1000 },
      ...Array(301).fill(wrong),
    ]);
    await core.store.write((tx) => tx.run(db.deleteFrom("raw_messages").where("message_id", "=", removed)));
    expect(await rescore(core, { ...everything, since: 2000 })).to.include({ examined: 300, changed: 300, skipped: 1 });
    expect([old, removed].map(malwareScore)).to.deep.equal([90, 90]);
    expect(new Set(rest.map(malwareScore))).to.deep.equal(new Set([0]));
  });

  it("keeps what ClamAV found, also when it arrives in the middle", async () => {
    const infected = { status: "infected", detail: "Test.Signature" };
    const [earlier, meanwhile] = await recordEmails(core, [
      { details: { antivirus: infected } },
      { ...wrong, details: { antivirus: { status: "pending", detail: null } } },
    ]);
    const details = { ...loadEntry(core.store, meanwhile).details, antivirus: infected };
    const running = rescore(core, everything);
    await core.store.write((tx) => core.ledger.revise(tx, [{ messageId: meanwhile, details }], "antivirus"));
    await running;
    expect([earlier, meanwhile].map(malwareScore)).to.deep.equal([100, 90]);
    expect(loadEntry(core.store, meanwhile).details.antivirus).to.deep.equal(infected);
  });
});
