// The inside of an analysis process. Its first message is its setup. Jobs then run one at a time, so that the parent
// knows which one hung or crashed; only `trace`, which waits for DNS, runs beside the others.
import { messageOf } from "../config/failure.ts";
import type { JobReply, JobRequest, Jobs, Setup } from "./jobs.ts";

export function serveJobs(create: (setup: Setup) => Jobs): void {
  // A terminal or an init system signals the whole group. The parent decides when this process ends.
  process.on("SIGINT", () => {}).on("SIGTERM", () => {});
  process.on("disconnect", () => process.exit());

  let jobs: Jobs;
  let last = Promise.resolve();

  async function perform({ id, name, mail, input }: JobRequest): Promise<void> {
    const reply: JobReply = await jobs[name](mail, input as never).then(
      (output) => ({ id, output }),
      (error: unknown) => ({ id, error: messageOf(error) }),
    );
    process.send?.(reply, undefined, undefined, () => {});
  }

  process.on("message", (message: Setup | JobRequest) => {
    if ("settings" in message) {
      jobs = create(message);
      process.send?.("ready");
    } else if (message.name === "trace") {
      void perform(message);
    } else {
      last = last.then(() => perform(message));
    }
  });
}
