import { SingleBar } from "cli-progress";

export interface Progress {
  advance(by?: number): void;
  stop(): void;
}

/** A bar on stderr. It shows only on a terminal, and only once the work has proved to be long. */
export function startProgress(label: string, total: number): Progress {
  const bar = new SingleBar({
    format: `${label} [{bar}] {percentage}%  {eta_formatted} left`,
    stream: process.stderr,
    clearOnComplete: true,
    linewrap: true,
    etaBuffer: 1000,
  });
  const started = performance.now();
  let done = 0;
  let shown = false;
  return {
    advance(by = 1) {
      done += by;
      if (shown) bar.update(Math.min(done, total));
      else if (total > 0 && performance.now() - started > 300) {
        shown = true;
        bar.start(total, done);
      }
    },
    stop: () => bar.stop(),
  };
}
