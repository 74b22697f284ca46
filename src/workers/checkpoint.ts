import { parentPort, workerData } from "node:worker_threads";
import Database from "better-sqlite3";

const sqlite = new Database(workerData as string, { fileMustExist: true });
sqlite.pragma("synchronous = full");
parentPort?.on("message", () => parentPort?.postMessage(sqlite.pragma("wal_checkpoint(passive)")));
