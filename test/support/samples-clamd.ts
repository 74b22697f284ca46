import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pingClamd } from "../../src/pipeline/clamd.ts";

/** The only thing that the test clamd takes for a virus. */
export const MARKER = "harmless marker for the sundew test signature";
export const SIGNATURE = "Sundew.Test.Marker.UNOFFICIAL";

/** A real clamd with one signature and a stream limit of 1 MB. Its socket's path is known before it starts. */
export function prepareClamd() {
  const folder = mkdtempSync(join(tmpdir(), "sundew-clamd-"));
  const socket = join(folder, "clamd.sock");
  const config = join(folder, "clamd.conf");
  writeFileSync(join(folder, "test.ndb"), `Sundew.Test.Marker:0:*:${Buffer.from(MARKER).toString("hex")}\n`);
  writeFileSync(
    config,
    `Foreground yes\nLocalSocket ${socket}\nDatabaseDirectory ${folder}\nTemporaryDirectory ${folder}\nStreamMaxLength 1M\n`,
  );
  let child;
  return {
    socket,
    async start() {
      child = spawn("clamd", ["--config-file", config], { stdio: "ignore" });
      while (!(await pingClamd({ socket, timeout: 1000 }))) {
        if (child.exitCode !== null) throw new Error(`clamd ended with status ${child.exitCode}`);
        await pause(25);
      }
    },
    signal: (name) => child.kill(name),
    async remove() {
      if (child?.kill("SIGKILL")) await once(child, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}
