// Builds and scores small messages for the scoring tests.
import { settingsWith } from "../../src/config/load.ts";
import { parseMessage } from "../../src/message/parse.ts";
import { type Facts, noFacts, unknownAuthentication } from "../../src/scoring/facts.ts";
import { createScorer } from "../../src/scoring/scorer.ts";
import { rate } from "../../src/scoring/verdict.ts";

export interface Mail {
  from?: string;
  subject?: string;
  headers?: string[];
  text?: string;
  html?: string;
  envelope?: Partial<NonNullable<Facts["envelope"]>>;
  authentication?: Partial<Facts["authentication"]>;
  settings?: Record<string, unknown>;
}

export function rawOf({
  from = "Ann Lee <ann@orchard.org>",
  subject = "Hello",
  headers = [],
  text = "See you soon.",
  html,
}: Mail) {
  const head = [
    `From: ${from}`,
    "To: pat@trapworks.net",
    `Subject: ${subject}`,
    ...headers,
    `Content-Type: text/${html ? "html" : "plain"}; charset=utf-8`,
  ];
  return Buffer.from(`${head.join("\n")}\n\n${html ?? text}\n`);
}

export function factsOf({ envelope, authentication }: Mail): Facts {
  const session = {
    from: "ann@orchard.org",
    recipients: ["pat@trapworks.net"],
    ip: "203.0.113.9",
    port: 4000,
    helo: "mail.orchard.org",
    tls: null,
    oddities: [],
  };
  return {
    ...noFacts,
    envelope: envelope || authentication ? { ...session, ...envelope } : null,
    authentication: { ...unknownAuthentication, ...authentication },
  };
}

export async function scored(mail: Mail, learned: Uint8Array | null = null) {
  const verdict = createScorer(settingsWith(mail.settings).scoring, learned).score(
    await parseMessage(rawOf(mail)),
    factsOf(mail),
  );
  return { ...verdict, ...rate(verdict.scores, verdict.complete), codes: verdict.findings.map(({ code }) => code) };
}

export const link = (url: string, text = "Open") => `<a href="${url}">${text}</a>`;
