import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";

describe("the honeypot endpoints", () => {
  let sundew;
  let api;
  const total = async (path) => (await api.get(path)).body.pagination.total;
  before(async () => {
    sundew = await startSundew();
    ({ api } = sundew);
  });
  after(() => sundew.stop());

  it("creates with defaults, reads, changes in part and deletes", async () => {
    const created = await api.call("POST", "/v1/honeypots", { email_address: "a@honey.test", purpose: "monitoring" });
    expect(created.status).to.equal(201);
    expect(created.body.data).to.deep.include({ status: "active", priority: "medium", tags: [] });
    expect(created.body.data.alerts).to.eql({ enabled: true, threat_threshold: 50 });
    const path = `/v1/honeypots/${created.body.data.id}`;

    await api.data("PATCH", path, { alerts: { enabled: false }, description: "On the site" });
    await api.data("PATCH", path, { alerts: { threat_threshold: 0 } });
    expect(await api.data("GET", path)).to.deep.include({
      description: "On the site",
      alerts: { enabled: false, threat_threshold: 0 },
    });

    expect((await api.call("DELETE", path)).status).to.equal(204);
    expect((await api.get(path)).body.error.code).to.equal("not_found");
  });

  it("refuses a duplicate in any spelling", async () => {
    await sundew.addHoneypot("b@bücher.test");
    const { status } = await api.call("POST", "/v1/honeypots", { email_address: "B@xn--bcher-kva.TEST", purpose: "x" });
    expect(status).to.equal(409);
  });

  for (const [field, body] of [
    ["purpose", { purpose: undefined }],
    ["purpose", { purpose: "two words" }],
    ["email_address", { email_address: "nobody" }],
    ["status", { status: "on" }],
    ["alerts.threat_threshold", { alerts: { threat_threshold: 101 } }],
    ["alerts.threat_threshold", { alerts: { threat_threshold: null } }],
    ["tags[1]", { tags: ["a", 2] }],
    ["expected_senders[0]", { expected_senders: ["https://shop.test/"] }],
    ["colour", { colour: "red" }],
  ]) {
    it(`answers 422 naming ${field} for ${JSON.stringify(body)}`, async () => {
      const response = await api.call("POST", "/v1/honeypots", {
        email_address: "c@honey.test",
        purpose: "x",
        ...body,
      });
      expect([response.status, response.body.error.code, response.body.error.details.field]).to.eql([
        422,
        "validation_error",
        field,
      ]);
    });
  }

  it("creates, changes and deletes 10,000 at once", async () => {
    const many = Array.from({ length: 10_000 }, (_, n) => ({ email_address: `n${n}@bulk.test`, purpose: "bulk" }));
    const ids = (await api.data("POST", "/v1/honeypots/bulk", many)).map((each) => each.id);
    expect(ids).to.have.length(10_000).and.eql(ids.toSorted());
    await api.data("PATCH", "/v1/honeypots/bulk", {
      ids: ids.slice(1),
      updates: { status: "suspended", tags: ["Old"] },
    });
    expect(await total("/v1/honeypots?purpose=bulk&status=suspended&tags=old")).to.equal(9999);
    expect((await api.call("DELETE", "/v1/honeypots/bulk", { ids })).status).to.equal(204);
    expect(await total("/v1/honeypots?purpose=bulk")).to.equal(0);
    expect((await api.call("POST", "/v1/honeypots/bulk", [...many, many[0]])).status).to.equal(422);
  });

  it("does all of a bulk call or none, and names the item at fault", async () => {
    const item = (email_address) => ({ email_address, purpose: "atomic" });
    const { id } = await api.data("POST", "/v1/honeypots", item("kept@honey.test"));
    const ids = [id, "hp_9999999999"];
    for (const [method, body, status] of [
      ["POST", [item("x@honey.test"), item("X@honey.test")], 409],
      ["POST", [item("x@honey.test"), { purpose: "atomic" }], 422],
      ["PATCH", { ids, updates: { status: "inactive" } }, 404],
      ["DELETE", { ids }, 404],
    ]) {
      const response = await api.call(method, "/v1/honeypots/bulk", body);
      expect([response.status, response.body.error.details.index]).to.eql([status, 1]);
    }
    expect(await api.data("GET", "/v1/honeypots?purpose=atomic&fields=id,status")).to.eql([{ id, status: "active" }]);
  });

  it("keeps a deleted honeypot's emails unless they are purged, which needs emails:write", async () => {
    const [kept, purged] = [await sundew.addHoneypot("k@honey.test"), await sundew.addHoneypot("p@honey.test")];
    await sundew.capture(["k@honey.test", "p@honey.test"], plainMail());
    const weak = await sundew.apiWith(["honeypots:write"]);
    expect((await weak.call("DELETE", `/v1/honeypots/${purged.id}?purge=true`)).status).to.equal(403);
    await weak.data("DELETE", `/v1/honeypots/${kept.id}`);
    await api.data("DELETE", `/v1/honeypots/${purged.id}?purge=true`);
    const emails = await api.data("GET", "/v1/emails");
    expect(emails.map((each) => each.honeypot_id)).to.eql([kept.id]);
    expect((await api.get(`/v1/emails/${emails[0].id}/raw`)).body).to.equal(plainMail());
  });

  it("finds a domain, and knows leak-detection, by any of their spellings", async () => {
    const made = await api.data("POST", "/v1/honeypots", { email_address: "a@müller.test", purpose: "Leak_Detection" });
    expect(made.purpose).to.equal("leak-detection");
    for (const domain of ["Müller.test", "XN--mller-kva.test", "in:other.test,müller.test"]) {
      expect(await api.data("GET", `/v1/honeypots?fields=id&domain=${domain}`)).to.eql([{ id: made.id }]);
    }
  });
});
