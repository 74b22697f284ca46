import { execFileSync } from "node:child_process";
import { expect } from "chai";
import { parse } from "csv-parse/sync";
import excel from "exceljs";
import { cliCaller } from "../../src/access/permissions.ts";
import { fillDemo } from "../../src/demo/fill.ts";
import { produce } from "../../src/reports/produce.ts";
import { jobOf, planOnDemand } from "../../src/reports/reports.ts";
import { reportTypes, sectionIds } from "../../src/reports/vocabulary.ts";
import { connectReadOnly } from "../../src/store/connection.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { needProgram } from "../support/programs.ts";

async function make({ store, settings }, request, editions = ["full"]) {
  const { content, span } = planOnDemand(store, cliCaller, { type: "custom", ...request });
  const connection = connectReadOnly(store.path);
  try {
    const product = await produce(connection, { settings, job: jobOf(store, content, span), editions });
    return { ...product, bytes: Buffer.from(product.files.at(-1).bytes) };
  } finally {
    connection.sqlite.close();
  }
}

async function json(core, request, editions) {
  const report = JSON.parse((await make(core, { ...request, format: "json" }, editions)).bytes);
  return { ...report, tables: Object.fromEntries(report.sections.map(({ id, tables }) => [id, tables])) };
}

const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
const textOf = (pdf) => execFileSync("pdftotext", ["-layout", "-", "-"], { input: pdf }).toString();

describe("reports on the sample data", () => {
  const period = { start: new Date(Date.now() - 95 * 86_400_000).toISOString(), end: "2099-01-01" };
  let core;
  let emails;
  before(async () => {
    core = openTestCore();
    await fillDemo(core, { scale: 0.1 });
    emails = core.store.all(db.selectFrom("emails").selectAll());
    period.end = new Date().toISOString();
  });
  after(() => core.close());

  it("have all ten sections, which agree with each other and with the emails", async () => {
    const { sections, metrics, tables } = await json(core, { period });
    expect(sections.map((section) => section.id)).to.deep.equal(sectionIds);
    expect(metrics.total_emails).to.equal(emails.length);
    for (const [rows, field] of [
      [tables.trend_analysis.volume, "emails"],
      [tables.email_analysis.hours, "emails"],
      [tables.threat_breakdown.severities, "count"],
      [tables.geographic_analysis.countries, "emails"],
      [tables.honeypot_performance.honeypots, "emails"],
    ]) {
      expect(sum(rows, field)).to.equal(emails.length);
    }
    expect(sum(tables.malware_analysis.malware, "emails")).to.equal(metrics.malware_count).and.be.above(0);
    expect(tables.top_threats.campaigns).not.to.be.empty;
    const advice = tables.recommendations.recommendations.find((each) => each.id === "malware");
    expect(advice.detail).to.include(`${metrics.malware_count} emails`);
  });

  it("apply the honeypot and score filters to every section", async () => {
    const [leak] = core.store.all(db.selectFrom("leaks").selectAll());
    const filters = { honeypots: [leak.email_address], threat_score: { min: 60 } };
    const chosen = emails.filter((email) => email.honeypot_id === leak.honeypot_id && email.threat_score >= 60);
    const { metrics, tables } = await json(core, { type: "incident_report", period, sections: sectionIds, filters });
    expect(metrics.total_emails).to.equal(chosen.length).and.be.above(0);
    for (const [rows, field] of [
      [tables.trend_analysis.volume, "emails"],
      [tables.threat_breakdown.scores, "emails"],
      [tables.top_threats.threats, "emails"],
      [tables.geographic_analysis.countries, "emails"],
      [tables.honeypot_performance.honeypots, "emails"],
      [tables.sender_analysis.sources, "emails"],
      [tables.timeline.timeline, "emails"],
      [tables.indicators.ips, "threats"],
    ]) {
      expect(sum(rows, field)).to.equal(chosen.length);
    }
    expect(tables.honeypot_performance.leaks[0].emails).to.be.within(1, chosen.length);

    const none = { threat_type: "clean", threat_score: { min: 99 } };
    const empty = await json(core, { type: "incident_report", period, sections: sectionIds, filters: none });
    const filled = Object.entries(empty.tables).flatMap(([id, each]) =>
      Object.keys(each).map((name) => `${id}.${name}`),
    );
    expect(filled).to.eql([
      "executive_summary.figures",
      "honeypot_performance.honeypots",
      "honeypot_performance.figures",
    ]);
  });

  it("give each type what its reader needs", async () => {
    const incident = (await json(core, { type: "incident_report", period })).tables;
    const arrivals = incident.timeline.timeline.map((row) => row.first_seen);
    expect(arrivals).to.have.length(20).and.deep.equal(arrivals.toSorted());
    expect(incident.indicators).to.have.keys("ips", "domains", "urls", "hashes");
    const compliance = (await json(core, { type: "compliance_report", period })).tables;
    expect(compliance.retention.rules[0]).to.include({ setting: "retention.max_age", rule: "Kept until deleted" });
    expect(sum(compliance.audit.actions, "count")).to.equal(
      core.store.all(db.selectFrom("audit_log").selectAll()).length,
    );
  });

  it("show only list fields in the plain edition", async () => {
    const request = { type: "incident_report", period, sections: sectionIds };
    const { tables, notes, sections } = await json(core, request, ["full", "plain"]);
    const names = Object.values(tables).flatMap(Object.keys);
    for (const name of ["campaigns", "leaks", "files", "urls", "hashes"]) expect(names).not.to.include(name);
    expect(JSON.stringify(sections)).not.to.match(/leaks|open leak|[0-9a-f]{64}|https?:/);
    expect(notes.join()).to.include("emails:read");
  });

  it("hold no honeypot address when mailed, defanged or not", async () => {
    const domains = core.store.all(db.selectFrom("honeypots").select("domain")).map((row) => row.domain);
    const address = new RegExp(`@(${domains.join("|")})`);
    const filters = { honeypots: ["hp_0000000001", "hp_0000000002", "hp_0000000003"] };
    for (const request of [{}, { filters }]) {
      const all = { type: "incident_report", period, sections: sectionIds, format: "csv", ...request };
      const refanged = async (edition) =>
        (await make(core, all, [edition])).bytes.toString().replace(/\[([@.])\]/g, "$1");
      expect(await refanged("full")).to.match(address);
      expect(await refanged("mail")).not.to.match(address);
    }
  });

  describe("as PDF", () => {
    before(function () {
      needProgram(this, "pdftotext");
    });
    for (const type of reportTypes) {
      it(`number the pages of a ${type}, and have nothing to click`, async () => {
        const { bytes } = await make(core, { type, period, format: "pdf" });
        const pages = textOf(bytes).split("\f").slice(0, -1);
        for (const [index, page] of pages.entries()) expect(page).to.include(`Page ${index + 1} of ${pages.length}`);
        expect(pages[0]).to.include(`received ${emails.length} emails`);
        expect(pages.join()).not.to.match(/https?:|undefined|NaN|null|□/);
        expect(bytes.toString("latin1")).not.to.match(/\/(Annots|URI)\b/);
      });
    }
  });
});

describe("reports on awkward mail", () => {
  const legible = [
    "Žluťoučký kůň",
    "Επείγον μήνυμα",
    "Ваш пароль истёк",
    "请验证您的账户",
    "【重要】峠の駅でご確認ください",
  ];
  const FORMULA = "=cmd|' /C calc'!A0";
  const others = [FORMULA, "Go to https://evil.example/x", "A한B\u202eC", "W".repeat(40_000), "bad \uffff\u0001 cell"];
  const receivedAt = Date.parse("2026-07-01T10:00Z");
  const day = { period: { start: "2026-07-01", end: "2026-07-01" }, timezone: "Asia/Tokyo" };
  let core;
  before(async () => {
    core = openTestCore();
    await addHoneypot(core, "trap@honey.test");
    await recordEmails(
      core,
      [...legible, ...others].map((subject) => ({ subject, receivedAt, scores: { phishing: 90 } })),
    );
  });
  after(() => core.close());

  describe("as PDF", () => {
    before(function () {
      needProgram(this, "pdftotext");
    });

    it("are legible in five scripts, mark what they can't draw, and defang links", async () => {
      const text = textOf((await make(core, { ...day, format: "pdf", sections: ["top_threats"] })).bytes).replaceAll(
        " ",
        "",
      );
      for (const subject of legible) expect(text).to.include(subject.replaceAll(" ", ""));
      expect(text).to.include("A□B□C").and.include("hxxps[://]evil[.]example/x").and.match(/WWW…/);
    });

    it("round a share once", async () => {
      const own = openTestCore();
      // 6 of 11 is 54.545%, which two roundings make 54.6%.
      await recordEmails(
        own,
        Array.from({ length: 11 }, (_, index) => ({ scores: { spam: index < 6 ? 90 : 0 } })),
      );
      const text = textOf((await make(own, { format: "pdf" })).bytes);
      await own.close();
      expect(text).to.include("54.5%").and.not.include("54.6%");
    });

    it("are one page that says so for an empty period", async () => {
      const text = textOf((await make(core, { type: "monthly_analysis", format: "pdf" })).bytes);
      expect(text).to.include("No mail arrived in this period").and.include("sundew doctor").and.include("Page 1 of 1");
    });
  });

  it("keep formulas as text in CSV, whose lines all have five fields", async () => {
    const lines = parse((await make(core, { ...day, format: "csv" })).bytes, { columns: true });
    expect(lines.filter((line) => line.field === "subject").map((line) => line.value)).to.include(`'${FORMULA}`);
    expect(lines.find((line) => line.field === "total_emails").value).to.equal("10");
  });

  it("have a sheet a section in XLSX, with frozen headers, filters, real numbers and local dates", async () => {
    const { bytes } = await make(core, { ...day, format: "xlsx", sections: ["top_threats", "malware_analysis"] });
    const { worksheets } = await new excel.Workbook().xlsx.load(bytes);
    expect(worksheets.map((sheet) => sheet.name)).to.deep.equal(["Top threats", "Malware analysis", "About"]);
    const [sheet] = worksheets;
    const valuesOf = (label) => sheet.getColumn(sheet.getRow(2).values.indexOf(label)).values.slice(3);
    expect([sheet.views[0].ySplit, sheet.autoFilter]).to.deep.equal([2, "A2:I12"]);
    expect(valuesOf("First subject and sender")).to.include.members([FORMULA, "W".repeat(32_767), "bad \ufffd cell"]);
    expect(valuesOf("Score")[0]).to.equal(90);
    expect(valuesOf("Last seen")[0]).to.deep.equal(new Date("2026-07-01T19:00Z"));
  });

  describe("once retention has run", () => {
    before(() => core.store.write((tx) => core.ledger.remove(tx, [1, 2, 3], "retention")));

    it("keep their counts, and say that the lists are short", async () => {
      const { metrics, tables, notes } = await json(core, { ...day, filters: { threat_score: { min: 50 } } });
      expect([metrics.total_emails, tables.top_threats.threats.length]).to.deep.equal([10, 7]);
      expect(notes.join()).to.include("Retention has removed 3 emails");
    });
  });
});
