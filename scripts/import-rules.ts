// Imports point one way, and never in a circle. docs/architecture.md explains the layers.
import { posix } from "node:path";

/** From the top. A folder may import from any later layer. */
const layers = [
  ["cli", "workers", "console"],
  ["demo"],
  ["appliance"],
  ...["operations", "reports", "analytics", "intel", "emails", "events", "honeypots", "access"].map((each) => [each]),
  ["smtp", "pipeline"],
  ["http"],
  ["store", "outbound"],
  ["dns"],
  ["scoring"],
  ["message"],
  ["config"],
];

const partOf = (file: string) => file.replace(/[/.].*/, "");
const layerOf = (file: string) => layers.findIndex((layer) => layer.includes(partOf(file)));

/** `sources` maps each path under src/ to its text. */
export function importProblems(sources: ReadonlyMap<string, string>): string[] {
  const imports = new Map(
    [...sources].map(([file, text]) => {
      const named = [...text.matchAll(/(?:\bfrom|\bimport\(?)\s*"(\.[^"]+\.tsx?)"/g)];
      return [file, named.map(([, path = ""]) => posix.join(posix.dirname(file), path))];
    }),
  );
  const problems: string[] = [];
  for (const [file, targets] of imports) {
    if (layerOf(file) < 0) problems.push(`${file} is in no layer`);
    for (const target of targets) {
      const allowed = partOf(target) === partOf(file) || layerOf(target) > layerOf(file);
      if (!allowed) problems.push(`${file} may not import ${target}`);
    }
  }

  const cleared = new Set<string>();
  const visit = (file: string, trail: readonly string[]): void => {
    if (trail.includes(file)) problems.push(`cycle: ${[...trail.slice(trail.indexOf(file)), file].join(" → ")}`);
    else if (!cleared.has(file)) for (const target of imports.get(file) ?? []) visit(target, [...trail, file]);
    cleared.add(file);
  };
  for (const file of imports.keys()) visit(file, []);
  return problems;
}
