// Mails finished reports, at least once to each recipient: a crash between the relay's reply and the commit repeats a mail.
import { HOUR } from "../analytics/grains.ts";
import { messageOf } from "../config/failure.ts";
import { type Relay, RelayError } from "../outbound/relay.ts";
import { readFile, removeFile } from "./files.ts";
import { instanceRows, jobIn, updateInstance } from "./instances.ts";
import { filenameOf, type Letter } from "./job.ts";
import { type Needs, warnOfFailure } from "./runner.ts";
import type { InstanceRow } from "./tables.ts";
import { contentTypes } from "./vocabulary.ts";

/** With these gaps, about three days. */
const MAX_ATTEMPTS = 19;
const gapAfter = (attempts: number) => Math.min(10_000 * 3 ** (attempts - 1), 6 * HOUR);

async function send({ store }: Needs, relay: Relay, row: InstanceRow) {
  const to = JSON.parse(row.undelivered) as string[];
  const job = jobIn(row);
  const content = await readFile(store, row.id, "mail");
  const attachments = [{ filename: filenameOf(job), contentType: contentTypes[job.format], content }];
  try {
    // Those who are refused are tried again alone, which tells whether the refusal is for good.
    const { rejected } = await relay.send({ ...(JSON.parse(row.letter ?? "{}") as Letter), to, attachments });
    const error = rejected.length > 0 ? `The relay refused ${rejected.join(", ")}.` : null;
    return { undelivered: rejected, error, permanent: false };
  } catch (error) {
    return { undelivered: to, error: messageOf(error), permanent: error instanceof RelayError && error.permanent };
  }
}

/** Says whether one was due. */
export async function deliverNext(needs: Needs, relay: Relay, now = Date.now()): Promise<boolean> {
  const { store } = needs;
  const row = store.get(instanceRows.where("delivery_due", "<=", now).orderBy("delivery_due"));
  if (!row) return false;
  const { undelivered, error, permanent } = await send(needs, relay, row);
  const attempts = row.delivery_attempts + 1;
  const status = error === null ? "sent" : permanent || attempts >= MAX_ATTEMPTS ? "failed" : "pending";
  await store.write((tx) => {
    const found = updateInstance(tx, row, {
      delivery_status: status,
      undelivered: JSON.stringify(undelivered),
      delivery_attempts: attempts,
      delivery_error: error,
      ...(status === "pending" ? { delivery_due: now + gapAfter(attempts) } : { delivery_due: null, letter: null }),
      ...(status === "sent" && { delivered_at: Date.now() }),
    });
    if (status !== "pending") removeFile(tx, row.id, "mail");
    if (status === "failed" && found) warnOfFailure(tx, needs, row, `could not be mailed: ${error}`);
  });
  return true;
}
