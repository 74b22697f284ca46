// Reads a corpus laid out as mail/<source>/<label>/<name>.eml, through the same parser as live mail.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../src/message/message.ts";
import { parseMessage } from "../../src/message/parse.ts";

export type CorpusLabel = "ham" | "spam" | "phishing" | "unwanted";

export interface Labelled {
  readonly file: string;
  readonly source: string;
  readonly label: CorpusLabel;
  readonly message: Message;
}

export function corpusFiles(folder: string): string[] {
  const mail = join(folder, "mail");
  return readdirSync(mail, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".eml"))
    .sort()
    .map((name) => join(mail, name));
}

export async function readCorpus(folder: string): Promise<Labelled[]> {
  const corpus: Labelled[] = [];
  for (const file of corpusFiles(folder)) {
    const [source = "", label] = file.split(/[\\/]/).slice(-3);
    // The corpus cuts attached files short, so what is found inside them means nothing.
    const message = { ...(await parseMessage(readFileSync(file))), fileTraits: [] };
    corpus.push({ file, source, label: label as CorpusLabel, message });
  }
  return corpus;
}

/** The folder named on the command line. */
export function corpusFolder(): string {
  const folder = process.argv[2];
  if (folder && existsSync(join(folder, "mail"))) return folder;
  console.error("Give the folder of a corpus, laid out as mail/SOURCE/LABEL/NAME.eml. See docs/detection.md.");
  process.exit(2);
}
