import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { expect } from "chai";
import { runCli, serve, startSundew } from "../support/appliance.ts";
import { startDnsStub } from "../support/dns-stub.ts";
import { plainMail } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { openSmtp } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import { writeCertificate } from "./support.ts";

describe("an appliance behind other things", () => {
  it("serves renewed certificates for HTTPS and SMTP without a restart, and passes doctor behind a proxy", async () => {
    const folder = scratchFolder();
    const { cert, key } = await writeCertificate(folder, "old.honey.test");
    const settings = {
      "http.tls_cert": cert,
      "http.tls_key": key,
      "smtp.tls_cert": cert,
      "smtp.tls_key": key,
      "smtp.proxy_networks": "127.0.0.1",
    };
    const server = await serve({ settings });
    async function expectServed(servername) {
      const trust = { servername, ca: readFileSync(cert), rejectUnauthorized: true };
      const [response] = await once(
        get(`${server.url.replace("http", "https")}/healthz`, { ...trust, agent: false }),
        "response",
      );
      expect(response.resume().statusCode).to.equal(200);
      const client = openSmtp({ port: server.smtpPort, localAddress: "127.0.0.2" });
      await client.reply();
      await client.say("EHLO client.test");
      await client.say("STARTTLS");
      expect((await client.secure(trust)).getPeerCertificate().subject.CN).to.equal(servername);
      client.close();
    }
    try {
      await expectServed("old.honey.test");
      await writeCertificate(folder, "new.honey.test");
      const { json } = await runCli(["doctor", "--json"], { dataDir: server.dataDir, settings });
      expect(json.checks.find((check) => check.id === "listener").status).to.equal("ok");
      await until(() => server.output.stderr.match(/Loaded the renewed certificate/g)?.length === 2);
      await expectServed("new.honey.test");
    } finally {
      await server.stop();
    }
  });

  it("takes the source from a trusted relay's Received header, and from nobody else's", async () => {
    const dns = await startDnsStub({ "sender.test": { TXT: ["v=spf1 ip4:203.0.113.9 -all"] } });
    const settings = { "smtp.trusted_relays": "127.0.0.2", "dns.enabled": true, "dns.servers": dns.server };
    const sundew = await startSundew({ settings });
    try {
      await sundew.addHoneypot("trap@honey.test");
      const received = (ip) =>
        `Received: from mx.sender.test (mx.sender.test [${ip}]) by relay.test with ESMTP; Fri, 1 Jan 2027 10:00:00 +0000\r\n`;
      const raw = received("203.0.113.9") + received("198.51.100.1") + plainMail();
      const from = (localAddress) => sundew.capture("trap@honey.test", raw, { localAddress, from: "a@sender.test" });
      const relayed = await from("127.0.0.2");
      expect([relayed.source_ip, relayed.helo, relayed.authentication.spf]).to.deep.equal([
        "203.0.113.9",
        "mx.sender.test",
        "pass",
      ]);
      expect((await from("127.0.0.3")).source_ip).to.equal("127.0.0.3");
    } finally {
      await Promise.all([sundew.stop(), dns.close()]);
    }
  });
});
