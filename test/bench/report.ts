export const median = (values) => percentile(values, 0.5);

export const medianOf = (results, name) => median(results.map((each) => each[name]));

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** Three significant digits are more than one machine repeats. */
export const figure = (value) =>
  typeof value === "number" ? Number(value.toPrecision(3)).toLocaleString("en") : value;

/** The median and the range of one side's rate over that of the peer in the same round. */
export function ratios(rounds, side) {
  const all = rounds.map((each) => each[side] / each.peer);
  return `${figure(median(all))}× (${figure(Math.min(...all))} to ${figure(Math.max(...all))})`;
}

/** Results go to stdout as Markdown, and progress to stderr. */
export function printTable(title, head, rows) {
  const line = (cells) => `| ${cells.map((cell) => figure(cell ?? "")).join(" | ")} |`;
  console.log(`\n### ${title}\n\n${[line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n")}`);
}

export const progress = (text) => console.error(`… ${text}`);

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Runs `work` so many times, one after another, and resolves with its results. */
export async function repeat(times, work) {
  const results = [];
  for (let run = 0; run < times; run++) results.push(await work(run));
  return results;
}
