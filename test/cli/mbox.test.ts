import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect } from "chai";
import { listSources, readSources } from "../../src/cli/mailboxes.ts";
import { readMbox } from "../../src/cli/mbox.ts";
import { scratchFolder } from "../support/scratch.ts";

const prose = "From the desk of Ann\nhttp://a.test\n\nFrom 10:00 to 11:00\nwe meet.\n\nFrom Ann\n";
const messages = [`Subject: a\n\n${prose.repeat(30)}`, "no headers\n", "Subject: c\n\nc\n", `Subject: d\n\n${prose}`];
const envelopes = [
  "a@a.test Tue Mar  3 09:00:00 2020",
  "1@xxx Tue Mar 03 09:00:00 +0000 2020",
  "-",
  "a 2020-03-03 9:00",
];
const mbox = Buffer.from(messages.map((each, at) => `From ${envelopes[at]}\n${each}\n`).join(""));

describe("reading an mbox", () => {
  it("keeps a body's own From lines in their message, wherever a chunk ends", async () => {
    for (const size of [1, 7, 1000, mbox.length]) {
      const chunks = Array.from({ length: Math.ceil(mbox.length / size) }, (_, at) =>
        mbox.subarray(at * size, (at + 1) * size),
      );
      const found = [];
      for await (const { content } of readMbox(Readable.from(chunks))) found.push(`${content}\n`);
      expect(found).to.eql(messages);
    }
  });

  it("does not take any folder named new for a Maildir", async () => {
    const folder = join(scratchFolder(), "new");
    mkdirSync(folder);
    writeFileSync(join(folder, "inbox"), mbox);
    writeFileSync(join(folder, "notes"), "not mail");
    const kinds = [];
    for await (const { kind } of readSources(listSources([folder]), 1e6)) kinds.push(kind);
    expect(kinds).to.eql([...messages.map(() => "message"), "other"]);
  });
});
