import type { ComponentChildren } from "preact";
import { number } from "./format.ts";

interface FigureProps {
  readonly label: string;
  readonly value: string;
  /** The class that colours its mark. */
  readonly series?: string;
  readonly href?: string;
  readonly children?: ComponentChildren;
}

/** One key figure. Put several in an element of class `figures`. */
export function Figure({ label, value, series, href, children }: FigureProps) {
  const content = (
    <>
      <span class={series && `key ${series}`}>{label}</span>
      <strong>{value}</strong>
      <small>{children}</small>
    </>
  );
  return href ? <a href={href}>{content}</a> : <div>{content}</div>;
}

/** `share` is from 0 to 1. */
export function Meter({ share, series = "" }: { readonly share: number; readonly series?: string }) {
  return (
    <span class={`meter ${series}`}>
      <span style={{ width: `${100 * (share || 0)}%` }} />
    </span>
  );
}

interface Rank {
  readonly label: ComponentChildren;
  readonly value: number;
  readonly href?: string;
  readonly series?: string;
}

/** A short list, each entry with a bar against the largest. */
export function Ranking({ ranks }: { readonly ranks: readonly Rank[] }) {
  const most = Math.max(...ranks.map((each) => each.value));
  return (
    <ol class="ranking">
      {ranks.map(({ label, value, href, series }, at) => (
        <li key={at}>
          <a href={href}>
            <span>{label}</span>
            <b>{number(value)}</b>
            <Meter share={value / most} series={series} />
          </a>
        </li>
      ))}
    </ol>
  );
}
