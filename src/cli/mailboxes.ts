// Finds the messages in .eml files, mbox files, Maildirs and folders of any of them.
import {
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { Failure } from "../config/failure.ts";
import { cannotRead } from "./files.ts";
import { readMbox } from "./mbox.ts";

export interface Source {
  /** As found under the path that was given; "-" for standard input. */
  readonly file: string;
  readonly size: number;
  readonly modifiedAt: number;
  /** The user named it, so it is an error if it holds no mail. */
  readonly named: boolean;
}

export type Found = { readonly file: string; readonly size: number } & (
  | { readonly kind: "message"; readonly raw: Buffer; readonly date: number; readonly index?: number }
  | { readonly kind: "problem"; readonly problem: string }
  /** A file in a folder that is not mail. */
  | { readonly kind: "other" }
);

const HEADER = /^(\xef\xbb\xbf)?\s*[!-9;-z]+:/;
const OUTLOOK = "\xd0\xcf\x11\xe0";

export function listSources(paths: readonly string[]): Source[] {
  return paths.flatMap((path) =>
    path === "-" ? { file: path, size: 0, modifiedAt: Date.now(), named: true } : [...walk(path, true, new Set())],
  );
}

function* walk(path: string, named: boolean, visited: Set<string>): Generator<Source> {
  try {
    const stats = statSync(path, { throwIfNoEntry: named });
    if (!stats) return;
    if (!stats.isDirectory()) {
      if (named || stats.isFile()) yield { file: path, size: stats.size, modifiedAt: Math.round(stats.mtimeMs), named };
      return;
    }
    // A link may lead back up the tree, and a Maildir's tmp holds deliveries that are not finished.
    const identity = `${stats.dev}:${stats.ino}`;
    if (visited.has(identity) || (!named && isMaildirPart(path, ["tmp"]))) return;
    visited.add(identity);
    for (const name of readdirSync(path).sort()) yield* walk(join(path, name), false, visited);
  } catch (error) {
    throw error instanceof Failure ? error : cannotRead(path, error);
  }
}

export async function* readSources(sources: readonly Source[], maxSize: number): AsyncGenerator<Found> {
  for (const source of sources) {
    try {
      yield* readSource(source, maxSize);
    } catch (error) {
      yield { ...source, kind: "problem", problem: cannotRead(source.file, error).message };
    }
  }
}

async function* readSource({ file, size, modifiedAt, named }: Source, maxSize: number): AsyncGenerator<Found> {
  const problem = (text: string): Found => ({ file, size, kind: "problem", problem: `${file} ${text}` });
  const tooLarge = `is larger than smtp.max_message_size (${Math.round(maxSize / 2 ** 20)} MB).`;
  // A pipe has no size, and can be read only once.
  const piped = file === "-" ? await buffer(process.stdin) : size === 0 ? readFileSync(file) : undefined;
  if (piped?.length === 0) return yield named ? problem("is empty.") : { file, size, kind: "other" };

  const single = /\.eml$/i.test(file) || isMaildirPart(dirname(file), ["cur", "new"]);
  const start = single ? "" : (piped?.subarray(0, 1024) ?? startOf(file)).toString("latin1");
  if (start.startsWith("From ")) {
    let index = 0;
    for await (const { content: raw, time } of readMbox(piped ? Readable.from([piped]) : createReadStream(file))) {
      index++;
      if (raw.length > maxSize) yield { ...problem(`message ${index} ${tooLarge}`), size: raw.length };
      else yield { file, size: raw.length, kind: "message", raw, index, date: time ? time.getTime() : modifiedAt };
    }
  } else if (start.startsWith(OUTLOOK) && (named || /\.msg$/i.test(file))) {
    yield problem("is in a Microsoft Office format. Save the message as .eml.");
  } else if (!(single || file === "-" || (HEADER.test(start) && (named || isMailHeading(start))))) {
    yield named
      ? problem("is not mail: it starts with neither a header nor an mbox line.")
      : { file, size, kind: "other" };
  } else if ((piped?.length ?? size) > maxSize) {
    yield problem(tooLarge);
  } else {
    yield { file, size, kind: "message", raw: piped ?? readFileSync(file), date: modifiedAt };
  }
}

function isMaildirPart(folder: string, names: readonly string[]): boolean {
  return names.includes(basename(folder)) && existsSync(join(folder, "../cur"));
}

/** YAML and many other files also start with "name:". */
function isMailHeading(start: string): boolean {
  return /^(Received|Return-Path|Delivered-To|From|Message-ID|MIME-Version|Subject|DKIM-Signature|X-[\w-]+):/im.test(
    start,
  );
}

function startOf(file: string): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const start = Buffer.alloc(1024);
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}
