// A real store with the real steps, filled without SMTP or analysis processes: for tests that need many emails with
// chosen values.
import { hash } from "node:crypto";
import { brotliCompressSync, constants } from "node:zlib";
import { cliCaller } from "../../src/access/permissions.ts";
import { openCore } from "../../src/appliance/core.ts";
import { settingsWith } from "../../src/config/load.ts";
import { createHoneypot } from "../../src/honeypots/honeypots.ts";
import { honeypotIds } from "../../src/honeypots/ids.ts";
import { partialAnalysis } from "../../src/pipeline/analysis.ts";
import { insertMessage } from "../../src/pipeline/rows.ts";
import { noFacts } from "../../src/scoring/facts.ts";
import { plainMail } from "./mail.ts";
import { scratchFolder } from "./scratch.ts";

export function openTestCore(settings = {}) {
  return openCore(settingsWith({ data_dir: scratchFolder(), "dns.enabled": false, ...settings }));
}

/** Resolves with the new honeypot's row id. */
export async function addHoneypot(core, email_address, more = {}) {
  const given = { email_address, purpose: "monitoring", ...more };
  return honeypotIds.require((await core.store.write((tx) => createHoneypot(tx, cliCaller, given))).id);
}

/**
 * Records a message for each item. An item may set `honeypots` (row ids), `receivedAt`, `scores`, `complete`, `country`,
 * and parts of `envelope`, `details` and `analysis`; `subject` and `from` are short for the last.
 */
export function recordEmails(core, items, cause = "capture") {
  const blank = partialAnalysis(null, noFacts, "");
  return core.store.write((tx) => {
    const batch = items.map((item) => {
      const { honeypots = [1], receivedAt = Date.now(), subject = "Lunch", from = "sender@example.test" } = item;
      const raw = Buffer.from(plainMail({ Subject: subject, From: from }));
      const brotli = brotliCompressSync(raw, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } });
      const recipients = ["trap@honey.test"];
      const peer = {
        from,
        recipients,
        ip: "203.0.113.7",
        port: 40000,
        helo: "mx.example.test",
        tls: null,
        oddities: [],
      };
      const envelope = cause === "import" ? null : { ...peer, ...item.envelope };
      const scores = { spam: 0, phishing: 0, malware: 0, ...item.scores };
      const verdict = { scores, findings: [], complete: item.complete ?? true };
      const packed = { brotli, size: raw.length, sha256: hash("sha256", raw, "buffer") };
      return {
        messageId: insertMessage(tx, packed, envelope, receivedAt),
        receivedAt,
        size: raw.length,
        envelope,
        country: item.country ?? null,
        asn: null,
        honeypots: new Map(honeypots.map((id) => [id, envelope?.recipients ?? recipients])),
        analysis: {
          ...blank,
          subject,
          from,
          searchText: subject,
          details: { ...blank.details, verdict, ...item.details },
          ...item.analysis,
        },
      };
    });
    core.ledger.record(tx, batch, cause);
    return batch.map((each) => each.messageId);
  });
}
