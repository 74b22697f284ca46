// mbox-reader starts a message at every line that begins with "From ". Mutt, git and a single message that is saved
// with its envelope line leave such lines in bodies unescaped, so they are escaped here, and the library undoes that.
import { Readable } from "node:stream";

/** Enough for an envelope line and the name of the header after it. */
const LOOK_AHEAD = 1024;
const TWO_LINES = /^From ([^\n]*)(\n[!-9;-~]+:)?/;
const USUAL_DATE = / \w{3} \w{3} +\d\d? \d\d:\d\d:\d\d .*\d{4}/;

function startsMessage(text: string): boolean {
  const [, line = "", header] = TWO_LINES.exec(text) ?? [];
  // Some programs write another form of date, or none. Then a header has to follow.
  return USUAL_DATE.test(line) || (header !== undefined && (!line.trim().includes(" ") || /\d:\d\d/.test(line)));
}

async function* escapeBodies(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let text = "";
  const isProse = (at: number) => text.startsWith("From ", at) && !startsMessage(text.slice(at, at + LOOK_AHEAD));
  function take(length: number): Buffer {
    const escaped = text.slice(0, length).replace(/\n/g, (_, at: number) => (isProse(at + 1) ? "\n>" : "\n"));
    text = text.slice(length);
    return Buffer.from(escaped, "latin1");
  }
  for await (const chunk of chunks) {
    text += chunk.toString("latin1");
    if (text.length > LOOK_AHEAD) yield take(text.length - LOOK_AHEAD);
  }
  yield take(text.length);
}

export async function* readMbox(input: Readable) {
  const { mboxReader } = await import("mbox-reader");
  yield* mboxReader(Readable.from(escapeBodies(input)));
}
