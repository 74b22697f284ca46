// Installs Sundew outside the checkout, as a user would. The packages come from the registry that npm is set to.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "chai";
import { packagePath, version } from "../../src/config/package.ts";
import { apiClient } from "../support/api.ts";
import { environmentFor } from "../support/appliance.ts";
import { mailWithFiles } from "../support/mail.ts";
import { zip } from "../support/samples.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sendMail } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";

describe("an installed package", function () {
  this.timeout(1_800_000);
  const source = scratchFolder();
  const prebuilds = scratchFolder();
  // What `npm run` adds would let the installs find the checkout's own tools.
  const env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
    ),
    PATH: process.env.PATH.split(":")
      .filter((folder) => !folder.includes("node_modules/.bin"))
      .join(":"),
    SCARF_ANALYTICS: "false",
    npm_config_better_sqlite3_local_prebuilds: prebuilds,
  };
  const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;
  const npm = (cwd, ...args) => run(cwd, "npm", ...args, "--no-audit", "--no-fund", "--prefer-offline");

  before(async () => {
    // The checkout's SQLite binary is offered as the prebuilt one, which saves compiling it three times.
    const sqlite = packagePath("node_modules/better-sqlite3");
    const release = JSON.parse(readFileSync(join(sqlite, "package.json"), "utf8")).version;
    const name = `better-sqlite3-v${release}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
    await run(sqlite, "tar", "-czf", join(prebuilds, name), "build/Release/better_sqlite3.node");

    // A repository of the files as they are now, committed or not.
    const files = await run(packagePath(""), "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const file of files.split("\0").filter((each) => each && existsSync(packagePath(each)))) {
      cpSync(packagePath(file), join(source, file));
    }
    await run(source, "git", "init", "--quiet");
    await run(source, "git", "add", "--all");
    await run(
      source,
      "git",
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@sundew.test",
      "commit",
      "--quiet",
      "-m",
      "Test",
    );
  });

  async function expectWorking(sundew) {
    const options = { cwd: scratchFolder(), env: environmentFor(scratchFolder()) };
    const cli = async (...args) => (await promisify(execFile)(sundew, args, options)).stdout.trim();
    expect(await cli("--version")).to.equal(version);
    const server = execFile(sundew, ["serve"], options);
    const ended = once(server, "close");
    try {
      let log = "";
      server.stderr.on("data", (chunk) => {
        log += chunk;
      });
      const ready = JSON.parse((await until(() => /^.*"msg":"ready".*$/m.exec(log)))[0]);
      const key = await cli("keys", "create", "--name", "test", "--permissions", "admin");
      const api = await apiClient(`http://127.0.0.1:${ready.http_port}`, key);

      await cli("honeypots", "add", "trap@honey.test");
      const raw = mailWithFiles([{ filename: "a.zip", content: zip({ "a.txt": "text" }) }], { Subject: "Привет 你好" });
      expect(await sendMail({ port: ready.smtp_port, to: "trap@honey.test", raw })).to.match(/^250/);
      const email = await until(async () => (await api.data("GET", "/v1/emails"))[0]);
      expect(email).to.include({ subject: "Привет 你好", analysis: "complete" });

      const period = {
        start: new Date(Date.now() - 3_600_000).toISOString(),
        end: new Date(Date.now() + 1000).toISOString(),
      };
      const { report_id } = await api.data("POST", "/api/v1/reports/generate", {
        type: "incident_report",
        format: "pdf",
        period,
      });
      await until(async () => (await api.data("GET", `/api/v1/reports/${report_id}`)).status !== "generating");
      expect((await api.get(`/v1/reports/${report_id}/download`)).bytes.toString("latin1", 0, 5)).to.equal("%PDF-");

      expect((await api.get("/swagger/")).status).to.equal(200);
      const script = /<script[^>]* src="([^"]+)"/.exec((await api.get("/console/")).body)?.[1];
      expect(script, "the console's script").to.be.a("string");
      const { headers } = await api.get(new URL(script, "http://localhost/console/").pathname);
      expect(headers.get("content-type")).to.include("javascript");
      await cli("backup", "one.backup");
      expect(await cli("verify", "one.backup")).to.include("is sound");
    } finally {
      server.kill();
    }
    expect((await ended)[0]).to.equal(0);
  }

  it("works from an npm pack tarball, installed globally", async () => {
    const [folder, prefix] = [scratchFolder(), scratchFolder()];
    await npm(packagePath(""), "pack", "--pack-destination", folder);
    await npm(folder, "install", "--global", "--prefix", prefix, `./sundew-${version}.tgz`);
    await expectWorking(join(prefix, "bin", "sundew"));
  });

  it("works from a git URL", async () => {
    const folder = scratchFolder();
    await npm(folder, "install", "--prefix", folder, `git+file://${source}`);
    await expectWorking(join(folder, "node_modules", ".bin", "sundew"));
  });
});
