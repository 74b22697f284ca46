// Opens a database of each released format. test/fixtures/formats/make.ts wrote them, and they never change.
import { readFileSync, writeFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { expect } from "chai";
import { packagePath } from "../../src/config/package.ts";
import { latestFormat } from "../../src/store/migrate.ts";
import { openDatabase } from "../../src/store/open.ts";
import { countOf, databaseIn, query } from "../operations/support.ts";
import { startSundew } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";

const read = (name) => brotliDecompressSync(readFileSync(packagePath(`test/fixtures/formats/${name}.br`)));

function opened(dataDir) {
  openDatabase(dataDir, false).close();
  return databaseIn(dataDir);
}

/** An answer without the fields and items that have been added since. */
function asOf(then, now) {
  if (typeof then !== "object" || then === null || typeof now !== "object" || now === null) return now;
  if (!Array.isArray(then)) return Object.fromEntries(Object.keys(then).map((key) => [key, asOf(then[key], now[key])]));
  const same = (item, at) => (item?.id ? now.find((each) => each.id === item.id) : now[at]);
  return then.map((item, at) => asOf(item, same(item, at)));
}

for (let format = 1; format <= latestFormat(); format++) {
  describe(`a database of format ${format}`, () => {
    const dataDir = scratchFolder();
    let expected;
    before(() => {
      expected = JSON.parse(read(`${format}.json`).toString());
      writeFileSync(databaseIn(dataDir), read(`${format}.db`));
    });

    it("gets the schema of a new database, and keeps its rows", () => {
      const schemaOf = (path) => query(path, "select name, sql from sqlite_schema order by name");
      const path = opened(dataDir);
      expect(schemaOf(path), "a released migration was edited").to.deep.equal(schemaOf(opened(scratchFolder())));
      const rows = Object.keys(expected.rows).map((table) => [table, countOf(path, table)]);
      expect(Object.fromEntries(rows)).to.deep.equal(expected.rows);
    });

    it("gives the answers that it gave then, works off its queue, and verifies", async () => {
      const sundew = await startSundew({ dataDir, settings: { "webhooks.keep_deliveries": "50y" } });
      try {
        await until(async () => (await sundew.api.data("GET", "/v1/emails?subject=Queued")).length === 1);
        for (const [path, then] of Object.entries(expected.answers)) {
          expect(asOf(then, await sundew.api.data("GET", path)), path).to.deep.equal(then);
        }
        expect((await sundew.cli(["verify", "--json"])).json.ok).to.equal(true);
      } finally {
        await sundew.stop();
      }
    });
  });
}
