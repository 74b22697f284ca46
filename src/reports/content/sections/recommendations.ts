// Each piece of advice follows from numbers in the data, and cites them.
import { selectsAll } from "../../../analytics/filter.ts";
import { DAY } from "../../../analytics/grains.ts";
import { change } from "../../../analytics/metrics.ts";
import { threatsIn } from "../../../analytics/tally.ts";
import { db } from "../../../store/sql.ts";
import type { ReportType } from "../../vocabulary.ts";
import type { Context } from "../facts.ts";
import { type Block, column, table } from "../model.ts";
import { counted, listed, number, quoted, share } from "../wording.ts";
import { liveKeys } from "./compliance.ts";
import { peakOf } from "./trend.ts";

const priorities = ["high", "medium", "low"] as const;

type Advice = { readonly priority: (typeof priorities)[number]; readonly title: string; readonly detail: string };
type Adviser = (context: Context) => Advice | null | Promise<Advice | null>;

/** A share of fewer emails than this tells little. */
const ENOUGH = 20;

const advisers: Record<string, Adviser> = {
  async no_mail({ totals, job }) {
    const { now, before } = await totals();
    if (now.emails > 0 || !selectsAll(job.filter)) return null;
    const seen =
      before.emails > 0
        ? `Mail has stopped: the period before had ${counted(before.emails, "email")}.`
        : "The period before had no mail either. A new address can take weeks to be found, so publish it where harvesters look.";
    return {
      priority: before.emails > 0 ? "high" : "low",
      title: "Check that mail can arrive",
      detail: `${seen} Run “sundew doctor” to check the MX records and port 25.`,
    };
  },

  async leaks(context) {
    if (!context.may("emails:read")) return null;
    const open = (await context.leaks()).leaks.filter((leak) => leak.status === "open");
    if (open.length === 0) return null;
    const holders = [...new Set(open.flatMap((leak) => leak.given_to ?? []))];
    const named = holders.length > 4 ? [...holders.slice(0, 3), `${number(holders.length - 3)} others`] : holders;
    const emails = open.reduce((sum, leak) => sum + leak.period_emails, 0);
    const action =
      named.length > 0
        ? `Ask ${listed(named)} how it got out.`
        : "Find out who has read the data that it was planted in.";
    return {
      priority: "high",
      title: `Follow up ${counted(open.length, "open leak")}`,
      detail: `Senders who should not know a planted address sent ${counted(emails, "email")} in this period. ${action}`,
    };
  },

  async malware(context) {
    const { malware } = (await context.totals()).now;
    if (malware === 0) return null;
    const [lure] = context.malware();
    const example = lure ? `, such as ${quoted(context.mask(lure.subject))}` : "";
    return {
      priority: "high",
      title: "Look for the same malware in real mailboxes",
      detail: `Malware came in ${counted(malware, "email")}${example}. Search your mail logs for such subjects, and give your gateway the feed of file hashes.`,
    };
  },

  async phishing(context) {
    const { now, before } = await context.totals();
    if (now.phishing === 0) return null;
    const rising = change(now.phishing, before.phishing) >= 25 && now.phishing >= ENOUGH;
    const [lure] = context.threats().filter((each) => each.threat_type === "phishing");
    const example = lure
      ? ` One lure to show them is ${quoted(context.mask(lure.subject))} (${counted(lure.emails, "email")}).`
      : "";
    return {
      priority: rising ? "high" : "medium",
      title: "Warn staff of the current phishing lures",
      detail: `Phishing made up ${counted(now.phishing, "email")}${rising ? `, up from ${number(before.phishing)} in the period before` : ""}.${example}`,
    };
  },

  sources({ sources, stored }) {
    const total = stored("threats");
    const top = sources()
      .slice(0, 10)
      .filter((each) => each.threats > 1);
    const threats = top.reduce((sum, each) => sum + each.threats, 0);
    if (total < ENOUGH || threats < 0.2 * total) return null;
    return {
      priority: "medium",
      title: "Block the busiest sources",
      detail: `${counted(top.length, "server")} sent ${counted(threats, "threat")}, ${share(threats, total)} of them all. The IP feed lists those that are safe to block at your mail servers.`,
    };
  },

  dmarc({ stored }) {
    const failed = stored("threats", (kind) => kind.dmarc === "fail");
    if (stored("threats") < ENOUGH || failed < 0.1 * stored("threats")) return null;
    return {
      priority: "medium",
      title: "Enforce DMARC on incoming mail",
      detail: `${counted(failed, "threat")} (${share(failed, stored("threats"))}) failed DMARC. Check that your gateway honours the policies of sender domains, and that your own domains publish one.`,
    };
  },

  async burst(context) {
    const peak = await peakOf(context);
    if (!peak || peak.median === 0 || peak.emails < Math.max(ENOUGH, 3 * peak.median)) return null;
    return {
      priority: "medium",
      title: "Review the peak in volume",
      detail: `One ${context.interval}, ${peak.when}, brought ${counted(peak.emails, "email")}: ${number(peak.emails / peak.median)} times the median of ${number(peak.median)}. Check whether your real mailboxes saw the same run.`,
    };
  },

  partial({ stored }) {
    if (stored("partial") === 0) return null;
    return {
      priority: "low",
      title: "Review what could not be fully analysed",
      detail: `A limit or a failure left part of ${counted(stored("partial"), "email")} unread. Such mail is not known to be safe: filter the email list by analysis=partial.`,
    };
  },

  unchecked({ stored }) {
    const unchecked = stored("captured", (kind) => kind.spf === "unknown");
    if (stored("captured") < ENOUGH || unchecked < 0.5 * stored("captured")) return null;
    return {
      priority: "low",
      title: "Give Sundew a working DNS resolver",
      detail: `SPF could not be checked for ${counted(unchecked, "email")} (${share(unchecked, stored("captured"))}), so forged senders may go unnoticed.`,
    };
  },

  async silent({ honeypots, totals, job }) {
    const { honeypots: _, ...narrowing } = job.filter;
    if (!selectsAll(narrowing) || job.span.end - job.span.start < 6 * DAY || (await totals()).now.emails === 0)
      return null;
    const active = (await honeypots()).filter((each) => each.status === "active");
    const silent = active.filter((each) => each.emails === 0).length;
    if (silent < Math.max(1, 0.25 * active.length)) return null;
    return {
      priority: "low",
      title: "Put silent honeypots to work",
      detail: `${number(silent)} of ${counted(active.length, "active honeypot")} received nothing. That is good news for a leak-detection address; publish any other where harvesters will find it.`,
    };
  },

  retention({ job, settings: { retention }, reader }) {
    if (job.type !== "compliance_report" || retention.max_age || retention.max_size) return null;
    const stored = reader.get(db.selectFrom("emails").select(db.fn.countAll<number>().as("count")))?.count ?? 0;
    if (stored === 0) return null;
    return {
      priority: "medium",
      title: "Set a retention limit",
      detail: `No rule ever removes the ${counted(stored, "stored email")}. Mail can hold personal data, so set retention.max_age to what your policy allows.`,
    };
  },

  keys(context) {
    const keys = context.job.type === "compliance_report" ? liveKeys(context) : [];
    const lasting = keys.filter((key) => key.expires_at === null).length;
    if (lasting === 0) return null;
    return {
      priority: "low",
      title: "Give API keys an expiry date",
      detail: `${number(lasting)} of ${counted(keys.length, "key")} will work until someone revokes ${lasting === 1 ? "it" : "them"}.`,
    };
  },
};

/** Advice that the reader of a type of report has no use for. */
const passedOver: Partial<Record<ReportType, readonly string[]>> = {
  executive_summary: ["partial", "unchecked", "silent"],
  compliance_report: ["malware", "phishing", "sources", "dmarc", "burst"],
  incident_report: ["silent"],
};

export async function recommendations(context: Context): Promise<Block[]> {
  const rows: (Advice & { id: string })[] = [];
  for (const [id, advise] of Object.entries(advisers)) {
    const advice = passedOver[context.job.type]?.includes(id) ? null : await advise(context);
    if (advice) rows.push({ id, ...advice });
  }
  const { now } = await context.totals();
  if (rows.length === 0 && now.emails > 0) {
    const detail = `Nothing stands out among ${counted(now.emails, "email")} and ${counted(threatsIn(now), "threat")}.`;
    rows.push({ id: "none", priority: "low", title: "No action is needed", detail });
  }
  return table({
    id: "recommendations",
    title: "Recommendations",
    columns: [
      column("priority", "Priority", "tag"),
      column("title", "What to do", "text"),
      column("detail", "Why", "text"),
      column("id", "Id", "text"),
    ],
    rows: rows.toSorted((a, b) => priorities.indexOf(a.priority) - priorities.indexOf(b.priority)),
    view: { kind: "advice" },
  });
}
