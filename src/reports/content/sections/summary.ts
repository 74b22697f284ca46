import { UNKNOWN_COUNTRY } from "../../../analytics/dimensions.ts";
import { selectsAll } from "../../../analytics/filter.ts";
import { threatRate } from "../../../analytics/metrics.ts";
import { type Tally, threatsIn } from "../../../analytics/tally.ts";
import { categories } from "../../../scoring/verdict.ts";
import type { Context } from "../facts.ts";
import { type Block, changeOn, type Figure, figures, text } from "../model.ts";
import { counted, duration, listed, number, share } from "../wording.ts";

export function keyFigures({ now, before }: { readonly now: Tally; readonly before: Tally }): Figure[] {
  const figure = (id: string, label: string, of: (tally: Tally) => number, kind: Figure["kind"] = "count"): Figure => ({
    id,
    label,
    kind,
    value: of(now),
    change: changeOn(of(now), of(before)),
  });
  return [
    figure("total_emails", "Emails", (tally) => tally.emails),
    figure("threats_detected", "Threats", threatsIn),
    figure("detection_rate", "Threat rate", threatRate, "percent"),
    figure("malware_count", "Malware", (tally) => tally.malware),
    figure("phishing_count", "Phishing", (tally) => tally.phishing),
    figure("spam_count", "Spam", (tally) => tally.spam),
  ];
}

function comparison(now: Tally, before: Tally, length: string): string {
  if (before.emails === 0) return `No mail arrived in the ${length} before, so there is nothing to compare with.`;
  const [threats, earlier] = [threatsIn(now), threatsIn(before)];
  if (earlier === 0) return `The ${length} before had ${counted(before.emails, "email")} and no threat.`;
  if (threats === earlier) return `The ${length} before had as many threats.`;
  const size = threats > 10 * earlier ? "" : ` by ${share(Math.abs(threats - earlier), earlier)}`;
  return `Threats ${threats > earlier ? "rose" : "fell"}${size} from ${number(earlier)} in the ${length} before.`;
}

export async function executiveSummary(context: Context): Promise<Block[]> {
  const { span, filter } = context.job;
  const totals = await context.totals();
  const { now, before } = totals;
  const length = duration(span.end - span.start);
  if (now.emails === 0) {
    const nothing = selectsAll(filter)
      ? "No mail arrived in this period."
      : "No mail of this period matches the filters.";
    const earlier = before.emails > 0 && `The ${length} before had ${counted(before.emails, "email")}.`;
    return [figures(...keyFigures(totals)), text(nothing, earlier)];
  }
  const threats = threatsIn(now);
  const reached = (await context.honeypots()).filter((honeypot) => honeypot.emails > 0).length;
  const kinds = categories.filter((each) => now[each] > 0).map((each) => `${number(now[each])} ${each}`);
  const country = (await context.countries()).find((each) => each.code !== UNKNOWN_COUNTRY && each.threats > 0);
  const leaks = context.may("emails:read") ? (await context.leaks()).total : 0;
  return [
    figures(...keyFigures(totals)),
    text(
      `${counted(reached, "honeypot")} received ${counted(now.emails, "email")}.`,
      threats === 0
        ? "None was a threat."
        : `${counted(threats, "was a threat", "were threats")} (${share(threats, now.emails)}): ${listed(kinds)}.`,
      comparison(now, before, length),
      country &&
        `The largest source by country was ${country.country}, with ${share(country.threats, threats)} of the threats.`,
      leaks > 0 &&
        `${counted(leaks, "address", "addresses")} planted to detect leaks got mail from senders who should not know ${leaks === 1 ? "it" : "them"}.`,
    ),
  ];
}
