import { Failure } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import { validated } from "../http/validate.ts";
import { inSlices } from "../store/slices.ts";
import type { Store } from "../store/store.ts";
import { checkHoneypot, createHoneypot } from "./honeypots.ts";
import { findByAddress } from "./match.ts";
import { type Honeypot, NewHoneypot } from "./shapes.ts";
import { problemAt, readSheet, type SheetRow } from "./sheet.ts";

const headings = {
  email_address: ["emailaddress", "emailaddresses", "email", "emails", "address", "addresses", "mail", "honeypot"],
  purpose: ["purpose"],
  description: ["description", "note", "notes", "comment"],
  category: ["category"],
  priority: ["priority"],
  tags: ["tags", "tag"],
  status: ["status"],
  alerts: ["alerts", "alertsenabled"],
  threat_threshold: ["threatthreshold", "threshold", "alertsthreatthreshold"],
  given_to: ["givento", "vendor"],
  expected_senders: ["expectedsenders", "expectedsender"],
};

type Row = SheetRow<keyof typeof headings>;

/** Checks every row, and throws with the line of the first that is wrong. */
export async function readHoneypotSheet(bytes: Buffer, defaultPurpose: string) {
  const looksLikeKey = (text: string) => /^(\S*@\S*|.*<\S+@\S+>)$/.test(text);
  const { rows, notes } = await readSheet(bytes, { headings, key: "email_address", looksLikeKey });
  if (rows.length === 0) throw new Failure("validation_error", "The list holds no address.");
  const honeypots = rows.map((row) => {
    try {
      const honeypot = validated(NewHoneypot, honeypotOf(row, defaultPurpose));
      checkHoneypot(honeypot);
      return honeypot;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const found = error.details.value === undefined ? "" : ` It is ${JSON.stringify(error.details.value)}.`;
      throw problemAt(row.line, `${error.message}${found} Nothing was added.`);
    }
  });
  return { honeypots, notes };
}

/** A cell that can't be converted is left as text, for the schema to refuse by name. */
function honeypotOf({ cells }: Row, defaultPurpose: string): unknown {
  const { email_address, purpose, status, tags, expected_senders, alerts, threat_threshold, ...plain } = cells;
  const split = (text: string | undefined, separators: RegExp) =>
    text
      ?.split(separators)
      .map((each) => each.trim())
      .filter(Boolean);
  const threshold = Number(threat_threshold?.replace(/,(0{1,2})$/, ".$1"));
  const yes = /^(true|yes|y|on|1|x|enabled)$/i.test(alerts ?? "");
  const no = /^(false|no|n|off|0|disabled)$/i.test(alerts ?? "");
  return {
    ...plain,
    email_address: email_address?.replace(/^.*<(.+)>$/, "$1").replace(/^(mailto:|')/i, ""),
    purpose: purpose?.toLowerCase().replace(/\s+/g, "-") ?? defaultPurpose,
    status: status?.toLowerCase(),
    tags: split(tags, /[,;|\n]/),
    expected_senders: split(expected_senders, /[,;|\s]/),
    alerts: {
      enabled: yes || no ? yes : alerts,
      threat_threshold: Number.isFinite(threshold) ? threshold : threat_threshold,
    },
  };
}

/** Adds those that don't exist yet, in short writes. If it is interrupted, it can be run again. */
export async function addMissing(
  store: Store,
  caller: Caller,
  wanted: readonly NewHoneypot[],
  onProgress: (count: number) => void,
) {
  const created: Honeypot[] = [];
  const skipped: string[] = [];
  await inSlices(store, (tx, size) => {
    const done = created.length + skipped.length;
    const slice = wanted.slice(done, done + size);
    for (const each of slice) {
      if (findByAddress(tx, checkHoneypot(each))) skipped.push(each.email_address);
      else created.push(createHoneypot(tx, caller, each));
    }
    onProgress(slice.length);
    return done + slice.length < wanted.length;
  });
  return { created, skipped };
}
