// Each service's message. Text from mail goes only where the service reads no markup, and previews and mentions are
// off: a preview would fetch a link, and so tell the sender that the mail was read.
import type { Severity } from "../../scoring/verdict.ts";
import type { Content } from "../attempt.ts";
import type { Format } from "../tables.ts";
import type { Alert } from "./alert.ts";

type Render = (alert: Alert, link: string) => Content;

const OPEN = "Open in Sundew";
const DISCORD_MAX_CHARACTERS = 2000;
const DISCORD_SUPPRESS_EMBEDS = 1 << 2;
/** ntfy turns a longer message into an attachment. */
const NTFY_MAX_BYTES = 4095;

/** As many whole lines as fit. */
function fitted(lines: readonly string[], fits: (text: string) => boolean): string {
  const text = lines.join("\n");
  return fits(text) || lines.length === 0 ? text : fitted(lines.slice(0, -1), fits);
}

const slack: Render = ({ title, lines }, link) => {
  const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const plain = (text: string) => ({ type: "plain_text", text, emoji: false });
  const blocks = [
    { type: "header", text: plain(title) },
    { type: "section", text: plain(fitted(lines.map(escaped), (text) => text.length <= 3000)) },
    { type: "context", elements: [{ type: "mrkdwn", text: `<${escaped(link)}|${OPEN}>`, verbatim: true }] },
  ];
  return { body: JSON.stringify({ text: title, blocks, unfurl_links: false, unfurl_media: false }) };
};

const teams: Render = ({ title, lines, severity }, link) => {
  const color = { none: "Default", low: "Default", medium: "Warning", high: "Attention", critical: "Attention" };
  const content = {
    $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      { type: "TextBlock", text: title, weight: "Bolder", size: "Medium", color: color[severity], wrap: true },
      // A TextBlock or a FactSet would read Markdown. A TextRun does not.
      ...lines.map((text) => ({ type: "RichTextBlock", spacing: "Small", inlines: [{ type: "TextRun", text }] })),
    ],
    actions: [{ type: "Action.OpenUrl", title: OPEN, url: link }],
  };
  const attachments = [{ contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content }];
  return { body: JSON.stringify({ type: "message", attachments }) };
};

const discord: Render = ({ title, lines }, link) => {
  // Nothing in a code block is markup, except the backticks that would end it.
  const message = (text: string) => `**${title}**\n\`\`\`\n${text.replaceAll("`", "'")}\n\`\`\`\n[${OPEN}](<${link}>)`;
  const content = message(fitted(lines, (text) => message(text).length <= DISCORD_MAX_CHARACTERS));
  return {
    body: JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
    // Without it, Discord reports success for a message that it did not save.
    query: { wait: "true" },
  };
};

const ntfy: Render = ({ title, lines, severity }, link) => {
  const priority: Record<Severity, string> = { none: "2", low: "3", medium: "3", high: "4", critical: "4" };
  return {
    body: fitted(lines, (text) => Buffer.byteLength(text) <= NTFY_MAX_BYTES),
    headers: { "content-type": "text/plain; charset=utf-8", title, priority: priority[severity], click: link },
  };
};

export function chatContent(format: Exclude<Format, "json">, alert: Alert, publicUrl: string): Content {
  return { slack, teams, discord, ntfy }[format](alert, new URL(`${publicUrl}/console${alert.page}`).href);
}
