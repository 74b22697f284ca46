// What an analysis process reports about a message. It is plain data, since it crosses a process boundary.
import type { Attachment } from "../message/files.ts";
import type { Fingerprint } from "../message/fingerprint.ts";
import type { Link } from "../message/message.ts";
import type { Antivirus, Authentication, Facts } from "../scoring/facts.ts";
import type { Verdict } from "../scoring/verdict.ts";

/** The part of an analysis that no list filters by. It is stored as one compressed value. */
export interface Details {
  readonly verdict: Verdict;
  readonly links: readonly Link[];
  readonly bounce: boolean;
  readonly authentication: Authentication;
  readonly antivirus: Antivirus;
}

export interface Analysis {
  readonly subject: string;
  /** Empty when the message names no sender. */
  readonly from: string;
  readonly fromName: string;
  readonly to: readonly string[];
  readonly cc: readonly string[];
  readonly replyTo: readonly string[];
  readonly messageId: string | null;
  readonly sentAt: number | null;
  readonly attachments: readonly Attachment[];
  readonly details: Details;
  /** What goes into the full-text index. */
  readonly searchText: string;
  /** Null for a message that defeated analysis, which joins no campaign. */
  readonly fingerprint: Fingerprint | null;
}

/** The record of a message that defeated analysis. `heading` is an analysis of its headers alone, if that worked. */
export function partialAnalysis(heading: Analysis | null, facts: Facts, reason: string): Analysis {
  const { authentication, antivirus } = facts;
  const infected = antivirus.status === "infected";
  const finding = {
    code: "analysis_failed",
    category: "malware",
    points: 0,
    description: "The message could not be analysed, so it is not known to be safe.",
    evidence: reason,
  } as const;
  // Headers alone are too little to score, but ClamAV has seen the whole message.
  const verdict = infected && heading ? heading.details.verdict : null;
  return {
    subject: "",
    from: "",
    fromName: "",
    to: [],
    cc: [],
    replyTo: [],
    messageId: null,
    sentAt: null,
    searchText: "",
    ...heading,
    attachments: [],
    fingerprint: null,
    details: {
      verdict: {
        scores: verdict?.scores ?? { spam: 0, phishing: 0, malware: 0 },
        findings: [...(verdict?.findings ?? []), finding],
        complete: false,
      },
      links: [],
      bounce: false,
      authentication,
      antivirus,
    },
  };
}
