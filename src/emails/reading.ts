// One email in full. Its body and its files are not stored twice: an analysis process reads them from the raw message.
import { Failure, notFound } from "../config/failure.ts";
import { Defeated } from "../pipeline/analyser.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import type { Mail } from "../pipeline/mail.ts";
import { loadEntry, loadMail } from "../pipeline/rows.ts";
import type { Entry } from "../pipeline/steps.ts";
import type { Reader } from "../store/connection.ts";
import { unpack } from "../store/packing.ts";
import { presentAttachments } from "./attachments.ts";
import { attachmentIds, emailIds } from "./ids.ts";
import type { Email } from "./shapes.ts";
import { findSummaryRow, presentSummary, type SummaryRow } from "./summary.ts";

interface Needs {
  readonly store: Reader;
  readonly analysers: Analysers;
}

const REMOVED = "Retention has removed the raw message.";

export function requireEmail(reader: Reader, id: string): { readonly row: SummaryRow; readonly entry: Entry } {
  const row = findSummaryRow(reader, emailIds.require(id));
  const entry = row && loadEntry(reader, row.message_id);
  if (!row || !entry) throw notFound(emailIds.noun, id);
  return { row, entry };
}

function requireMail(reader: Reader, messageId: number): Mail {
  const mail = loadMail(reader, messageId);
  if (!mail) throw new Failure("not_found", REMOVED);
  return mail;
}

/** A message that defeated analysis may do so again, and must not take captured mail with it. */
function runnerFor(analysers: Analysers, { details }: Entry) {
  return details.verdict.complete ? analysers.runNext : analysers.runAlone;
}

export async function getEmail(needs: Needs, id: string): Promise<Email> {
  const { row, entry } = requireEmail(needs.store, id);
  const { verdict, links, authentication, antivirus } = entry.details;
  return {
    ...presentSummary(row),
    findings: [...verdict.findings],
    links: [...links],
    attachments: presentAttachments(entry.attachments),
    oddities: [...(entry.envelope?.oddities ?? [])],
    reverse_dns: authentication.reverseDns.name,
    antivirus: { status: antivirus.status, detail: antivirus.detail },
    ...(await readBody(needs, entry)),
  };
}

async function readBody({ store, analysers }: Needs, entry: Entry) {
  const without = (body_error: string) => ({ headers: [], text: "", html: null, body_error });
  const mail = loadMail(store, entry.messageId);
  if (!mail) return without(REMOVED);
  try {
    const { headers, text, html } = await runnerFor(analysers, entry)("body", mail, null);
    return { headers: headers.map(({ name, value }) => ({ name, value })), text, html, body_error: null };
  } catch (error) {
    if (error instanceof Defeated) return without(`The message can't be shown. ${error.message}`);
    throw error;
  }
}

/** The bytes as they were received. */
export function getRaw(reader: Reader, id: string): Promise<Buffer> {
  const mail = requireMail(reader, requireEmail(reader, id).row.message_id);
  return unpack(mail.bytes, mail.size);
}

export async function getAttachment({ store, analysers }: Needs, id: string, attachmentId: string) {
  const { entry } = requireEmail(store, id);
  const position = attachmentIds.require(attachmentId) - 1;
  const attachment = entry.attachments[position];
  if (!attachment) throw notFound(attachmentIds.noun, attachmentId);
  const mail = requireMail(store, entry.messageId);
  const content = await runnerFor(analysers, entry)("attachment", mail, position).catch((error: unknown) => {
    if (error instanceof Defeated) return null;
    throw error;
  });
  if (!content)
    throw new Failure("unavailable", "The attachment can't be extracted. Download the raw message instead.");
  return { filename: attachment.filename ?? attachmentId, content };
}
