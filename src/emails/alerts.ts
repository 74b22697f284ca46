// Raises `email.received` and `threat.detected`. Only news is raised: not an import, a rescore or a new label.
import type { Settings } from "../config/settings.ts";
import { openOutbox, type Raise } from "../events/outbox.ts";
import { findHoneypot } from "../honeypots/honeypots.ts";
import type { Step } from "../pipeline/steps.ts";
import type { EmailRow } from "../pipeline/tables.ts";
import type { Transaction } from "../store/writer.ts";
import { findSummaryRow, presentSummary } from "./summary.ts";

export function alertsStep(settings: Settings): Step {
  return {
    record(tx, entries, cause) {
      const raise = cause === "capture" || cause === "antivirus" ? openOutbox(tx, settings) : null;
      if (!raise) return;
      for (const { envelope, emails, before } of entries) {
        if (!envelope) continue;
        for (const [index, email] of emails.entries()) alert(tx, raise, email, before?.[index]);
      }
    },
    retract() {},
  };
}

function alert(tx: Transaction, raise: Raise, email: EmailRow, before: EmailRow | undefined): void {
  const honeypot = findHoneypot(tx, email.honeypot_id);
  if (!honeypot) return;
  const subject = { honeypot, threatType: email.threat_type, threatScore: email.threat_score };
  let json: string | undefined;
  // Read back, since an earlier step may have given the email its campaign.
  const data = () => {
    const row = json === undefined && findSummaryRow(tx, email.id);
    if (row) json = JSON.stringify(presentSummary(row));
    return json ?? "{}";
  };
  const isThreat = (row: EmailRow | undefined) => row !== undefined && row.threat_score >= honeypot.threat_threshold;
  if (!before) raise("email.received", subject, data);
  if (honeypot.alerts_enabled && isThreat(email) && !isThreat(before)) raise("threat.detected", subject, data);
}
