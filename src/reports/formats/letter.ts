// The mail that a report is attached to. It quotes no captured mail, so that no filter takes it for what it describes.
import type { Report } from "../content/model.ts";
import { keyFigures } from "../content/sections/summary.ts";
import { period, shown } from "../content/wording.ts";
import type { Letter } from "../job.ts";
import { themeNamed } from "../themes.ts";

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function letterOf(report: Report): Letter {
  const { title, timezone } = report;
  const when = period(report.span, timezone);
  const figures = keyFigures(report.totals).map(({ label, kind, value, change }) => ({
    label,
    value: shown(value, kind, timezone),
    change: typeof change === "number" ? `${shown(change, "change", timezone)} on the period before` : "",
  }));
  const advice = report.sections
    .flatMap((section) => section.blocks)
    .flatMap((block) => (block.kind === "table" && block.view?.kind === "advice" ? block.rows : []))
    .map((row) => String(row.title));
  const heading = `${when} (${timezone})${report.scope ? `, only ${report.scope}` : ""}`;
  const closing = "The full report is attached. Honeypot addresses are masked in it.";

  const text = [
    `${title}\n${heading}`,
    figures.map(({ label, value, change }) => `${label}: ${value}${change && ` (${change})`}`).join("\n"),
    advice.map((each) => `- ${each}`).join("\n"),
    closing,
  ];
  const cells = figures.map(
    ({ label, value, change }) =>
      `<tr><td>${label}</td><td align="right"><b>${escaped(value)}</b></td><td style="color:#66727a">${change}</td></tr>`,
  );
  const html = `<div style="font:15px/1.5 sans-serif;color:#1c2429;max-width:560px">
<h2 style="margin:0;color:${themeNamed(report.theme).accent}">${escaped(title)}</h2>
<p style="margin-top:0;color:#66727a">${escaped(heading)}</p>
<table cellpadding="5">${cells.join("\n")}</table>
<ul>${advice.map((each) => `<li>${escaped(each)}</li>`).join("\n")}</ul>
<p>${closing}</p></div>`;
  return { subject: `${title}: ${when}`.replace(/\s+/g, " "), text: `${text.filter(Boolean).join("\n\n")}\n`, html };
}
