import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "chai";
import { cleanUp, later } from "../events/harness.ts";
import { apiClient } from "../support/api.ts";
import { binary, environmentFor, runCli } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sendMail } from "../support/smtp-client.ts";

const anyPorts = ["--http-port", "0", "--smtp-port", "0"];

async function startDemo(cwd, env) {
  const child = spawn(process.execPath, [binary, "demo", ...anyPorts, "--json"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "close").then(([code]) => code);
  const stop = () => {
    child.kill("SIGINT");
    return exited;
  };
  later(stop);
  for await (const line of createInterface({ input: child.stdout })) return { ...JSON.parse(line), stop };
  throw new Error(`The demo ended with ${await exited}`);
}

describe("sundew demo", () => {
  afterEach(cleanUp);

  it("serves its sample data from a folder of its own, and uses it again", async function () {
    this.timeout(240_000);
    const [cwd, real] = [scratchFolder(), scratchFolder()];
    // Settings that would stop any command which read them.
    writeFileSync(join(real, "sundew.yaml"), "no_such_setting: 1");
    const env = environmentFor(real, { "syslog.url": "not a URL" });
    const demo = await startDemo(cwd, env);
    expect([readdirSync(cwd), readdirSync(real)]).to.eql([["data-demo"], ["sundew.yaml"]]);

    const api = await apiClient(demo.url, demo.key);
    expect((await api.get("/v1/emails")).body.pagination.total)
      .to.equal(demo.emails)
      .and.be.above(2700);
    for (const feed of ["ips.txt", "domains.txt", "urls.txt", "hashes.txt"]) {
      const { status, body } = await api.get(`/v1/feeds/${feed}`);
      expect(status, feed).to.equal(200);
      expect(body, feed).to.match(/^[^#\s]/m);
    }
    const token = new URL(demo.login_url).hash.split("=")[1];
    expect((await api.as(null).data("POST", "/v1/auth/verify", { token })).user.role).to.equal("admin");
    expect(await sendMail({ port: demo.smtp_port, to: "info@fernhollow.example", raw: plainMail() })).to.match(/^250/);
    await api.data("PATCH", "/v1/honeypots/hp_0000000001", { description: "Mine" });

    const beside = await runCli(["demo", "--data-dir", demo.data_dir, ...anyPorts, "--reset"]);
    expect([beside.code, beside.stderr]).to.satisfy(
      ([code, text]) => code === 1 && text.includes("Another Sundew is running"),
    );
    expect(await demo.stop()).to.equal(0);

    const again = await startDemo(cwd, env);
    expect(again.emails - demo.emails).to.be.within(0, 10);
    const kept = await (await apiClient(again.url, demo.key)).data("GET", "/v1/honeypots/hp_0000000001");
    expect(kept.description).to.equal("Mine");
  });

  it("leaves a real data folder alone, even with --reset", async () => {
    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, "sundew.db"), "precious");
    const { code, stderr } = await runCli(["demo", "--data-dir", dataDir, ...anyPorts, "--reset"]);
    expect([code, readdirSync(dataDir)]).to.eql([1, ["sundew.db"]]);
    expect(stderr).to.include("not the demo's");
  });
});
