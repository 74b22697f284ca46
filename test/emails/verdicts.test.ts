import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";
import { needProgram } from "../support/programs.ts";
import { program } from "../support/samples.ts";
import { MARKER, prepareClamd, SIGNATURE } from "../support/samples-clamd.ts";
import { until } from "../support/until.ts";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";

const TRAP = "trap@honey.test";
const malware = mailWithFiles([{ filename: "a", content: program }]);

describe("PATCH /v1/emails/{id}", () => {
  let sundew;
  const patch = (id, label) => sundew.api.data("PATCH", `/v1/emails/${id}`, { label });
  before(async () => {
    sundew = await startSundew();
    await sundew.addHoneypot(TRAP);
  });
  after(() => sundew.stop());

  it("overrules the verdict, keeps the findings, and is undone by null", async () => {
    const email = await sundew.capture(TRAP, malware);
    expect(email.threat_type).to.equal("malware");
    expect(await patch(email.id, "clean")).to.include({ label: "clean", threat_type: "clean", threat_score: 0 });
    expect((await sundew.api.data("GET", `/v1/emails/${email.id}`)).findings).to.deep.equal(email.findings);
    expect(await sundew.api.data("GET", "/v1/emails?threat_type=malware")).to.deep.equal([]);
    expect(await patch(email.id, "phishing")).to.include({ threat_type: "phishing", threat_score: 100 });
    expect(await patch(email.id, null)).to.include({
      label: null,
      threat_type: "malware",
      threat_score: email.threat_score,
    });
  });

  it("labels one email, not the others that its message became", async () => {
    await sundew.addHoneypot("other@honey.test");
    const { id } = await sundew.capture([TRAP, "other@honey.test"], plainMail({ Subject: "Twice" }));
    await patch(id, "spam");
    const both = await sundew.api.data("GET", "/v1/emails?subject=Twice");
    expect(both.map(({ label }) => label)).to.have.members(["spam", null]);
  });

  it("refuses an unknown label, email or field, and a key that may only read", async () => {
    const { id } = await sundew.capture(TRAP, plainMail());
    const status = async (api, path, body) => (await api.call("PATCH", `/v1/emails/${path}`, body)).status;
    for (const body of [{ label: "unknown" }, {}, { label: "spam", subject: "x" }]) {
      expect(await status(sundew.api, id, body)).to.equal(422);
    }
    expect(await status(await sundew.apiWith(["emails:read"]), id, { label: "spam" })).to.equal(403);
    await sundew.api.data("DELETE", `/v1/emails/${id}`);
    expect(await status(sundew.api, id, { label: "spam" })).to.equal(404);
  });
});

describe("the late ClamAV scan", () => {
  let clamd;
  let receiver;
  let sundew;
  before(function () {
    needProgram(this, "clamd");
    clamd = prepareClamd();
  });
  after(() => Promise.all([sundew?.stop(), clamd?.remove(), receiver?.close()]));

  it("scans what clamd missed, after a restart too, and raises the alert then", async () => {
    const settings = { "clamav.socket": clamd.socket, ...allowLoopback };
    sundew = await startSundew({ settings });
    await sundew.addHoneypot(TRAP);
    receiver = await startReceiver();
    await sundew.api.data("POST", "/v1/webhooks", { url: receiver.url, events: ["threat.detected"] });
    const missed = [];
    for (const content of [MARKER, "minutes", Buffer.alloc(2 ** 20, "a")]) {
      const email = await sundew.capture(TRAP, mailWithFiles([{ filename: "a.bin", content }]));
      expect(email.antivirus.status).to.equal("pending");
      expect(email.malware_score).to.equal(0);
      missed.push(email.id);
    }
    await sundew.stop();
    await clamd.start();
    sundew = await startSundew({ settings, dataDir: sundew.dataDir, key: sundew.key });
    const [infected, clean, large] = await until(async () => {
      const emails = await Promise.all(missed.map((id) => sundew.api.data("GET", `/v1/emails/${id}`)));
      return emails.every(({ antivirus }) => antivirus.status !== "pending") && emails;
    });
    expect(infected).to.deep.include({ threat_type: "malware", antivirus: { status: "infected", detail: SIGNATURE } });
    expect(infected.findings.find(({ code }) => code === "file_antivirus").evidence).to.equal(SIGNATURE);
    expect(clean.antivirus.status).to.equal("clean");
    expect(large.antivirus.status).to.equal("failed");
    const alerts = await receiver.received(1);
    expect(alerts.map(({ json }) => [json.data.id, json.data.threat_type])).to.deep.equal([[infected.id, "malware"]]);
  });
});
