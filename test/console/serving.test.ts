import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { packagePath } from "../../src/config/package.ts";
import { serve } from "../support/appliance.ts";

describe("serving the console", () => {
  const assets = () => readdirSync(packagePath("dist/console/assets")).filter((name) => !/\.(br|gzip)$/.test(name));
  const built = (path) => readFileSync(packagePath(`dist/console/${path}`));
  const get = (path, headers = {}) => fetch(sundew.url + path, { redirect: "manual", headers });
  let sundew;
  before(async () => {
    sundew = await serve();
  });
  after(() => sundew.stop());

  it("leads from / to the console", async () => {
    const response = await get("/");
    expect([response.status, response.headers.get("location")]).to.deep.equal([302, "/console"]);
  });

  it("answers every view with the one page, under a strict policy", async () => {
    for (const path of ["/console", "/console/", "/console/emails/em_0000000042?tab=links"]) {
      const response = await get(path);
      expect(await response.text()).to.equal(built("index.html").toString());
      expect(response.headers.get("cache-control")).to.equal("no-cache");
      expect(response.headers.get("content-security-policy"))
        .to.match(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/)
        .and.not.match(/unsafe|\*|data:|https?:/);
    }
  });

  it("sandboxes the preview even when it is opened by itself", async () => {
    const { headers } = await get("/console/preview.html");
    expect(headers.get("content-security-policy"))
      .to.match(/; sandbox allow-same-origin$/)
      .and.not.include("script");
    expect(headers.get("x-dns-prefetch-control")).to.equal("off");
  });

  it("sends assets compressed as the client likes, to be kept for good", async () => {
    const script = `assets/${assets().find((name) => /^index.*\.js$/.test(name))}`;
    const encodings = { "gzip, deflate, br": "br", gzip: "gzip", "br;q=0, gzip": "gzip", identity: null };
    for (const [accepted, encoding] of Object.entries(encodings)) {
      const response = await get(`/console/${script}`, { "accept-encoding": accepted });
      expect(response.headers.get("content-encoding")).to.equal(encoding);
      expect(response.headers.get("content-type")).to.match(/^text\/javascript/);
      expect(response.headers.get("cache-control")).to.include("immutable");
      expect(response.headers.get("vary")).to.equal("Accept-Encoding");
      expect(await response.text()).to.equal(built(script).toString());
    }
  });

  it("refuses an asset that is missing or outside its folder, and lets nobody cache the refusal", async () => {
    for (const name of ["gone.js", "..%2Findex.html", "..%2F..%2Fappliance.js", "%00.js"]) {
      const response = await get(`/console/assets/${name}`);
      expect(response.status, name).to.be.within(400, 404);
      expect(response.headers.get("cache-control")).to.equal("no-store");
      expect((await response.json()).success).to.equal(false);
    }
  });

  it("stays under 150 KB gzipped before the map, with its font", () => {
    const first = assets().filter((name) => !name.startsWith("world-"));
    expect(first).to.have.lengthOf(assets().length - 1);
    const files = ["index.html", ...first.map((name) => `assets/${name}`)];
    expect(files.reduce((sum, file) => sum + gzipSync(built(file)).length, 0)).to.be.below(150_000);
  });
});
