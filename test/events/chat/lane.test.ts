import { expect } from "chai";
import { db } from "../../../src/store/sql.ts";
import { until } from "../../support/until.ts";
import { cleanUp, openEvents, receiver } from "../harness.ts";

const titles = (requests) => requests.map((request) => request.headers.title);
const spam = (n) => ({
  id: `em_${n}`,
  campaign_id: "cmp_1",
  subject: `Pills ${n}`,
  threat_type: "spam",
  threat_score: 60,
});
const warning = () => ({ kind: "disk", summary: "The disk is nearly full." });

describe("a chat webhook in a flood", () => {
  afterEach(cleanUp);

  async function open(respond = undefined) {
    const core = await openEvents({ "webhooks.chat_burst": 2, "webhooks.chat_interval": "1h" });
    const server = await receiver(respond);
    const webhook = await core.addWebhook(server.url, {
      format: "ntfy",
      events: ["threat.detected", "system.warning"],
    });
    const threat = (subject = "One") => core.capture({ subject, scores: { malware: 95 } });
    return { ...core, server, webhook, threat, drained: () => until(() => core.row(webhook).pending === 0) };
  }

  it("gets one summary for 10,000 messages, with the worst first", async () => {
    const { server, webhook, ...core } = await open();
    await core.raise(9999, "threat.detected", spam);
    await core.threat("Invoice from evil.example");
    core.dispatch();
    await core.drained();
    expect(titles(server.requests)).to.eql(["Summary: 10,000 threats"]);
    const [, first, second, ...rest] = server.requests[0].body.split("\n");
    expect([first, rest]).to.eql(["1 × malware, score 95: Invoice from evil[.]example", []]);
    expect(second).to.match(/^9,999 × spam, score 60: Pills \d+$/);
    expect(core.deliveries(webhook).filter((row) => row.folded && row.status === "delivered")).to.have.length(10_000);
  });

  it("holds the rest once its allowance is spent, across a restart, but still gets a warning", async () => {
    const { server, webhook, ...core } = await open();
    const dispatcher = core.dispatch();
    for (let n = 0; n < 2; n++) await core.threat().then(core.drained);
    await core.raise(7, "threat.detected", spam);
    await dispatcher.stop();

    core.dispatch();
    for (const count of [3, 4]) {
      await core.raise(1, "system.warning", warning);
      await server.received(count);
    }
    await until(() => core.row(webhook).pending === 7);
    const anHourOn = db.updateTable("webhooks").set((eb) => ({ mail_rested_at: eb("mail_rested_at", "-", 3_600_000) }));
    await core.store.write((tx) => tx.run(anHourOn));
    await core.drained();
    const [single, warned] = ["Threat detected: malware, score 95", "Sundew needs attention"];
    expect(titles(server.requests)).to.eql([single, single, warned, warned, "Summary: 7 threats"]);
  });

  it("loses nothing when the service refuses a summary", async () => {
    const { server, ...core } = await open(() => (server.requests.length === 1 ? 500 : 200));
    await core.threat();
    await core.raise(30, "threat.detected", spam);
    core.dispatch();
    await core.drained();
    expect(titles(server.requests)).to.eql([
      "Summary: 31 threats",
      "Threat detected: malware, score 95",
      "Summary: 30 threats",
    ]);
  });

  it("is not silenced by an event that the service always refuses", async () => {
    const { server, webhook, ...core } = await open(({ body }) => (body.includes("Refused") ? 400 : 200));
    await core.raise(1, "system.warning", () => ({ kind: "disk", summary: "Refused" }));
    await core.threat("Refused");
    await core.threat("Welcome");
    core.dispatch();
    expect((await server.received(1))[0].body).to.include("Welcome");
    server.respond = () => 200;
    await core.drained();
    expect(server.accepted().filter(({ body }) => body.includes("Refused"))).to.have.length(2);
  });

  it("folds warnings too", async () => {
    const { server, ...core } = await open();
    await core.raise(9, "system.warning", (n) => ({ kind: "disk", summary: `Trouble ${Math.min(n, 6)}` }));
    core.dispatch();
    const [{ headers, body }] = await server.received(1);
    expect(headers.title).to.equal("Summary: 9 warnings");
    expect(body).to.include("3 × Trouble 6").and.include("and 2 more");
  });
});
