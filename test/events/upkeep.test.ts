import { expect } from "chai";
import { cliCaller } from "../../src/access/permissions.ts";
import { deliveryBacklog } from "../../src/events/backlog.ts";
import { redeliverFailed } from "../../src/events/redelivery.ts";
import { expireSyslog, tidyOutbox } from "../../src/events/upkeep.ts";
import { deleteWebhook } from "../../src/events/webhooks.ts";
import { until } from "../support/until.ts";
import { cleanUp, openEvents, receiver } from "./harness.ts";

const inDays = (days) => Date.now() + days * 86_400_000;
const tidy = (core, days) => tidyOutbox(core.store, core.settings, () => false, inDays(days));

describe("the outbox's upkeep", () => {
  afterEach(cleanUp);

  it("keeps finished deliveries for a week, and an event until its last delivery goes", async () => {
    const core = await openEvents();
    const server = await receiver();
    const done = await core.addWebhook(server.url);
    const dispatcher = core.dispatch();
    await core.raise(100);
    await until(() => core.row(done).pending === 0);
    await dispatcher.stop();
    await core.change(done, { status: "disabled" });
    await core.addWebhook(server.url);
    await core.raise(3);

    await tidy(core, 6.9);
    expect(core.deliveries(done)).to.have.length(100);
    await tidy(core, 7.1);
    expect(core.deliveries(done)).to.eql([]);
    // An endpoint that is not known to be down keeps what waits for it.
    expect([core.events().length, deliveryBacklog(core.store)]).to.eql([3, { pending: 3, failed: 0 }]);
  });

  it("fails what a disabled webhook has held for three days, and can queue it again", async () => {
    const core = await openEvents();
    const server = await receiver();
    const webhook = await core.addWebhook(server.url);
    await core.raise(50);
    await core.change(webhook, { status: "disabled" });
    await tidy(core, 2.9);
    expect(deliveryBacklog(core.store)).to.eql({ pending: 50, failed: 0 });
    const settings = { ...core.settings, webhooks: { ...core.settings.webhooks, retry_for: -1 } };
    await tidyOutbox(core.store, settings, () => false);
    expect(deliveryBacklog(core.store)).to.eql({ pending: 0, failed: 50 });
    expect(core.deliveries(webhook)[0].error).to.equal("The webhook was disabled.");

    await core.change(webhook, { status: "active" });
    core.dispatch();
    expect(await redeliverFailed(core.store, cliCaller, webhook.id)).to.equal(50);
    await until(() => core.row(webhook).pending === 0);
    expect([server.accepted().length, core.row(webhook).failed]).to.eql([50, 0]);
  });

  it("removes a deleted webhook's deliveries, and no other's", async () => {
    const core = await openEvents();
    const [deleted, kept] = [await core.addWebhook("https://a.test"), await core.addWebhook("https://b.test")];
    await core.raise(40);
    await core.store.write((tx) => deleteWebhook(tx, cliCaller, deleted.id));
    await tidy(core, 0);
    expect([core.deliveries(deleted).length, core.deliveries(kept).length, core.events().length]).to.eql([0, 40, 40]);
  });

  it("drops what has waited three days for syslog", async () => {
    const core = await openEvents({ "syslog.url": "tcp://syslog.test" });
    await core.raise(70);
    const expire = (days) => expireSyslog(core.store, core.settings, () => false, inDays(days));
    expect([await expire(2.9), await expire(3.1), core.events()]).to.eql([0, 70, []]);
  });
});
