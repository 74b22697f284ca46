import { printable } from "./terminal.ts";

export function printTable(head: readonly string[], rows: readonly (readonly (string | number | null)[])[]): void {
  const lines = [
    head.map((each) => each.toUpperCase()),
    ...rows.map((row) => row.map((cell) => printable(String(cell ?? "-")))),
  ];
  const widths = head.map((_, at) => lines.reduce((widest, line) => Math.max(widest, line[at]?.length ?? 0), 0));
  const aligned = lines.map((line) =>
    line
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  console.log(aligned.join("\n"));
}
