// The core API, as a client that knows nothing of Sundew's additions uses it: every endpoint and field, with a key
// that has only the six core permissions. The fields are written out here, apart from the OpenAPI document.
import { expect } from "chai";
import { addUser } from "../access/accounts.ts";
import { startSundew } from "../support/appliance.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";
import { startRelay } from "../support/relay.ts";
import { eicar } from "../support/samples.ts";
import { until } from "../support/until.ts";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";

const six = ["emails:read", "emails:write", "honeypots:read", "honeypots:write", "reports:read", "webhooks:manage"];

const text = (value) => typeof value === "string";
const integer = Number.isInteger;
const number = Number.isFinite;
const flag = (value) => typeof value === "boolean";
const time = (value) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/.test(value);
const trend = (value) => ["up", "down", "stable"].includes(value);

/** A function is a test, an object needs at least its fields, and `[shape]` is a list, not empty, of that shape. */
function misfits(value, shape, path) {
  if (Array.isArray(shape) && Array.isArray(value) && value.length > 0) {
    return value.flatMap((each, index) => misfits(each, shape[0], `${path}[${index}]`));
  }
  if (shape?.constructor === Object && value?.constructor === Object) {
    return Object.entries(shape).flatMap(([name, field]) => misfits(value[name], field, `${path}.${name}`));
  }
  const fits = typeof shape === "function" ? shape(value) : value === shape;
  return fits ? [] : [`${path} is ${JSON.stringify(value)}`];
}

const exactly = (expected) => (value) => JSON.stringify(value) === JSON.stringify(expected);
const meta = { request_id: text, timestamp: time };
const pagination = {
  page: integer,
  limit: integer,
  total: integer,
  total_pages: integer,
  has_next: flag,
  has_prev: flag,
};
const signatures = { pdf: /^%PDF-/, xlsx: /^PK/, json: /^\s*[[{]/, csv: /^[^\n]*\w[^\n]*\n.*,/s };

describe("the core API", () => {
  let sundew, relay, receiver, api, owner, trap, lunch, virus;

  /** Makes a call written as "POST /path", checks its status and shape, and resolves with the body. */
  async function bare(line, body, status, shape) {
    const response = await api.call(...line.split(" "), body);
    expect(response.status, `${line}: ${response.bytes.subarray(0, 300)}`).to.equal(status);
    expect(misfits(response.body, shape, "body"), line).to.eql([]);
    return response.body;
  }
  const enveloped = async (line, body, status, data) =>
    (await bare(line, body, status, { success: true, data, meta })).data;
  const get = (path, shape) => enveloped(`GET ${path}`, undefined, 200, shape);
  const getBare = (path, shape) => bare(`GET ${path}`, undefined, 200, shape);
  const list = async (path, item) => (await getBare(path, { success: true, data: [item], pagination })).data;
  const fails = (line, body, status, error = {}) =>
    bare(line, body, status, { success: false, error: { code: text, message: text, details: {}, ...error }, meta });
  async function remove(path) {
    await bare(`DELETE ${path}`, undefined, 204, "");
    await fails(`GET ${path}`, undefined, 404);
  }
  async function download(path, format) {
    const { status, bytes } = await api.get(path);
    expect(status, path).to.equal(200);
    expect(bytes.toString("latin1"), path).to.match(signatures[format]);
    return bytes;
  }

  before(async () => {
    [relay, receiver] = await Promise.all([startRelay(), startReceiver()]);
    sundew = await startSundew({ settings: { ...allowLoopback, "outbound.smtp_url": relay.url } });
    owner = await addUser(sundew, "admin");
    api = await sundew.apiWith(six, { user_id: owner.id });
    trap = await sundew.addHoneypot("trap@honey.test");
    lunch = await sundew.capture("trap@honey.test", plainMail());
    const files = [{ filename: "a.com", content: eicar }];
    virus = await sundew.capture("trap@honey.test", mailWithFiles(files, { Subject: "Test file" }));
  });
  after(() => Promise.all([sundew.stop(), relay.stop(), receiver.close()]));

  describe("honeypots", () => {
    const listed = { id: text, email_address: text, purpose: text, status: text, created_at: time };

    it("are created, read, changed and deleted", async () => {
      const given = {
        email_address: "shop@honey.test",
        purpose: "leak-detection",
        description: "Given to a shop",
        category: "retail",
        priority: "high",
        alerts: { enabled: false, threat_threshold: 70 },
      };
      const shape = { ...listed, ...given, tags: exactly(["a", "b"]), status: "active" };
      const { id } = await enveloped("POST /v1/honeypots", { ...given, tags: ["a", "b"] }, 201, shape);
      await get(`/v1/honeypots/${id}`, shape);
      const patch = (changes, result) => enveloped(`PATCH /v1/honeypots/${id}`, changes, 200, result);
      await patch(
        { description: "New", alerts: { threat_threshold: 80 } },
        { description: "New", alerts: { enabled: false, threat_threshold: 80 } },
      );
      for (const status of ["inactive", "pending", "suspended", "active"]) {
        await patch({ status }, { status });
        await list(`/v1/honeypots?status=${status}&purpose=leak-detection&page=1&limit=100&sort=created_at`, {
          ...listed,
          id,
        });
      }
      await remove(`/v1/honeypots/${id}`);
    });

    it("are handled in bulk, and paged", async () => {
      const given = Array.from({ length: 30 }, (_, each) => ({
        email_address: `b${each}@honey.test`,
        purpose: "bulk",
      }));
      const ids = (await enveloped("POST /v1/honeypots/bulk", given, 201, [listed])).map((each) => each.id);
      await enveloped("PATCH /v1/honeypots/bulk", { ids, updates: { status: "inactive" } }, 200, [
        { status: "inactive" },
      ]);

      const pages = { limit: 25, total: 30, total_pages: 2 };
      const page = (query, more) =>
        getBare(`/v1/honeypots?purpose=bulk${query}`, { pagination: { ...pages, ...more } });
      const first = await page("", { page: 1, has_next: true, has_prev: false });
      const second = await page("&page=2", { page: 2, has_next: false, has_prev: true });
      expect([...first.data, ...second.data].map((each) => each.id)).to.eql(ids);

      await bare("DELETE /v1/honeypots/bulk", { ids }, 204, "");
      await page("", { total: 0, total_pages: 0 });
    });

    it("sort by the common fields", async () => {
      for (const field of ["id", "created_at", "updated_at", "email"])
        await list(`/v1/honeypots?sort=${field}:desc`, listed);
    });
  });

  describe("emails", () => {
    const scores = { threat_score: integer, malware_score: integer, spam_score: integer, phishing_score: integer };
    const email = {
      id: text,
      subject: text,
      received_at: time,
      sent_at: time,
      from: text,
      threat_type: text,
      ...scores,
    };
    const idsFor = async (query) => (await list(`/v1/emails?${query}`, email)).map((each) => each.id);

    it("are filtered with every operator", async () => {
      const [low, high] = [lunch.threat_score, virus.threat_score];
      expect(low).to.be.below(50);
      for (const [query, ...expected] of [
        [`threat_score=eq:${high}`, virus],
        [`threat_score=ne:${high}`, lunch],
        [`threat_score=gt:${low}`, virus],
        [`threat_score=gte:${low}`, lunch, virus],
        [`threat_score=lt:${high}`, lunch],
        [`threat_score=lte:${high}`, lunch, virus],
        ["threat_type=malware", virus],
        ["threat_type=in:malware,phishing", virus],
        ["threat_type=nin:malware,phishing,spam", lunch],
        ["subject=contains:unc", lunch],
        ["subject=regex:^T.*e$", virus],
        ["from=sender@example.test&sent_at=gte:2026-01-01", lunch, virus],
        ["malware_score=gte:50&spam_score=lte:100&phishing_score=lte:100", virus],
        ["date_range=24h&page=2&limit=1", virus],
      ]) {
        expect(await idsFor(query), query).to.eql(expected.map((each) => each.id));
      }
    });

    it("sort by the common fields, in either direction", async () => {
      for (const field of [
        "id",
        "created_at",
        "updated_at",
        "received_at",
        "sent_at",
        "email",
        "subject",
        ...Object.keys(scores),
      ]) {
        const rising = await idsFor(`sort=${field}`);
        expect(await idsFor(`sort=${field}&sort_direction=desc`), field).to.eql(rising.toReversed());
      }
      expect(await idsFor("sort=threat_score:desc")).to.eql([virus.id, lunch.id]);
    });

    it("return only the chosen fields", () => list("/v1/emails?fields=subject&limit=1", exactly({ subject: "Lunch" })));

    it("are read with their attachments, and deleted", async () => {
      await get(`/v1/emails/${virus.id}`, { ...email, id: virus.id });
      const [{ attachment_id }] = await get(`/v1/emails/${virus.id}/attachments`, [{ attachment_id: text }]);
      expect((await api.get(`/v1/emails/${virus.id}/attachments/${attachment_id}`)).bytes).to.eql(eicar);
      await remove(`/v1/emails/${(await sundew.capture("trap@honey.test", plainMail({ Subject: "Brief" }))).id}`);
    });
  });

  it("has users, who are read, changed and deleted", async () => {
    await get("/v1/users/me", { id: owner.id, email: owner.email });
    await enveloped("PATCH /v1/users/me", { name: "Ann" }, 200, { name: "Ann" });
    await get(`/v1/users/${owner.id}`, { name: "Ann" });
    const { id } = await addUser(sundew, "admin");
    expect((await (await sundew.apiWith(six, { user_id: id })).call("DELETE", `/v1/users/${id}`)).status).to.equal(204);
    expect((await sundew.api.get(`/v1/users/${id}`)).status).to.equal(404);
  });

  for (const base of ["/v1", ""]) {
    it(`signs in with a magic link at ${base}/auth`, async () => {
      const { email } = await addUser(sundew);
      await enveloped(`POST ${base}/auth/login`, { email }, 200, {});
      const [, token] = /token=(\S+)/.exec((await relay.waitFor((mail) => mail.envelope.to.includes(email))).text);
      const session = { access_token: text, refresh_token: text, expires_in: integer, user: { email } };
      const { refresh_token } = await enveloped(`POST ${base}/auth/verify`, { token }, 200, session);
      await enveloped(`POST ${base}/auth/refresh`, { refresh_token }, 200, session);
    });

    it(`has webhooks at ${base}/webhooks`, async () => {
      const events = ["email.received", "threat.detected", "pattern.detected"];
      const url = `${receiver.url}${base}/hook`;
      const shape = { webhook_id: text, url, events: exactly(events), status: "active" };
      const { webhook_id } = await enveloped(`POST ${base}/webhooks`, { url, events, secret: "shared" }, 201, shape);
      const path = `${base}/webhooks/${webhook_id}`;
      await list(`${base}/webhooks`, shape);
      await get(path, shape);
      await enveloped(`POST ${path}/test`, undefined, 200, {});
      expect(receiver.requests.map((each) => each.path)).to.include(`${base}/hook`);
      await enveloped(`POST ${path}/disable`, undefined, 200, { ...shape, status: "disabled" });
      await enveloped(`POST ${path}/enable`, undefined, 200, shape);
      await enveloped(`PATCH ${path}`, { events: ["threat.detected"] }, 200, { ...shape, events: ["threat.detected"] });
      await remove(path);
    });

    it(`has API keys at ${base}/api-keys`, async () => {
      const rate_limit = { per_minute: 60, per_hour: 1000, per_day: 10_000 };
      const shape = { key_id: text, name: "CI", permissions: exactly(six), rate_limit };
      const { key_id, key } = await enveloped(
        `POST ${base}/api-keys`,
        { name: "CI", permissions: six, rate_limit },
        201,
        shape,
      );
      const path = `${base}/api-keys/${key_id}`;
      await list(`${base}/api-keys?sort=name`, {
        key_id: text,
        name: text,
        permissions: [text],
        rate_limit: { per_day: integer },
      });
      await get(path, shape);
      await enveloped(`POST ${path}/regenerate`, undefined, 200, {
        ...shape,
        key: (value) => text(value) && value !== key,
      });
      await enveloped(`PATCH ${path}`, { name: "CD" }, 200, { ...shape, name: "CD" });
      await remove(path);
    });
  }

  describe("analytics", () => {
    const at = (path, shape) => getBare(`/api/v1/analytics/${path}`, shape);

    it("give an overview of each period", async () => {
      const metrics = {
        total_emails: 2,
        threats_detected: 1,
        detection_rate: 50,
        malware_count: 1,
        spam_count: 0,
        phishing_count: 0,
      };
      const comparison = {
        total_emails_change: number,
        threats_detected_change: number,
        detection_rate_change: number,
      };
      const shape = { start_date: text, end_date: text, metrics, comparison };
      await at("overview", { ...shape, period: "30d" });
      for (const period of ["24h", "7d", "30d", "90d", "365d"])
        await at(`overview?period=${period}&compare=true`, { ...shape, period });
      const end = new Date(Date.now() + 3_600_000).toISOString();
      await at(`overview?period=custom&start_date=2026-01-01&end_date=${end}`, { ...shape, period: "custom" });
      await fails("GET /api/v1/analytics/overview?period=custom", undefined, 400);
    });

    it("break threats down by type, score, severity, country and honeypot", async () => {
      for (const query of ["", "?period=7d&group_by=type", "?group_by=score", "?group_by=severity"]) {
        await at(`threat-distribution${query}`, { data: [{ type: text, count: integer, percentage: number, trend }] });
      }
      await at("geographic?period=7d&limit=5", {
        data: [{ country: text, code: text, threats: 1, percentage: 100, trend }],
      });
      await at(`honeypots?period=7d&honeypot_id=${trap.id}`, {
        honeypots: [
          { email: "trap@honey.test", emails: 2, threats: 1, threat_rate: 50, top_threat: "malware", status: "active" },
        ],
      });
    });

    it("give a series for each interval", async () => {
      for (const interval of ["hour", "day", "week", "month"]) {
        const shape = { metric: "total_emails", interval, data: [{ timestamp: time, value: number }] };
        const { data } = await at(`timeseries?metric=total_emails&period=7d&interval=${interval}`, shape);
        expect(
          data.reduce((sum, each) => sum + each.value, 0),
          interval,
        ).to.equal(2);
      }
      await fails("GET /api/v1/analytics/timeseries", undefined, 400);
    });

    it("export in each format", async () => {
      const filters = encodeURIComponent(JSON.stringify({ threat_score: { min: 50 } }));
      for (const format of ["csv", "json", "xlsx"]) {
        const file = await download(`/api/v1/analytics/export?format=${format}&period=7d&filters=${filters}`, format);
        if (format !== "xlsx") expect(String(file)).to.include(virus.id).and.not.include(lunch.id);
      }
      await fails("GET /api/v1/analytics/export", undefined, 400);
    });
  });

  describe("reports", () => {
    const types =
      "daily_digest weekly_summary monthly_analysis executive_summary compliance_report incident_report custom".split(
        " ",
      );
    const sections = [
      ..."executive_summary email_analysis threat_breakdown top_threats geographic_analysis".split(" "),
      ..."honeypot_performance sender_analysis malware_analysis trend_analysis recommendations".split(" "),
    ];
    const formats = Object.keys(signatures);
    const schedule = { frequency: "weekly", day: "monday", time: "09:00", timezone: "America/New_York" };
    const definition = {
      name: "Weekly",
      type: "weekly_summary",
      description: "For the team",
      schedule,
      format: "pdf",
      sections,
      recipients: [{ email: "team@example.test", name: "Team" }],
    };

    it("are scheduled, read, changed, paused, resumed and deleted", async () => {
      const { id } = await bare("POST /api/v1/reports", definition, 201, {
        id: text,
        name: "Weekly",
        status: "active",
        next_run: time,
      });
      const path = `/api/v1/reports/${id}`;
      const { name, type, description, format } = definition;
      await getBare("/api/v1/reports?limit=10&offset=0&type=weekly_summary&status=active", {
        total: 1,
        reports: [{ id, name, type, status: "active", created_at: time, last_run: null, next_run: time }],
      });
      await getBare("/api/v1/reports?offset=1", { total: 1, reports: exactly([]) });
      const stamps = { created_at: time, updated_at: time };
      await getBare(path, {
        id,
        name,
        description,
        type,
        status: "active",
        schedule,
        format,
        recipients: ["team@example.test"],
        ...stamps,
      });

      const changes = { name: "Renamed", recipients: ["ann@example.test"], format: "csv" };
      await bare(`PUT ${path}`, changes, 200, { id, name: "Renamed", updated_at: time });
      await getBare(path, { ...changes, schedule });
      await bare(`PUT ${path}/pause`, undefined, 200, { id, status: "paused" });
      await bare(`PUT ${path}/resume`, undefined, 200, { id, status: "active", next_run: time });
      await bare(`DELETE ${path}`, undefined, 200, { id, deleted: true });
      await fails(`GET ${path}`, undefined, 404);
    });

    for (const [index, type] of types.entries()) {
      const format = formats[index % formats.length];
      it(`are generated on demand: ${type} as ${format}`, async () => {
        const request = {
          type,
          period: { start: "2026-01-01", end: new Date().toISOString() },
          format,
          filters: { honeypots: ["trap@honey.test"], threat_score: { min: 50 } },
          delivery: { method: index === 0 ? "email" : "download" },
        };
        const { status, body } = await api.call("POST", "/api/v1/reports/generate", request);
        expect(status, JSON.stringify(body)).to.be.oneOf([200, 201]);
        expect(misfits(body, { report_id: text, status: "generating", estimated_completion: time }, "body")).to.eql([]);

        const path = `/api/v1/reports/${body.report_id}/instances?limit=5&status=completed`;
        const ended = await until(async () => {
          const { instances } = await api.data("GET", `/api/v1/reports/${body.report_id}/instances`);
          return instances.find((each) => each.status !== "generating");
        });
        expect(ended.status, JSON.stringify(ended)).to.equal("completed");
        const instance = {
          instance_id: text,
          generated_at: time,
          status: "completed",
          format,
          size: integer,
          download_url: text,
        };
        const [made] = (await getBare(path, { report_id: body.report_id, instances: [instance] })).instances;
        const file = `/api/v1/reports/instances/${made.instance_id}/download`;
        expect(made.download_url).to.equal(sundew.url + file);
        expect(await download(file, format)).to.have.length(made.size);
        if (index === 0)
          await relay.waitFor((mail) => mail.attachments.length > 0 && mail.envelope.to.includes(owner.email));
      });
    }

    it("have standard templates, and take new ones", async () => {
      const listed = { templates: [{ id: text, name: text, description: text, type: text, sections: [text] }] };
      const { templates } = await getBare("/api/v1/reports/templates", listed);
      const standard = templates.filter((each) => each.type === "standard").map((each) => each.id);
      expect(standard).to.include.members(["daily_digest", "monthly_analysis"]);

      const template = {
        name: "Board",
        description: "Short",
        sections: [
          { id: "recommendations", order: 2, required: false },
          { id: "executive_summary", order: 1, required: true },
        ],
        formatting: { format: "pdf", theme: "corporate" },
      };
      const { id } = await bare("POST /api/v1/reports/templates", template, 201, {
        id: text,
        name: "Board",
        created_at: time,
      });
      const own = (await getBare("/api/v1/reports/templates", listed)).templates.find((each) => each.id === id);
      expect(own.sections).to.eql(["executive_summary", "recommendations"]);
    });

    it("are under /v1 too", async () => {
      const daily = { ...definition, schedule: { frequency: "daily", time: "08:00", timezone: "UTC" }, format: "json" };
      const shape = { id: text, name: "Weekly", status: "active", next_run: time };
      const { id } = await enveloped("POST /v1/reports", daily, 201, shape);
      await list(`/v1/reports?id=${id}&sort=name`, shape);
      await get(`/v1/reports/${id}`, shape);
      const started = await api.call("POST", `/v1/reports/${id}/generate`);
      expect(started.body, String(started.status)).to.include({ success: true });
      await until(async () => (await api.get(`/v1/reports/${id}/download`)).status === 200);
      await download(`/v1/reports/${id}/download`, "json");
      await remove(`/v1/reports/${id}`);
    });
  });

  it("answers errors with their statuses, in the error envelope", async () => {
    await fails("GET /v1/honeypots?limit=101", undefined, 400);
    await fails("GET /v1/nothing", undefined, 404);
    await fails("POST /v1/honeypots", { email_address: "trap@honey.test", purpose: "monitoring" }, 409);
    const details = { field: "email_address", value: "nonsense" };
    await fails("POST /v1/honeypots", { email_address: "nonsense", purpose: "monitoring" }, 422, {
      code: "validation_error",
      details,
    });

    const limited = await sundew.apiWith(["emails:read"], { rate_limit: { per_minute: 1 } });
    expect((await api.as(null).get("/v1/emails")).status).to.equal(401);
    expect((await limited.get("/v1/honeypots")).status).to.equal(403);
    expect((await api.as(null).get(`/v1/emails?api_key=${limited.key}`)).status).to.equal(200);
    const { status, headers, body } = await limited.get("/v1/emails");
    expect([status, misfits(body, { error: "rate_limit_exceeded", message: text }, "body")]).to.eql([429, []]);
    expect(headers.get("retry-after")).to.match(/^[1-9]\d*$/);
  });

  it("describes itself", async () => {
    await getBare("/openapi.json", {
      openapi: (value) => value.startsWith("3.0."),
      info: { version: (value) => value.startsWith("1.") },
    });
    await getBare("/swagger", (page) => page.includes("swagger-ui"));
  });
});
