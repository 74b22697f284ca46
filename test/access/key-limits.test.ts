import { expect } from "chai";
import { createKeyLimits } from "../../src/access/key-limits.ts";
import { RateLimited } from "../../src/http/gate.ts";
import { openStore } from "../../src/store/store.ts";
import { startSundew } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { addUser, signIn, writeTo } from "./accounts.ts";

describe("rate limits", () => {
  let sundew;
  before(async () => {
    sundew = await startSundew();
  });
  after(() => sundew.stop());

  const limited = (rate_limit) =>
    sundew.api.data("POST", "/v1/api-keys", { name: "k", permissions: ["emails:read"], rate_limit });
  const call = ({ key }, path = "/v1/users/me", headers = {}) => sundew.api.as(key).get(path, headers);
  const numbers = ({ headers }, ...names) => names.map((name) => Number(headers.get(name)));
  const standing = (response) => [response.status, ...numbers(response, "x-ratelimit-limit", "x-ratelimit-remaining")];

  async function restart(signal) {
    await sundew.stop(signal);
    sundew = await startSundew({ dataDir: sundew.dataDir, key: sundew.key });
  }

  it("count down, then answer 429 with the flat body", async () => {
    const key = await limited({ per_minute: 2, per_hour: 100 });
    expect([standing(await call(key)), standing(await call(key))]).to.eql([
      [200, 2, 1],
      [200, 2, 0],
    ]);
    const refused = await call(key);
    expect(standing(refused)).to.eql([429, 2, 0]);
    expect(refused.body).to.have.keys("error", "message").and.include({ error: "rate_limit_exceeded" });
    const [wait, reset] = numbers(refused, "retry-after", "x-ratelimit-reset");
    expect(wait).to.be.within(1, 60);
    expect(reset - wait).to.be.closeTo(Date.now() / 1000, 30);
  });

  it("give the wait of the longest window that is used up", async () => {
    const key = await limited({ per_minute: 1, per_hour: 1, per_day: 5 });
    await call(key);
    expect(numbers(await call(key), "retry-after")[0]).to.be.within(3500, 3600);
  });

  it("let no more through when calls come at once, and charge nothing for a refusal", async () => {
    const key = await limited({ per_minute: 5, per_day: 10 });
    expect((await call(key, "/v1/honeypots")).status).to.equal(403);
    const answers = await Promise.all(Array.from({ length: 20 }, () => call(key)));
    expect(answers.filter((each) => each.status === 200)).to.have.length(5);
    await sundew.api.data("PATCH", `/v1/api-keys/${key.key_id}`, { rate_limit: { per_minute: 0 } });
    expect(standing(await call(key))).to.eql([200, 10, 4]);
  });

  it("leave out unlimited keys and signed-in users", async () => {
    const { api } = await signIn(sundew, await addUser(sundew));
    for (const each of [api, sundew.api]) {
      expect((await each.get("/v1/users/me")).headers.has("x-ratelimit-limit")).to.equal(false);
    }
  });

  it("hold across a new secret and a restart", async () => {
    const key = await limited({ per_hour: 3 });
    await call(key);
    const renewed = await sundew.api.data("POST", `/v1/api-keys/${key.key_id}/regenerate`);
    const second = await call(renewed);
    await restart("SIGTERM");
    const third = await call(renewed);
    expect([standing(second), standing(third), standing(await call(renewed))]).to.eql([
      [200, 3, 1],
      [200, 3, 0],
      [429, 3, 0],
    ]);
    expect(numbers(third, "x-ratelimit-reset")).to.eql(numbers(second, "x-ratelimit-reset"));
  });

  it("hold across a crash, also when another counted key is gone", async () => {
    const [gone, key] = [await limited({ per_day: 1 }), await limited({ per_day: 1 })];
    await Promise.all([call(gone), call(key)]);
    await sundew.api.data("DELETE", `/v1/api-keys/${gone.key_id}`);
    const id = Number(key.key_id.slice(4));
    await until(() => writeTo(sundew, (tx) => tx.statement("select 1 from key_usage where key_id = ?").get(id)));
    await restart("SIGKILL");
    expect((await call(key)).status).to.equal(429);
  });

  it("apply a plan's analytics limit over HTTP", async () => {
    const api = await sundew.apiWith(["reports:read"], { plan: "free", rate_limit: { per_minute: 0 } });
    expect(standing(await api.get("/api/v1/analytics/overview"))).to.eql([200, 100, 99]);
    expect(standing(await api.get("/v1/users/me"))).to.eql([200, 1000, 998]);
  });

  it("believe no X-Forwarded-For from a proxy that is not trusted", async () => {
    const statuses = [];
    for (let each = 0; each < 31; each++) {
      statuses.push((await call({ key: "wrong" }, "/v1/emails", { "x-forwarded-for": `192.0.2.${each}` })).status);
    }
    expect(statuses).to.eql([...Array(30).fill(401), 429]);
  });
});

describe("endpoint families", () => {
  for (const [plan, analytics, reports] of [
    ["free", 100, 50],
    ["pro", 1000, 500],
    ["enterprise", 1200, 1200],
  ]) {
    it(`let ${analytics} analytics and ${reports} report calls of 1200 through on ${plan}`, async () => {
      const store = openStore(scratchFolder());
      const limits = createKeyLimits(store);
      const key = { id: 1, plan, per_minute: 0, per_hour: 0, per_day: 0 };
      const passing = (...paths) => {
        let calls = 0;
        try {
          for (; calls < 1200; calls++)
            limits.count(key, { operation: { path: paths[calls % paths.length] }, setHeader() {} }, 0);
        } catch (error) {
          expect(error).to.be.instanceOf(RateLimited).and.include({ retryAfterSeconds: 60 });
        }
        return calls;
      };
      expect(passing("/api/v1/analytics/overview", "/api/v1/analytics/export")).to.equal(analytics);
      expect(passing("/api/v1/reports", "/v1/reports", "/v1/reports/{id}/download")).to.equal(reports);
      expect(passing("/v1/emails")).to.equal(1200);
      await store.close();
    });
  }
});
