import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { packagePath } from "../src/config/package.ts";
import { generatedFiles } from "./generated.ts";

for (const [name, content] of Object.entries(await generatedFiles())) {
  mkdirSync(dirname(packagePath(name)), { recursive: true });
  writeFileSync(packagePath(name), content);
}
