import Database from "better-sqlite3";
import { expect } from "chai";
import fc from "fast-check";
import { addSearchFunctions, Overdue } from "../../src/store/functions.ts";
import { matchExpression } from "../../src/store/search.ts";

describe("searching", () => {
  it("turns anything typed into a query that FTS5 accepts", () => {
    const sqlite = new Database(":memory:").exec("create virtual table t using fts5(text)");
    const query = sqlite.prepare("select rowid from t where t match ?");
    const piece = fc.constantFrom(..."\"*-():^+'\0 ", "AND", "NOT", "NEAR", "text", "é", "請");
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const expression = matchExpression(pieces.join(""));
        if (expression !== null) expect(query.all(expression)).to.eql([]);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it("stops an endless scan at its deadline", () => {
    const sqlite = new Database(":memory:");
    addSearchFunctions(sqlite)(20);
    const endless =
      "with recursive n(i) as (select 1 union all select i + 1 from n) select i from n where regexp('x', i)";
    expect(() => sqlite.prepare(endless).get()).to.throw(Overdue);
  });
});
