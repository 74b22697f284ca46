import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "chai";
import { settingsWith } from "../../src/config/load.ts";
import { scanWithClamd } from "../../src/pipeline/clamd.ts";
import { needProgram } from "../support/programs.ts";
import { MARKER, prepareClamd, SIGNATURE } from "../support/samples-clamd.ts";

const scan = (socket, raw, timeout = "30s") =>
  scanWithClamd(settingsWith({ "clamav.socket": socket, "clamav.timeout": timeout }).clamav, Buffer.from(raw));

const mailWith = (content) =>
  `From: a@example.org\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n` +
  `Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename=a.bin\r\n` +
  `Content-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString("base64")}\r\n--b--\r\n`;

describe("scanWithClamd", () => {
  it("is off with no socket", async () => {
    expect(await scan(null, "x")).to.deep.equal({ status: "off", detail: null });
  });

  it("refuses a socket that is neither a path nor host:port", () => {
    for (const socket of ["clamd", "tcp://clamd:3310", "clamd:99999"]) {
      expect(() => settingsWith({ "clamav.socket": socket })).to.throw("host:port");
    }
  });

  it("does not take another server's answer, or its silence, for a verdict", async () => {
    for (const answer of ["HTTP/1.1 400 Bad Request\r\n\0", "stream: OK", ""]) {
      const server = createServer((socket) => socket.resume().end(answer)).listen(0, "127.0.0.1");
      await once(server, "listening");
      const { status } = await scan(`127.0.0.1:${server.address().port}`, "x");
      server.close();
      expect(status).to.equal("pending");
    }
  });

  describe("with a real clamd", () => {
    let clamd;
    before(async function () {
      needProgram(this, "clamd");
      clamd = prepareClamd();
      expect((await scan(clamd.socket, "x")).status, "before it starts").to.equal("pending");
      await clamd.start();
    });
    after(() => clamd?.remove());

    it("names the signature found in an encoded attachment", async () => {
      expect(await scan(clamd.socket, mailWith(MARKER))).to.deep.equal({ status: "infected", detail: SIGNATURE });
    });

    it("calls other mail clean, an empty message too", async () => {
      expect((await scan(clamd.socket, mailWith("minutes of the meeting"))).status).to.equal("clean");
      expect((await scan(clamd.socket, "")).status).to.equal("clean");
    });

    it("fails for good on a message over clamd's limit", async () => {
      for (const megabytes of [1.01, 2, 20]) {
        const { status, detail } = await scan(clamd.socket, Buffer.alloc(Math.round(megabytes * 2 ** 20), "a"));
        expect(status).to.equal("failed");
        expect(detail).to.contain("StreamMaxLength");
      }
    });

    it("waits once for a clamd that hangs, and takes it up again when it answers", async () => {
      clamd.signal("SIGSTOP");
      expect((await scan(clamd.socket, "x", "100ms")).detail).to.contain("no answer within 0.1 s");
      expect(await scan(clamd.socket, "x", "1h")).to.deep.equal({
        status: "pending",
        detail: "clamd is not answering.",
      });
      clamd.signal("SIGCONT");
      while ((await scan(clamd.socket, mailWith(MARKER))).status !== "infected") await pause(20);
    });
  });
});
