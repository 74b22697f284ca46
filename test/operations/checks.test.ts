import { expect } from "chai";
import { settingsWith } from "../../src/config/load.ts";
import { createBoard } from "../../src/operations/checks/board.ts";
import { checkSmtpCertificate } from "../../src/operations/checks/certificates.ts";
import { failed, ok, runProbes, warning } from "../../src/operations/checks/check.ts";
import { checkMx, checkResolver } from "../../src/operations/checks/dns.ts";
import { checkBacklog, checkSilence, checkSources } from "../../src/operations/checks/mail-flow.ts";
import { checkGeoip, checkRelay } from "../../src/operations/checks/services.ts";
import { checkDisk } from "../../src/operations/checks/storage.ts";
import { checkPipeline } from "../../src/operations/checks/test-message.ts";
import { measureDisk, sampleDisk } from "../../src/operations/disk.ts";
import { raiseWarnings } from "../../src/operations/warnings.ts";
import { createLedger } from "../../src/pipeline/ledger.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { startDnsStub } from "../support/dns-stub.ts";
import { startRelay } from "../support/relay.ts";
import { scratchFolder } from "../support/scratch.ts";
import { DAY, query, writeCertificate } from "./support.ts";

describe("set-up checks", () => {
  let core;
  beforeEach(() => {
    core = openTestCore();
  });
  afterEach(() => core.close());

  describe("of DNS", () => {
    let stub;
    const settings = (more = {}) => settingsWith({ "dns.servers": stub.server, "dns.timeout": "3s", ...more });
    before(async () => {
      stub = await startDnsStub({
        "mail.trap.org": { A: ["198.51.100.1"] },
        "good.org": { MX: ["mail.trap.org"] },
        "alias.org": { MX: ["mx.alias.org"] },
        "mx.alias.org": { A: ["198.51.100.1"] },
        "elsewhere.org": { MX: ["mx.elsewhere.org"] },
        "mx.elsewhere.org": { A: ["198.51.100.2"] },
        "dangling.org": { MX: ["gone.dangling.org"] },
        "null.org": { MX: [""] },
        "inside.org": { MX: ["mx.inside.org"] },
        "mx.inside.org": { A: ["10.0.0.1"] },
        "broken.org": "servfail",
      });
    });
    after(() => stub.close());

    for (const [domain, status, words, more] of [
      ["good.org", "ok", "mail.trap.org (198.51.100.1)"],
      ["alias.org", "ok", "mx.alias.org"],
      ["none.org", "failed", "none.org. IN MX 10 mail.trap.org."],
      ["elsewhere.org", "failed", "but this server is mail.trap.org"],
      ["elsewhere.org", "ok", "trusted relay", { "smtp.trusted_relays": "198.51.100.2" }],
      ["dangling.org", "failed", "has no address"],
      ["null.org", "failed", "null MX"],
      ["inside.org", "warning", "the internet can't reach"],
      ["broken.org", "warning", "ESERVFAIL"],
      ["honey.test", "skipped", "reserved"],
      ["none.org", "skipped", "dns.enabled", { "dns.enabled": false }],
    ]) {
      it(`finds the MX of ${domain} ${status}: ${words}`, async () => {
        await addHoneypot(core, `trap@${domain}`);
        const [outcome] = await checkMx(core.store, settings(more), "mail.trap.org");
        expect(outcome.status).to.equal(status);
        expect(`${outcome.summary} ${outcome.fix}`).to.include(words);
      });
    }

    it("tells a resolver that answers from one that fails", async () => {
      expect((await checkResolver(settings())).status).to.equal("ok");
      stub.zone["*"] = "servfail";
      expect((await checkResolver(settings())).status).to.equal("failed");
    });
  });

  for (const [name, from, to, status] of [
    ["mail.trap.org", -1, 89, "ok"],
    ["mail.trap.org", -4, 2, "ok"],
    ["mail.trap.org", -80, 10, "warning"],
    ["mail.trap.org", -91, -1, "failed"],
    ["other.org", -1, 89, "warning"],
  ]) {
    it(`finds a certificate for ${name} from day ${from} to day ${to} ${status}`, async () => {
      const days = { from: Date.now() + from * DAY, to: Date.now() + to * DAY };
      const { cert, key } = await writeCertificate(scratchFolder(), name, days);
      const settings = settingsWith({ "smtp.tls_cert": cert, "smtp.tls_key": key });
      expect(checkSmtpCertificate(settings, "mail.trap.org").status).to.equal(status);
    });
  }

  it("signs in to the relay, and keeps the password out of a failure", async () => {
    const relay = await startRelay({ user: "ann", password: "right" });
    const check = (password) => checkRelay(settingsWith({ "outbound.smtp_url": relay.url.replace("right", password) }));
    const [good, bad] = await Promise.all([check("right"), check("hunter2")]).finally(relay.stop);
    expect([good.status, bad.status]).to.deep.equal(["ok", "failed"]);
    expect(JSON.stringify(bad)).not.to.include("hunter2");
  });

  it("fails the test message when a step does", async () => {
    const record = () => {
      throw new Error("a broken step");
    };
    const outcome = await checkPipeline({ ...core, ledger: createLedger([{ record, retract() {} }]) });
    expect([outcome.status, outcome.summary.includes("a broken step")]).to.deep.equal(["failed", true]);
  });

  it("warns when all senders have private addresses", async () => {
    await addHoneypot(core, "trap@honey.test");
    const after = async (count, ip) => {
      await recordEmails(core, Array(count).fill({ envelope: { ip } }));
      return checkSources(core.store, core.settings).status;
    };
    const statuses = [await after(4, "172.17.0.1"), await after(1, "172.17.0.1"), await after(1, "203.0.113.7")];
    expect(statuses).to.deep.equal(["skipped", "warning", "ok"]);
  });

  it("counts silence from the last captured message, not from an import", async () => {
    await addHoneypot(core, "trap@honey.test");
    await recordEmails(core, [{}]);
    expect(checkSilence(core.store, core.settings).status).to.equal("ok");
    query(core.store.path, "update messages set stored_at = stored_at - ?", 4 * DAY);
    await recordEmails(core, [{}], "import");
    expect(checkSilence(core.store, core.settings)).to.include({
      status: "warning",
      summary: "The last message arrived 4 days ago.",
    });
  });

  it("judges the backlog by its age", async () => {
    await recordEmails(core, [{}]);
    query(core.store.path, "insert into queue values (1, '', 1, 0, '[1]')");
    const statuses = [1, 3, 6].map((minutes) => {
      query(core.store.path, "update messages set stored_at = ?", Date.now() - minutes * 60_000);
      return checkBacklog(core.store, core.settings).status;
    });
    expect(statuses).to.deep.equal(["ok", "warning", "failed"]);
  });

  it("works out the days until the disk is full", async () => {
    const { store, settings } = core;
    await sampleDisk(store, settings);
    expect(measureDisk(store, settings).daysUntilFull).to.equal(null);
    // A tenth and a bit of the room went in one day.
    query(store.path, "update disk_samples set taken_at = taken_at - ?, room = room + room * 2 / 19", DAY);
    const disk = measureDisk(store, settings);
    expect(disk.daysUntilFull).to.be.within(8, 11);
    expect(checkDisk(disk, settings).status).to.equal("warning");
  });

  it("judges free space by the size of the disk", () => {
    const GB = 2 ** 30;
    const statusOf = (free, total, full = false) =>
      checkDisk(
        { freeBytes: free * GB, totalBytes: total * GB, reusableBytes: 0, daysUntilFull: null, full },
        core.settings,
      ).status;
    expect([statusOf(3, 100), statusOf(1, 100), statusOf(1, 2), statusOf(0.1, 100, true)]).to.deep.equal([
      "ok",
      "warning",
      "ok",
      "failed",
    ]);
  });

  it("warns of GeoIP data that is over a year old", () => {
    const statusAt = (days) => checkGeoip({ dataDate: () => new Date(Date.now() - days * DAY) }).status;
    expect([statusAt(300), statusAt(400)]).to.deep.equal(["ok", "warning"]);
  });

  it("shows a check that hangs as pending, and one that throws as failed", async () => {
    let runs = 0;
    const relay = () => new Promise(() => runs++);
    const board = createBoard({ disk: () => Promise.reject(new Error("gone")) }, { relay });
    board.refresh(0);
    board.refresh(0);
    expect((await board.look()).map((check) => check.status)).to.deep.equal(["failed", "pending"]);
    expect(runs).to.equal(1);
  });

  it("tells of a problem when it begins, gets worse, or returns after an hour", async () => {
    const [low, full, fine] = [warning("Low.", "Act."), failed("Full.", "Act."), ok("Fine.")];
    const story = [
      [0, low],
      [1, low],
      [2, fine],
      [3, low],
      [4, full],
      [5, low],
      [6, full],
      [500, full],
      [600, fine],
      [601, low],
    ];
    const told = [];
    for (const [minute, outcome] of story) {
      const checks = await runProbes({ disk: () => outcome });
      if ((await raiseWarnings(core.store, core.settings, checks, minute * 60_000)).length > 0) told.push(minute);
    }
    expect(told).to.deep.equal([0, 4, 601]);
  });
});
