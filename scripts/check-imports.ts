import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../src/config/package.ts";
import { importProblems } from "./import-rules.ts";

const files = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" }).filter((name) =>
  /\.tsx?$/.test(name),
);
const problems = importProblems(new Map(files.map((name) => [name, readFileSync(packagePath(`src/${name}`), "utf8")])));
console.log(problems.join("\n") || `The imports of ${files.length} files point the right way.`);
process.exitCode = problems.length > 0 ? 1 : 0;
