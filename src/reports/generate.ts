import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Failure } from "../config/failure.ts";
import { workerPath } from "../config/package.ts";
import type { Order, Product } from "./job.ts";

/** Generates a report on a thread of its own, which takes its libraries and its memory with it when it ends. */
export async function generate(order: Order, stop?: AbortSignal): Promise<Product> {
  const overdue = AbortSignal.timeout(order.settings.reports.timeout);
  const worker = new Worker(workerPath("report"), { workerData: order, execArgv: [] });
  try {
    const [product] = await once(worker, "message", { signal: AbortSignal.any(stop ? [overdue, stop] : [overdue]) });
    return product as Product;
  } catch (error) {
    if (!overdue.aborted) throw error;
    throw new Failure("unavailable", "It took longer than reports.timeout. Choose a shorter period, or raise that.");
  } finally {
    void worker.terminate();
  }
}
