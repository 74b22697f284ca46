// The receiver has a thread of its own, so that nothing the rest of the program does can keep a sender waiting.
import { Worker } from "node:worker_threads";
import { workerPath } from "../config/package.ts";
import type { Settings } from "../config/settings.ts";
import type { Arrival } from "../pipeline/queue.ts";
import type { DeliveryOutcome } from "../smtp/hooks.ts";
import type { ReceiverStats } from "../smtp/receiver.ts";
import type { Restrictions } from "./admission.ts";
import { type Call, link } from "./link.ts";

/** What the main thread does for the receiver. */
export interface MainSide {
  accept(arrival: Arrival): Promise<DeliveryOutcome>;
  postmaster(domain: string): Promise<number>;
  unknownRecipient(attempt: { readonly recipient: string; readonly ip: string }): void;
}

export interface Listening {
  readonly host: string;
  readonly port: number;
  readonly hostname: string;
  readonly certFile: string;
}

/** What the receiver's thread does for the main one. */
export interface ReceiverSide {
  listen(settings: Settings): Promise<Listening>;
  restrict(restrictions: Restrictions): void;
  stats(): ReceiverStats | undefined;
  stop(graceMs: number): Promise<void>;
}

export interface SmtpThread {
  readonly call: Call<ReceiverSide>;
  /** The share of the time since the last call for which the thread was busy. */
  load(): number;
  terminate(): Promise<unknown>;
}

/** An error that ends the thread ends the process too: an appliance that takes no mail must not look alive. */
export function startSmtpThread(main: MainSide): SmtpThread {
  // Little of what it allocates outlives a command, so a larger young generation would only hold memory.
  const resourceLimits = { maxYoungGenerationSizeMb: 12 };
  const worker = new Worker(workerPath("receiver"), { execArgv: [], resourceLimits });
  let last = worker.performance.eventLoopUtilization();
  return {
    call: link<ReceiverSide>(worker, main),
    load() {
      const before = last;
      last = worker.performance.eventLoopUtilization();
      return worker.performance.eventLoopUtilization(last, before).utilization;
    },
    terminate: () => worker.terminate(),
  };
}
