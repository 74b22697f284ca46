import { expect } from "chai";
import { cliCaller } from "../../src/access/permissions.ts";
import { createLog } from "../../src/config/log.ts";
import { packagePath } from "../../src/config/package.ts";
import { honeypotIds } from "../../src/honeypots/ids.ts";
import { removeHoneypots } from "../../src/honeypots/removal.ts";
import { createAnalysers } from "../../src/pipeline/analysers.ts";
import { createLocator } from "../../src/pipeline/geoip.ts";
import { createLedger } from "../../src/pipeline/ledger.ts";
import { MAX_LAG_MS, TRICKLE_MS } from "../../src/pipeline/pace.ts";
import { startPipeline } from "../../src/pipeline/pipeline.ts";
import { enqueue, heaviestNetworks, measureBacklog, queuedAfter } from "../../src/pipeline/queue.ts";
import { loadEntry } from "../../src/pipeline/rows.ts";
import { packMessage } from "../../src/store/packing.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot, openTestCore } from "../support/core.ts";
import { plainMail } from "../support/mail.ts";
import { until } from "../support/until.ts";

async function arrival(subject, body = "Hello.", network = "127.0.0.1") {
  const envelope = {
    from: "a@example.test",
    recipients: ["trap@honey.test"],
    ip: network,
    port: 1,
    helo: "a.test",
    tls: null,
    oddities: [],
  };
  return {
    envelope,
    network,
    honeypots: [1],
    ...(await packMessage(Buffer.from(plainMail({ Subject: subject, body })))),
  };
}

describe("the pipeline", () => {
  let core;
  let analysers;
  let pipeline;
  let receiverLoad = 0;
  const emails = () => core.store.all(db.selectFrom("emails").selectAll().orderBy("id"));
  const drained = () => until(() => measureBacklog(core.store).messages === 0);
  const queue = async (...arrivals) => {
    for (const each of await Promise.all(arrivals)) await core.store.write((tx) => enqueue(tx, each, 0));
  };
  function start(ledger = core.ledger) {
    analysers = createAnalysers(core.settings, null, { entry: packagePath("test/support/fickle-analyser.js") });
    pipeline = startPipeline({
      ...core,
      ledger,
      analysers,
      log: createLog("silent"),
      receiverLoad: () => receiverLoad,
      locator: createLocator(core.settings.geoip),
    });
  }
  afterEach(async () => {
    await pipeline?.stop(0);
    analysers?.stop();
    await core.close();
    pipeline = undefined;
    receiverLoad = 0;
  });

  for (const [order, settings, reason] of [
    ["CRASH", {}, /SIGKILL/],
    ["HANG", { "analysis.timeout": "3s" }, /more than 3 s/],
    ["EAT", { "analysis.max_memory": "300 MB" }, /more than 300 MB/],
  ]) {
    it(`records a message as partial when it makes a process ${order.toLowerCase()}, and harms no other`, async () => {
      core = openTestCore({ "analysis.processes": 1, ...settings });
      await queue(arrival("before"), arrival("poison", `PLEASE ${order}`), arrival("after 1"), arrival("after 2"));
      start();
      await drained();
      expect(Object.fromEntries(emails().map((each) => [each.subject, each.analysis]))).to.eql({
        before: "complete",
        poison: "partial",
        "after 1": "complete",
        "after 2": "complete",
      });
      const poison = emails().find((each) => each.subject === "poison");
      expect(poison).to.include({ threat_type: "unknown", from_address: "sender@example.test" });
      const [finding] = loadEntry(core.store, poison.message_id).details.verdict.findings;
      expect(finding.code).to.equal("analysis_failed");
      expect(finding.evidence).to.match(reason);
    });
  }

  it("does not keep mail waiting behind a message that hangs", async () => {
    core = openTestCore({ "analysis.processes": 2, "analysis.timeout": "10m" });
    await queue(arrival("poison", "PLEASE HANG"), arrival("after 1"), arrival("after 2"));
    start();
    await until(() => emails().length === 2);
    expect(emails().map((each) => each.subject)).to.have.members(["after 1", "after 2"]);
  });

  it("stops trying a message that was in hand at one restart after another", async () => {
    core = openTestCore();
    await queue(arrival("once"), arrival("always"));
    await core.store.write((tx) =>
      tx.run(db.updateTable("queue").set((eb) => ({ attempts: eb("message_id", "*", 2) }))),
    );
    start();
    await drained();
    expect(
      emails()
        .map((each) => [each.subject, each.analysis])
        .sort(),
    ).to.eql([
      ["always", "partial"],
      ["once", "complete"],
    ]);
  });

  it("keeps a message queued while it can't be recorded, and lets the others through", async () => {
    core = openTestCore();
    let broken = true;
    const record = (_, entries) => {
      if (broken && entries.some((entry) => entry.emails[0].subject === "stuck")) throw new Error("disk trouble");
    };
    await queue(arrival("stuck"), arrival("fine"));
    start(createLedger([{ record, retract() {} }]));
    await until(() => emails().length > 0);
    expect([emails().map((each) => each.subject), measureBacklog(core.store).messages]).to.eql([["fine"], 1]);
    broken = false;
    await drained();
    expect(emails().map((each) => each.subject)).to.eql(["fine", "stuck"]);
  });

  it("serves a newcomer ahead of another network's flood, and names the flood as heaviest", async () => {
    core = openTestCore();
    await queue(
      ...Array.from({ length: 50 }, () => arrival("flood", "x", "192.0.2.1")),
      arrival("new", "x", "192.0.2.2"),
    );
    const order = queuedAfter(core.store, { turn: 0, message_id: 0 }, 3).map((each) => JSON.parse(each.envelope).ip);
    expect(order).to.eql(["192.0.2.1", "192.0.2.2", "192.0.2.1"]);
    expect(await heaviestNetworks(core.store)).to.eql(["192.0.2.1"]);
  });

  it("makes no email for a honeypot that was purged while its mail waited, and keeps no message for it", async () => {
    core = openTestCore();
    const [purged, kept] = [await addHoneypot(core, "trap@honey.test"), await addHoneypot(core, "kept@honey.test")];
    const both = await arrival("both");
    const envelope = { ...both.envelope, recipients: ["trap@honey.test", "kept@honey.test"] };
    await queue(arrival("purged"), { ...both, envelope, honeypots: [purged, kept] });
    start();
    await removeHoneypots(core, cliCaller, [honeypotIds.format(purged)], true);
    await drained();
    expect(emails().map((each) => [each.subject, each.honeypot_id, each.recipients])).to.eql([
      ["both", kept, '["kept@honey.test"]'],
    ]);
    expect(core.store.all(db.selectFrom("messages").select("id"))).to.eql([{ id: 2 }]);
    expect(core.store.all(db.selectFrom("raw_messages").select("message_id"))).to.eql([{ message_id: 2 }]);
  });

  describe("in a burst", () => {
    const FLOOD = 1000;
    beforeEach(async () => {
      core = openTestCore();
      const one = await arrival("flood", "x", "192.0.2.1");
      await core.store.write((tx) => Array.from({ length: FLOOD }, () => enqueue(tx, one, 0)));
      receiverLoad = 1;
    });
    const mostInTrickle = (since) => 2 + (performance.now() - since) / (TRICKLE_MS - 1);

    it("analyses a trickle that includes a newcomer's mail, and the rest once the receiver is calm", async () => {
      const started = performance.now();
      start();
      await pipeline.accept(await arrival("new", "x", "192.0.2.2"));
      await until(() => emails().length >= 20 && emails().some((each) => each.subject === "new"));
      expect(emails().length).to.be.at.most(mostInTrickle(started));
      receiverLoad = 0;
      await drained();
      expect(emails()).to.have.length(FLOOD + 1);
      expect(emails().length).to.be.above(mostInTrickle(started));
    });

    it("stops giving way once mail has waited long", async () => {
      await core.store.write((tx) => tx.run(db.updateTable("messages").set({ stored_at: Date.now() - MAX_LAG_MS })));
      const started = performance.now();
      start();
      await drained();
      expect(emails().length).to.be.above(mostInTrickle(started));
    });
  });
});
