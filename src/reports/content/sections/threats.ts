import { threatsIn } from "../../../analytics/tally.ts";
import { emailIds } from "../../../emails/ids.ts";
import { severities, severityFloors, THREAT } from "../../../scoring/verdict.ts";
import type { Context } from "../facts.ts";
import { type Block, changeOn, column, shareOf, table, text } from "../model.ts";
import type { Lure } from "../queries.ts";
import { counted, share } from "../wording.ts";

export async function threatBreakdown(context: Context): Promise<Block[]> {
  const { now } = await context.totals();
  if (now.emails === 0) return [];
  const compared = (group: Awaited<ReturnType<Context["types"]>>[number], whole: number) => ({
    ...group,
    percentage: shareOf(group.count, whole),
    change: changeOn(group.count, group.previous_count),
  });
  const comparison = [column("previous_count", "Before", "count"), column("change", "Change", "change")];
  const types = await context.types();
  const scoresOf = (index: number) => {
    const [floor = 0, next = 101] = severities.slice(index).map((each) => severityFloors[each]);
    return `${floor}–${next - 1}`;
  };
  const scores = (await context.scores()).map(({ type, count }) => {
    const isThreat = Number.parseInt(type, 10) >= THREAT;
    return { scores: type, emails: count, other: isThreat ? 0 : count, threats: isThreat ? count : 0 };
  });
  return [
    ...table({
      id: "types",
      title: "Threats by type",
      columns: [
        column("type", "Type", "tag"),
        column("count", "Threats", "count"),
        column("percentage", "Share", "percent"),
        ...comparison,
      ],
      rows: types.map((group) => compared(group, threatsIn(now))),
      view: { kind: "ring", caption: "threats" },
    }),
    ...table({
      id: "severities",
      title: "Emails by severity",
      columns: [
        column("type", "Severity", "tag"),
        column("scores", "Scores", "text"),
        column("count", "Emails", "count"),
        column("percentage", "Share", "percent", { bar: true }),
        ...comparison,
      ],
      rows: (await context.severities())
        .map((group, index) => ({ ...compared(group, now.emails), scores: scoresOf(index) }))
        .toReversed(),
    }),
    ...table({
      id: "scores",
      title: "Emails by threat score",
      columns: [column("scores", "Scores", "text"), column("emails", "Emails", "count")],
      rows: scores,
      view: {
        kind: "columns",
        labels: scores.map((row) => row.scores.replace("-", "–")),
        series: [
          { id: "threats", label: "Threat" },
          { id: "other", label: "No threat" },
        ],
      },
    }),
  ];
}

export const subjectOf = (subject: string) => subject.trim() || "(no subject)";

export const lureRow = ({ id, from_address, subject, ...lure }: Lure) => ({
  ...lure,
  subject: subjectOf(subject),
  from: from_address,
  email_id: emailIds.format(id),
});

export const lureColumns = [
  column("subject", "First subject and sender", "mail", { lines: 2 }),
  column("from", "First sender", "mail", { under: "subject" }),
  column("threat_type", "Type", "tag"),
  column("threat_score", "Score", "count"),
  column("emails", "Emails", "count"),
  column("honeypots", "Honeypots", "count"),
  column("email_id", "First email", "text", { weight: 0 }),
];
const seen = [column("first_seen", "First seen", "time", { weight: 0 }), column("last_seen", "Last seen", "time")];

async function campaigns(context: Context): Promise<Block[]> {
  if (!context.may("emails:read")) return [];
  return table({
    id: "campaigns",
    title: "Largest campaigns",
    columns: [
      column("subject", "Campaign", "mail", { lines: 2 }),
      column("id", "Id", "text", { under: "subject" }),
      column("status", "Status", "text", { under: "subject" }),
      column("threat_type", "Type", "tag"),
      column("emails", "Emails", "count"),
      column("honeypots", "Honeypots", "count"),
      column("first_seen", "First seen", "time"),
    ],
    rows: (await context.campaigns())
      .filter((campaign) => campaign.threat_type !== "clean")
      .map(({ id, subject, status, threat_type, period_emails, period_honeypots, first_seen }) => ({
        id,
        subject: subjectOf(subject),
        status,
        threat_type,
        emails: period_emails,
        honeypots: period_honeypots,
        first_seen: Date.parse(first_seen),
      })),
    shown: 8,
  });
}

export async function topThreats(context: Context): Promise<Block[]> {
  const rows = context.threats().map(lureRow);
  if (rows.length === 0) return [];
  return [
    ...table({
      id: "threats",
      title: "The most severe",
      columns: [...lureColumns, ...seen],
      rows,
      shown: 10,
    }),
    ...(await campaigns(context)),
  ];
}

export async function malwareAnalysis(context: Context): Promise<Block[]> {
  const { now } = await context.totals();
  if (now.malware === 0) return [];
  return [
    text(
      `${counted(now.malware, "email")} carried or led to malware, which is ${share(now.malware, threatsIn(now))} of all threats.`,
    ),
    ...table({
      id: "malware",
      title: "Lures",
      columns: [...lureColumns.filter(({ id }) => id !== "threat_type"), ...seen],
      rows: context.malware().map(lureRow),
      shown: 6,
    }),
    ...table({
      id: "files",
      title: "Files attached to it",
      columns: [
        column("filename", "File and SHA-256", "mail", { weight: 2.2 }),
        column("sha256", "SHA-256", "text", { under: "filename" }),
        column("type", "Type", "text"),
        column("size", "Size", "bytes"),
        column("emails", "Emails", "count"),
      ],
      rows: context.may("emails:read") ? context.files().map((file) => ({ ...file })) : [],
      shown: 8,
    }),
  ];
}
