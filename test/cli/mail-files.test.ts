import { existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { runCli, startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";

const mbox = (...messages) =>
  messages.map((each) => `From a@example.test Tue Mar  3 09:00:00 2020\n${each.replaceAll("\r", "")}\n`).join("");

function mailFolder() {
  const root = scratchFolder();
  for (const [name, content] of Object.entries({
    "a.EML": plainMail({ Subject: "one" }),
    "deep/er/archive": mbox(
      plainMail({ Subject: "two", body: ">From here on" }),
      plainMail({ Subject: "three", Date: null }),
    ),
    "maildir/cur/1.host:2,S": plainMail({ Subject: "four", Date: "Fri, 1 Jan 2100 10:00:00 +0000" }),
    "maildir/tmp/2.host": plainMail({ Subject: "unfinished" }),
    "maildir/dovecot-uidlist": "3 V1 N2\n",
    "notes.yaml": "name: not mail\n",
  })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
    utimesSync(join(root, name), new Date("2021-05-05"), new Date("2021-05-05"));
  }
  symlinkSync(root, join(root, "deep/loop"));
  return root;
}

describe("sundew scan", () => {
  it("finds the mail in files, mboxes and Maildirs, in order, and stores nothing", async () => {
    const [root, dataDir] = [mailFolder(), join(scratchFolder(), "data")];
    const { code, stdout, stderr } = await runCli(["scan", root, "--json"], { dataDir });
    const results = stdout.trim().split("\n").map(JSON.parse);
    expect(results.map((each) => [each.file, each.subject])).to.eql([
      [join(root, "a.EML"), "one"],
      [join(root, "deep/er/archive"), "two"],
      [join(root, "deep/er/archive"), "three"],
      [join(root, "maildir/cur/1.host:2,S"), "four"],
    ]);
    expect(results[0]).to.include({ from: "sender@example.test", threat_type: "clean", analysis: "complete" });
    expect(results[0]).to.include.keys("threat_score", "spam_score", "severity", "findings", "links", "attachments");
    expect([code, stderr, existsSync(dataDir)]).to.eql([0, "Passed over 2 files that are not mail.\n", false]);
  });

  it("reads standard input, and lets no escape sequence reach the terminal", async () => {
    const input = plainMail({ Subject: "=?utf-8?Q?a=1B[2Jb=C2=9Bc=E2=80=AEd?=" });
    for (const options of [[], ["--json"]]) {
      const { stdout } = await runCli(["scan", ...options], { input });
      expect(stdout).to.include("clean");
      expect(stdout.replaceAll("\n", "")).to.not.match(/[\p{Cc}\u202e]/u);
    }
  });

  it("reports a file that is no mail or too large, goes on, and exits with 1", async () => {
    const root = mailFolder();
    writeFileSync(join(root, "big.eml"), plainMail({ body: "x".repeat(2 ** 21) }));
    const files = ["maildir/dovecot-uidlist", "big.eml", "a.EML"].map((name) => join(root, name));
    const { code, stderr, json } = await runCli(["scan", "--json", ...files], {
      settings: { "smtp.max_message_size": "1MB" },
    });
    expect([code, json.subject]).to.eql([1, "one"]);
    expect(stderr).to.match(/uidlist is not mail.*\n.*big.eml is larger than smtp.max_message_size \(1 MB\)/);
    expect((await runCli(["scan", join(root, "missing")])).stderr).to.match(/missing: there is no such file/);
  });
});

describe("sundew import", () => {
  it("stores mail with its own dates beside a running server, and only once", async () => {
    const sundew = await startSundew();
    const root = mailFolder();
    const run = () => sundew.cli(["import", root, "--honeypot", "old@honey.test", "--json"]);
    expect((await run()).stderr).to.include("sundew honeypots add old@honey.test");
    await sundew.addHoneypot("old@honey.test");
    expect([(await run()).json, (await run()).json]).to.eql([
      { imported: 4, skipped: 0 },
      { imported: 0, skipped: 4 },
    ]);
    const emails = await sundew.api.data("GET", "/v1/emails?imported=true&sort=subject");
    expect(emails.map((each) => [each.subject, each.received_at.slice(0, 10), each.source_ip])).to.eql([
      ["four", "2021-05-05", null],
      ["one", "2026-01-01", null],
      ["three", "2020-03-03", null],
      ["two", "2026-01-01", null],
    ]);
    expect((await sundew.api.data("GET", `/v1/emails/${emails[3].id}`)).text.trim()).to.equal("From here on");
    await sundew.stop();
  });
});
