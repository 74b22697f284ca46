import { spawnSync } from "node:child_process";
import { expect } from "chai";
import { version } from "../../src/config/package.ts";
import { checkIds } from "../../src/operations/checks/check.ts";
import { startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { needProgram } from "../support/programs.ts";
import { until } from "../support/until.ts";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";
import { databaseIn, query } from "./support.ts";

describe("status, metrics and doctor on a running appliance", () => {
  let sundew;
  let endpoint;
  const settings = { ...allowLoopback, "warnings.interval": "100ms" };
  before(async () => {
    endpoint = await startReceiver();
    sundew = await startSundew({ settings });
    await sundew.addHoneypot("trap@honey.test");
    await sundew.capture("trap@honey.test", plainMail());
    await sundew.send("nobody@honey.test", plainMail());
  });
  after(async () => {
    endpoint.close();
    await sundew.stop();
  });

  it("reports the state, and each check", async () => {
    const status = await sundew.api.data("GET", "/v1/status?refresh=true");
    expect(status).to.deep.include({ version, backlog: { messages: 0, oldest_seconds: 0 }, last_backup_at: null });
    expect(status.smtp).to.include({ port: sundew.smtpPort, accepted: 1, refused: 1 });
    expect(status.counts).to.include({ emails: 1, honeypots: 2, active_honeypots: 2 });
    expect(Date.parse(status.last_received_at)).to.be.within(Date.parse(status.started_at), Date.now());
    expect(status.checks.map((check) => check.id)).to.deep.equal(checkIds);
    expect(status.checks.filter((check) => ["failed", "pending"].includes(check.status))).to.deep.equal([]);
  });

  it("needs metrics:read", async () => {
    const [allowed, other] = await Promise.all([sundew.apiWith(["metrics:read"]), sundew.apiWith(["emails:read"])]);
    for (const path of ["/v1/status", "/metrics"]) {
      const answers = await Promise.all([allowed, other, sundew.api.as(null)].map((api) => api.get(path)));
      expect(answers.map((each) => each.status)).to.deep.equal([200, 403, 401]);
    }
  });

  it("gives metrics with no address in them", async () => {
    const { body } = await sundew.api.get("/metrics");
    expect(body).to.include("\nsundew_smtp_messages_total 1\n");
    expect(body).to.include('\nsundew_smtp_refusals_total{reason="unknown_recipient"} 1\n');
    expect(body).to.include('\nsundew_http_requests_total{operation="getMetrics",status="403"} 1\n');
    expect(body).not.to.match(/@|honey\.test|127\.0\.0\.1/);
  });

  it("gives metrics that promtool accepts", async function () {
    needProgram(this, "promtool");
    const input = (await sundew.api.get("/metrics")).body;
    const { status, stdout, stderr } = spawnSync("promtool", ["check", "metrics"], { input, encoding: "utf8" });
    expect([status, stdout + stderr]).to.deep.equal([0, ""]);
  });

  it("passes doctor, whose test message leaves nothing behind", async () => {
    await sundew.api.data("POST", "/v1/webhooks", { url: endpoint.url, events: ["email.received", "system.warning"] });
    const path = databaseIn(sundew.dataDir);
    const changing = "'meta', 'api_keys', 'key_usage', 'warnings', 'disk_samples'";
    const tables = query(path, `select name from sqlite_schema where type = 'table' and name not in (${changing})`);
    const dump = () => tables.map(({ name }) => [name, query(path, `select * from ${name}`)]);
    const before = dump();
    const { code, json } = await sundew.cli(["doctor", "--json"]);
    const passed = json.checks.filter((check) => check.status === "ok").map((check) => check.id);
    expect(passed).to.include.members(["listener", "certificate", "pipeline", "honeypots", "silence"]);
    expect(code).to.equal(0);
    expect(dump()).to.deep.equal(before);
  });

  it("raises one system.warning for each problem, across a restart too", async () => {
    const { dataDir, key } = sundew;
    const broken = { ...settings, "clamav.socket": `${dataDir}/none.sock`, "warnings.silence": "1ms" };
    const kinds = () => endpoint.requests.map(({ json }) => json.data.kind).filter((kind) => kind !== "geoip");
    for (const [more, expected] of [
      [{}, ["clamav", "silence"]],
      [{ "backup.interval": "1d", "backup.folder": `${dataDir}/sundew.db/x` }, ["clamav", "silence", "backup"]],
    ]) {
      await sundew.stop();
      sundew = await startSundew({ dataDir, key, settings: { ...broken, ...more } });
      expect((await sundew.cli(["doctor"])).stdout).to.match(/FAILED +ClamAV .*\n +→ Start clamd/);
      await until(() => expected.every((kind) => kinds().includes(kind)));
      expect(kinds()).to.have.members(expected);
    }
    expect((await sundew.api.data("GET", "/v1/status")).status).to.equal("failed");
  });

  it("has doctor say that no server runs, and check the rest", async () => {
    await sundew.stop("SIGKILL");
    const { code, json } = await sundew.cli(["doctor", "--json"]);
    const check = (id) => json.checks.find((each) => each.id === id);
    expect([code, check("listener").status, check("pipeline").status]).to.deep.equal([1, "failed", "ok"]);
    expect(check("listener").fix).to.include("sundew serve");
  });
});
