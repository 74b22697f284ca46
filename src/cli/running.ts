import type { Appliance } from "../appliance.ts";
import type { Log } from "../config/log.ts";

/** Resolves once a signal has stopped the appliance. Call it before the start, so that no signal is missed. */
export function stopOnSignal(starting: Promise<Appliance>, log: Log): Promise<void> {
  return new Promise((resolve) => {
    let stopping = false;
    const stop = (signal: string) => {
      // npm and a terminal each pass on the same Ctrl-C.
      if (stopping) return;
      stopping = true;
      log.info({ signal }, "stopping");
      // Whatever is still open by then, all that was acknowledged is on disk.
      setTimeout(() => process.exit(), 7500).unref();
      starting.then((appliance) => appliance.stop()).then(resolve, resolve);
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
