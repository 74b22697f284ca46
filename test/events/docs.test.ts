import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "chai";
import { loadSettings } from "../../src/config/load.ts";
import { packagePath } from "../../src/config/package.ts";
import { startSundew } from "../support/appliance.ts";
import { needProgram } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { cleanUp, later } from "./harness.ts";

describe("docs/webhooks.md", () => {
  const page = readFileSync(packagePath("docs/webhooks.md"), "utf8");
  const blocks = (language) =>
    [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)\n\`\`\`$`, "gms"))].map(([, text]) => text);
  afterEach(cleanUp);

  it("has a receiver and calls that work as shown", async function () {
    for (const program of ["bash", "curl", "jq"]) needProgram(this, program);
    const anyPort = 'listen(0, "127.0.0.1", function () { console.log(this.address().port); })';
    const code = blocks("js")[0].replace('listen(9000, "127.0.0.1")', anyPort);
    const receiver = spawn(process.execPath, ["--input-type=module", "-e", code], { cwd: packagePath(".") });
    later(() => receiver.kill());
    const port = Number.parseInt(String((await once(receiver.stdout, "data"))[0]), 10);
    let printed = "";
    receiver.stdout.on("data", (chunk) => {
      printed += chunk;
    });

    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, "sundew.yaml"), blocks("yaml")[0]);
    const sundew = await startSundew({ dataDir });
    later(sundew.stop);
    const lines = blocks("console").flatMap((block) => block.split("\n"));
    const script = lines
      .flatMap((line) => (line.startsWith("$ ") ? line.slice(2) : []))
      .join("\n")
      .replace("http://127.0.0.1:8025", sundew.url)
      .replace("127.0.0.1:9000", `127.0.0.1:${port}`)
      // The appliance's own warnings would otherwise be sent to that name.
      .replace('"format": "ntfy"', '"format": "ntfy", "status": "disabled"');
    const env = { ...process.env, KEY: sundew.key, no_proxy: "*" };
    const { stdout } = await promisify(execFile)("bash", ["-e", "-o", "pipefail", "-c", script], { env });
    expect(stdout.trimEnd().split("\n")).to.eql(lines.filter((line) => !line.startsWith("$ ")));
    await until(() => printed.startsWith("webhook.test evt_"));
  });

  it("has syslog settings that load", () => {
    const file = join(scratchFolder(), "sundew.yaml");
    writeFileSync(file, blocks("yaml")[1]);
    expect(loadSettings(file, {}).syslog).to.include({ format: "cef", audit: true, min_score: 50 });
  });
});
