import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";
import { needProgram } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";

async function subjectsIn(sundew) {
  const subjects = [];
  for (let page = 1; subjects.length === (page - 1) * 100; page++) {
    const emails = await sundew.api.data("GET", `/v1/emails?fields=subject&limit=100&page=${page}`);
    subjects.push(...emails.map((each) => each.subject));
  }
  return subjects;
}

describe("durability", () => {
  it("loses and doubles no acknowledged message when it is killed under load", async () => {
    let sundew = await startSundew();
    await sundew.addHoneypot("trap@honey.test");
    const acknowledged = [];
    let next = 0;
    for (const killAfter of [7, 130, 61]) {
      const target = acknowledged.length + killAfter;
      const sender = async () => {
        for (;;) {
          const subject = `message ${next++}`;
          const reply = await sundew.send("trap@honey.test", plainMail({ Subject: subject })).catch(() => "");
          if (!reply.startsWith("250")) return;
          if (acknowledged.push(subject) === target) sundew.stop("SIGKILL");
        }
      };
      await Promise.all(Array.from({ length: 12 }, sender));
      await sundew.stop("SIGKILL");
      sundew = await startSundew({ dataDir: sundew.dataDir, key: sundew.key });
    }
    const stored = await until(async () => {
      const subjects = await subjectsIn(sundew);
      return acknowledged.every((each) => subjects.includes(each)) && subjects;
    });
    expect(acknowledged.length).to.be.at.least(198);
    expect(new Set(stored).size).to.equal(stored.length);
    await sundew.stop();
  });

  it("syncs the write-ahead log between the final dot and the 250", async function () {
    needProgram(this, "strace");
    const log = join(scratchFolder(), "calls");
    const calls = "trace=read,write,writev,pwrite64,fsync,fdatasync";
    const sundew = await startSundew({
      prefix: ["strace", "-fy", "--seccomp-bpf", "-s", "4200", "-e", calls, "-o", log],
    });
    await sundew.addHoneypot("trap@honey.test");
    await sundew.capture("trap@honey.test", plainMail(), { from: "traced@example.test" });
    const [, server] = /^(\d+)/.exec(readFileSync(log, "latin1"));
    process.kill(Number(server), "SIGTERM");
    await sundew.stop(0);

    const lines = readFileSync(log, "latin1").split("\n");
    const after = (start, pattern) => lines.findIndex((line, at) => at > start && pattern.test(line));
    const dot = after(0, /read.*\\r\\n\.\\r\\n"/);
    const stored = after(dot, /pwrite64\(\d+<.*sundew\.db-wal>.*traced@example\.test/);
    const syncing = after(stored, /f(data)?sync\(\d+<.*sundew\.db-wal>/);
    const synced = after(syncing - 1, /f(data)?sync.*= 0$/);
    const reply = after(dot, /write.*"250 /);
    expect(Math.min(dot, stored, syncing, synced)).to.be.above(0);
    expect(reply).to.be.above(synced);
  });

  it("finishes a message in flight on SIGTERM, with an idle client connected", async () => {
    const sundew = await startSundew();
    await sundew.addHoneypot("trap@honey.test");
    const open = () => {
      const client = { heard: "", socket: connect(sundew.smtpPort, "127.0.0.1").on("error", () => {}) };
      client.socket.on("data", (chunk) => {
        client.heard += chunk;
      });
      return client;
    };
    const [idle, busy] = [open(), open()];
    await until(() => idle.heard && busy.heard);
    busy.socket.write("EHLO a.test\r\nMAIL FROM:<a@a.test>\r\nRCPT TO:<trap@honey.test>\r\nDATA\r\n");
    await until(() => busy.heard.includes("354"));
    busy.socket.write("Subject: in flight\r\n\r\n");

    const exited = sundew.stop("SIGTERM");
    await until(() => idle.heard.includes("421"));
    busy.socket.write("The rest.\r\n.\r\n");
    expect(await exited).to.equal(0);
    expect(busy.heard).to.match(/354[^\n]*\n250 /);

    const again = await startSundew({ dataDir: sundew.dataDir, key: sundew.key });
    await until(async () => (await subjectsIn(again)).includes("in flight"));
    await again.stop();
  });

  describe("on a small disk", () => {
    let dataDir;
    beforeEach(function () {
      dataDir = scratchFolder();
      try {
        execFileSync("mount", ["-t", "tmpfs", "-o", "size=24m", "tmpfs", dataDir], { stdio: "ignore" });
      } catch {
        console.log("    Left out, since this user can't mount a tmpfs.");
        dataDir = undefined;
        this.skip();
      }
    });
    afterEach(() => dataDir && execFileSync("umount", ["-l", dataDir]));

    it("answers 452 when another program fills it, and resumes when space returns", async () => {
      const sundew = await startSundew({ dataDir });
      await sundew.addHoneypot("trap@honey.test");
      const { bavail, bsize } = statfsSync(dataDir);
      writeFileSync(join(dataDir, "filler"), Buffer.alloc(bavail * bsize));
      expect(await sundew.send("trap@honey.test", plainMail({ Subject: "refused" }))).to.match(/^452/);
      await until(async () => (await sundew.api.get("/readyz")).status === 503);

      rmSync(join(dataDir, "filler"));
      await until(async () =>
        (await sundew.send("trap@honey.test", plainMail({ Subject: "taken" }))).startsWith("250"),
      );
      await until(async () => (await subjectsIn(sundew)).length > 0);
      expect(await subjectsIn(sundew)).to.eql(["taken"]);
      await sundew.stop();
    });

    it("answers 452 when mail fills it, and resumes once the admin has deleted some", async () => {
      const sundew = await startSundew({ dataDir });
      await sundew.addHoneypot("trap@honey.test");
      const send = () =>
        sundew.send("trap@honey.test", mailWithFiles([{ filename: "a", content: randomBytes(200_000) }]));
      let accepted = 0;
      let reply = await send();
      for (; reply.startsWith("250"); reply = await send()) accepted++;
      expect(reply).to.match(/^452/);
      expect(accepted).to.be.above(40);
      await until(async () => (await subjectsIn(sundew)).length === accepted);

      const ids = (await sundew.api.data("GET", "/v1/emails?limit=40")).map((each) => each.id);
      await sundew.api.data("DELETE", "/v1/emails/bulk", { ids });
      for (let more = 0; more < 20; more++) await until(async () => (await send()).startsWith("250"), 10_000);
      await sundew.stop();
    });
  });
});
