// Each file in transcripts/ is one connection:
//   C: a client line, with \r, \n and \0 as escapes     S: a server line
//   BYTES the same without the CRLF                     SET a setting of the smtp section
//   TLS the handshake    END the client half-closes     CLOSED the server closes
//   STORED fields of the next stored message            RAW its bytes
// Client lines that follow each other are sent in one write.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "chai";
import { CLOSED } from "../support/smtp-client.ts";
import { cleanUp, match, receiverWith } from "./harness.ts";

const folder = new URL("transcripts/", import.meta.url);
const unescaped = (text: string) => text.replaceAll("\\r", "\r").replaceAll("\\n", "\n").replaceAll("\\0", "\0");

async function play(transcript: string, hooks) {
  const steps = [...transcript.matchAll(/^([^#\s]+) ?(.*)$/gm)].map(([, word, text]) => ({ word, text }));
  const settings = steps.filter(({ word }) => word === "SET").map(({ text }) => text.split(" "));
  const receiver = await receiverWith(Object.fromEntries(settings), hooks);
  const client = receiver.open();
  let unsent = "";
  let replyLines: string[] = [];
  let stored = 0;
  const actions = {
    SET() {},
    BYTES(text) {
      unsent += unescaped(text);
    },
    "C:": (text) => actions.BYTES(`${text}\r\n`),
    async "S:"(text) {
      if (replyLines.length === 0) replyLines = (await client.reply()).split("\n");
      expect(replyLines.shift()).to.equal(text);
    },
    TLS: () => client.secure(),
    END: () => client.socket.end(),
    CLOSED: async () => expect(await client.reply()).to.equal(CLOSED),
    STORED(text) {
      const { envelope, honeypots } = receiver.deliveries[stored++];
      expect({ ...envelope, honeypots }).to.deep.include(JSON.parse(text));
    },
    RAW: (text) => expect(receiver.deliveries[stored - 1].raw.toString()).to.equal(unescaped(text)),
  };
  for (const { word, text } of steps) {
    if (unsent && word !== "C:") {
      client.write(unsent);
      unsent = "";
    }
    await actions[word](text);
  }
  expect(receiver.deliveries).to.have.length(stored);
  expect(receiver.stats()).to.include({ accepted: stored, bytesHeld: 0 });
}

describe("SMTP transcripts", () => {
  afterEach(cleanUp);

  for (const file of readdirSync(folder)) {
    it(file, async () => {
      const transcript = readFileSync(new URL(file, folder), "utf8");
      await play(transcript, {});
      await play(transcript, { match: (to, ip) => new Promise((resolve) => setImmediate(resolve, match(to, ip))) });
    });
  }
});
