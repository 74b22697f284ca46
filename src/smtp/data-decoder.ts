// Finds the end of DATA and undoes dot-stuffing (RFC 5321 §4.5.2), whatever the chunk boundaries.
//
// Only CRLF.CRLF ends a message, so nothing can be smuggled behind a look-alike (§4.1.1.4). The one change made to the
// bytes is that a line starting with two dots loses the first. A single leading dot comes from a sender that does not
// stuff, and stays. Senders of bare LF stuff after it as well, so LF starts a line here.

const END = "\r\n.\r\n";
/** Endings of a chunk whose meaning depends on the next one, longest first. */
const UNDECIDED = ["\r\n.\r", "\r\n.", "\r\n", "\n.", "\r", "\n"];

export interface Decoded {
  /** Message bytes, one to a character (Latin-1). Native string searches are the fastest way through them. */
  readonly content: string;
  readonly bareLf: boolean;
  /** What follows the message, once its end has been seen. */
  readonly rest: Buffer | null;
}

function hasBareLf(text: string): boolean {
  let at = text.indexOf("\n");
  while (at > 0 && text[at - 1] === "\r") at = text.indexOf("\n", at + 1);
  return at >= 0;
}

export function createDataDecoder(): (chunk: Buffer) => Decoded {
  // The line break of the DATA command stands before the first line, which then needs no rule of its own.
  let held = "\r\n";
  let lead = held.length;
  return (chunk) => {
    const text = held + chunk.toString("latin1");
    const end = text.indexOf(END);
    const rest = end < 0 ? null : chunk.subarray(end + END.length - held.length);
    held = UNDECIDED.find((ending) => text.endsWith(ending)) ?? "";
    const decided = text.slice(0, end < 0 ? text.length - held.length : end + 2);
    const content = decided.replaceAll("\n..", "\n.").slice(lead);
    if (decided) lead = 0;
    return { content, bareLf: hasBareLf(decided), rest };
  };
}
