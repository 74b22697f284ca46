/** Text as Windows and browsers read it: UTF-16 if it has the byte order mark, else UTF-8. */
export function textOf(content: Buffer): string {
  const mark = content.toString("hex", 0, 2);
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(content);
}

/** The ASCII in binary data, whether it is stored in one byte a character or in two. */
export function stringsOf(content: Buffer): string {
  const kept = Buffer.allocUnsafe(content.length);
  let length = 0;
  for (let at = 0; at < content.length; at++) {
    const byte = content[at] ?? 0;
    if (byte !== 0 || content[at + 1] === 0) kept[length++] = byte;
  }
  return kept.toString("latin1", 0, length);
}
