// Opens a data folder as a later Sundew would, with the migrations in another folder.
import { writeSync } from "node:fs";
import { openDatabase } from "../../src/store/open.ts";

const [dataDir, migrations] = process.argv.slice(2);
writeSync(1, "begin\n");
const started = performance.now();
openDatabase(dataDir, false, migrations).close();
writeSync(1, `${performance.now() - started}\n`);
