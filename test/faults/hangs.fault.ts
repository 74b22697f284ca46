// Each service takes the request and never answers. Time-outs are the defaults unless a scenario says otherwise.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect } from "chai";
import { countOf } from "../operations/support.ts";
import { startDnsStub } from "../support/dns-stub.ts";
import { needProgram } from "../support/programs.ts";
import { startRelay } from "../support/relay.ts";
import { prepareClamd } from "../support/samples-clamd.ts";
import { until } from "../support/until.ts";
import { startReceiver } from "../support/webhook-receiver.ts";
import {
  atEnd,
  expectAllKept,
  longestWait,
  moreMail,
  number,
  report,
  scaled,
  seconds,
  startLoad,
  startSubject,
} from "./harness.ts";

/** Sends mail during the hang, and expects all of it recorded while the hang goes on. */
async function captureThrough(subject) {
  const load = startLoad(subject);
  await moreMail(load, scaled(500, 50));
  await expectAllKept(subject, load);
  expect(load.refused).to.deep.equal([]);
  const all = `All ${number(load.acknowledged.length)} messages were acknowledged within ${seconds(load.slowest)}`;
  return { count: load.acknowledged.length, words: `${all} and recorded within ${seconds(longestWait(subject))}.` };
}

async function timeUntil(probe) {
  const started = performance.now();
  await until(probe, 120_000);
  return seconds(performance.now() - started);
}

async function expectCheckFailed(subject, id) {
  const { checks } = await subject.api.data("GET", "/v1/status?refresh=true");
  expect(checks.find((check) => check.id === id).status).to.equal("failed");
}

describe("hangs", function () {
  this.timeout(240_000);

  it("of DNS", async () => {
    const dns = await startDnsStub({ "*": "hang" });
    atEnd(dns.close);
    const subject = await startSubject({
      "dns.enabled": true,
      "dns.servers": dns.server,
      "dns.judge_private_sources": true,
    });
    const [{ count, words }] = await Promise.all([captureThrough(subject), expectCheckFailed(subject, "resolver")]);
    expect(dns.questions.length).to.be.at.least(count);
    expect(countOf(subject.database, "emails where spf = 'unknown'")).to.equal(count);
    report("DNS hangs", `${words} SPF was \`unknown\`.`);
  });

  it("of clamd", async function () {
    needProgram(this, "clamd");
    const clamd = prepareClamd();
    atEnd(clamd.remove);
    await clamd.start();
    const subject = await startSubject({ "clamav.socket": clamd.socket });
    clamd.signal("SIGSTOP");
    const [{ count, words }] = await Promise.all([captureThrough(subject), expectCheckFailed(subject, "clamav")]);
    const scanned = () => countOf(subject.database, "analyses where antivirus = 'clean'");
    expect(scanned()).to.equal(0);
    clamd.signal("SIGCONT");
    report(
      "clamd hangs",
      `${words} All were scanned ${await timeUntil(() => scanned() === count)} after it came back.`,
    );
  });

  it("of the relay", async () => {
    const relay = await startRelay();
    atEnd(relay.stop);
    const held = [];
    let hanging = true;
    const pass = (socket) => socket.pipe(connect(relay.port, "127.0.0.1").on("error", () => {})).pipe(socket);
    const front = createServer((socket) =>
      hanging ? held.push(socket.on("error", () => {})) : pass(socket.on("error", () => {})),
    );
    await once(front.listen(0, "127.0.0.1"), "listening");
    atEnd(() => [front.close(), ...held.map((socket) => socket.destroy())]);
    const subject = await startSubject({
      "outbound.smtp_url": `smtp://127.0.0.1:${front.address().port}`,
      "outbound.timeout": "3s",
    });
    const period = { start: "2027-01-01", end: "2027-01-02" };
    const delivery = { method: "email", recipients: [{ email: "ann@honey.test" }] };
    await subject.api.data("POST", "/api/v1/reports/generate", {
      type: "executive_summary",
      period,
      format: "json",
      delivery,
    });
    await until(() => held.length > 0);
    const [{ words }] = await Promise.all([captureThrough(subject), expectCheckFailed(subject, "relay")]);
    hanging = false;
    report(
      "The relay hangs (time-out 3 s)",
      `${words} A waiting report was mailed ${await timeUntil(() => relay.mails.length === 1)} after it came back.`,
    );
  });

  it("of a webhook", async () => {
    const [stuck, healthy] = await Promise.all([startReceiver(() => null), startReceiver()]);
    atEnd(() => Promise.all([stuck.close(), healthy.close()]));
    const subject = await startSubject();
    for (const { url } of [stuck, healthy])
      await subject.api.data("POST", "/v1/webhooks", { url, events: ["email.received"] });
    const { count, words } = await captureThrough(subject);
    await healthy.received(count);
    expect([stuck.requests.length > 0, stuck.accepted()]).to.deep.equal([true, []]);
    stuck.respond = () => 200;
    const took = await timeUntil(() => new Set(stuck.accepted().map(({ json }) => json.id)).size === count);
    report(
      "A webhook hangs",
      `${words} A second webhook got every event meanwhile; the first had them ${took} after it came back.`,
    );
  });
});
