import { parentPort, workerData } from "node:worker_threads";
import Database from "better-sqlite3";
import { checkpoint } from "../store/checkpoints.ts";
import { connect } from "../store/connection.ts";

const connection = connect(new Database(workerData as string, { fileMustExist: true }));
connection.sqlite.pragma("synchronous = full");
parentPort?.on("message", () => parentPort?.postMessage(checkpoint(connection, "passive")));
