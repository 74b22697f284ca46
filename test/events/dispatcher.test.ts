import { expect } from "chai";
import { deliveryBacklog } from "../../src/events/backlog.ts";
import { DOWN_AFTER, fresh, paceAfter, retryGapMs } from "../../src/events/pace.ts";
import { db } from "../../src/store/sql.ts";
import { until } from "../support/until.ts";
import { cleanUp, openEvents, receiver } from "./harness.ts";

const numbers = (requests) => [...new Set(requests.map((request) => request.json.data.n))].sort((a, b) => a - b);
const upTo = (count) => Array.from({ length: count }, (_, n) => n);

describe("the dispatcher", () => {
  afterEach(cleanUp);

  it("sends each of many events once, over few connections", async () => {
    const core = await openEvents({ "webhooks.parallel_requests": 8 });
    const server = await receiver();
    const webhook = await core.addWebhook(server.url);
    core.dispatch();
    await core.raise(1000);
    await until(() => core.row(webhook).pending === 0);
    expect(server.requests).to.have.length(1000);
    expect(numbers(server.requests)).to.eql(upTo(1000));
    expect(server.connections).to.be.within(2, 16);
  });

  it("tries again with the same id and body, and logs the attempts", async () => {
    const core = await openEvents();
    const server = await receiver(() => (server.requests.length === 1 ? 500 : 204));
    const webhook = await core.addWebhook(server.url);
    core.dispatch();
    await core.capture();
    await until(() => core.row(webhook).pending === 0);
    const [first, second] = server.requests;
    expect([second.body, second.headers["webhook-id"]]).to.eql([first.body, first.json.id]);
    expect(second.at - first.at).to.be.above(990);
    expect(core.deliveries(webhook)[0]).to.include({
      status: "delivered",
      attempts: 2,
      response_status: 204,
      error: null,
    });
  });

  it("is not held up by an endpoint that never answers", async () => {
    const core = await openEvents({ "webhooks.timeout": "5m" });
    const [silent, healthy] = [await receiver(() => {}), await receiver()];
    await core.addWebhook(silent.url);
    await core.addWebhook(healthy.url);
    core.dispatch();
    await core.raise(200);
    expect(numbers(await healthy.received(200))).to.eql(upTo(200));
    expect(silent.requests.length).to.be.at.most(32);
  });

  it("probes a dead endpoint one request at a time, and sends everything when it is back", async () => {
    const core = await openEvents({ "webhooks.parallel_requests": 4 });
    const server = await receiver(() => 503);
    const webhook = await core.addWebhook(server.url);
    await core.raise(500);
    core.dispatch();
    const probe = await until(() => server.requests.find((request) => request.json.data.n === 499));
    expect(server.requests.indexOf(probe)).to.be.below(4 + DOWN_AFTER);
    // As after hours of failures.
    const tried = db.updateTable("deliveries").where("attempts", ">", 0);
    await core.store.write((tx) => tx.run(tried.set({ due_at: Date.now() + 3_600_000 })));
    server.respond = () => 200;
    await until(() => core.row(webhook).pending === 0);
    expect(numbers(server.accepted())).to.eql(upTo(500));
    expect(core.row(webhook)).to.include({ failures: 0, last_error: null });
    expect(core.logged.map((line) => line.msg)).to.eql([
      "webhook failed, and will be tried again",
      "webhook works again",
    ]);
  });

  it("gets new events past a run of those that the endpoint rejects", async () => {
    const core = await openEvents();
    const server = await receiver(({ json }) => (json.data.bad ? 400 : 200));
    const webhook = await core.addWebhook(server.url);
    core.dispatch();
    await core.raise(300, "email.received", () => ({ bad: true }));
    await until(() => core.row(webhook).failures >= DOWN_AFTER);
    await core.raise(3);
    expect(numbers(await server.received(3))).to.eql(upTo(3));
  });

  it("sends a warning ahead of a backlog of emails", async () => {
    const core = await openEvents({ "webhooks.parallel_requests": 1 });
    const server = await receiver();
    await core.addWebhook(server.url, { events: ["email.received", "system.warning"] });
    await core.raise(20);
    await core.raise(1, "system.warning");
    core.dispatch();
    const [first, ...rest] = await server.received(21);
    expect(first.json.type).to.equal("system.warning");
    expect(rest.map((request) => request.json.data.n)).to.eql(upTo(20));
  });

  it("waits as long as Retry-After asks, with all events", async () => {
    const core = await openEvents();
    const server = await receiver((_, response) =>
      server.requests.length === 1 ? void response.writeHead(429, { "retry-after": "2" }).end() : 200,
    );
    const webhook = await core.addWebhook(server.url);
    core.dispatch();
    await core.raise(1);
    await until(() => core.row(webhook).failures === 1);
    await core.raise(1);
    for (const { at } of await server.received(2)) expect(at - server.requests[0].at).to.be.above(1990);
  });

  it("disables a webhook that answers 410, and keeps its event", async () => {
    const core = await openEvents();
    const server = await receiver(() => 410);
    const webhook = await core.addWebhook(server.url);
    core.dispatch();
    await core.raise(1);
    await until(() => core.row(webhook).status === "disabled");
    await core.raise(1);
    expect(core.row(webhook)).to.include({ pending: 1, disabled_reason: "The endpoint answered 410 Gone." });
    const entry = core.store.get(db.selectFrom("audit_log").selectAll().orderBy("id", "desc"));
    expect(entry).to.include({ action: "webhook.disabled", via: "system" });
  });

  it("gives up after webhooks.retry_for", async () => {
    const core = await openEvents({ "webhooks.retry_for": "500ms" });
    const server = await receiver((_, response) => void response.writeHead(500).end("out of cheese"));
    const webhook = await core.addWebhook(server.url);
    core.dispatch();
    await core.raise(1);
    await until(() => core.row(webhook).pending === 0);
    expect(core.deliveries(webhook)[0]).to.include({ status: "failed", response_body: "out of cheese" });
    expect(deliveryBacklog(core.store)).to.eql({ pending: 0, failed: 1 });
  });

  it("counts no attempt for a request that its own stop cut short", async () => {
    const core = await openEvents();
    const server = await receiver(() => {});
    const webhook = await core.addWebhook(server.url);
    const dispatcher = core.dispatch();
    await core.raise(1);
    await until(() => server.requests.length === 1);
    await dispatcher.stop();
    expect(core.deliveries(webhook)[0]).to.include({ status: "pending", attempts: 0 });
  });

  it("does not send an event again while its outcome can't be written", async () => {
    const core = await openEvents();
    const server = await receiver();
    const webhook = await core.addWebhook(server.url);
    await core.raise(1);
    const refuse = "create trigger full before update of attempts on deliveries begin select raise(abort, 'full'); end";
    await core.store.write((tx) => tx.sqlite.exec(refuse));
    core.dispatch();
    await until(() => core.logged.length > 0);
    await core.store.write((tx) => tx.sqlite.exec("drop trigger full"));
    await until(() => core.row(webhook).pending === 0);
    expect(server.requests).to.have.length(1);
  });
});

describe("the pace of retries", () => {
  it("grows to a quarter of an hour for a delivery", () => {
    expect([1, 2, 3, 5, 9, 500].map((n) => retryGapMs(n) / 1000)).to.eql([1, 3, 10, 60, 900, 900]);
  });

  it("starts at a second for an endpoint, however many requests failed together, and grows to 30", () => {
    const failure = { at: 0, durationMs: 0, error: "down", retryAfterMs: 0 };
    let pace = fresh;
    for (let n = 0; n < 32; n++) pace = paceAfter(pace, failure, false);
    expect(pace.notBefore).to.equal(1000);
    for (let n = 0; n < 2000; n++) pace = paceAfter(pace, failure, true);
    expect(pace.notBefore).to.equal(30_000);
  });
});
