import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { startRelay } from "../support/relay.ts";
import { until } from "../support/until.ts";
import { addUser, linkToken, signIn, writeTo } from "./accounts.ts";

describe("signing in", () => {
  let relay, sundew, open;
  let clients = 0;
  let from;
  const post = (name, body, headers = {}) => open.call("POST", `/v1/auth/${name}`, body, { ...from, ...headers });
  const mailsTo = ({ email }) => relay.mails.filter((mail) => mail.envelope.to.includes(email));

  before(async () => {
    relay = await startRelay();
    sundew = await startSundew({ settings: { "outbound.smtp_url": relay.url, "http.trusted_proxies": "127.0.0.1" } });
    open = sundew.api.as(null);
  });
  beforeEach(() => {
    from = { "x-forwarded-for": `192.0.2.${++clients}` };
  });
  after(() => Promise.all([sundew.stop(), relay.stop()]));

  it("mails a link that survives being opened and works once", async () => {
    const user = await addUser(sundew, "analyst");
    await post("login", { email: user.email.toUpperCase() }, { "x-forwarded-host": "elsewhere.test" });
    const { text } = await until(() => mailsTo(user)[0]);
    const [, base, token] = /^(\S+)\/console\/login#token=(\S+)$/m.exec(text);
    expect(base).to.equal(sundew.url);
    await open.get("/console/login");

    const { data } = (await post("verify", { token })).body;
    expect(data).to.have.keys("access_token", "refresh_token", "expires_in", "user");
    expect(data.expires_in).to.equal(900);
    expect(data.user.last_login_at).to.be.a("string");
    const me = await sundew.api.as(data.access_token).data("GET", "/v1/users/me");
    expect(me.id).to.equal(user.id);
    expect(me.permissions).to.include("emails:write").and.not.include("admin").and.not.include("webhooks:manage");
    expect((await post("verify", { token })).status).to.equal(401);
  });

  it("answers the same for any address, and sends a mailbox three links at most", async () => {
    const user = await addUser(sundew);
    const answers = [];
    for (const email of ["nobody@example.test", "system@sundew.invalid", ...Array(8).fill(user.email)]) {
      const { status, body } = await post("login", { email });
      answers.push(JSON.stringify([status, body.data]));
    }
    expect(new Set(answers).size).to.equal(1);
    await until(() => mailsTo(user).length >= 3);
    expect(await sundew.api.data("GET", `/v1/audit-log?target=${user.id}&via=anonymous`)).to.have.length(3);
    expect(relay.mails.flatMap((mail) => mail.envelope.to).join()).not.to.match(/nobody|system/);
  });

  it("mails no link to an address that a honeypot would capture", async () => {
    const user = await sundew.api.data("POST", "/v1/users", { email: "admin@Caught.test", role: "admin" });
    await sundew.api.data("POST", "/v1/honeypots", { email_address: "*@caught.test", purpose: "monitoring" });
    await post("login", { email: user.email });
    await until(() => sundew.output.stderr.includes("a honeypot would capture it"));
    expect(await sundew.api.data("GET", `/v1/audit-log?target=${user.id}&via=anonymous`)).to.eql([]);
    expect(mailsTo(user)).to.eql([]);
  });

  it("logs a link that the relay refuses, and does not count it", async () => {
    const user = await addUser(sundew);
    relay.refuse = (recipient) => recipient === user.email && 451;
    await post("login", { email: user.email });
    await until(() => sundew.output.stderr.includes("cannot mail a sign-in link"));
    const id = Number(user.id.slice(4));
    await until(() => writeTo(sundew, (tx) => !tx.statement("select 1 from tokens where user_id = ?").get(id)));
  });

  it("throttles requests for links by the client's address", async () => {
    const statuses = [];
    for (let each = 0; each < 21; each++) statuses.push((await post("login", { email: `n${each}@x.test` })).status);
    expect(statuses).to.eql([...Array(20).fill(200), 429]);
    expect((await post("login", { email: "n@x.test" }, { "x-forwarded-for": "198.51.100.1" })).status).to.equal(200);
  });

  it("throttles bad secrets, and lets good ones through from the same address", async () => {
    for (let each = 0; each < 15; each++) {
      expect((await sundew.api.as("sdw_wrong").get("/v1/emails", from)).status).to.equal(401);
      expect((await post("verify", { token: "sdt_wrong" })).status).to.equal(401);
    }
    const refused = await sundew.api.as("sdw_wrong").get("/v1/emails", from);
    expect(refused.status).to.equal(429);
    expect(Number(refused.headers.get("retry-after"))).to.be.within(1, 60);
    expect((await post("refresh", { refresh_token: "sdt_wrong" })).status).to.equal(429);
    expect((await sundew.api.get("/v1/emails", from)).status).to.equal(200);
    expect((await post("verify", { token: await linkToken(sundew, await addUser(sundew)) })).status).to.equal(200);
  });

  it("rotates the refresh token, and ends only that sign-in when an old one comes back", async () => {
    const user = await addUser(sundew);
    const [first, other] = [await signIn(sundew, user), await signIn(sundew, user)];
    const second = (await post("refresh", { refresh_token: first.refresh_token })).body.data;
    expect((await sundew.api.as(second.access_token).get("/v1/users/me")).status).to.equal(200);

    expect((await post("refresh", { refresh_token: first.refresh_token })).status).to.equal(401);
    expect((await post("refresh", { refresh_token: second.refresh_token })).status).to.equal(401);
    expect((await sundew.api.as(second.access_token).get("/v1/users/me", from)).status).to.equal(401);
    expect((await other.api.get("/v1/users/me")).status).to.equal(200);
    const [last] = await sundew.api.data("GET", `/v1/audit-log?target=${user.id}&sort=id:desc`);
    expect(last).to.include({ action: "user.token_reused", ip: from["x-forwarded-for"] });
  });

  it("takes each kind of token only for its own purpose", async () => {
    const user = await addUser(sundew);
    const { access_token, refresh_token } = await signIn(sundew, user);
    const link = await linkToken(sundew, user);
    const answers = await Promise.all([
      ...[link, refresh_token].map((each) => sundew.api.as(each).get("/v1/users/me", from)),
      ...[access_token, refresh_token, sundew.key].map((token) => post("verify", { token })),
      ...[access_token, link, sundew.key].map((each) => post("refresh", { refresh_token: each })),
    ]);
    expect(answers.map((each) => each.status)).to.eql(Array(8).fill(401));
    expect((await post("refresh", {})).body.error.details.field).to.equal("refresh_token");
  });

  it("lets one of many simultaneous calls spend a link", async () => {
    const token = await linkToken(sundew, await addUser(sundew));
    const answers = await Promise.all(Array.from({ length: 6 }, () => post("verify", { token })));
    expect(answers.map((each) => each.status).sort()).to.eql([200, 401, 401, 401, 401, 401]);
  });

  it("refuses an access token that has expired", async () => {
    const { api } = await signIn(sundew, await addUser(sundew));
    await writeTo(sundew, (tx) => tx.sqlite.exec("update tokens set expires_at = created_at where kind = 'access'"));
    expect((await api.get("/v1/users/me")).body.error.message).to.include("expired");
  });

  it("signs out", async () => {
    const { api, refresh_token } = await signIn(sundew, await addUser(sundew));
    const { status, headers } = await api.call("POST", "/v1/auth/logout");
    expect(status).to.equal(204);
    expect(headers.get("set-cookie")).to.match(/^sundew_refresh_\d+=; Max-Age=0; Path=\/v1\/auth;/);
    expect((await api.get("/v1/users/me", from)).status).to.equal(401);
    expect((await post("refresh", { refresh_token })).status).to.equal(401);
    expect((await sundew.api.call("POST", "/v1/auth/logout")).status).to.equal(400);
  });

  it("answers without /v1 too", async () => {
    const user = await addUser(sundew);
    expect((await open.data("POST", "/auth/login", { email: "nobody@example.test" })).relay).to.equal(true);
    const { refresh_token } = await open.data("POST", "/auth/verify", { token: await linkToken(sundew, user) });
    expect((await open.data("POST", "/auth/refresh", { refresh_token })).user.id).to.equal(user.id);
  });

  describe("with a cookie", () => {
    let verified, cookie;
    const cookieOf = (response) => response.headers.get("set-cookie").split(";")[0];
    const refresh = (headers = {}) => post("refresh", { cookie: true }, { cookie: `a=b; ${cookie}`, ...headers });

    beforeEach(async () => {
      verified = await post("verify", { token: await linkToken(sundew, await addUser(sundew)), cookie: true });
      cookie = cookieOf(verified);
    });

    it("keeps the refresh token from scripts", async () => {
      expect(verified.headers.get("set-cookie")).to.match(
        /; Max-Age=2592000; Path=\/v1\/auth; HttpOnly; SameSite=Strict$/,
      );
      const refreshed = await refresh({ origin: sundew.url, "sec-fetch-site": "same-origin" });
      for (const { body } of [verified, refreshed])
        expect(body.data).to.have.keys("access_token", "expires_in", "user");
      expect(cookieOf(refreshed)).not.to.equal(cookie);
      expect((await post("refresh", {}, { cookie: cookieOf(refreshed) })).status).to.equal(422);
      expect((await post("refresh", { refresh_token: cookieOf(refreshed).split("=")[1] })).status).to.equal(401);
    });

    it("opens nothing but a refresh", async () => {
      expect((await open.get("/v1/users/me", { cookie })).status).to.equal(401);
      expect((await open.call("POST", "/v1/auth/logout", {}, { cookie })).status).to.equal(401);
      expect((await post("refresh", { cookie: true })).status).to.equal(401);
    });

    it("refuses other pages", async () => {
      const token = await linkToken(sundew, await addUser(sundew));
      for (const headers of [
        { "content-type": "text/plain" },
        { "content-type": "text/plain; a=application/json" },
        { "sec-fetch-site": "cross-site" },
        { "sec-fetch-site": "same-site" },
        { origin: "http://127.0.0.1:1" },
        { origin: "null" },
      ]) {
        for (const response of [await refresh(headers), await post("verify", { token, cookie: true }, headers)]) {
          expect([response.status, response.headers.get("set-cookie")], JSON.stringify(headers)).to.eql([403, null]);
        }
      }
      const preflight = await open.call("OPTIONS", "/v1/auth/refresh", undefined, { origin: "http://127.0.0.1:1" });
      expect(preflight.headers.has("access-control-allow-origin")).to.equal(false);
      expect((await refresh({ origin: sundew.url })).status).to.equal(200);
    });
  });
});
