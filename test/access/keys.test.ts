import { expect } from "chai";
import { corePermissions } from "../../src/http/caller.ts";
import { startSundew } from "../support/appliance.ts";
import { until } from "../support/until.ts";
import { addUser, writeTo } from "./accounts.ts";

describe("API keys", () => {
  let sundew, api;
  before(async () => {
    sundew = await startSundew();
    api = sundew.api;
  });
  after(() => sundew.stop());

  const attempt = (client, more = {}) =>
    client.call("POST", "/v1/api-keys", { name: "k", permissions: ["emails:read"], ...more });
  const create = async (more = {}, client = api) => (await attempt(client, more)).body.data;
  const statusWith = async ({ key }) => (await api.as(key).get("/v1/emails")).status;
  const refusal = ({ status, body }) => [status, body.error?.details.field];
  const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

  it("take their limits from the plan, unless figures are given", async () => {
    const limits = async (more) => Object.values((await create(more)).rate_limit);
    expect(await limits({})).to.eql([0, 0, 0]);
    expect(await limits({ plan: "free" })).to.eql([60, 1000, 10_000]);
    expect(await limits({ plan: "pro", rate_limit: { per_hour: 7 } })).to.eql([300, 7, 50_000]);
  });

  it("work in the header and the query, but not as a Basic password outside feeds", async () => {
    const { key, key_id } = await create();
    expect((await api.as(null).get(`/v1/emails?api_key=${key}`)).status).to.equal(200);
    expect((await api.get("/v1/emails", { authorization: `bearer ${key}` })).status).to.equal(200);
    expect((await api.get("/v1/emails", { authorization: `Basic ${btoa(`x:${key}`)}` })).status).to.equal(401);
    await until(async () => (await api.data("GET", `/v1/api-keys/${key_id}`)).last_used_at);
  });

  it("stop working when regenerated, revoked or expired", async () => {
    const first = await create({ expires_at: inDays(1) });
    const second = await api.data("POST", `/v1/api-keys/${first.key_id}/regenerate`);
    expect([await statusWith(first), await statusWith(second)]).to.eql([401, 200]);
    await writeTo(sundew, (tx) => tx.sqlite.exec("update api_keys set expires_at = created_at where expires_at"));
    expect(await statusWith(second)).to.equal(401);
    await api.data("PATCH", `/v1/api-keys/${first.key_id}`, { expires_at: null });
    expect(await statusWith(second)).to.equal(200);
    await api.data("DELETE", `/v1/api-keys/${first.key_id}`);
    expect(await statusWith(second)).to.equal(401);
    expect(refusal(await attempt(api, { expires_at: inDays(-1) }))).to.eql([422, "expires_at"]);
  });

  it("never exceed their owner's current role", async () => {
    const user = await addUser(sundew, "analyst");
    expect(refusal(await attempt(api, { user_id: user.id, permissions: ["admin"] }))).to.eql([422, "permissions"]);
    const { key } = await create({ user_id: user.id, permissions: ["emails:read", "emails:write"] });
    await api.data("PATCH", `/v1/users/${user.id}`, { role: "viewer" });
    expect(await api.as(key).data("GET", "/v1/users/me")).to.deep.include({
      id: user.id,
      permissions: ["emails:read"],
    });
  });

  it("need an owner who exists", async () => {
    for (const user_id of ["usr_0000009999", "ann"]) {
      expect((await attempt(api, { user_id })).body.error.details).to.eql({ field: "user_id", value: user_id });
    }
  });

  describe("with the six core permissions", () => {
    let owner, own, six;
    before(async () => {
      owner = await addUser(sundew, "admin");
      own = await create({ user_id: owner.id, permissions: corePermissions, plan: "pro", expires_at: inDays(10) });
      six = api.as(own.key);
    });

    it("pass on their own limits", async () => {
      const { plan, rate_limit, expires_at, user_id } = own;
      expect(await create({ permissions: ["reports:write"] }, six)).to.deep.include({
        plan,
        rate_limit,
        expires_at,
        user_id,
      });
    });

    it("grant nothing beyond them, to a new key or to themselves", async () => {
      for (const more of [
        { permissions: ["admin"] },
        { permissions: ["feeds:read"] },
        { plan: "enterprise" },
        { rate_limit: { per_day: 0 } },
        { rate_limit: { per_minute: 301 } },
        { expires_at: null },
        { expires_at: inDays(11) },
      ]) {
        const expected = [403, Object.keys(more)[0]];
        expect(refusal(await attempt(six, more))).to.eql(expected);
        expect(refusal(await six.call("PATCH", `/v1/api-keys/${own.key_id}`, more))).to.eql(expected);
      }
      expect(refusal(await attempt(six, { user_id: "usr_0000000001" }))).to.eql([403, "user_id"]);
    });

    it("can't touch a stronger key of their owner, or see another's", async () => {
      const [stronger, foreign] = [await create({ user_id: owner.id, permissions: ["admin"] }), await create()];
      for (const [method, suffix, body] of [
        ["POST", "/regenerate"],
        ["PATCH", "", { name: "mine" }],
        ["DELETE", ""],
      ]) {
        expect((await six.call(method, `/v1/api-keys/${stronger.key_id}${suffix}`, body)).status).to.equal(403);
        expect((await six.call(method, `/v1/api-keys/${foreign.key_id}${suffix}`, body)).status).to.equal(404);
      }
      const listed = await six.data("GET", "/v1/api-keys");
      expect([...new Set(listed.map((each) => each.user_id))]).to.eql([owner.id]);
    });
  });

  it("are managed from the command line, with effect at once", async () => {
    const options = "--name cron --permissions emails:read --plan free --per-day 5 --expires 90d".split(" ");
    const key = (await sundew.cli(["keys", "create", ...options])).stdout.trim();
    expect(await statusWith({ key })).to.equal(200);
    const listed = (await sundew.cli(["keys", "list", "--json"])).json.at(-1);
    expect(listed).to.deep.include({ name: "cron", rate_limit: { per_minute: 60, per_hour: 1000, per_day: 5 } });
    const renewed = (await sundew.cli(["keys", "regenerate", listed.key_id, "--json"])).json;
    expect([await statusWith({ key }), await statusWith(renewed)]).to.eql([401, 200]);
    await sundew.cli(["keys", "revoke", listed.key_id]);
    expect(await statusWith(renewed)).to.equal(401);

    const entries = await api.data("GET", `/v1/audit-log?target=${listed.key_id}&via=cli`);
    expect(entries.map((each) => each.action)).to.eql(["key.created", "key.regenerated", "key.revoked"]);
  });
});
