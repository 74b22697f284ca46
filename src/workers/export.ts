import { PassThrough } from "node:stream";
import { workerData } from "node:worker_threads";
import { type ExportJob, writeExport } from "../analytics/export-file.ts";
import { runInBackground } from "../config/priority.ts";
import { connectReadOnly } from "../store/connection.ts";

runInBackground();

const { path, job } = workerData as { path: string; job: ExportJob };
const connection = connectReadOnly(path);
// Each row is read once, so a cache would only hold memory.
connection.sqlite.pragma("cache_size = -2000");
const output = new PassThrough();
output.pipe(process.stdout);
await writeExport(connection, job, output);
connection.sqlite.close();
