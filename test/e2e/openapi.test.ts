import { execSync } from "node:child_process";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv } from "ajv";
import formats from "ajv-formats";
import { expect } from "chai";
import { chromium } from "playwright-core";
import { startSundew } from "../support/appliance.ts";
import { needProgram } from "../support/programs.ts";

describe("the API's description", () => {
  let sundew, document, operations;

  before(async () => {
    sundew = await startSundew({ settings: { "http.public_url": "https://sundew.example.test" } });
    document = sundew.api.document;
    operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, name: `${method} ${path}` })),
    );
  });
  after(() => sundew.stop());

  const problems = (find) =>
    operations.flatMap((each) =>
      find(each)
        .filter(Boolean)
        .map((what) => `${each.name}: ${what}`),
    );
  const followed = (node) => (node.$ref ? document.components.responses[node.$ref.split("/").at(-1)] : node);

  it("is valid OpenAPI 3.0", async () => {
    const validator = new Validator();
    expect(await validator.validate(structuredClone(document))).to.eql({ valid: true });
    expect(validator.version).to.equal("3.0");
    expect(document.servers).to.eql([{ url: "https://sundew.example.test" }]);
    expect(new Set(operations.map((each) => each.operationId)).size).to.equal(operations.length);
  });

  it("describes every operation and parameter", () => {
    const found = problems(({ summary, description, parameters }) => [
      !summary && "no summary",
      !/^\S.{8,}\n\nNeeds /s.test(description) && "no description",
      ...parameters.map((each) => !each.description && `no description of ${each.name}`),
    ]);
    expect(found).to.eql([]);
  });

  it("names every operation's permission and errors", () => {
    const found = problems(({ "x-permission": permission, security, responses, requestBody, path }) => [
      !permission && "no permission",
      (permission === "public") !== (security.length === 0) && "security and permission disagree",
      ...[
        400,
        500,
        ...(security.length ? [401, 403, 429] : []),
        ...(requestBody ? [422] : []),
        ...(path.includes("{") ? [404] : []),
      ].map((status) => !(responses[status] && followed(responses[status]).description) && `no ${status}`),
    ]);
    expect(found).to.eql([]);
  });

  it("has an example that fits its schema for every body, response and required parameter", () => {
    const ajv = formats(new Ajv({ strict: false, validateSchema: false })).addSchema(document, "api");
    const misfit = (what, { schema, example }) => {
      if (schema.format === "binary") return false;
      if (example === undefined) return `no example of ${what}`;
      const absolute = JSON.parse(JSON.stringify(schema).replaceAll('"$ref":"#', '"$ref":"api#'));
      return !ajv.validate(absolute, example) && `the example of ${what} does not fit: ${ajv.errorsText()}`;
    };
    const bodies = (what, { content = {} } = {}) => Object.values(content).map((each) => misfit(what, each));
    const found = problems(({ parameters, requestBody, responses }) => [
      ...parameters.map((each) => each.required && misfit(each.name, each)),
      ...bodies("the request", requestBody),
      ...Object.entries(responses).flatMap(([status, each]) => (each.$ref ? [] : bodies(status, each))),
    ]);
    const shared = Object.entries(document.components.responses).flatMap(([name, each]) => bodies(name, each));
    expect([...found, ...shared.filter(Boolean)]).to.eql([]);
  });

  it("has request examples that the appliance takes", async () => {
    const creating = operations.filter((each) => each.responses[201] && each.requestBody && !each.path.includes("{"));
    expect(creating.length).to.be.above(3);
    const refused = [];
    for (const { path, requestBody } of creating) {
      const { example } = requestBody.content["application/json"];
      // The appliance would go on to call that server.
      if (example.url) continue;
      const { status, body } = await sundew.api.call("POST", path, example);
      // Two examples may name the same address.
      if (status !== 201 && status !== 409) refused.push(`${path}: ${body.error.message}`);
    }
    expect(refused).to.eql([]);
  });

  it("has an explorer that works under any host name, and asks no other server", async function () {
    needProgram(this, "chromium");
    this.timeout(180_000);
    const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
    const args = ["--host-resolver-rules=MAP box.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"];
    const browser = await chromium.launch({ executablePath, args });
    try {
      const page = await browser.newPage();
      page.setDefaultTimeout(90_000);
      const origin = sundew.url.replace("127.0.0.1", "box.test");
      const requests = [];
      const complaints = [];
      page.on("request", (request) => requests.push(request.url()));
      page.on("pageerror", (error) => complaints.push(error.message));
      page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && complaints.push(line.text()));
      await page.goto(`${origin}/swagger?url=http://elsewhere.test/spec.json`);

      await page.locator(".auth-wrapper .authorize").click();
      await page.locator("#auth-bearer-value").fill(sundew.key);
      await page.getByRole("button", { name: "Apply credentials" }).first().click();
      await page.locator(".close-modal").click();
      expect(await page.locator(".opblock").count()).to.equal(operations.length);

      for (const [id, answer] of [
        ["createApiKey", /201.*sdw_\w{48}/s],
        ["listEmails", /200.*"pagination"/s],
      ]) {
        const block = page.locator(`.opblock[id$="-${id}"]`);
        await block.locator(".opblock-summary-control").click();
        await block.getByRole("button", { name: "Try it out" }).click();
        await block.getByRole("button", { name: "Execute" }).click();
        expect(await block.locator(".live-responses-table").innerText()).to.match(answer);
      }
      expect(requests.filter((url) => !url.startsWith(`${origin}/`) && !url.startsWith("data:"))).to.eql([]);
      expect(complaints).to.eql([]);
      expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.to.include(sundew.key);
    } finally {
      await browser.close();
    }
  });
});
