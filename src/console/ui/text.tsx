import type { ComponentChildren } from "preact";
import { defang } from "../../message/defang.ts";
import { revealed, shortTime, type TimeStyle, time, words } from "./format.ts";

/** Text that a sender wrote. It can neither reorder nor paint over what stands around it. */
export function Foreign({ text, or = "" }: { readonly text: string | null; readonly or?: string }) {
  return text ? <bdi>{revealed(text)}</bdi> : <span class="faint">{or}</span>;
}

/** A link, host or address from mail, in a form that nothing will open. */
export function Defanged({ text }: { readonly text: string }) {
  return <code dir="ltr">{revealed(defang(text))}</code>;
}

interface TimeProps {
  readonly at: string | null | undefined;
  readonly as?: TimeStyle;
  readonly or?: string;
}

export function Time({ at, as, or = "Never" }: TimeProps) {
  if (!at) return <span class="faint">{or}</span>;
  return (
    <time dateTime={at} title={time(at, "full")}>
      {as ? time(at, as) : shortTime(at)}
    </time>
  );
}

/** The server's own prose, which puts code in backticks. */
export function Prose({ text }: { readonly text: string }) {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}

const tones = {
  good: "active ok pass clean completed delivered sent resolved",
  warn: "warning softfail permerror suspended paused phishing high failing investigating acknowledged",
  bad: "failed fail malware infected critical open expired down listed",
  info: "pending generating spam",
};

const toneOf = (value: string) =>
  Object.entries(tones).find(([, values]) => values.split(" ").includes(value))?.[0] ?? "plain";

/** A state or a verdict, in the colour that it has everywhere. */
export function Badge({ value, children }: { readonly value: string; readonly children?: ComponentChildren }) {
  return <span class={`badge ${toneOf(value)}`}>{children ?? (value === "ok" ? "OK" : words(value))}</span>;
}

export function Tags({ values }: { readonly values: readonly string[] }) {
  return (
    <span class="tags">
      {values.map((value) => (
        <bdi key={value}>{revealed(value)}</bdi>
      ))}
    </span>
  );
}

/** A cell or an item of two lines. */
export function Pair({ children, under }: { readonly children: ComponentChildren; readonly under: ComponentChildren }) {
  return (
    <span class="pair">
      <span>{children}</span>
      <small>{under}</small>
    </span>
  );
}
