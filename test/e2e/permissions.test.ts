// Every operation of the OpenAPI document against every kind of caller. What each path needs, and who holds it, is
// written out here apart from the code, so that a route which declares the wrong permission fails too.
import { expect } from "chai";
import { addUser, signIn } from "../access/accounts.ts";
import { startSundew } from "../support/appliance.ts";

const six = ["emails:read", "emails:write", "honeypots:read", "honeypots:write", "reports:read", "webhooks:manage"];
const named = [...six, "reports:write", "feeds:read", "metrics:read"];
const everything = [...named, "admin", "keys:manage", "account:manage"];

/** The first match holds. */
const policy = [
  [/^GET \/(healthz|readyz|openapi\.json)$|^POST \/v1\/auth\/(login|verify|refresh)$/, "public"],
  [/^POST \/v1\/auth\/logout$|^GET \/v1\/users\/./, "authenticated"],
  [/^PATCH \/v1\/users\/me$|^DELETE \/v1\/users\//, "account:manage"],
  [/ \/v1\/(users|audit-log)/, "admin"],
  [/ \/v1\/api-keys/, "keys:manage"],
  [/ \/v1\/webhooks/, "webhooks:manage"],
  [/^GET \/v1\/honeypots/, "honeypots:read"],
  [/ \/v1\/honeypots|^POST \/v1\/leaks\/\{id\}\/expect$/, "honeypots:write"],
  [/^GET \/v1\/(emails|campaigns|leaks|indicators|feeds\/(evidence|blocks|allowlist))/, "emails:read"],
  [/ \/v1\/(emails|campaigns|leaks|indicators|feeds\/(evidence|blocks|allowlist))/, "emails:write"],
  [/^GET (\/api)?\/v1\/(analytics|reports)|^POST (\/api)?\/v1\/reports(\/\{id\})?\/generate$/, "reports:read"],
  [/ (\/api)?\/v1\/reports/, "reports:write"],
  [/^GET \/(v1\/feeds|taxii2)/, "feeds:read"],
  [/^GET \/(metrics|v1\/status)$/, "metrics:read"],
];

const keys = [
  ...named.map((each) => [[each], [each]]),
  [six, [...six, "reports:write", "keys:manage", "account:manage"]],
  [["admin"], everything],
];

const roles = {
  admin: everything,
  analyst: [...named.filter((each) => each !== "webhooks:manage"), "account:manage"],
  viewer: [...named.filter((each) => each.endsWith(":read")), "account:manage"],
};

describe("the permission matrix", () => {
  let sundew, operations;

  before(async () => {
    sundew = await startSundew({ settings: { "http.trusted_proxies": "127.0.0.1" } });
    await addUser(sundew, "admin");
    operations = Object.entries(sundew.api.document.paths).flatMap(([template, methods]) =>
      Object.entries(methods).flatMap(([verb, { requestBody, description, "x-permission": needs }]) => {
        const method = verb.toUpperCase();
        const name = `${method} ${template}`;
        const alias = /Also answers at `(.+?)`/.exec(description)?.[1] ?? [];
        // No id names anything and every body is empty, so a call that is let in changes nothing.
        return [template, alias].flat().map((path) => ({
          name,
          needs,
          also: /This also needs `(.+?)`/.exec(description)?.[1] ?? [],
          request: [method, path.replace(/\{\w+\}/g, "none"), requestBody && {}],
        }));
      }),
    );
    // Signing out ends the session that the other calls use, so it comes last, and once.
    const signsOut = ({ name }) => name.endsWith("/logout");
    operations = [...operations.filter((each) => !signsOut(each)), operations.find(signsOut)];
  });
  after(() => sundew.stop());

  /** `expected(needs)` is 401, 403 or "let in". */
  async function expectOutcomes(client, expected, among = operations) {
    const wrong = [];
    for (const [index, { needs, also, request }] of among.entries()) {
      // Each call comes from an address of its own, or the throttle on bad secrets would answer first.
      const { status } = await client.call(...request, { "x-forwarded-for": `2001:db8:${index}::1` });
      const outcome = [401, 403, 405, 429].includes(status) || status >= 500 ? status : "let in";
      if (outcome !== (needs === "public" ? "let in" : expected([needs, also].flat())))
        wrong.push(`${request[0]} ${request[1]}: ${status}`);
    }
    expect(wrong).to.eql([]);
  }
  const holding = (held) => (needs) =>
    needs.every((each) => each === "authenticated" || held.includes(each)) ? "let in" : 403;

  it("has every route declare the permission that its path calls for", () => {
    expect(operations.length).to.be.above(60);
    const due = ({ name }) => policy.find(([pattern]) => pattern.test(name))?.[1];
    const wrong = operations.filter((each) => each.needs !== due(each));
    expect(wrong.map((each) => `${each.name}: ${each.needs}, not ${due(each)}`)).to.eql([]);
  });

  for (const secret of [null, "sdw_unknown", "sdt_unknown"]) {
    it(`answers 401 to ${secret ?? "no credentials"}`, () => expectOutcomes(sundew.api.as(secret), () => 401));
  }

  for (const [granted, held] of keys) {
    it(`holds for a key with ${granted.join(", ")}`, async () =>
      expectOutcomes(await sundew.apiWith(granted), holding(held)));
  }

  it("lets no sum of other permissions stand in for one of the six", async () => {
    for (const missing of six) {
      const client = await sundew.apiWith(named.filter((each) => each !== missing));
      const beyond = operations.filter(({ needs }) => [missing, "keys:manage", "account:manage"].includes(needs));
      await expectOutcomes(client, () => 403, beyond);
    }
  });

  for (const [role, held] of Object.entries(roles)) {
    it(`holds for a signed-in ${role}`, async () =>
      expectOutcomes((await signIn(sundew, await addUser(sundew, role))).api, holding(held)));
  }

  for (const role of ["analyst", "viewer"]) {
    it(`holds for an admin key whose owner has become ${role}`, async () => {
      const { id } = await addUser(sundew, "admin");
      const client = await sundew.apiWith(["admin"], { user_id: id });
      await sundew.api.data("PATCH", `/v1/users/${id}`, { role });
      await expectOutcomes(client, holding(roles[role].filter((each) => each !== "account:manage")));
    });
  }
});
