import { Failure } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import { type Found, listSources, readSources } from "./mailboxes.ts";
import { startProgress } from "./progress.ts";
import { counted, remark } from "./terminal.ts";

export type FoundMessage = Extract<Found, { kind: "message" }>;

interface Job<Result> {
  /** For the progress bar; null for none. */
  readonly label: string | null;
  work(message: FoundMessage): Promise<Result>;
  /** Called in the order in which the messages were found. */
  done(result: Result, message: FoundMessage): void;
}

const MAX_IN_HAND = 256;
const MAX_BYTES_IN_HAND = 64 * 2 ** 20;

/** Works on many messages at once. A file that can't be read is reported and fails the command, but stops nothing. */
export async function eachMessage<Result>(
  paths: readonly string[],
  settings: Settings,
  job: Job<Result>,
): Promise<void> {
  const sources = listSources(paths);
  const bytes = sources.reduce((sum, source) => sum + source.size, 0);
  const progress = startProgress(job.label ?? "", job.label === null ? 0 : bytes);
  const inHand: { message: FoundMessage; result: Promise<Result> }[] = [];
  const count = { message: 0, problem: 0, other: 0 };
  let bytesInHand = 0;

  async function finishOldest(): Promise<void> {
    const oldest = inHand.shift();
    if (!oldest) return;
    job.done(await oldest.result, oldest.message);
    bytesInHand -= oldest.message.raw.length;
    progress.advance(oldest.message.size);
  }

  try {
    for await (const found of readSources(sources, settings.smtp.max_message_size)) {
      count[found.kind]++;
      if (found.kind === "problem") remark(`sundew: ${found.problem}`);
      if (found.kind !== "message") {
        progress.advance(found.size);
        continue;
      }
      const result = job.work(found);
      // Its failure is thrown when its turn comes.
      result.catch(() => {});
      inHand.push({ message: found, result });
      bytesInHand += found.raw.length;
      while (inHand.length >= MAX_IN_HAND || bytesInHand > MAX_BYTES_IN_HAND) await finishOldest();
    }
    while (inHand.length > 0) await finishOldest();
  } finally {
    progress.stop();
  }
  if (count.other > 0) remark(`Passed over ${counted(count.other, "file that is", "files that are")} not mail.`);
  if (count.problem > 0) process.exitCode = 1;
  else if (count.message === 0) throw new Failure("not_found", `Found no mail in ${paths.join(", ")}.`);
}
