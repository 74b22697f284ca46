import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../config/failure.ts";
import { runInBackground } from "../config/priority.ts";
import type { Order } from "../reports/job.ts";
import { produce } from "../reports/produce.ts";
import { connectReadOnly } from "../store/connection.ts";

runInBackground();

const order = workerData as Order;
try {
  const connection = connectReadOnly(order.path);
  const product = await produce(connection, order);
  connection.sqlite.close();
  parentPort?.postMessage(product);
} catch (cause) {
  // SQLite's errors lose their message on the way to another thread.
  throw new Error(messageOf(cause), { cause });
}
