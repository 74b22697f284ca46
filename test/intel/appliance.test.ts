// The real binary, from SMTP to the feeds, with real SPF results and the programs that consume a feed.
import { execFile, spawn } from "node:child_process";
import { hash } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "chai";
import { simpleParser } from "mailparser";
import { maskerFor } from "../../src/honeypots/masking.ts";
import { startSundew } from "../support/appliance.ts";
import { startDnsStub } from "../support/dns-stub.ts";
import { mailWithFiles } from "../support/mail.ts";
import { needProgram } from "../support/programs.ts";
import { until } from "../support/until.ts";
import { lures } from "./support.ts";

const trap = "billing.desk@honey.test";
const payload = "MZ".padEnd(300, "x");
const url = "https://landing.example/it's/login?id=1";
const UUID = "[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}";
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

function lure(at, ip) {
  const body = `Dear billing.desk,\r\n${lures.parcel}\r\n${url}&u=${btoa(trap)}\r\nSent to ${trap} (grüße)`;
  return mailWithFiles([{ filename: `${trap}.exe`, content: payload }], {
    Received: `from mx.evil.example (mx.evil.example [${ip.includes(":") ? "IPv6:" : ""}${ip}])\r\n\tby relay.honey.test for <${trap}>; Fri, 1 Jan 2027 10:00:00 +0000`,
    From: "Depot <notice@evil.example>",
    To: `=?utf-8?Q?billing=2Edesk?= <${trap}>`,
    Subject: `=?utf-8?B?${Buffer.from(`Päckchen ${at} für billing.desk@ho`).toString("base64")}?= =?utf-8?B?${btoa("ney.test")}?=`,
    "Message-ID": `<${at}@evil.example>`,
    "X-Tracking": Buffer.from(trap).toString("hex"),
    body,
  });
}

describe("intelligence in the appliance", () => {
  let dns, sundew, api, emailId;
  before(async () => {
    dns = await startDnsStub({ "evil.example": { TXT: ["v=spf1 ip4:203.0.113.7 ip6:2001:db8::7 -all"] } });
    const settings = { "dns.enabled": true, "dns.servers": [dns.server], "smtp.trusted_relays": ["127.0.0.1"] };
    sundew = await startSundew({ settings });
    api = sundew.api;
    await sundew.addHoneypot(trap, { purpose: "leak-detection", given_to: "Shop", expected_senders: ["shop.example"] });
    for (let at = 0; at < 6; at++) {
      emailId = (
        await sundew.capture(trap, lure(at, at < 3 ? "2001:db8::7" : "203.0.113.7"), { from: "bounce@evil.example" })
      ).id;
    }
    await api.data("POST", "/v1/campaigns/cmp_0000000001/relabel", { label: "malware" });
  });
  after(async () => {
    await sundew.stop();
    await dns.close();
  });
  const feed = async (name) => (await api.get(`/v1/feeds/${name}`)).body;

  it("answers as its OpenAPI document says", async () => {
    expect(await api.data("GET", "/v1/campaigns/cmp_0000000001")).to.include({ message_count: 6, source_count: 2 });
    expect(await api.data("GET", "/v1/leaks/leak_0000000001")).to.include({ first_sender: "evil.example" });
    await api.data("POST", "/v1/feeds/allowlist", { value: "friend.example" });
    const block = await api.data("POST", "/v1/feeds/blocks", { value: "evil.example", duration: "1h" });
    const lists =
      "campaigns leaks indicators feeds feeds/blocks feeds/allowlist leaks/leak_0000000001/emails indicators/emails?value=evil.example";
    for (const path of lists.split(" ")) expect(await api.data("GET", `/v1/${path}`), path).to.not.be.empty;
    expect(await api.data("GET", "/v1/feeds/evidence?value=evil.example")).to.deep.include({ listed: true, block });
    await api.data("DELETE", `/v1/feeds/blocks/${block.id}`);
  });

  it("serves every feed in its index to a feed key, with an ETag and no honeypot's address", async () => {
    const reader = await sundew.apiWith(["feeds:read"]);
    const authorization = `Basic ${btoa(`any:${reader.key}`)}`;
    for (const each of await reader.data("GET", "/v1/feeds")) {
      const path = new URL(each.url).pathname;
      const { status, headers, bytes } = await api.as(null).get(path, { authorization });
      expect([status, each.entry_count > 0], path).to.eql([200, true]);
      expect(maskerFor(["honey.test"]).reveals(bytes.toString()), path).to.equal(false);
      const again = await fetch(sundew.url + path, {
        headers: { authorization, "if-none-match": headers.get("etag") },
      });
      expect(again.status, path).to.equal(304);
      expect((await api.as(null).get(path)).status, path).to.equal(401);
    }
    expect((await reader.get("/v1/feeds/evidence?value=evil.example")).status).to.equal(403);
    expect(await feed("domains.txt")).to.equal("evil.example\n");
    expect(await feed("urls.csv")).to.match(
      /^type,value,reason,.*\nurl,https:\/\/landing.example\/it's\/login\?id=1,link,20/,
    );
  });

  it("writes STIX 2.1", async () => {
    const { type, id, objects } = await feed("stix.json");
    expect(`${type} ${id}`).to.match(new RegExp(`^bundle bundle--${UUID}$`));
    const [identity, ...indicators] = objects;
    for (const each of objects) {
      expect(each.id).to.match(new RegExp(`^${each.type}--${UUID}$`));
      expect([
        each.spec_version,
        TIME.test(each.created),
        TIME.test(each.modified),
        each.created <= each.modified,
      ]).to.eql(["2.1", true, true, true]);
    }
    for (const each of indicators)
      expect([each.created_by_ref, each.pattern_type, each.valid_from < each.valid_until]).to.eql([
        identity.id,
        "stix",
        true,
      ]);
    expect(indicators.map((each) => each.pattern)).to.have.members([
      "[ipv4-addr:value = '203.0.113.7']",
      "[ipv6-addr:value = '2001:db8::7']",
      "[domain-name:value = 'evil.example']",
      "[url:value = 'https://landing.example/it\\'s/login?id=1']",
      `[file:hashes.'SHA-256' = '${hash("sha256", payload)}']`,
    ]);
    await api.data("POST", "/v1/campaigns/cmp_0000000001/relabel", { label: "clean" });
    expect((await feed("stix.json")).objects).to.eql([identity]);
    await api.data("POST", "/v1/campaigns/cmp_0000000001/relabel", { label: "malware" });
    expect((await feed("stix.json")).objects.map((each) => each.id)).to.have.members(objects.map((each) => each.id));
  });

  it("is a TAXII 2.1 server", async () => {
    const accept = "application/taxii+json;version=2.1";
    const taxii = (path) => api.get(path, { accept });
    const root = new URL((await taxii("/taxii2/")).body.default).pathname;
    expect((await taxii(root)).body.versions).to.eql([accept]);
    const [collection] = (await taxii(`${root}collections/`)).body.collections;
    const base = `${root}collections/${collection.id}/`;
    expect((await taxii(base)).body).to.include({ can_read: true, can_write: false });

    const pages = [await taxii(`${base}objects/?limit=2`)];
    while (pages.at(-1).body.more) pages.push(await taxii(`${base}objects/?limit=2&next=${pages.at(-1).body.next}`));
    const objects = pages.flatMap((page) => page.body.objects);
    expect(objects).to.have.deep.members((await feed("stix.json")).objects);
    expect(pages[0].headers.get("content-type")).to.equal(accept);
    const last = pages.at(-1).headers.get("x-taxii-date-added-last");
    expect(last).to.match(/\.\d{6}Z$/);
    const nothingNew = await taxii(`${base}objects/?added_after=${last}`);
    expect([nothingNew.body, nothingNew.headers.get("x-taxii-date-added-last")]).to.eql([{}, last]);

    const { id, modified } = objects.at(-1);
    expect((await taxii(`${base}objects/?match[type]=identity,malware`)).body.objects).to.eql([objects[0]]);
    expect((await taxii(`${base}manifest/?match[id]=${id}`)).body.objects[0]).to.include({
      id,
      version: modified,
      date_added: last,
    });
    expect((await taxii(`${base}objects/${id}/?match[version]=all`)).body.objects).to.eql([objects.at(-1)]);
    expect((await taxii(`${base}objects/${id}/versions/`)).body.versions).to.eql([modified]);
    for (const [path, status] of [
      [`${base}objects/x/`, 404],
      [`${root}collections/x/`, 404],
      [`${base}objects/?added_after=x`, 400],
    ]) {
      expect((await taxii(path)).status, path).to.equal(status);
    }
    const headers = { authorization: `Bearer ${api.key}`, accept: "application/vnd.oasis.taxii+json; version=2.0" };
    expect((await fetch(sundew.url + base, { headers })).status).to.equal(406);
  });

  it("is a MISP feed", async () => {
    const manifest = Object.entries(await feed("misp/manifest.json"));
    const cached = await feed("misp/hashes.csv");
    const found = [];
    for (const [uuid, heading] of manifest) {
      expect(heading).to.include.keys("info", "Orgc", "analysis", "timestamp", "date", "threat_level_id");
      const { Event } = await feed(`misp/${uuid}.json`);
      expect(Event).to.deep.include({ uuid, ...heading });
      for (const { type, value } of Event.Attribute) {
        expect(cached).to.contain(`${hash("md5", value)},${uuid}\n`);
        found.push(type);
      }
    }
    expect(found).to.eql(["ip-src", "ip-src", "domain", "url", "sha256"]);
  });

  it("writes an abuse report that gives nothing of the honeypot away", async () => {
    const { body } = await api.get(`/v1/emails/${emailId}/arf?from=soc@example.org&to=abuse@hosting.example`);
    expect(body.split("\r\n").filter((line) => !/^[\t -~]{0,998}$/.test(line))).to.be.empty;
    const report = await simpleParser(body, { ignoreEmbedded: true });
    expect(report.headers.get("content-type")).to.nested.include({
      value: "multipart/report",
      "params.report-type": "feedback-report",
    });
    expect(report.attachments.map((each) => each.contentType)).to.eql(["message/feedback-report", "message/rfc822"]);
    const [fields, original] = report.attachments.map((each) => each.content.toString());
    expect(fields.split("\r\n")).to.include.members([
      "Feedback-Type: virus",
      "Version: 1",
      "Source-IP: 203.0.113.7",
      "Original-Mail-From: <bounce@evil.example>",
    ]);
    const enclosed = await simpleParser(original);
    expect(enclosed.subject).to.equal("Päckchen 5 für [honeypot]");
    expect(enclosed.text).to.contain(lures.parcel).and.to.contain(hash("sha256", payload));
    const all = [body, report.subject, enclosed.text].join("\n");
    expect(all).to.not.match(/billing|honey\.test/i);
    expect(maskerFor(["honey.test"]).reveals(all)).to.equal(false);
    expect((await api.get(`/v1/emails/${emailId}/arf?to=a@b.example%0D%0ABcc:c@d.example`)).status).to.equal(400);
  });

  describe("for other programs", () => {
    let folder;
    before(() => {
      // rbldnsd gives up root before it reads its zones.
      folder = mkdtempSync(join(tmpdir(), "sundew-zones-"));
      chmodSync(folder, 0o755);
    });
    after(() => rmSync(folder, { recursive: true }));

    it("has zones that rbldnsd serves", async function () {
      needProgram(this, "rbldnsd");
      needProgram(this, "dig");
      for (const name of ["ipv4", "ipv6", "domains"])
        writeFileSync(join(folder, name), await feed(`rbldnsd/${name}.zone`), { mode: 0o644 });
      const probe = createSocket("udp4").bind(0, "127.0.0.1");
      await once(probe, "listening");
      const { port } = probe.address();
      await new Promise((resolve) => probe.close(resolve));
      const zones = ["ip.bl.example:ip4set:ipv4", "ip.bl.example:ip6trie:ipv6", "dbl.example:dnset:domains"];
      const server = spawn("rbldnsd", ["-n", "-b", `127.0.0.1/${port}`, "-w", folder, ...zones]);
      let log = "";
      for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
      const dig = async (name, type = "A") =>
        (await promisify(execFile)("dig", ["+short", "-r", "-p", `${port}`, "@127.0.0.1", name, type])).stdout.trim();
      const nibbles = (hex) => `${[...hex.padStart(32, "0")].reverse().join(".")}.ip.bl.example`;
      try {
        await until(() => log.includes("started") || server.exitCode !== null);
        expect(log)
          .to.contain("started")
          .and.not.match(/invalid|unrecognized/);
        const listed = [
          "7.113.0.203.ip.bl.example",
          "2.0.0.127.ip.bl.example",
          nibbles("ffff7f000002"),
          nibbles(`${"20010db8".padEnd(31, "0")}7`),
        ];
        for (const name of [...listed, "evil.example.dbl.example", "www.evil.example.dbl.example", "TEST.dbl.example"])
          expect(await dig(name), name).to.equal("127.0.0.2");
        for (const name of [
          "8.113.0.203.ip.bl.example",
          "1.0.0.127.ip.bl.example",
          nibbles("ffff7f000001"),
          "INVALID.dbl.example",
          "landing.example.dbl.example",
        ]) {
          expect(await dig(name), name).to.equal("");
        }
        expect(await dig(listed[0], "TXT")).to.contain("203.0.113.7");
      } finally {
        server.kill();
      }
    });
  });
});
