import Type, { type Static } from "typebox";
import { closed, dictionary, nullable, oneOf, timestamp } from "../http/shapes.ts";
import { checkIds, checkStatuses } from "./checks/check.ts";

const whole = (example: number, description?: string) => Type.Integer({ minimum: 0, example, description });

const Check = closed(
  {
    id: oneOf(checkIds, { example: "mx" }),
    title: Type.String({ example: "MX record" }),
    subject: nullable(
      Type.String({ description: "The domain, for a check that runs for each.", example: "example.org" }),
    ),
    status: oneOf(checkStatuses, {
      description: "`skipped` does not apply to this set-up. `pending` has not run since the start.",
      example: "failed",
    }),
    summary: Type.String({ example: "example.org has no MX record." }),
    fix: nullable(
      Type.String({ description: "What to do.", example: "Add the record: example.org. IN MX 10 mail.example.org." }),
    ),
    checked_at: nullable(timestamp()),
  },
  { title: "Check" },
);

export const Status = closed(
  {
    status: oneOf(["ok", "warning", "failed"], { description: "The worst of the checks.", example: "ok" }),
    version: Type.String({ example: "1.0.0" }),
    started_at: timestamp(),
    uptime_seconds: whole(86_400),
    last_received_at: nullable(timestamp("When mail last came over SMTP.")),
    smtp: closed({
      hostname: Type.String({ example: "mail.example.org" }),
      port: whole(2525),
      open_connections: whole(3),
      accepted: whole(1200, "Messages since the start."),
      refused: whole(85, "Refusals of any kind since the start."),
    }),
    backlog: closed({
      messages: whole(0, "Stored, and waiting for analysis."),
      oldest_seconds: whole(0),
    }),
    webhook_deliveries: closed({
      pending: whole(0, "Waiting for an attempt."),
      failed: whole(0, "Given up, and still in the log."),
    }),
    disk: closed({
      total_bytes: whole(107_374_182_400),
      free_bytes: whole(85_899_345_920),
      database_bytes: whole(1_073_741_824, "With its write-ahead log."),
      days_until_full: nullable(
        whole(420, "At the rate of the last week. Null if unknown, or if the room is not shrinking."),
      ),
    }),
    counts: closed(
      {
        honeypots: whole(12),
        active_honeypots: whole(10),
        emails: whole(48_210),
        emails_by_type: dictionary(whole(0), { example: { spam: 40_000, phishing: 8000, clean: 210 } }),
      },
      { description: "In a large database these can be as old as the previous call." },
    ),
    last_backup_at: nullable(timestamp()),
    checks: Type.Array(Check),
  },
  { title: "Status" },
);
export type Status = Static<typeof Status>;
