import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "sundew-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** An empty folder that is removed when the tests end. */
export function scratchFolder() {
  return mkdtempSync(join(root, "t-"));
}
