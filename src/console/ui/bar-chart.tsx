// Stacked bars made of plain elements: they follow the theme and the width by CSS alone, and each bar is a link.
import { useState } from "preact/hooks";
import { compact, number, words } from "./format.ts";

export interface Bar {
  readonly title: string;
  /** Its label on the axis. */
  readonly tick: string;
  readonly href: string;
  /** By series, from the bottom. */
  readonly values: Readonly<Record<string, number>>;
}

const LINES = 4;
const TICKS = 6;

const totalOf = (bar: Bar) => Object.values(bar.values).reduce((sum, value) => sum + value, 0);

/** The smallest round step with which the lines cover `most`. */
function stepFor(most: number): number {
  const least = Math.max(1, most / LINES);
  const power = 10 ** Math.floor(Math.log10(least));
  const steps = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10].map((each) => each * power);
  return steps.find((each) => each >= least && Number.isInteger(each)) ?? least;
}

export function BarChart({ label, bars }: { readonly label: string; readonly bars: readonly Bar[] }) {
  // One bar is in the tab order, and the arrow keys reach the others.
  const [focused, setFocused] = useState(Number.POSITIVE_INFINITY);
  const step = stepFor(Math.max(...bars.map(totalOf)));
  const every = Math.ceil(bars.length / TICKS);

  function move(event: KeyboardEvent, bar: Element) {
    const next = { ArrowLeft: bar.previousElementSibling, ArrowRight: bar.nextElementSibling }[event.key];
    if (next instanceof HTMLElement) next.focus();
  }

  return (
    <figure class="chart" aria-label={label}>
      <div class="lines" aria-hidden="true">
        {Array.from({ length: LINES + 1 }, (_, at) => (
          <span key={at} data-value={compact((LINES - at) * step)} />
        ))}
      </div>
      <div class="bars">
        {bars.map((bar, at) => (
          <a
            key={at}
            href={bar.href}
            class={at < bars.length / 2 ? "early" : "late"}
            data-tick={at % every === every >> 1 ? bar.tick : undefined}
            tabIndex={at === Math.min(focused, bars.length - 1) ? 0 : -1}
            onFocus={() => setFocused(at)}
            onKeyDown={(event) => move(event, event.currentTarget)}
          >
            {Object.entries(bar.values).map(([name, value]) => (
              <i key={name} class={name} style={{ height: `${(100 * value) / (step * LINES)}%` }} />
            ))}
            <Tip bar={bar} />
          </a>
        ))}
      </div>
    </figure>
  );
}

/** Always there, as the name of its bar, and shown on hover and focus. */
function Tip({ bar }: { readonly bar: Bar }) {
  return (
    <span class="tip">
      <strong>
        {bar.title} <b>{number(totalOf(bar))}</b>
      </strong>
      {Object.entries(bar.values)
        .reverse()
        .map(([name, value]) => (
          <span key={name} class={`key ${name}`}>
            {words(name)} <b>{number(value)}</b>
          </span>
        ))}
    </span>
  );
}
