import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { expect } from "chai";
import { settingsWith } from "../../../src/config/load.ts";
import { startSyslog } from "../../../src/events/syslog/sender.ts";
import { ensureCertificate } from "../../../src/smtp/certificate.ts";
import { startSundew } from "../../support/appliance.ts";
import { plainMail } from "../../support/mail.ts";
import { needProgram } from "../../support/programs.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { until } from "../../support/until.ts";
import { cleanUp, later, openEvents } from "../harness.ts";

const certificate = (name = "localhost") => ensureCertificate(settingsWith({ data_dir: scratchFolder() }), name);
const subject = 'Grüße "a=b"\\ |\n<13>1 - - forged - - - x';

async function freePort(transport) {
  const socket =
    transport === "udp" ? createSocket("udp4").bind(0, "127.0.0.1") : createServer().listen(0, "127.0.0.1");
  await once(socket, "listening");
  const { port } = socket.address();
  await new Promise((resolve) => socket.close(resolve));
  return port;
}

/** Returns a function that gives the messages as rsyslog has parsed them. With `client`, it demands that certificate. */
function startRsyslog(transport, port, { server, client } = {}) {
  const folder = scratchFolder();
  const out = join(folder, "out");
  const tls = server
    ? `defaultNetstreamDriverCAFile="${client.certFile}" defaultNetstreamDriverCertFile="${server.certFile}" defaultNetstreamDriverKeyFile="${server.keyFile}"`
    : "";
  const driver = server ? 'StreamDriver.Name="gtls" StreamDriver.Mode="1" StreamDriver.AuthMode="x509/certvalid"' : "";
  const module = transport === "udp" ? "imudp" : "imtcp";
  writeFileSync(
    join(folder, "conf"),
    `global(workDirectory="${folder}" ${tls})
    module(load="${module}" ${driver})
    template(name="parsed" type="string" string="%jsonmesg%\\n")
    ruleset(name="in") { action(type="omfile" file="${out}" template="parsed") }
    input(type="${module}" address="127.0.0.1" port="${port}" ruleset="in")
    action(type="omfile" file="${join(folder, "own")}")`,
  );
  const child = spawn("rsyslogd", ["-n", "-f", join(folder, "conf"), "-i", "NONE"], { stdio: "ignore" });
  later(() => child.kill("SIGKILL") && once(child, "exit"));
  const lines = () => (existsSync(out) ? readFileSync(out, "utf8").split("\n").slice(0, -1) : []);
  return () => lines().map((line) => JSON.parse(line));
}

async function send(settings) {
  const core = await openEvents({ "smtp.hostname": "mx.test", ...settings });
  const start = () => {
    const stop = startSyslog(core);
    later(stop);
    return stop;
  };
  return { ...core, start };
}

describe("syslog", () => {
  afterEach(cleanUp);

  for (const [transport, more] of [["udp"], ["tcp"], ["tcp", { "syslog.framing": "newline" }], ["tls"]]) {
    it(`reaches an rsyslog that starts late, over ${transport}${more ? " with newlines" : ""}`, async function () {
      needProgram(this, "rsyslogd");
      const port = await freePort(transport);
      const pair =
        transport === "tls" ? { server: await certificate(), client: await certificate("mx.test") } : undefined;
      const core = await send({
        "syslog.url": `${transport}://${pair ? "localhost" : "127.0.0.1"}:${port}`,
        "syslog.tls_ca": pair?.server.certFile,
        "syslog.tls_cert": pair?.client.certFile,
        "syslog.tls_key": pair?.client.keyFile,
        ...more,
      });
      core.start();
      await core.capture({ subject, scores: { malware: 90 } });
      await until(() => core.logged.some((line) => line.msg.startsWith("cannot send to syslog")));
      const messages = startRsyslog(transport, port, pair);
      await until(() => core.events().length === 0 && messages().length >= 2);
      const [received, threat] = messages().slice(-2);
      expect(received).to.include({ msgid: "email.received", syslogseverity: "6", syslogfacility: "16" });
      expect(threat).to.include({
        "protocol-version": "1",
        hostname: "mx.test",
        "app-name": "sundew",
        syslogseverity: "4",
      });
      expect(JSON.parse(threat.msg).data).to.include({ subject, threat_type: "malware" });
    });
  }

  it("carries filtered events and the CLI's audit entries as CEF from the real binary, once", async function () {
    needProgram(this, "rsyslogd");
    const port = await freePort("tcp");
    const messages = startRsyslog("tcp", port);
    const settings = {
      "syslog.url": `tcp://127.0.0.1:${port}`,
      "syslog.format": "cef",
      "syslog.audit": true,
      "syslog.tags": "siem",
    };
    const sundew = await startSundew({ settings });
    later(sundew.stop);
    await sundew.addHoneypot("quiet@honey.test");
    await sundew.addHoneypot("trap@honey.test", { tags: ["siem"] });
    await sundew.capture("quiet@honey.test", plainMail({ Subject: "Unseen" }));
    await sundew.capture("trap@honey.test", plainMail({ Subject: "a=b" }));
    const holding = (text) => messages().filter(({ msg }) => msg.includes(text));
    await until(() => holding("msg=a\\=b").length > 0);
    await sundew.stop();

    await sundew.cli(["users", "add", "eve@example.test", "--role", "viewer"]);
    later((await startSundew({ settings, dataDir: sundew.dataDir, key: sundew.key })).stop);
    await until(() => holding("act=user.created suser=cli").length > 0);
    expect(["msg=a\\=b", "act=key.created", "Unseen", sundew.key].map((text) => holding(text).length)).to.eql([
      1, 1, 0, 0,
    ]);
  });

  it("sends again what a broken connection may have lost, in order", async () => {
    let [connections, text] = [0, ""];
    const server = createServer((socket) => {
      const first = connections++ === 0;
      socket.on("data", (chunk) => {
        if (first) socket.resetAndDestroy();
        else text += chunk;
      });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    later(() => server.close());
    const core = await send({
      "syslog.url": `tcp://127.0.0.1:${server.address().port}`,
      "syslog.events": "system.warning",
    });
    await core.raise(1000, "system.warning");
    core.start();
    await until(() => text.includes('"n":999}'));
    expect([...text.matchAll(/"n":(\d+)/g)].map(([, n]) => Number(n))).to.eql([...Array(1000).keys()]);
  });

  it("sends nothing to a server whose certificate is for another name", async () => {
    const files = await certificate("other.test");
    const heard = [];
    const pair = { cert: readFileSync(files.certFile), key: readFileSync(files.keyFile) };
    const server = createTlsServer(pair, (socket) =>
      socket.on("error", () => {}).on("data", (chunk) => heard.push(chunk)),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    later(() => server.close());
    const core = await send({
      "syslog.url": `tls://127.0.0.1:${server.address().port}`,
      "syslog.tls_ca": files.certFile,
    });
    core.start();
    await core.capture();
    expect((await until(() => core.logged[0])).error).to.include("does not match certificate");
    expect([heard, core.events().length]).to.eql([[], 1]);
  });

  it("refuses to start with TLS files that can't be used", async () => {
    const core = await send({ "syslog.url": "tls://log.test", "syslog.tls_ca": "/nowhere/ca.pem" });
    expect(core.start).to.throw("syslog.tls_ca: /nowhere/ca.pem can't be read (ENOENT).");
  });
});
