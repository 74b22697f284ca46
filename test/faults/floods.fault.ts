import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { countOf } from "../operations/support.ts";
import { plainMail } from "../support/mail.ts";
import { onTheWire, openSmtp } from "../support/smtp-client.ts";
import {
  atEnd,
  expectAllKept,
  longestWait,
  MB,
  moreMail,
  number,
  report,
  scaled,
  seconds,
  startLoad,
  startSubject,
  TRAP,
} from "./harness.ts";

const SOURCES = 40;
const sourceOf = (index) => `127.0.2.${(index % SOURCES) + 1}`;
const opening = ["EHLO flood.test", "MAIL FROM:<a@flood.test>", `RCPT TO:<${TRAP}>`, "DATA"];

async function expectUnharmed(subject, load) {
  await expectAllKept(subject, load);
  expect(load.refused).to.deep.equal([]);
  expect(subject.peakMemory).to.be.below(1024 * MB);
  const through = `Another sender got all ${number(load.acknowledged.length)} messages through, the slowest in ${seconds(load.slowest)}`;
  return `${through}, and analysed within ${seconds(longestWait(subject))}. Memory peaked at ${number(subject.peakMemory / MB)} MB.`;
}

describe("floods", function () {
  this.timeout(240_000);

  it("of idle and dribbling connections", async () => {
    const connections = scaled(2000, SOURCES);
    const subject = await startSubject({ "smtp.max_connections": connections / 2 });
    const port = subject.server.smtpPort;
    // A third stay silent, a third dribble a command and a third dribble a message. Those that are dropped come back.
    function open(index) {
      const client = openSmtp({ port, localAddress: sourceOf(index) });
      if (index % 3 === 2) client.write(`${opening.join("\r\n")}\r\n`);
      return client;
    }
    const clients = Array.from({ length: connections }, (_, index) => open(index));
    atEnd(() => clients.map((client) => client.close()));
    const load = startLoad(subject, { senders: 1, gapMs: 100 });
    for (let round = 0; round < scaled(10, 3); round++) {
      await sleep(1000);
      for (const [index, client] of clients.entries()) {
        if (client.socket.destroyed) clients[index] = open(index);
        else if (index % 3 > 0) client.write("x");
      }
    }
    await moreMail(load, 5);
    const { smtp } = await subject.api.data("GET", "/v1/status");
    expect(smtp.open_connections, "the flood fills the table").to.be.at.least(connections / 2 - 2);
    report(
      `${number(connections)} idle or dribbling connections from ${SOURCES} addresses`,
      await expectUnharmed(subject, load),
    );
  });

  it("of large messages", async () => {
    const count = scaled(50, 3);
    const subject = await startSubject();
    const line = () => `${randomBytes(57).toString("base64")}\r\n`;
    const body = Array.from({ length: Math.floor((50 * MB - 1000) / 78) }, line).join("");
    const headers = {
      Subject: "large",
      "Content-Type": "application/octet-stream",
      "Content-Transfer-Encoding": "base64",
    };
    const wire = onTheWire(plainMail({ ...headers, body }));
    const load = startLoad(subject, { senders: 1, gapMs: 100 });
    const replies = await Promise.all(
      Array.from({ length: count }, async (_, index) => {
        const client = openSmtp({ port: subject.server.smtpPort, localAddress: sourceOf(index) });
        await client.reply();
        for (const command of opening) await client.say(command);
        client.write(wire);
        return (await client.reply().finally(client.close)).slice(0, 3);
      }),
    );
    const accepted = replies.filter((code) => code === "250").length;
    expect(replies.filter((code) => code !== "250" && code !== "452")).to.deep.equal([]);
    await subject.drained();
    const result = await expectUnharmed(subject, load);
    expect(countOf(subject.database, "emails where subject = 'large' and analysis = 'complete'"))
      .to.equal(accepted)
      .and.be.above(0);
    report(`${count} parallel messages of 50 MB`, `${accepted} were stored and ${count - accepted} got 452. ${result}`);
  });
});
