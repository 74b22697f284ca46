// npm run train-model -- CORPUS_DIR
import { writeFileSync } from "node:fs";
import { packagePath } from "../../src/config/package.ts";
import { MODEL_FILE } from "../../src/scoring/model/shipped.ts";
import { corpusFolder, readCorpus } from "./corpus.ts";
import { prepare, train } from "./training.ts";
import { writtenExamples } from "./written.ts";

const corpus = await readCorpus(corpusFolder());
const written = await writtenExamples();
const model = train(prepare([...corpus, ...written]));
writeFileSync(packagePath(MODEL_FILE), model);
console.log(
  `${MODEL_FILE}: ${model.length} bytes, from ${corpus.length} real and ${written.length} model-written messages`,
);
