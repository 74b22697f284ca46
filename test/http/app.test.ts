import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";

describe("the HTTP conventions", () => {
  let sundew;
  let api;
  const outcome = ({ status, body }) => [status, body.error?.code];
  before(async () => {
    sundew = await startSundew({ settings: { "log.level": "debug" } });
    ({ api } = sundew);
  });
  after(() => sundew.stop());

  it("answers the health checks with no key", async () => {
    for (const path of ["/healthz", "/readyz"]) expect((await api.as(null).get(path)).body).to.eql({ status: "ok" });
  });

  it("takes the key from the query, and keeps it out of the log", async () => {
    const { status, body, headers } = await api.as(null).get(`/v1/honeypots?api_key=${sundew.key}`);
    expect([status, body.meta.request_id]).to.eql([200, headers.get("x-request-id")]);
    await api.get(`/v1/honeypots&api_key=${sundew.key}`);
    await api.get("/healthz");
    expect(sundew.output.stderr).to.include(body.meta.request_id).and.not.include(sundew.key);
  });

  it("checks the key before it reads a body", async () => {
    const response = await api.as("sdw_wrong").call("POST", "/v1/honeypots", "{");
    expect([...outcome(response), response.headers.get("www-authenticate")]).to.eql([401, "unauthorized", "Bearer"]);
  });

  it("tells malformed JSON, a wrong shape and an oversized body apart", async () => {
    expect(outcome(await api.call("POST", "/v1/honeypots", "{nope"))).to.eql([400, "bad_request"]);
    expect(outcome(await api.call("POST", "/v1/honeypots", "[]"))).to.eql([422, "validation_error"]);
    expect(outcome(await api.call("POST", "/v1/honeypots", `"${"x".repeat(10 * 2 ** 20)}"`))).to.eql([
      413,
      "payload_too_large",
    ]);
    expect(outcome(await api.call("POST", "/v1/honeypots", `${"[".repeat(1e5)}${"]".repeat(1e5)}`))).to.eql([
      422,
      "validation_error",
    ]);
  });

  it("reads JSON that curl labels as a form", async () => {
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    const body = { email_address: "curl@honey.test", purpose: "monitoring" };
    expect((await api.call("POST", "/v1/honeypots", body, headers)).status).to.equal(201);
  });

  it("uses the error envelope for unknown paths, methods and parameters", async () => {
    expect(outcome(await api.get("/v1/nothing"))).to.eql([404, "not_found"]);
    expect(outcome(await api.get("/v1/honeypots/%E0"))).to.eql([400, "bad_request"]);
    expect(outcome(await api.get("/v1/honeypots/hp_0000000001?purge=true"))).to.eql([400, "bad_request"]);
    expect(outcome(await api.call("DELETE", "/v1/honeypots/hp_0000000001?purge=maybe"))).to.eql([400, "bad_request"]);
    const wrong = await api.call("PUT", "/v1/honeypots", {});
    expect([wrong.status, wrong.headers.get("allow").split(", ").sort()]).to.eql([405, ["GET", "POST"]]);
  });

  it("reads a body in the charset that it declares", async () => {
    for (const [charset, encoding] of Object.entries({ utf8: "utf8", "ISO-8859-1": "latin1", "UTF-16": "utf16le" })) {
      const response = await fetch(`${sundew.url}/v1/users/me`, {
        method: "PATCH",
        headers: { authorization: `Bearer ${sundew.key}`, "content-type": `application/json; charset=${charset}` },
        body: Buffer.from(JSON.stringify({ name: `Zoë ${charset}` }), encoding),
      });
      expect((await response.json()).data.name).to.equal(`Zoë ${charset}`);
    }
  });

  it("takes a boolean parameter in any letter case", async () => {
    const overview = async (compare) => (await api.get(`/api/v1/analytics/overview?compare=${compare}`)).body;
    expect(await overview("True")).to.include.keys("metrics", "comparison");
    expect(await overview("False"))
      .to.include.keys("metrics")
      .and.not.include.keys("comparison");
  });
});
