import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { db } from "../../src/store/sql.ts";
import { startSundew } from "../support/appliance.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";

const BASE = "/api/v1/reports";
const weekly = {
  name: "Monday meeting",
  type: "weekly_summary",
  description: "For the team",
  schedule: { frequency: "weekly", day: "Monday", time: "09:00", timezone: "America/New_York" },
  format: "json",
  sections: ["top_threats", "executive_summary"],
  recipients: [{ email: "boss@example.test", name: "Boss" }],
};

describe("the reports API", () => {
  let core;
  let sundew;
  let api;
  let reader;

  const finished = (id) =>
    until(async () => (await api.data("GET", `${BASE}/${id}/instances?status=completed`)).instances[0]);
  const fileOf = (instance, client = api) => client.get(new URL(instance.download_url).pathname);

  before(async () => {
    core = openTestCore();
    await addHoneypot(core, "trap@honey.test");
    const attachments = [
      {
        filename: "secret.exe",
        contentType: "a/b",
        detectedType: null,
        size: 1,
        sha256: "ab".repeat(32),
        inline: false,
      },
    ];
    await recordEmails(core, [{ scores: { malware: 100 }, subject: "Invoice", analysis: { attachments } }, {}]);
    sundew = await startSundew({ dataDir: core.settings.data_dir });
    api = sundew.api;
    reader = await sundew.apiWith(["reports:read"]);
  });
  after(async () => {
    await sundew.stop();
    await core.close();
  });

  it("creates, lists, changes, pauses, resumes and deletes a scheduled report", async () => {
    const { status, body: created } = await api.call("POST", BASE, weekly);
    const path = `${BASE}/${created.id}`;
    expect([status, created.status]).to.deep.equal([201, "active"]);
    expect(created.warnings.join()).to.include("outbound.smtp_url");
    const local = { timeZone: "America/New_York", weekday: "long", hour: "numeric", hour12: false };
    expect(new Date(created.next_run).toLocaleString("en", local)).to.match(/^Monday,? 09$/);
    expect(await api.data("GET", path)).to.deep.include({
      ...weekly,
      recipients: ["boss@example.test"],
      last_run: null,
    });

    const changes = { name: "Renamed", recipients: ["a@example.test"], format: "csv" };
    const updated = await api.data("PUT", path, changes);
    expect(updated).to.deep.include({ ...changes, next_run: created.next_run });
    expect(updated.updated_at > created.updated_at).to.equal(true);

    expect(await api.data("PUT", `${path}/pause`)).to.include({ status: "paused", next_run: null });
    const paused = await api.data("GET", `${BASE}?status=paused&type=weekly_summary`);
    expect([paused.total, paused.reports[0].id]).to.deep.equal([1, created.id]);
    expect(await api.data("GET", `${BASE}?status=paused&offset=1`)).to.deep.equal({ total: 1, reports: [] });
    expect(await api.data("PUT", `${path}/resume`)).to.include({ status: "active", next_run: created.next_run });

    expect(await api.data("DELETE", path)).to.deep.equal({ id: created.id, deleted: true });
    expect((await api.get(path)).status).to.equal(404);
    const actions = core.store.all(db.selectFrom("audit_log").select("action").where("target", "=", created.id));
    expect(actions.map((row) => row.action.slice(7))).to.eql(["created", "updated", "paused", "resumed", "deleted"]);
  });

  it("runs a report under /v1 without moving next_run, and deletes its files with it", async () => {
    const { id, next_run } = await api.data("POST", "/v1/reports", weekly);
    expect((await api.get(`/v1/reports/${id}/download`)).status).to.equal(404);
    await api.data("POST", `/v1/reports/${id}/generate`);
    const instance = await finished(id);
    expect(instance.delivery).to.include({ method: "email", status: "pending" });
    expect(instance.delivery.error).to.include("outbound.smtp_url");
    const { body } = await api.get(`/v1/reports/${id}/download`);
    expect([body.metrics.total_emails, ...body.sections.map((each) => each.id)]).to.eql([2, ...weekly.sections]);
    expect(await api.data("GET", `/v1/reports?id=${id}&fields=next_run,status`)).to.eql([
      { next_run, status: "active" },
    ]);
    expect((await api.call("DELETE", `/v1/reports/${id}`)).status).to.equal(204);
    expect(core.store.all(db.selectFrom("report_chunks").select("id"))).to.deep.equal([]);
  });

  it("generates a PDF on demand for a key with only reports:read", async () => {
    const started = await reader.data("POST", `${BASE}/generate`, {
      type: "incident_report",
      period: { start: "2026-01-01", end: "2099-01-01T00:00:00Z" },
      format: "pdf",
      filters: { honeypots: ["hp_0000000001"], threat_score: { min: 50 } },
      delivery: { method: "download" },
    });
    expect(started.status).to.equal("generating");
    const instance = await finished(started.report_id);
    const { bytes, headers } = await fileOf(instance, reader);
    expect([headers.get("content-type"), `${bytes.subarray(0, 5)}`, bytes.length]).to.eql([
      "application/pdf",
      "%PDF-",
      instance.size,
    ]);
    expect(await reader.data("GET", `${BASE}/${started.report_id}`)).to.include({
      status: "completed",
      schedule: null,
    });
    expect((await api.call("PUT", `${BASE}/${started.report_id}/pause`)).status).to.equal(409);
  });

  it("shows a file's name only to callers with emails:read, whoever generated the report", async () => {
    const { report_id } = await api.data("POST", `${BASE}/generate`, { type: "daily_digest", format: "csv" });
    const instance = await finished(report_id);
    expect((await fileOf(instance)).body).to.include("secret.exe");
    const plain = await fileOf(instance, reader);
    expect(plain.body).to.include("Invoice").and.not.include("secret.exe");
    expect((await reader.data("GET", `${BASE}/${report_id}/instances`)).instances[0].size).to.equal(plain.bytes.length);
  });

  it("lets a schedule show no more than its last editor may see", async () => {
    const { id } = await api.data("POST", BASE, weekly);
    const editor = await sundew.apiWith(["reports:write"]);
    await editor.data("PUT", `${BASE}/${id}`, { recipients: ["me@example.test"] });
    const row = core.store.get(db.selectFrom("reports").select("permissions").orderBy("id", "desc"));
    expect(row.permissions).to.equal("[]");
    const { instance_id } = await reader.data("POST", `/v1/reports/${id}/generate`);
    expect(await finished(id)).to.deep.nested.include({ instance_id, "delivery.method": "download" });
  });

  it("needs reports:write for schedules, templates and mail", async () => {
    const delivery = { method: "email", recipients: ["me@example.test"] };
    for (const [method, path, body] of [
      ["POST", BASE, weekly],
      ["POST", `${BASE}/generate`, { type: "daily_digest", delivery }],
      ["POST", `${BASE}/templates`, { name: "x", sections: [{ id: "top_threats" }] }],
      ["PUT", `${BASE}/rpt_0000000001/pause`],
      ["DELETE", "/v1/reports/rpt_0000000001"],
    ]) {
      expect((await reader.call(method, path, body)).status, `${method} ${path}`).to.equal(403);
    }
  });

  it("builds a report from a custom template", async () => {
    const template = await api.data("POST", `${BASE}/templates`, {
      name: "Board",
      description: "Short",
      sections: [
        { id: "recommendations", order: 9, required: true },
        { id: "threat_breakdown", order: 2, required: false },
      ],
      formatting: { format: "json", theme: "plaid" },
    });
    expect(template.warnings.join()).to.include("corporate");
    const { templates } = await reader.data("GET", `${BASE}/templates`);
    expect(templates.find((each) => each.id === "daily_digest").type).to.equal("standard");
    expect(templates.at(-1)).to.deep.include({ id: template.id, sections: ["threat_breakdown", "recommendations"] });

    const sectionsWith = async (more) => {
      const { report_id } = await api.data("POST", `${BASE}/generate`, { template_id: template.id, ...more });
      return (await fileOf(await finished(report_id))).body.sections.map((section) => section.id);
    };
    expect(await sectionsWith({ period: { start: "2001-01-01", end: "2001-01-02" } })).to.eql(["recommendations"]);
    expect(await sectionsWith({ sections: ["top_threats"] })).to.eql(["top_threats", "recommendations"]);

    const { id } = await api.data("POST", BASE, {
      name: "x",
      template_id: template.id,
      schedule: { frequency: "daily" },
    });
    expect((await api.call("DELETE", `${BASE}/templates/${template.id}`)).status).to.equal(409);
    await api.data("DELETE", `${BASE}/${id}`);
    await api.data("DELETE", `${BASE}/templates/${template.id}`);
    expect((await api.get(BASE)).status).to.equal(200);
  });

  const scheduled = (schedule) => ["", { ...weekly, schedule: { ...weekly.schedule, ...schedule } }];
  const onDemand = (more) => ["/generate", { type: "daily_digest", ...more }];
  for (const [[path, body], field, hint] of [
    [scheduled({ frequency: "hourly" }), "schedule.frequency", "daily, weekly, monthly"],
    [scheduled({ day: "Moonday" }), "schedule.day", "monday, tuesday"],
    [scheduled({ frequency: "monthly", day: "32" }), "schedule.day", "1 to 31"],
    [scheduled({ time: "24:00" }), "schedule.time", "HH:MM"],
    [scheduled({ timezone: "Berlin" }), "schedule.timezone", "Europe/Berlin"],
    [["", { ...weekly, sections: ["gossip"] }], "sections[0]", "executive_summary, email_analysis"],
    [["", { ...weekly, recipients: [{ email: "a@b.test\r\nBcc: c@d.test" }] }], "recipients[0].email", "email address"],
    [["/generate", {}], "type", "daily_digest"],
    [onDemand({ format: "docx" }), "format", "pdf, csv, json, xlsx"],
    [onDemand({ template_id: "tpl_0000000099" }), "template_id", "monthly_analysis"],
    [onDemand({ period: { start: "yesterday", end: "2027-01-01" } }), "period.start", "ISO 8601"],
    [onDemand({ period: { start: "2027-01-02", end: "2027-01-01" } }), "period.end", "before"],
    [onDemand({ period: { start: "0001-01-01", end: "9999-01-01" } }), "period.start", "100 years"],
    [onDemand({ filters: { honeypots: ["hp_0000000099"] } }), "filters.honeypots[0]", "id or address"],
    [onDemand({ filters: { threat_score: { min: 101 } } }), "filters.threat_score.min", "100"],
    [onDemand({ delivery: { method: "email" } }), "delivery.recipients", "required"],
    [
      ["/templates", { name: "x", sections: [{ id: "top_threats" }, { id: "top_threats" }] }],
      "sections[1].id",
      "repeats",
    ],
  ]) {
    it(`refuses a bad ${field}, and mentions "${hint}"`, async () => {
      const { status, body: answer } = await api.call("POST", BASE + path, body);
      expect([status, answer.error.details.field]).to.deep.equal([422, field]);
      expect(answer.error.message).to.include(hint);
    });
  }

  it("is matched by `sundew report`, which takes the format from the file's name", async () => {
    const file = join(scratchFolder(), "out.json");
    const { json } = await sundew.cli([
      "report",
      "--period",
      "24h",
      "--min-score",
      "50",
      "--mask",
      "-o",
      file,
      "--json",
    ]);
    expect(json).to.include({ file, format: "json", type: "weekly_summary" });
    const text = readFileSync(file, "utf8");
    expect(JSON.parse(text).metrics.total_emails).to.equal(1);
    expect(text).not.to.include("trap@honey.test");
    const refused = await sundew.cli(["report", "--period", "lately"]);
    expect([refused.code, refused.stderr]).to.satisfy(([code, stderr]) => code > 0 && stderr.includes("--period"));
  });
});
