// npm run eval -- CORPUS_DIR
// Every message is scored by a model that saw neither its source nor its sender's domain. Prints Markdown.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { buildSync } from "esbuild";
import { packagePath } from "../../src/config/package.ts";
import { ANALYSER_FLAGS } from "../../src/config/v8-flags.ts";
import { noFacts } from "../../src/scoring/facts.ts";
import { decodeModel } from "../../src/scoring/model/shipped.ts";
import { createScorer } from "../../src/scoring/scorer.ts";
import { rate, type Scores, THREAT } from "../../src/scoring/verdict.ts";
import { corpusFolder, readCorpus } from "./corpus.ts";
import { FOLD_COUNT, foldOf, isCommercial, isModern } from "./sources.ts";
import { defaultScoring, type Prepared, prepare, train } from "./training.ts";
import { writtenExamples } from "./written.ts";

interface Result extends Pick<Prepared, "source" | "label"> {
  readonly scores: Scores;
}

function leaveOut(corpus: readonly Prepared[], written: readonly Prepared[], fold: number): Result[] {
  const tested = corpus.filter(({ source }) => foldOf(source) === fold);
  const senders = new Set(tested.map(({ sender }) => sender).filter(Boolean));
  const rest = corpus.filter(({ source, sender }) => foldOf(source) !== fold && !senders.has(sender));
  const scorer = createScorer(defaultScoring, null, decodeModel(train([...rest, ...written])));
  return tested.map(({ source, label, message }) => ({ source, label, scores: scorer.score(message, noFacts).scores }));
}

const threat = ({ scores }: Result) => rate(scores, true).threatScore;
const wanted = (results: readonly Result[]) => results.filter(({ label }) => label === "ham");
const unwanted = (results: readonly Result[]) => results.filter(({ label }) => label !== "ham");
const typeOf = ({ scores }: Result) => rate(scores, true).threatType;

function share(results: readonly Result[], matches: (result: Result) => boolean): string {
  return results.length === 0 ? "" : `${((100 * results.filter(matches).length) / results.length).toFixed(1)}%`;
}

function table(heading: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  console.log(`${[heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}\n`);
}

/** Over the mail labelled spam or phishing. Phishing that scored clean counts as an error too. */
function phishingF1(results: readonly Result[]): string {
  const typed = results.filter(({ label }) => label === "spam" || label === "phishing");
  const said = typed.filter((result) => typeOf(result) === "phishing");
  const right = said.filter(({ label }) => label === "phishing").length;
  return ((2 * right) / (said.length + typed.filter(({ label }) => label === "phishing").length)).toFixed(3);
}

function headline(name: string, results: readonly Result[]): string[] {
  const good = wanted(results);
  const limit = good.map(threat).sort((a, b) => b - a)[Math.floor(good.length / 100)] ?? 0;
  const flagged = (result: Result) => threat(result) >= THREAT;
  return [
    name,
    share(unwanted(results), (result) => threat(result) <= limit),
    share(unwanted(results), (result) => !flagged(result)),
    share(good, flagged),
    share(
      good.filter(({ source }) => isCommercial(source)),
      flagged,
    ),
    phishingF1(results),
  ];
}

/** Built and run as an analysis process is, since the loader that runs this script slows the source down. */
function printCpuTime(folder: string): void {
  const outfile = packagePath("dist/timing/timing.js");
  const entryPoints = [packagePath("scripts/model/timing.ts")];
  buildSync({ entryPoints, outfile, bundle: true, packages: "external", format: "esm", platform: "node" });
  execFileSync(process.execPath, [...ANALYSER_FLAGS, outfile, folder], { stdio: "inherit" });
  rmSync(dirname(outfile), { recursive: true });
}

const folder = corpusFolder();
printCpuTime(folder);

const corpus = prepare(await readCorpus(folder));
const written = prepare(await writtenExamples());
const results = Array.from({ length: FOLD_COUNT }, (_, fold) => leaveOut(corpus, written, fold)).flat();
const modern = results.filter(({ source }) => isModern(source));

table(
  ["Mail", "Missed at 1% flagged", "Missed at 50", "Wanted flagged", "Commercial flagged", "Phishing F1"],
  [
    headline(`Modern (${modern.length})`, modern),
    headline(
      "Modern, without the spam sent to list-nvdimm",
      modern.filter(({ source, label }) => source !== "list-nvdimm" || label === "ham"),
    ),
    headline(`All (${results.length})`, results),
  ],
);
table(
  ["Modern mail labelled", "Scored clean", "Scored spam", "Scored phishing"],
  ["ham", "spam", "phishing", "unwanted"].map((label) => [
    label,
    ...["clean", "spam", "phishing"].map(
      (type) => modern.filter((result) => result.label === label && typeOf(result) === type).length,
    ),
  ]),
);
table(
  ["Source", "Wanted", "Flagged", "Unwanted", "Missed"],
  [...new Set(results.map(({ source }) => source))].sort().map((source) => {
    const own = results.filter((result) => result.source === source);
    const [good, bad] = [wanted(own), unwanted(own)];
    return [
      source,
      good.length || "",
      share(good, (each) => threat(each) >= THREAT),
      bad.length || "",
      share(bad, (each) => threat(each) < THREAT),
    ];
  }),
);
