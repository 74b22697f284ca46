import { expect } from "chai";
import { cliCaller } from "../../src/access/permissions.ts";
import { findSummaryRow, presentSummary } from "../../src/emails/summary.ts";
import { emit } from "../../src/events/outbox.ts";
import { deleteHoneypot } from "../../src/honeypots/honeypots.ts";
import { loadEntry } from "../../src/pipeline/rows.ts";
import { cleanUp, openEvents } from "../events/harness.ts";
import { addHoneypot, recordEmails } from "../support/core.ts";

const url = "https://hooks.test/";

describe("alerts", () => {
  afterEach(cleanUp);

  async function subscribed() {
    const core = await openEvents();
    await core.addWebhook(url, { events: ["email.received", "threat.detected"] });
    const revise = (messageId, malware, cause) =>
      core.store.write((tx) => {
        const { details } = loadEntry(tx, messageId);
        const verdict = { ...details.verdict, scores: { ...details.verdict.scores, malware } };
        core.ledger.revise(tx, [{ messageId, details: { ...details, verdict } }], cause);
      });
    return { ...core, revise, types: () => core.events().map((event) => event.type) };
  }

  it("writes nothing while nobody subscribes", async () => {
    const core = await openEvents();
    await core.addWebhook(url, { status: "disabled" });
    await core.addWebhook(url, { events: ["system.warning"] });
    await core.capture({ scores: { malware: 100 } });
    expect(core.events()).to.eql([]);
  });

  it("carries the email's list fields", async () => {
    const core = await subscribed();
    await core.capture({ subject: "Invoice", scores: { phishing: 80 } });
    const email = presentSummary(findSummaryRow(core.store, 1));
    expect(core.events().map(({ type, data }) => [type, data])).to.eql([
      ["email.received", email],
      ["threat.detected", email],
    ]);
  });

  it("follows each honeypot's own threshold, switch and status", async () => {
    const core = await subscribed();
    const honeypots = [
      await addHoneypot(core, "at@honey.test", { alerts: { threat_threshold: 80 } }),
      await addHoneypot(core, "above@honey.test", { alerts: { threat_threshold: 81 } }),
      await addHoneypot(core, "off@honey.test", { alerts: { enabled: false } }),
      await addHoneypot(core, "pending@honey.test", { status: "pending" }),
    ];
    await core.capture({ honeypots, scores: { phishing: 80 } });
    expect(core.events().map(({ type, data }) => `${data.honeypot_id.at(-1)} ${type}`)).to.eql([
      "2 email.received",
      "2 threat.detected",
      "3 email.received",
      "4 email.received",
    ]);
  });

  it("raises nothing for an import, not even after a late ClamAV verdict", async () => {
    const core = await subscribed();
    const [message] = await recordEmails(core, [{}, { scores: { malware: 100 } }], "import");
    await core.revise(message, 100, "antivirus");
    expect(core.types()).to.eql([]);
  });

  it("raises nothing for a rescore or a new label", async () => {
    const core = await subscribed();
    const [first, second] = await core.capture({}, {});
    await core.revise(first, 100, "rescore");
    const labels = new Map([[2, "phishing"]]);
    await core.store.write((tx) => core.ledger.revise(tx, [{ messageId: second, labels }], "relabel"));
    expect(core.types()).to.eql(["email.received", "email.received"]);
  });

  it("raises a late ClamAV verdict only if it is the first to cross the threshold", async () => {
    const core = await subscribed();
    const [clean, phish] = await core.capture({}, { scores: { phishing: 60 } });
    await core.revise(phish, 100, "antivirus");
    await core.revise(clean, 100, "antivirus");
    const late = core.events().slice(3);
    expect(late.map(({ type, data }) => [type, data.id, data.threat_type])).to.eql([
      ["threat.detected", "em_0000000001", "malware"],
    ]);
  });

  it("leaves no event behind a write that is rolled back", async () => {
    const core = await subscribed();
    const failing = core.store.write((tx) => {
      emit(tx, core.settings, { type: "email.received", data: {} });
      throw new Error("rolled back");
    });
    expect(await failing.catch((error) => error.message)).to.equal("rolled back");
    expect(core.types()).to.eql([]);
  });

  it("narrows by honeypot, tag, threat type and score, and never hides a warning", async () => {
    const core = await openEvents();
    await addHoneypot(core, "money@honey.test", { tags: ["Finance"] });
    const cases = [
      [{}, "a b c disk"],
      [{ honeypots: ["MONEY@honey.test"] }, "b c disk"],
      [{ tags: ["finance", "other"] }, "b c disk"],
      [{ threat_types: ["malware", "clean"] }, "a c disk"],
      [{ min_score: 70 }, "a b disk"],
      [{ tags: ["finance"], min_score: 70 }, "b disk"],
    ];
    const events = ["email.received", "system.warning"];
    const webhooks = await Promise.all(cases.map(([filters]) => core.addWebhook(url, { events, filters })));
    await core.capture(
      { subject: "a", scores: { malware: 90 } },
      { subject: "b", honeypots: [2], scores: { phishing: 70 } },
      { subject: "c", honeypots: [2] },
    );
    await core.raise(1, "system.warning", () => ({ subject: "disk" }));
    const subjects = new Map(core.events().map(({ id, data }) => [id, data.subject]));
    const got = webhooks.map((webhook) => core.deliveries(webhook).map((row) => subjects.get(row.event_id)));
    expect(got.map((each) => each.join(" "))).to.eql(cases.map(([, expected]) => expected));
  });

  it("does not widen a filter when its only honeypot is deleted", async () => {
    const core = await openEvents();
    await addHoneypot(core, "gone@honey.test");
    const webhook = await core.addWebhook(url, { filters: { honeypots: ["gone@honey.test"] } });
    await core.store.write((tx) => deleteHoneypot(tx, cliCaller, "hp_0000000002", false));
    await core.change(webhook, { filters: webhook.filters });
    await core.capture();
    expect(core.deliveries(webhook)).to.eql([]);
  });
});
