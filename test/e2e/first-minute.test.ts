import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { expect } from "chai";
import { binary, environmentFor, runCli, serve, startSundew } from "../support/appliance.ts";
import { needProgram } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";

const shell = async (script) => (await promisify(execFile)("sh", ["-c", script])).stdout;

/** Pastes the printed commands into a shell, and resolves with the emails that the last one lists. */
async function paste(printed) {
  const line = (start) => new RegExp(`^  (${start}[^\\r\\n]*)`, "m").exec(printed)[1];
  await shell(line("printf"));
  const key = await shell(`${line("KEY=")}; printf %s "$KEY"`);
  return until(async () => {
    const { data } = JSON.parse(await shell(`KEY=${key}; ${line("curl")}`));
    return data.length > 0 && data;
  });
}

describe("the first minute", () => {
  it("prints commands that send a message and read it back, and no key into a log", async function () {
    needProgram(this, "curl");
    const server = await serve();
    await until(() => server.output.stdout.includes("login-link"));
    expect(server.output.stdout).to.match(/trap-[0-9a-f]{8}@honeypot\.test/);
    expect(await paste(server.output.stdout))
      .to.have.length(1)
      .and.have.nested.property("[0].subject", "Hello");
    expect(server.output.stdout + server.output.stderr).to.not.include("sdw_");
    expect(await server.stop()).to.equal(0);

    const again = await serve({ dataDir: server.dataDir });
    await again.stop();
    expect(again.output.stdout).to.include("is running").and.not.include("printf");
    expect((await runCli(["honeypots", "list", "--json"], server)).json).to.have.length(1);
  });

  it("prints a working admin key to a terminal", async function () {
    needProgram(this, "curl");
    needProgram(this, "script");
    if (process.platform !== "linux") this.skip();
    const terminal = spawn("script", ["-qec", `"${process.execPath}" "${binary}" serve`, "/dev/null"], {
      env: environmentFor(scratchFolder()),
    });
    let printed = "";
    terminal.stdout.on("data", (chunk) => {
      printed += chunk;
    });
    try {
      await until(() => printed.includes("login-link"));
      expect(printed).to.match(/KEY=sdw_[0-9a-f]{48}/);
      expect(await paste(printed)).to.have.length(1);
    } finally {
      terminal.stdin.write("\x03");
      await once(terminal, "close");
    }
  });

  it("sets up a domain with init", async () => {
    const dataDir = scratchFolder();
    const { json } = await runCli(["init", "--domain", "Bücher.test", "--json"], { dataDir });
    expect(json.dns_records[0]).to.equal("xn--bcher-kva.test. IN MX 10 mail.xn--bcher-kva.test.");
    expect(statSync(json.config).mode & 0o777).to.equal(0o600);
    const written = readFileSync(json.config, "utf8");

    const sundew = await startSundew({ dataDir, key: json.key });
    expect(await sundew.api.data("GET", "/v1/api-keys")).to.have.length(1);
    await sundew.stop();
    expect(sundew.output.stdout).to.include("as mail.xn--bcher-kva.test");

    const again = await runCli(["init", "--domain", "other.test"], { dataDir });
    expect([again.code, readFileSync(json.config, "utf8")]).to.eql([1, written]);
  });

  describe("a start that fails gives one line with the cause and the fix", () => {
    async function failure(options) {
      const { code, stderr } = await runCli(["serve"], options);
      expect(code).to.equal(1);
      expect(stderr).to.match(/^sundew: [^\n]+\n$/);
      return stderr;
    }

    for (const side of ["smtp", "http"]) {
      it(`for an ${side} port in use`, async () => {
        const holder = createServer().listen(0, "127.0.0.1").unref();
        await once(holder, "listening");
        const { port } = holder.address();
        expect(await failure({ settings: { [`${side}.port`]: port } })).to.match(
          new RegExp(`${port}.*in use.*${side}.port`, "i"),
        );
        holder.close();
      });
    }

    it("for a folder that can't be written", async () => {
      const file = join(scratchFolder(), "file");
      writeFileSync(file, "");
      expect(await failure({ dataDir: join(file, "data") })).to.match(
        /Cannot write to the data folder.*SUNDEW_DATA_DIR/,
      );
    });

    it("for a bad setting, before anything is created", async () => {
      const dataDir = scratchFolder();
      writeFileSync(join(dataDir, "sundew.yaml"), "smtp:\n  max_message_size: large\n");
      expect(await failure({ dataDir })).to.match(/line 2: smtp.max_message_size must be a size such as 50 MB/);
      expect(existsSync(join(dataDir, "sundew.db"))).to.equal(false);
    });

    it("for a database from a newer version", async () => {
      const dataDir = scratchFolder();
      new Database(join(dataDir, "sundew.db")).exec("pragma user_version = 99").close();
      expect(await failure({ dataDir })).to.match(/newer Sundew.*Upgrade/);
    });

    it("for a second server on the same folder", async () => {
      const first = await serve();
      expect(await failure({ dataDir: first.dataDir })).to.match(/Another Sundew is running.*Stop it/);
      await first.stop();
    });
  });
});
