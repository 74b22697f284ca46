// Uses every kind of secret, rightly and wrongly, then looks for each one wherever it could have been kept.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { startRelay } from "../support/relay.ts";
import { until } from "../support/until.ts";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";

describe("secrets", () => {
  /** Sundew only ever checks these, so it must not store them. */
  const hashed = {};
  /** Sundew presents these to others, so its database or its settings hold them. */
  const kept = {
    "relay password": "relay-4c1f0b7e",
    "given webhook secret": "hook-9d2a66f1",
    "webhook password": "basic-77e0c3aa",
    "chat URL": "chat-5b8e21d4",
  };
  const errors = [];
  const reads = [];
  let sundew, relay, receiver;

  const foundIn = (texts, secrets = { ...hashed, ...kept }) =>
    // The end, since the start of a key is shown on purpose.
    Object.keys(secrets).filter((name) => texts.some((text) => text.includes(secrets[name].slice(-12))));

  async function signInAndOut(api) {
    const email = "ann@example.test";
    await api.data("POST", "/v1/users", { email, role: "admin" });
    await api.data("POST", "/v1/auth/login", { email });
    hashed["mailed link"] = /#token=(\S+)/.exec((await relay.waitFor()).text)[1];
    hashed["printed link"] = (await sundew.cli(["users", "login-link", email, "--json"])).json.token;
    const first = await api.data("POST", "/v1/auth/verify", { token: hashed["mailed link"] });
    const second = await api.data("POST", "/v1/auth/refresh", { refresh_token: first.refresh_token });
    const { headers } = await api.call("POST", "/v1/auth/verify", { token: hashed["printed link"], cookie: true });
    Object.assign(hashed, {
      "access token": second.access_token,
      "spent refresh token": first.refresh_token,
      "refresh token": second.refresh_token,
      cookie: /=(\w+);/.exec(headers.get("set-cookie"))[1],
    });

    await relay.stop();
    relay = await startRelay({ port: relay.port, user: "mailer", password: "changed" });
    await api.data("POST", "/v1/auth/login", { email });
    await until(() => sundew.output.stderr.includes("is not the password"));
  }

  async function deliverAndFail(api) {
    const hook = (more) => api.data("POST", "/v1/webhooks", { events: ["email.received"], ...more });
    const hooks = [
      await hook({ url: receiver.url, secret: kept["given webhook secret"] }),
      await hook({ url: receiver.url.replace("//", `//user:${kept["webhook password"]}@`) }),
      await hook({ url: `${receiver.url}/services/${kept["chat URL"]}`, format: "slack" }),
    ];
    kept["generated webhook secret"] = hooks[1].secret;
    await sundew.addHoneypot("trap@honey.test");
    await sundew.capture("trap@honey.test", plainMail());
    for (const { id } of hooks) {
      errors.push(String((await api.call("POST", `/v1/webhooks/${id}/test`)).bytes));
      await until(async () => (await api.data("GET", `/v1/webhooks/${id}`)).last_error);
    }
    return hooks.map(({ id }) => id);
  }

  async function misuse(api) {
    const open = api.as(null);
    const note = async (call) => {
      const { status, bytes, headers } = await call;
      errors.push(String(bytes), JSON.stringify([...headers]));
      return status;
    };
    const url = receiver.url.replace("http://", `ftp://user:${kept["webhook password"]}@`);
    for (const secret of Object.values(hashed)) {
      await note(api.as(secret).get("/v1/emails?nonsense=1"));
      await note(open.get(`/v1/emails?api_key=${secret}&limit=0`));
      await note(open.get(`/v1/nowhere?api_key=${secret}`));
      await note(open.get("/v1/emails", { authorization: `Token ${secret}` }));
    }
    const statuses = await Promise.all(
      [
        open.call("POST", "/v1/auth/verify", { token: hashed["mailed link"] }),
        open.call("POST", "/v1/auth/verify", { token: hashed["printed link"], extra: 1 }),
        open.call("POST", "/v1/auth/refresh", { refresh_token: hashed["spent refresh token"] }),
        open.call("POST", "/v1/auth/refresh", { refresh_token: [hashed["refresh token"]] }),
        open.call("POST", "/v1/auth/refresh", `{"refresh_token":"${hashed["refresh token"]}",}`),
        open.call("POST", "/v1/auth/refresh", `{"refresh_token":"${hashed["refresh token"]}"`),
        open.get(`/v1/emails?apikey=${hashed["admin key"]}`),
        api.get(`/v1/emails?apikey=${hashed["admin key"]}`),
        api.call("DELETE", `/v1/api-keys/${hashed["admin key"]}`),
        api.call("POST", "/v1/webhooks", { url, events: ["email.received"] }),
        api.call("POST", "/v1/webhooks", { url: receiver.url, events: ["none"], secret: kept["given webhook secret"] }),
      ].map(note),
    );
    expect(Math.min(...statuses)).to.be.at.least(400);
    errors.push((await sundew.cli(["keys", "revoke", hashed["admin key"]])).stderr);
  }

  async function readEverything(api, ids) {
    for (const [template, { get }] of Object.entries(api.document.paths)) {
      if (!get) continue;
      const query = new URLSearchParams(
        get.parameters.flatMap((each) => (each.in === "query" && each.required ? [[each.name, each.example]] : [])),
      );
      for (const id of template.includes("{") ? ids : [""]) {
        reads.push(String((await api.get(`${template.replace(/\{\w+\}/g, id)}?${query}`)).bytes));
      }
    }
    reads.push(String((await api.get("/v1/audit-log?limit=100")).bytes));
    reads.push(String((await api.get("/v1/status?refresh=true")).bytes));
    for (const noun of ["keys", "users"]) reads.push((await sundew.cli([noun, "list", "--json"])).stdout);
  }

  before(async function () {
    this.timeout(120_000);
    relay = await startRelay({ user: "mailer", password: kept["relay password"] });
    receiver = await startReceiver(() => 500);
    sundew = await startSundew({
      settings: { ...allowLoopback, "outbound.smtp_url": relay.url, "log.level": "debug" },
    });
    const { api } = sundew;
    const first = await api.data("POST", "/v1/api-keys", { name: "k", permissions: ["emails:read"] });
    const second = await api.data("POST", `/v1/api-keys/${first.key_id}/regenerate`);
    Object.assign(hashed, { "admin key": sundew.key, "replaced key": first.key, "regenerated key": second.key });

    await signInAndOut(api);
    const webhooks = await deliverAndFail(api);
    await misuse(api);
    await readEverything(api, [first.key_id, "usr_0000000002", ...webhooks]);
    await sundew.stop();
  });
  after(() => Promise.all([sundew.stop(), relay.stop(), receiver.close()]));

  it("are in no line of the log, even at the debug level", () => {
    expect(sundew.output.stderr).to.include('"level":"debug"');
    expect(foundIn([sundew.output.stderr, sundew.output.stdout])).to.eql([]);
  });

  it("are in no error", () => {
    expect(errors.length).to.be.above(80);
    expect(foundIn(errors)).to.eql([]);
  });

  it("are in no later read", () => {
    expect(reads.join()).to.include("key.regenerated").and.include("last_error");
    expect(foundIn(reads)).to.eql([]);
  });

  it("are on disk only where Sundew must present them itself", () => {
    const files = readdirSync(sundew.dataDir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const contents = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"));
    expect(foundIn(contents, hashed)).to.eql([]);
    expect(foundIn(contents, kept)).to.include("given webhook secret").and.not.include("relay password");
  });
});
