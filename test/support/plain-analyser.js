// An analysis process that is slow to start, and answers each job with its process id. A job can make it grow.
import { setTimeout as sleep } from "node:timers/promises";

const hoard = [];
const ready = sleep(700);

process.on("message", async ({ id, input }) => {
  await ready;
  if (input?.grow) hoard.push(Buffer.alloc(input.grow, 1));
  process.send(id === undefined ? "ready" : { id, output: process.pid });
});
