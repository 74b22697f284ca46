// Prints the CPU time that parsing and scoring take for each message of a corpus, warm-up included.
import { readFileSync } from "node:fs";
import { settingsWith } from "../../src/config/load.ts";
import { parseMessage } from "../../src/message/parse.ts";
import { noFacts } from "../../src/scoring/facts.ts";
import { createScorer } from "../../src/scoring/scorer.ts";
import { corpusFiles, corpusFolder } from "./corpus.ts";

const raws = corpusFiles(corpusFolder()).map((file) => readFileSync(file));
const scorer = createScorer(settingsWith().scoring, null);
const before = process.cpuUsage();
for (const raw of raws) scorer.score(await parseMessage(raw), noFacts);
const { user, system } = process.cpuUsage(before);
console.log(`Parsing and scoring: ${((user + system) / 1000 / raws.length).toFixed(2)} ms of CPU a message.\n`);
