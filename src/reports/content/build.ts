import { honeypotIds } from "../../honeypots/ids.ts";
import { createMasker } from "../../honeypots/masking.ts";
import { among, db } from "../../store/sql.ts";
import type { Clearance, Edition, ExtraId, SectionId } from "../vocabulary.ts";
import type { Context, Facts } from "./facts.ts";
import type { Block, Report, Section } from "./model.ts";
import { access, audit, retention } from "./sections/compliance.ts";
import { emailAnalysis } from "./sections/emails.ts";
import { honeypotPerformance } from "./sections/honeypots.ts";
import { indicators, timeline } from "./sections/incident.ts";
import { geographicAnalysis, senderAnalysis } from "./sections/origins.ts";
import { recommendations } from "./sections/recommendations.ts";
import { executiveSummary } from "./sections/summary.ts";
import { malwareAnalysis, threatBreakdown, topThreats } from "./sections/threats.ts";
import { trendAnalysis } from "./sections/trend.ts";
import { counted, duration, listed } from "./wording.ts";

const writers: Record<SectionId | ExtraId, [title: string, (context: Context) => Block[] | Promise<Block[]>]> = {
  executive_summary: ["Executive summary", executiveSummary],
  email_analysis: ["Email analysis", emailAnalysis],
  threat_breakdown: ["Threat breakdown", threatBreakdown],
  top_threats: ["Top threats", topThreats],
  geographic_analysis: ["Geographic analysis", geographicAnalysis],
  honeypot_performance: ["Honeypot performance", honeypotPerformance],
  sender_analysis: ["Sender analysis", senderAnalysis],
  malware_analysis: ["Malware analysis", malwareAnalysis],
  trend_analysis: ["Trend analysis", trendAnalysis],
  recommendations: ["Recommendations", recommendations],
  timeline: ["Timeline", timeline],
  indicators: ["Indicators", indicators],
  retention: ["Retention", retention],
  access: ["Access", access],
  audit: ["Audit trail", audit],
};

const withheld: Readonly<Record<Clearance, string>> = {
  "emails:read": "Campaigns, leaks, links and files are left out. They need the permission emails:read.",
  admin: "The names of users and keys are left out. They need the permission admin.",
};

/** `needs` are the permissions that it made use of. */
export async function buildReport(facts: Facts, edition: Edition): Promise<{ report: Report; needs: Clearance[] }> {
  const { job } = facts;
  const masked = edition === "mail";
  const held = (clearance: Clearance) => edition !== "plain" && job.permissions.includes(clearance);
  const asked = new Set<Clearance>();
  const mask = masked ? createMasker(facts.reader).mask : (text: string) => text;
  const context: Context = {
    ...facts,
    may: (clearance) => asked.add(clearance) && held(clearance),
    mask,
    honeypotName: (id, address) => (masked || address === "" ? id : address),
  };

  const sections: Section[] = [];
  for (const { id, required } of job.sections) {
    const [title, write] = writers[id];
    const blocks = await write(context);
    if (required || blocks.length > 0) sections.push({ id, title, blocks });
  }
  const totals = await facts.totals();
  const expired = totals.now.emails - facts.stored("emails");
  const report: Report = {
    title: job.title,
    description: job.description,
    type: job.type,
    theme: job.theme,
    span: job.span,
    timezone: job.timezone,
    organisation: facts.settings.reports.organisation,
    generatedAt: Date.now(),
    scope: scopeOf(context),
    totals,
    sections,
    notes: [
      `A threat is an email with a threat score of 50 or more out of 100. A message to several honeypots counts once for each. Changes are in percent of the figure for the ${duration(job.span.end - job.span.start)} before. Times are in ${job.timezone}.`,
      expired > 0 &&
        `Retention has removed ${counted(expired, "email")} of this period. They are in the counts, but in no list of subjects, senders or files.`,
      masked && "Honeypot addresses are masked, so that this report can be passed on.",
      ...[...asked].map((clearance) => !held(clearance) && withheld[clearance]),
    ].filter((each) => each !== false),
  };
  // Every string, so that no section can forget one.
  const maskAll = () =>
    JSON.parse(JSON.stringify(report), (_, value) => (typeof value === "string" ? mask(value) : value));
  return { report: masked ? maskAll() : report, needs: [...asked].filter(held) };
}

const MAX_NAMED = 3;

function scopeOf({ job, reader, honeypotName }: Context): string {
  const { honeypots, minScore, maxScore, threatType } = job.filter;
  const parts: string[] = [];
  if (honeypots && honeypots.length > MAX_NAMED) parts.push(counted(honeypots.length, "honeypot"));
  else if (honeypots) {
    const rows = reader.all(
      db.selectFrom("honeypots").select(["id", "email_address"]).where("id", "in", among(honeypots)),
    );
    const addressOf = (id: number) => rows.find((row) => row.id === id)?.email_address ?? "";
    parts.push(listed(honeypots.map((id) => honeypotName(honeypotIds.format(id), addressOf(id)))));
  }
  if (minScore !== undefined || maxScore !== undefined)
    parts.push(`threat scores from ${minScore ?? 0} to ${maxScore ?? 100}`);
  if (threatType) parts.push(`type ${threatType}`);
  return parts.join("; ");
}
