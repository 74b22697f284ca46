import { expect } from "chai";
import { db, prepared } from "../../src/store/sql.ts";

describe("a query's limit", () => {
  const names = db.selectFrom("meta").select("name");

  it("is never a bare parameter, for which SQLite would plan anew at each run", () => {
    expect(names.limit(3).compile()).to.deep.include({ sql: 'select "name" from "meta" limit 3', parameters: [] });
    const some = prepared()(($) => names.limit($.size));
    expect(some({ size: 7 })).to.deep.include({ sql: 'select "name" from "meta" limit +?', parameters: [7] });
  });
});
