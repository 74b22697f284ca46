import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../config/failure.ts";
import { runInBackground } from "../config/priority.ts";
import { connectReadOnly } from "../store/connection.ts";
import { addSearchFunctions, Overdue } from "../store/functions.ts";
import type { ReadReply, ReadRequest } from "../store/readers.ts";

runInBackground();

const connection = connectReadOnly(workerData as string);
const setDeadline = addSearchFunctions(connection.sqlite);
const onOneSnapshot = connection.sqlite.transaction((queries: ReadRequest["queries"]) =>
  queries.map(({ sql, parameters }) => connection.statement(sql).all(parameters)),
);

function answer(request: ReadRequest): ReadReply {
  try {
    setDeadline(request.deadlineMs);
    return { results: onOneSnapshot(request.queries) };
  } catch (error) {
    return { error: messageOf(error), overdue: error instanceof Overdue };
  }
}

parentPort?.on("message", (request: ReadRequest) => parentPort?.postMessage(answer(request)));
