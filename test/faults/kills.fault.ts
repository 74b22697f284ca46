// SIGKILL at seeded moments. The moments are sleeps on purpose: they stand for a power cut, not for a condition.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { openCore } from "../../src/appliance/core.ts";
import { settingsWith } from "../../src/config/load.ts";
import { emailIds } from "../../src/emails/ids.ts";
import { verifyDatabase } from "../../src/operations/verify.ts";
import { connectReadOnly } from "../../src/store/connection.ts";
import { latestFormat, migrationsFolder } from "../../src/store/migrate.ts";
import { openDatabase } from "../../src/store/open.ts";
import { countOf, DAY, databaseIn, query } from "../operations/support.ts";
import { recordEmails } from "../support/core.ts";
import { startRelay } from "../support/relay.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { startReceiver } from "../support/webhook-receiver.ts";
import {
  atEnd,
  expectAllKept,
  expectSound,
  moreMail,
  number,
  report,
  scaled,
  startLoad,
  startSubject,
  waits,
} from "./harness.ts";

async function fill(dataDir, count, receivedAt = Date.now()) {
  const core = openCore(settingsWith({ data_dir: dataDir }));
  for (let done = 0; done < count; done += 200) {
    const batch = Array.from({ length: Math.min(200, count - done) }, (_, at) => ({
      subject: `old ${done + at}`,
      receivedAt,
    }));
    await recordEmails(core, batch);
  }
  await core.close();
}

describe("kills", function () {
  this.timeout(300_000);

  it("during ingest", async () => {
    const kills = scaled(40, 3);
    const subject = await startSubject();
    const endpoint = await startReceiver();
    atEnd(endpoint.close);
    await subject.api.data("POST", "/v1/webhooks", { url: endpoint.url, events: ["email.received"] });
    const load = startLoad(subject, { senders: 8 });
    for (const wait of waits(kills, 500)) {
      await moreMail(load);
      await sleep(wait);
      await subject.kill();
      await subject.restart();
    }
    await expectAllKept(subject, load);

    await until(() => subject.rows("select 1 from deliveries where status = 'pending'").length === 0, 90_000);
    const events = new Map(endpoint.accepted().flatMap(({ json }) => (json ? [[json.id, json.data.id]] : [])));
    const emails = subject.rows("select id from emails").map(({ id }) => emailIds.format(id));
    expect([...events.values()].sort()).to.deep.equal(emails.sort());
    report(
      `${kills} kills during ingest`,
      `None of ${number(load.acknowledged.length)} acknowledged messages was lost or recorded twice. Each email's event arrived; ${number(endpoint.accepted().length - events.size)} came again under the same id.`,
    );
  });

  it("during a migration", async () => {
    const [kills, emails, format] = [scaled(20, 3), scaled(5000, 2000), latestFormat()];
    const [original, migrations] = [scratchFolder(), scratchFolder()];
    await fill(original, emails);
    const next = join(migrations, String(format + 1).padStart(4, "0"));
    cpSync(migrationsFolder, migrations, { recursive: true });
    mkdirSync(next);
    writeFileSync(join(next, "a.sql"), "update emails set subject = upper(subject), from_address = 'new';");
    writeFileSync(join(next, "b.sql"), "create index emails_new on emails (helo, subject);");

    async function migrate(dataDir, killAfter = undefined) {
      cpSync(databaseIn(original), databaseIn(dataDir));
      const child = spawn(process.execPath, [
        "--import=tsx",
        join(import.meta.dirname, "migrating.ts"),
        dataDir,
        migrations,
      ]);
      let output = "";
      child.stdout.on("data", (chunk) => {
        if (output === "" && killAfter !== undefined) setTimeout(() => child.kill("SIGKILL"), killAfter);
        output += chunk;
      });
      await once(child, "close");
      return Number(output.split("\n")[1] || Number.NaN);
    }
    const duration = await migrate(scratchFolder());
    const stages = { snapshot: 0, migration: 0, committed: 0 };
    for (const wait of waits(kills, Math.round(duration))) {
      const dataDir = scratchFolder();
      await migrate(dataDir, wait);
      const [database, snapshot] = [databaseIn(dataDir), join(dataDir, `format-${format}.backup`)];
      const done = query(database, "pragma user_version")[0].user_version > format;
      const changed = () => countOf(database, "emails where from_address = 'new'");
      expect(changed()).to.equal(done ? emails : 0);
      stages[done ? "committed" : existsSync(snapshot) ? "migration" : "snapshot"]++;
      if (done || existsSync(snapshot))
        expect(query(snapshot, "pragma integrity_check")).to.deep.equal([{ integrity_check: "ok" }]);

      openDatabase(dataDir, false, migrations).close();
      expect([changed(), countOf(snapshot, "emails where from_address != 'new'")]).to.deep.equal([emails, emails]);
      // The columns are the same, so this Sundew can verify the result.
      query(database, `pragma user_version = ${format}`);
      const connection = connectReadOnly(database);
      expect(verifyDatabase(connection).flatMap((part) => part.examples)).to.deep.equal([]);
      connection.sqlite.close();
      rmSync(dataDir, { recursive: true });
    }
    report(
      `${kills} kills during a migration of ${number(emails)} emails`,
      `${stages.snapshot} fell in the snapshot, ${stages.migration} in the migration and ${stages.committed} after its commit. The database was whole each time, and the next start finished the upgrade.`,
    );
  });

  it("during report generation", async () => {
    const kills = scaled(20, 3);
    const relay = await startRelay();
    atEnd(relay.stop);
    const subject = await startSubject({ "outbound.smtp_url": relay.url });
    await fill(subject.dataDir, scaled(3000, 300), Date.now() - 2 * DAY);
    // Never due by itself during the test.
    const time = new Date(Date.now() - DAY / 2).toISOString().slice(11, 16);
    const recipients = Array.from({ length: kills }, (_, at) => `reader${at}@honey.test`);
    for (const [at, email] of recipients.entries()) {
      const format = ["pdf", "xlsx", "csv", "json"][at % 4];
      const schedule = { frequency: "daily", time, timezone: "UTC" };
      await subject.api.data("POST", "/api/v1/reports", {
        name: email,
        type: "daily_digest",
        format,
        schedule,
        recipients: [{ email }],
      });
    }
    const load = startLoad(subject, { senders: 2 });
    const instances = (where) => countOf(subject.database, `report_instances where ${where}`);
    let midway = 0;
    await moreMail(load);
    await subject.server.stop();
    // Each run falls due while Sundew is down, is cut off after the start, and is finished after the next.
    for (const [round, wait] of waits(kills, 400).entries()) {
      subject.rows("update reports set next_run = next_run - ? where id = ?", DAY, round + 1);
      await subject.restart();
      await until(
        () => instances("true") > round && instances(`status = 'generating' and report_id <= ${round}`) === 0,
      );
      await sleep(wait);
      await subject.kill();
      midway += instances("status = 'generating'");
    }
    await subject.restart();
    await until(() => instances("status = 'completed' and delivery_status = 'sent'") === kills, 90_000);
    expect(instances("true")).to.equal(kills);
    const mailed = relay.mails.filter((mail) => mail.attachments[0].size > 0).flatMap((mail) => mail.envelope.to);
    expect([...new Set(mailed)]).to.have.members(recipients);
    await expectAllKept(subject, load);
    report(
      `${kills} kills during scheduled reports`,
      `${midway} fell in a generation. Each run gave one report, which was mailed; ${mailed.length - kills} were mailed twice.`,
    );
  });

  it("during retention", async () => {
    const kills = scaled(20, 3);
    const old = kills * 1000;
    const subject = await startSubject({
      "retention.max_age": "30d",
      "retention.raw_max_age": "10d",
      "retention.interval": "50ms",
    });
    await fill(subject.dataDir, old);
    const load = startLoad(subject);
    const due = () => countOf(subject.database, `emails where created_at < ${Date.now() - 30 * DAY}`);
    let midway = 0;
    for (const [round, wait] of waits(kills, 40).entries()) {
      await moreMail(load);
      const upTo = (round + 1) * 1000;
      subject.rows("update messages set stored_at = ? where id <= ?", Date.now() - 11 * DAY, Math.min(old, upTo + 500));
      subject.rows("update emails set created_at = ? where id <= ?", Date.now() - 31 * DAY, upTo);
      const before = due();
      await until(() => due() < Math.max(before, 1));
      await sleep(wait);
      await subject.kill();
      midway += Number(due() > 0);
      await subject.restart(round === kills - 1);
    }
    await until(() => due() === 0);
    await expectAllKept(subject, load);
    const left = countOf(subject.database, "emails");
    expect(countOf(subject.database, "emails where subject like 'old%'")).to.equal(0);
    expect((await subject.api.data("GET", "/api/v1/analytics/overview")).metrics.total_emails).to.equal(old + left);
    report(
      `${kills} kills during retention`,
      `${midway} fell between two batches of a removal. All ${number(old)} old emails went, all ${number(load.acknowledged.length)} new ones stayed, and the counts held both.`,
    );
  });

  it("during a backup", async () => {
    const kills = scaled(10, 3);
    const subject = await startSubject({ "backup.interval": "1s", "backup.keep": 2 });
    await fill(subject.dataDir, scaled(5000, 1000));
    const folder = join(subject.dataDir, "backups");
    const drafts = () => readdirSync(folder).filter((name) => name.endsWith(".partial"));
    const load = startLoad(subject);
    let left = [];
    let midway = 0;
    for (const wait of waits(kills, 150)) {
      await moreMail(load);
      await until(() => drafts().some((name) => !left.includes(name)));
      await sleep(wait);
      await subject.kill();
      left = drafts();
      midway += left.length;
      for (const name of readdirSync(folder).filter((each) => each.endsWith(".backup"))) {
        expect(query(join(folder, name), "pragma quick_check")).to.deep.equal([{ quick_check: "ok" }]);
      }
      await subject.restart();
    }
    await until(() => subject.server.output.stderr.includes("wrote a backup"));
    await expectAllKept(subject, load);
    await subject.server.stop();
    expect(drafts()).to.deep.equal([]);
    await expectSound(subject.dataDir, join(folder, readdirSync(folder).sort().at(-1)));
    report(
      `${kills} kills during a scheduled backup`,
      `${midway} left a draft, which the next backup removed. No file with a backup's name was incomplete.`,
    );
  });
});
