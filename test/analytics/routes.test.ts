import { randomBytes } from "node:crypto";
import { PassThrough, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setImmediate as turn } from "node:timers/promises";
import { expect } from "chai";
import { parse } from "csv-parse/sync";
import excel from "exceljs";
import { writeExport } from "../../src/analytics/export-file.ts";
import { connectReadOnly } from "../../src/store/connection.ts";
import { startSundew } from "../support/appliance.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { until } from "../support/until.ts";

const DAY = 86_400_000;
const ago = (days) => Date.now() - days * DAY;
const times = (count, item) => Array.from({ length: count }, () => item);
const FORMULA = '=HYPERLINK("http://evil.example","x")';
const AWKWARD = 'a "quoted", line\nbreak \uffff _x0041_';

describe("the analytics API", () => {
  let core;
  let sundew;
  let api;
  const get = (path) => api.data("GET", `/api/v1/analytics/${path}`);
  const download = (query) => api.get(`/api/v1/analytics/export?${new URLSearchParams(query)}`);

  before(async () => {
    core = openTestCore();
    await addHoneypot(core, "one@honey.test");
    await addHoneypot(core, "two@honey.test");
    await addHoneypot(core, "quiet@honey.test", { status: "inactive" });
    await recordEmails(core, [
      ...times(5, { receivedAt: ago(2), scores: { spam: 100 }, country: "NL" }),
      ...times(2, { receivedAt: ago(3), scores: { phishing: 95 }, honeypots: [2], subject: FORMULA }),
      { receivedAt: ago(0.5), subject: AWKWARD, country: "BR" },
      ...times(5, { receivedAt: ago(9), scores: { spam: 100 }, country: "NL" }),
      { receivedAt: ago(10), scores: { malware: 100 } },
      ...times(600, { receivedAt: Date.parse("2020-02-29T23:30Z") }),
      ...times(3, { receivedAt: Date.parse("2020-03-01T00:00Z") }),
    ]);
    sundew = await startSundew({ dataDir: core.settings.data_dir });
    api = await sundew.apiWith(["reports:read"]);
  });
  after(async () => {
    await sundew.stop();
    await core.close();
  });

  it("compares a period with the one before", async () => {
    const { period, metrics, comparison } = await get("overview?period=7d");
    expect(period).to.equal("7d");
    expect(metrics).to.deep.equal({
      total_emails: 8,
      threats_detected: 7,
      detection_rate: 87.5,
      malware_count: 0,
      spam_count: 5,
      phishing_count: 2,
    });
    expect(comparison).to.include({
      has_baseline: true,
      total_emails_change: 33.33,
      threats_detected_change: 16.67,
      detection_rate_change: -12.5,
    });
    expect((await get("overview")).comparison).to.include({ has_baseline: false, total_emails_change: 0 });
    expect(await get("overview?compare=false")).not.to.have.property("comparison");
  });

  it("includes the whole of a bare end date, in the time zone asked for", async () => {
    const day = "period=custom&start_date=2020-02-29&end_date=2020-02-29";
    const overview = await get(`overview?${day}`);
    expect([overview.metrics.total_emails, overview.end_date]).to.deep.equal([600, "2020-02-29T23:59:59.999Z"]);
    const { data } = await get(`timeseries?metric=total_emails&interval=day&timezone=America/St_Johns&${day}`);
    expect(data).to.deep.equal([{ timestamp: "2020-02-29T03:30:00.000Z", value: 603 }]);
  });

  it("tells shares and trends", async () => {
    const brief = (rows, ...fields) => rows.map((row) => fields.map((field) => row[field]).join(" "));
    expect(brief((await get("threat-distribution?period=7d")).data, "type", "count", "percentage", "trend")).to.eql([
      "malware 0 0 down",
      "phishing 2 28.57 up",
      "spam 5 71.43 stable",
    ]);
    expect(brief((await get("geographic?period=7d&limit=2")).data, "country", "code", "threats", "trend")).to.eql([
      "Netherlands NL 5 stable",
      "Unknown ZZ 2 up",
    ]);
    const { honeypots } = await get("honeypots?period=7d");
    expect(brief(honeypots, "email", "emails", "threats", "threat_rate", "top_threat", "status")).to.eql([
      "one@honey.test 6 5 83.33 spam active",
      "two@honey.test 2 2 100 phishing active",
      "quiet@honey.test 0 0 0 none inactive",
    ]);
    expect((await get(`honeypots?period=7d&honeypot_id=${honeypots[1].id}`)).honeypots).to.eql([honeypots[1]]);
    expect((await api.get("/api/v1/analytics/honeypots?honeypot_id=hp_0000000099")).status).to.equal(404);
  });

  it("fills empty buckets with zero", async () => {
    const { interval, data } = await get("timeseries?metric=average_threat_score&period=7d");
    expect([interval, data.length]).to.deep.equal(["day", 8]);
    expect(data.map((point) => point.value).filter(Boolean)).to.deep.equal([95, 74]);
  });

  for (const [path, field, hint] of [
    ["overview?period=2w", "period", "24h, 7d, 30d, 90d, 365d, custom"],
    ["overview?period=custom", "start_date", "required"],
    ["overview?period=7d&start_date=2026-01-01", "period", "custom"],
    ["overview?start_date=2026-02-30&end_date=2026-03-01", "start_date", "ISO 8601"],
    ["overview?start_date=2026-02-02&end_date=2026-02-01", "end_date", "before"],
    ["threat-distribution?group_by=colour", "group_by", "type, score, severity"],
    ["timeseries", "metric", "required"],
    ["timeseries?metric=total_emails&timezone=Mars/Olympus", "timezone", "Europe/Berlin"],
    ["timeseries?metric=spam_count&interval=hour&start_date=2020-01-01&end_date=2026-01-01", "interval", "day, week"],
    ["export?format=pdf", "format", "csv, json, xlsx"],
    ["export?format=csv&filters={", "filters", "JSON"],
    ['export?format=csv&filters={"body":"x"}', "filters.body", "honeypots, threat_score, threat_type"],
    ['export?format=csv&filters={"honeypots":["no@honey.test"]}', "filters.honeypots[0]", "id or address"],
    ['export?format=csv&filters={"threat_score":{"min":9,"max":8}}', "filters.threat_score.min", "max"],
  ]) {
    it(`refuses ${path}`, async () => {
      const { status, body } = await api.get(`/api/v1/analytics/${path}`);
      expect([status, body.error.details.field]).to.deep.equal([400, field]);
      expect(body.error.message).to.include(hint);
    });
  }

  it("needs reports:read", async () => {
    const other = await sundew.apiWith(["emails:read"]);
    expect((await other.get("/api/v1/analytics/export?format=csv")).status).to.equal(403);
  });

  describe("the export", () => {
    const always = { start_date: "2020-01-01", end_date: "2100-01-01" };

    it("has each email once and in order, though batches end within one millisecond", async () => {
      const { body } = await download({ format: "json", ...always });
      expect(new Set(body.map((email) => email.id)).size)
        .to.equal(body.length)
        .and.equal(617);
      expect(body.map((email) => email.received_at)).to.deep.equal(body.map((email) => email.received_at).sort());
      expect(body[0]).to.deep.equal((await sundew.api.data("GET", `/v1/emails?id=${body[0].id}`))[0]);
    });

    it("applies filters, and is well formed when nothing matches", async () => {
      const filtered = async (filters) => (await download({ format: "json", filters: JSON.stringify(filters) })).body;
      expect(await filtered({ honeypots: ["TWO@honey.test"] })).to.have.length(2);
      expect(await filtered({ honeypots: ["hp_0000000001"], threat_score: { min: 75 } })).to.have.length(1);
      expect(await filtered({ threat_type: "spam", threat_score: { max: 10 } })).to.deep.equal([]);
    });

    it("keeps a formula as text in CSV", async () => {
      const { body, headers } = await download({ format: "csv", period: "7d" });
      expect(headers.get("content-disposition")).to.match(/^attachment; filename=sundew-emails-.*\.csv$/);
      const subjects = parse(body, { columns: true }).map((row) => row.subject);
      expect(subjects)
        .to.have.length(8)
        .and.include.members([`'${FORMULA}`, AWKWARD]);
    });

    it("has real dates and numbers in XLSX, and keeps a formula as text", async () => {
      const { bytes } = await download({ format: "xlsx", period: "7d" });
      const [sheet] = (await new excel.Workbook().xlsx.load(bytes)).worksheets;
      const cell = (name) => sheet.getRow(2).getCell(sheet.getRow(1).values.indexOf(name)).value;
      expect([cell("subject"), cell("threat_score"), sheet.rowCount]).to.deep.equal([FORMULA, 95, 9]);
      expect(+cell("received_at")).to.be.closeTo(ago(3), 3_600_000);
      expect([sheet.views[0].state, sheet.autoFilter]).to.deep.equal(["frozen", "A1:AK9"]);
    });

    const everything = { span: { start: 0, end: Date.now() }, filter: {} };

    it("goes on in a new sheet when one is full", async () => {
      const output = new PassThrough();
      const job = { ...everything, format: "xlsx" };
      const [bytes] = await Promise.all([buffer(output), writeExport(core.store, job, output, 300)]);
      const { worksheets } = await new excel.Workbook().xlsx.load(bytes);
      expect(worksheets.map((sheet) => `${sheet.name}: ${sheet.rowCount - 1}`)).to.deep.equal([
        "Emails: 300",
        "Emails 2: 300",
        "Emails 3: 17",
      ]);
    });

    for (const format of ["csv", "json", "xlsx"]) {
      it(`reads ${format} rows no faster than it can hand them on`, async () => {
        const own = openTestCore();
        await recordEmails(
          own,
          Array.from({ length: 800 }, () => ({ subject: randomBytes(3000).toString("base64") })),
        );
        let written = 0;
        let atLastQuery = 0;
        const reader = {
          all(query) {
            atLastQuery = written;
            return own.store.all(query);
          },
        };
        const output = new Writable({
          write(chunk, _, done) {
            written += chunk.length;
            setImmediate(done);
          },
        });
        await writeExport(reader, { span: { start: 0, end: Date.now() + 1 }, filter: {}, format }, output);
        await own.close();
        expect(atLastQuery).to.be.above(written / 2);
      });
    }

    it("holds no snapshot while its reader is slow", async () => {
      const connection = connectReadOnly(core.store.path);
      const output = new PassThrough();
      const done = writeExport(connection, { ...everything, format: "json" }, output);
      await until(() => output.writableNeedDrain);
      await turn();
      // This email can only be seen by a query that begins after it is written.
      await recordEmails(core, [{ receivedAt: ago(40), subject: "Late" }]);
      const [bytes] = await Promise.all([buffer(output), done]);
      connection.sqlite.close();
      expect(JSON.parse(bytes).map((email) => email.subject)).to.include("Late");
    });
  });
});
