// Runs in an analysis process only.
import { fingerprintOf } from "../message/fingerprint.ts";
import type { Mailbox, Message } from "../message/message.ts";
import { parseMessage } from "../message/parse.ts";
import type { Facts } from "../scoring/facts.ts";
import type { Scorer } from "../scoring/scorer.ts";
import { searchable } from "../store/search.ts";
import type { Analysis } from "./analysis.ts";

/** Header values are copied to each of a message's emails and to indexes. The whole value stays in `headers`. */
const MAX_FIELD = 1000;
const MAX_INDEXED = 64 * 1024;

const cut = (text: string, length = MAX_FIELD) => text.slice(0, length).toWellFormed();
const addressesOf = (mailboxes: readonly Mailbox[]) => mailboxes.map((each) => each.address).filter(Boolean);

export async function analyse(raw: Buffer, facts: Facts, scorer: Scorer): Promise<Analysis> {
  const message = await parseMessage(raw);
  return {
    subject: cut(message.subject),
    from: cut(message.from?.address ?? ""),
    fromName: cut(message.from?.name ?? ""),
    to: addressesOf(message.to),
    cc: addressesOf(message.cc),
    replyTo: addressesOf(message.replyTo),
    messageId: message.messageId && cut(message.messageId),
    sentAt: message.sentAt,
    attachments: message.attachments,
    details: {
      verdict: scorer.score(message, facts),
      links: message.links.map(({ url, target, host, domain, text, source }) => ({
        url,
        target,
        host,
        domain,
        text,
        source,
      })),
      bounce: message.bounce,
      authentication: facts.authentication,
      antivirus: facts.antivirus,
    },
    searchText: searchTextOf(message),
    fingerprint: fingerprintOf(message),
  };
}

function searchTextOf({ subject, from, attachments, links, text }: Message): string {
  const names = [...attachments.map((each) => each.filename), ...new Set(links.map((link) => link.host))];
  const heading = [cut(subject), cut(from?.name ?? ""), cut(from?.address ?? ""), cut(names.join("\n"), 4096)];
  return searchable([...heading, cut(text, MAX_INDEXED)].join("\n"));
}
