import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { packagePath } from "../../src/config/package.ts";
import { createAnalysers } from "../../src/pipeline/analysers.ts";
import { openTestCore } from "../support/core.ts";
import { until } from "../support/until.ts";

const IDLE_MS = 1000;

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("the pool of analysis processes", () => {
  let core;
  let analysers;
  const mail = { bytes: Buffer.alloc(0), packed: false, size: 0 };
  const whoAnswers = (input = {}) => analysers.run("analyse", mail, input);
  const whoAnswerMany = async (count) => [...new Set(await Promise.all(Array.from({ length: count }, whoAnswers)))];

  beforeEach(() => {
    core = openTestCore({ "analysis.processes": 2 });
    const entry = packagePath("test/support/plain-analyser.js");
    analysers = createAnalysers(core.settings, null, { entry, idleMs: IDLE_MS });
  });
  afterEach(async () => {
    analysers.stop();
    await core.close();
  });

  it("starts no second process because the first is slow to start", async () => {
    const first = whoAnswers();
    await sleep(600);
    expect(await whoAnswers()).to.equal(await first);
  });

  it("grows for a backlog, and keeps one process when that is over", async () => {
    const pids = await whoAnswerMany(200);
    expect(pids).to.have.length(2);
    await until(() => !pids.every(isRunning));
    await sleep(IDLE_MS / 2);
    expect(pids.filter(isRunning)).to.eql([await whoAnswers()]);
  });

  it("replaces its last process once that is idle and swollen", async function () {
    // Sundew reads the size of a process from /proc.
    if (process.platform !== "linux") this.skip();
    const swollen = await whoAnswers({ grow: 128 * 2 ** 20 });
    expect(await whoAnswers()).to.equal(swollen);
    await until(() => !isRunning(swollen));
    expect(await whoAnswers()).not.to.equal(swollen);
  });
});
