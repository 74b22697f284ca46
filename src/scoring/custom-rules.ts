// The admin's own rules. Their patterns run on RE2, so no pattern can make a message take long.
import { createRequire } from "node:module";
import { Failure, messageOf } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import { headerValues } from "../message/headers.ts";
import type { Mailbox } from "../message/message.ts";
import type { Rule, RuleInput } from "./rule.ts";

export interface CustomRule extends Rule {
  readonly points: number;
}

type Field = (input: RuleInput) => readonly (string | null | undefined)[];

const MAX_SEARCHED = 64 * 1024;
const addresses = (mailboxes: readonly Mailbox[]) => mailboxes.map(({ address }) => address);

const fields: Readonly<Record<string, Field>> = {
  subject: ({ message }) => [message.subject],
  text: ({ message }) => [message.text],
  from: ({ message }) => [message.from?.address],
  from_name: ({ message }) => [message.from?.name],
  reply_to: ({ message }) => addresses(message.replyTo),
  to: ({ message }) => addresses([...message.to, ...message.cc]),
  link: ({ message }) => message.links.map(({ target }) => target),
  link_host: ({ message }) => message.links.map(({ host }) => host),
  attachment_name: ({ message }) => message.attachments.map(({ filename }) => filename),
  attachment_sha256: ({ message }) => message.attachments.map(({ sha256 }) => sha256),
  envelope_from: ({ facts }) => [facts.envelope?.from],
  recipient: ({ facts }) => facts.envelope?.recipients ?? [],
  source_ip: ({ facts }) => [facts.envelope?.ip],
  helo: ({ facts }) => [facts.envelope?.helo],
  dkim_domain: ({ facts }) => facts.authentication.dkimDomains,
};

function fieldNamed(name: string): Field | undefined {
  const header = /^header:([!-9;-~]+)$/.exec(name)?.[1]?.toLowerCase();
  if (header) return ({ message }) => headerValues(message.headers, header);
  return Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/** Throws a Failure that names the first rule which cannot be used. */
export function compileCustomRules(written: Settings["scoring"]["custom_rules"]): CustomRule[] {
  return written.map(({ name, field, pattern, points, category, description }, index) => {
    const bad = (problem: string) => new Failure("validation_error", `scoring.custom_rules: ${name}: ${problem}`);
    if (written.findIndex((other) => other.name === name) < index) throw bad("two rules have this name.");
    const values = fieldNamed(field);
    if (!values)
      throw bad(
        `the field must be header:NAME or one of ${Object.keys(fields).join(", ")}, not ${JSON.stringify(field)}.`,
      );
    const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
    let compiled: ReturnType<typeof RE2JS.compile>;
    try {
      compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
    } catch (error) {
      throw bad(`the pattern is not valid RE2 (${messageOf(error).replace(/\s+/g, " ")}).`);
    }
    return {
      code: `custom_${name}`,
      category: category ?? "spam",
      description: description ?? `The ${field} matches ${pattern}`,
      points,
      check(input) {
        let left = MAX_SEARCHED;
        for (const value of values(input)) {
          if (typeof value !== "string" || left <= 0) continue;
          const matcher = compiled.matcher(value.slice(0, left));
          if (matcher.find()) return `${field}: ${matcher.group()}`;
          left -= value.length;
        }
        return null;
      },
    };
  });
}
