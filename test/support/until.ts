import { setTimeout as sleep } from "node:timers/promises";

/** Resolves with the first truthy result of `probe`. */
export async function until(probe, timeoutMs = 45_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const result = await probe();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${probe}`);
    await sleep(20);
  }
}
