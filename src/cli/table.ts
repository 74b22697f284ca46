import Table from "cli-table3";
import { printable } from "./terminal.ts";

const borders =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const chars = { ...Object.fromEntries(borders.split(" ").map((name) => [name, ""])), middle: "  " };
/** cli-table3 lays a table out in time that grows faster than its rows, so a long one is printed in parts. */
const ROWS_AT_ONCE = 500;

export function printTable(head: readonly string[], rows: readonly (readonly (string | number | null)[])[]): void {
  const style = { head: [], border: [], "padding-left": 0, "padding-right": 0 };
  for (let start = 0; start === 0 || start < rows.length; start += ROWS_AT_ONCE) {
    const table = new Table({ head: start === 0 ? head.map((each) => each.toUpperCase()) : [], chars, style });
    table.push(
      ...rows.slice(start, start + ROWS_AT_ONCE).map((row) => row.map((cell) => printable(String(cell ?? "-")))),
    );
    console.log(table.toString().replace(/ +$/gm, ""));
  }
}
