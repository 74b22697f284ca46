import { randomBytes } from "node:crypto";
import { expect } from "chai";
import { cliCaller } from "../../src/access/permissions.ts";
import { createLog } from "../../src/config/log.ts";
import { createRelay } from "../../src/outbound/relay.ts";
import { deliverNext } from "../../src/reports/delivery.ts";
import { expireInstances, readFile, storeFile } from "../../src/reports/files.ts";
import { createReport, generateOnDemand } from "../../src/reports/reports.ts";
import { generateNext } from "../../src/reports/runner.ts";
import { db } from "../../src/store/sql.ts";
import { serve } from "../support/appliance.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { startRelay } from "../support/relay.ts";
import { until } from "../support/until.ts";

const DAY = 86_400_000;

describe("the work behind reports", () => {
  let relay;
  let core;
  let needs;
  const rowsOf = (table) => core.store.all(db.selectFrom(table).selectAll());
  const change = (table, values) => core.store.write((tx) => tx.run(db.updateTable(table).set(values)));
  const warnings = () => rowsOf("events").filter((event) => event.type === "system.warning");
  const request = (more = {}) =>
    core.store.write((tx) => generateOnDemand(tx, cliCaller, { type: "daily_digest", format: "json", ...more }));
  const generate = (signal = new AbortController().signal) => generateNext(needs, signal);

  beforeEach(async () => {
    relay = await startRelay();
    // With a subscriber and no server to send to it, every event stays a row.
    core = openTestCore({ "outbound.smtp_url": relay.url, "syslog.url": "udp://127.0.0.1:1" });
    needs = { ...core, log: createLog("silent") };
    await addHoneypot(core, "trap@honey.test");
  });
  afterEach(() => Promise.all([relay.stop(), core.close()]));

  it("makes up missed runs once, and mails the report with its addresses masked", async () => {
    const today = Math.floor(Date.now() / DAY) * DAY;
    const mail = { subject: "Hello trap@honey.test", scores: { phishing: 90 } };
    await recordEmails(
      core,
      [-DAY - 1, -DAY, -1, 0].map((offset) => ({ ...mail, receivedAt: today + offset })),
    );
    const schedule = { frequency: "daily", time: "00:00" };
    const given = {
      name: "Daily <b>",
      type: "daily_digest",
      format: "json",
      schedule,
      recipients: ["boss@example.test"],
    };
    await core.store.write((tx) => createReport(tx, cliCaller, given));
    await change("reports", { next_run: today - 5 * DAY });

    const server = await serve({ dataDir: core.settings.data_dir, settings: { "outbound.smtp_url": relay.url } });
    const { subject, text, html, envelope, attachments } = await relay.waitFor();
    await until(() => rowsOf("report_instances")[0].delivery_status === "sent");
    await server.stop();

    expect(envelope.to).to.deep.equal(["boss@example.test"]);
    expect(subject).to.match(/^Daily <b>: \w+day, /);
    expect(text).to.include("Phishing: 2 (+100%");
    expect(html).not.to.include("Daily <b>");
    expect(attachments[0].filename).to.equal(
      `sundew-daily-digest-${new Date(today - 1).toISOString().slice(0, 10)}.json`,
    );
    expect(attachments[0].content.toString())
      .to.include("Hello [honeypot]")
      .and.not.match(/trap\W+honey/);
    expect([rowsOf("report_instances").length, rowsOf("reports")[0].next_run]).to.deep.equal([1, today + DAY]);
    expect(rowsOf("report_chunks").map((chunk) => chunk.edition)).to.deep.equal(["full", "plain"]);
  });

  it("finishes a report that a killed server was generating", async () => {
    await request({ format: "pdf" });
    const { data_dir: dataDir } = core.settings;
    const first = await serve({ dataDir });
    await until(() => rowsOf("report_instances")[0].attempts === 1);
    await first.stop("SIGKILL");
    const second = await serve({ dataDir });
    await until(() => rowsOf("reports")[0].status !== "generating");
    await second.stop();
    const [instance] = rowsOf("report_instances");
    expect([instance.status, (await readFile(core.store, 1, "full")).length]).to.eql(["completed", instance.full_size]);
  });

  it("holds no clean stop against a report, but fails one after three crashes, with a warning", async () => {
    await request();
    await generate(AbortSignal.abort());
    expect(rowsOf("report_instances")[0]).to.include({ status: "generating", attempts: 0 });
    await change("report_instances", { attempts: 3 });
    await generate();
    expect(rowsOf("reports")[0].status).to.equal("failed");
    expect(JSON.parse(warnings()[0].data)).to.include({ kind: "report_failed", report_id: "rpt_0000000001" });
  });

  it("fails a report that takes too long, and its delivery with it", async () => {
    needs.settings = { ...core.settings, reports: { ...core.settings.reports, timeout: 1 } };
    await request({ delivery: { method: "email", recipients: ["boss@example.test"] } });
    await generate();
    const [instance] = rowsOf("report_instances");
    expect(instance).to.include({ status: "failed", delivery_status: "failed" });
    expect(instance.error).to.include("reports.timeout");
  });

  it("tries again for those whom the relay puts off, mails nobody twice, and gives up on a refusal", async () => {
    const recipients = ["now@example.test", "later@example.test", "never@example.test"];
    await request({ delivery: { method: "email", recipients } });
    await generate();
    const deliver = (days) => deliverNext(needs, createRelay(core.settings), Date.now() + days * DAY);
    relay.refuse = () => 451;
    await deliver(0);
    expect(await deliver(0), "before the gap is over").to.equal(false);
    relay.refuse = (to) => ({ later: 451, never: 550 })[to.split("@")[0]];
    await deliver(1);
    relay.refuse = (to) => to.startsWith("never") && 550;
    await deliver(2);
    await deliver(3);
    expect(relay.mails.map((mail) => mail.envelope.to)).to.deep.equal([[recipients[0]], [recipients[1]]]);
    expect(rowsOf("report_instances")[0]).to.include({
      status: "completed",
      delivery_status: "failed",
      delivery_attempts: 4,
      delivery_due: null,
      undelivered: '["never@example.test"]',
    });
    expect(warnings()).to.have.length(1);
  });

  it("refuses a request while a hundred are waiting", async () => {
    await Promise.all(Array.from({ length: 100 }, () => request()));
    expect(await request().catch((error) => error.code)).to.equal("unavailable");
  });

  it("stores a large file in chunks, and removes it when it is too old", async () => {
    await request();
    await change("report_instances", { status: "completed" });
    const bytes = randomBytes(700_000);
    await storeFile(core.store, 1, "full", bytes);
    await expireInstances(core.store, Date.now() - DAY);
    expect(rowsOf("report_chunks")).to.have.length(3);
    expect((await readFile(core.store, 1, "full")).equals(bytes)).to.equal(true);
    await expireInstances(core.store, Date.now() + 1);
    expect(["reports", "report_instances", "report_chunks"].flatMap(rowsOf)).to.deep.equal([]);
  });
});
