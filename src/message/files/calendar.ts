// iCalendar (RFC 5545). Calendars show an invitation, links and all, even when its message is filed as junk.
import { linksInText } from "../links.ts";
import { outOfTime } from "./budget.ts";
import { textOf } from "./decode.ts";
import type { Visit } from "./visit.ts";

const MAX_LENGTH = 8 * 2 ** 20;

/** A content line: name, parameters (which may quote a colon) and value. */
const LINE = /^([a-z-]{1,40})((?:;(?:[^":\r\n\u2028\u2029]|"[^"\r\n\u2028\u2029]{0,500}"){0,500})?):(.*)/gim;
const SHOWN = /^(?:summary|description|location|url|attach|comment|x-alt-desc)$/i;

const MEETINGS =
  /(?:^|\.)(?:zoom\.us|webex\.com|(?:teams|dialin\.teams)\.(?:microsoft|live)\.com|aka\.ms|(?:meet|calendar|support)\.google\.com|tel\.meet|gotomeeting\.com|meet\.jit\.si|calendly\.com|whereby\.com|w3\.org|schemas\.microsoft\.com)$/;

export async function readCalendar(visit: Visit): Promise<void> {
  if (visit.content.length > MAX_LENGTH) visit.budget.limitsHit.add("calendar length");
  const unfolded = textOf(visit.content.subarray(0, MAX_LENGTH)).replace(/\r?\n[ \t]/g, "");
  const whole = /END:V/i.test(unfolded);
  for (const [, name = "", parameters = "", value = ""] of unfolded.matchAll(LINE)) {
    if (!SHOWN.test(name)) continue;
    if (outOfTime(visit.budget)) return;
    if (/ENCODING=BASE64/i.test(parameters)) {
      const filename = /FILENAME="?([^";]*)/i.exec(parameters)?.[1] ?? "";
      const declaredType = /FMTTYPE="?([^";]*)/i.exec(parameters)?.[1]?.toLowerCase() ?? "";
      const content = Buffer.from(value, "base64");
      if (!(await visit.open({ name: filename, content, declaredType, holder: "document" }))) return;
      continue;
    }
    for (const { url } of linksInText(value.replace(/\\(.)/g, (_, char) => (/n/i.test(char) ? "\n" : char)))) {
      visit.link(url);
      if (whole && !MEETINGS.test(URL.parse(url)?.hostname ?? "")) visit.note("calendar_link", url);
    }
  }
}
