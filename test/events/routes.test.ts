import { expect } from "chai";
import { Webhook } from "standardwebhooks";
import { settingsWith } from "../../src/config/load.ts";
import { emit } from "../../src/events/outbox.ts";
import { openStore } from "../../src/store/store.ts";
import { startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { until } from "../support/until.ts";
import { allowLoopback } from "../support/webhook-receiver.ts";
import { cleanUp, later, receiver } from "./harness.ts";

const settings = { ...allowLoopback, "log.level": "debug" };

describe("webhooks through the API", () => {
  let sundew;
  let api;
  const mail = (Subject = "Lunch") => sundew.capture("trap@honey.test", plainMail({ Subject }));
  const read = ({ id }, rest = "") => api.data("GET", `/v1/webhooks/${id}${rest}`);
  const post = ({ id }, rest) => api.data("POST", `/v1/webhooks/${id}${rest}`);
  async function create(url, more = {}) {
    const webhook = await api.data("POST", "/v1/webhooks", { url, events: ["email.received"], ...more });
    later(() => api.call("DELETE", `/v1/webhooks/${webhook.id}`));
    return webhook;
  }

  before(async () => {
    sundew = await startSundew({ settings });
    ({ api } = sundew);
    await sundew.addHoneypot("trap@honey.test");
  });
  afterEach(cleanUp);
  after(() => sundew.stop());

  it("creates, reads, changes and deletes one, also without /v1", async () => {
    const { secret, ...webhook } = await create("https://soc.test/in?team=a", { filters: { tags: ["web"] } });
    expect(webhook).to.include({
      webhook_id: webhook.id,
      url: "https://soc.test/in?team=a",
      status: "active",
      format: "json",
    });
    expect(await read(webhook)).to.eql(webhook);
    expect(await api.data("GET", "/webhooks?events=email.received")).to.eql([webhook]);
    const changed = await api.data("PATCH", `/webhooks/${webhook.id}`, { filters: { min_score: 75 } });
    expect(changed.filters).to.eql({ honeypots: [], tags: ["web"], threat_types: [], min_score: 75 });
    expect(changed).not.to.have.property("secret");
    expect((await api.call("DELETE", `/v1/webhooks/${webhook.id}`)).status).to.equal(204);
    expect((await api.get(`/v1/webhooks/${webhook.id}`)).status).to.equal(404);
  });

  it("names the field that is wrong", async () => {
    for (const [field, given] of [
      ["url", { url: "ftp://soc.test/" }],
      ["url", { url: "soc.test/in" }],
      ["url", { url: "https://a:100%@soc.test/" }],
      ["events", { events: [] }],
      ["events[0]", { events: ["email.sent"] }],
      ["secret", { secret: "whsec_not base64" }],
      ["filters.honeypots[0]", { filters: { honeypots: ["nobody@honey.test"] } }],
    ]) {
      const { status, body } = await api.call("POST", "/v1/webhooks", {
        url: "https://soc.test/",
        events: ["email.received"],
        ...given,
      });
      expect([status, body.error.details.field]).to.eql([422, field]);
    }
  });

  it("signs so that the standardwebhooks library verifies, with each kind of secret", async () => {
    const server = await receiver();
    const given = `whsec_${btoa("0123456789abcdef0123456789abcdef")}`;
    const verifiers = {
      "/generated": new Webhook((await create(`${server.url}/generated`)).secret),
      "/given": new Webhook(given),
      "/text": new Webhook(Buffer.from("pässword"), { format: "raw" }),
    };
    await create(`${server.url}/given`, { secret: given });
    await create(`${server.url}/text`, { secret: "pässword" });
    const email = await mail("=?UTF-8?Q?Gr=C3=BC=C3=9Fe?=");
    for (const { path, body, headers } of await server.received(3)) {
      const event = verifiers[path].verify(body, headers);
      expect(event).to.have.keys("id", "type", "timestamp", "data");
      expect(event.data).to.include({ id: email.id, subject: "Grüße" }).and.not.have.property("text");
      expect(() => verifiers[path].verify(body.replace("em_", "me_"), headers)).to.throw();
    }
  });

  it("generates a new secret on request, and signs with it", async () => {
    const server = await receiver();
    const webhook = await create(server.url);
    const { secret } = await api.data("PATCH", `/v1/webhooks/${webhook.id}`, { secret: null });
    await post(webhook, "/test");
    const [{ body, headers }] = server.requests;
    expect(new Webhook(secret).verify(body, headers).type).to.equal("webhook.test");
    expect(secret).not.to.equal(webhook.secret);
  });

  it("answers a test with what really happened", async () => {
    const server = await receiver((_, response) => void response.writeHead(403).end("no entry"));
    const webhook = await create(server.url);
    expect(await post(webhook, "/test")).to.include({
      delivered: false,
      response_status: 403,
      response_body: "no entry",
    });
    expect(await read(webhook)).to.include({ health: "failing", last_error: "The endpoint answered 403 Forbidden." });
    server.respond = () => 200;
    expect(await post(webhook, "/test")).to.include({ delivered: true, response_status: 200, error: null });
    expect(await read(webhook)).to.include({ health: "ok", last_error: null });
  });

  it("keeps what waits while disabled, and nothing new", async () => {
    const server = await receiver(() => 500);
    const webhook = await create(server.url);
    await mail("before");
    expect(await post(webhook, "/disable")).to.include({ status: "disabled", pending_deliveries: 1 });
    await mail("during");
    server.respond = () => 200;
    await post(webhook, "/enable");
    await mail("after");
    await until(async () => (await read(webhook)).pending_deliveries === 0);
    expect(server.accepted().map(({ json }) => json.data.subject)).to.have.members(["before", "after"]);
  });

  it("logs deliveries, and sends one again", async () => {
    const server = await receiver();
    const [webhook, other] = [await create(server.url), await create(server.url, { events: ["system.warning"] })];
    const email = await mail();
    const [{ json }] = await server.received(1);
    const delivery = await until(
      async () => (await read(webhook, `/deliveries?status=delivered&event_id=${json.id}`))[0],
    );
    expect(delivery).to.deep.include({ event_id: json.id, attempts: 1, response_status: 200, data: json.data });
    expect(delivery.data.id).to.equal(email.id);
    expect(await read(other, "/deliveries")).to.eql([]);
    expect((await api.call("POST", `/v1/webhooks/${other.id}/deliveries/${delivery.id}/redeliver`)).status).to.equal(
      404,
    );
    expect((await post(webhook, `/deliveries/${delivery.id}/redeliver`)).status).to.equal("pending");
    expect((await server.received(2))[1].json).to.eql(json);
    expect(await post(webhook, "/redeliver")).to.eql({ queued: 0 });
  });

  it("notices an event that another process wrote", async () => {
    const server = await receiver();
    await create(server.url, { events: ["system.warning"] });
    const store = openStore(sundew.dataDir);
    await store.write((tx) => emit(tx, settingsWith(), { type: "system.warning", data: { kind: "backup" } }));
    await store.close();
    await until(() => server.requests.some(({ json }) => json.data.kind === "backup"));
  });

  it("shows no secret in a later read, an error, the log or the audit log", async () => {
    const server = await receiver(({ path }, response) => void response.writeHead(404).end(`Cannot POST ${path}`));
    const chat = await create(`${server.url}/services/SECRET1?sig=SECRET2`, { format: "slack", secret: "SECRET3" });
    const basic = await create(`http://me:SECRET4@127.0.0.1:${server.port}/`);
    await mail();
    await until(async () => (await read(chat, "/deliveries"))[0].attempts > 0);
    const patch = (changes) => api.call("PATCH", `/v1/webhooks/${chat.id}`, changes);
    const revealing = await patch({ format: "json" });
    expect(revealing.status).to.equal(422);
    expect(await api.data("GET", "/v1/webhooks?url=contains:SECRET")).to.eql([]);
    const seen = [
      revealing.body,
      (await patch({ url: "gopher://chat.test/SECRET6" })).body,
      (await patch({ secret: "whsec_SECRET7!" })).body,
      (await patch({ url: chat.url })).body,
      await post(chat, "/test"),
      await post(basic, "/test"),
      await read(chat, "/deliveries"),
      await api.data("GET", "/v1/webhooks"),
      await api.data("GET", "/v1/audit-log?limit=100&sort=id:desc"),
      sundew.output,
    ];
    expect(JSON.stringify(seen)).to.include("Cannot POST").and.include("webhook.created");
    expect(JSON.stringify(seen)).not.to.include("SECRET").and.not.include(basic.secret);
    expect(server.requests.map(({ path }) => path)).not.to.include("/***");
  });

  it("gets every event to receivers that were down, slow and failing, across a crash", async () => {
    const [gone, slow, failing] = [await receiver(), await receiver(() => {}), await receiver(() => 500)];
    await gone.close();
    for (const { url } of [gone, slow, failing]) await create(url);
    const ids = [];
    for (let n = 0; n < 8; n++) ids.push((await mail(`Number ${n}`)).id);
    await sundew.stop("SIGKILL");

    const back = await receiver(undefined, gone.port);
    for (const server of [slow, failing]) server.respond = () => 200;
    sundew = await startSundew({ settings, dataDir: sundew.dataDir, key: sundew.key });
    ({ api } = sundew);
    for (const server of [back, slow, failing]) {
      expect((await server.received(8)).map(({ json }) => json.data.id)).to.have.members(ids);
    }
  });
});
