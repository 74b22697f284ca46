import { statSync } from "node:fs";
import Database from "better-sqlite3";
import { expect } from "chai";
import { sql } from "kysely";
import { getMeta, setMeta } from "../../src/store/meta.ts";
import { inSlices } from "../../src/store/slices.ts";
import { db } from "../../src/store/sql.ts";
import { openStore } from "../../src/store/store.ts";
import { scratchFolder } from "../support/scratch.ts";

describe("the writer", () => {
  let store;
  beforeEach(() => {
    store = openStore(scratchFolder());
  });
  afterEach(() => store.close());

  it("syncs every commit to a file that only its owner can read", async () => {
    await store.write((tx) => setMeta(tx, "a", 1));
    expect(store.get(sql`pragma synchronous`.compile(db))).to.eql({ synchronous: 2 });
    for (const path of [store.path, `${store.path}-wal`]) expect(statSync(path).mode & 0o777).to.equal(0o600);
  });

  it("commits writes that arrive together as one, and shows none of them before", async () => {
    const outside = new Database(store.path, { readonly: true });
    const visible = () => outside.prepare("select count(*) from meta").pluck().get();
    const seen = await Promise.all(
      ["a", "b", "c"].map((name) =>
        store.write((tx) => {
          setMeta(tx, name, 1);
          return visible();
        }),
      ),
    );
    expect([...seen, visible()]).to.eql([0, 0, 0, 3]);
    outside.close();
  });

  it("undoes a write that throws, and keeps its neighbours", async () => {
    const committed = [];
    const outcomes = await Promise.allSettled(
      ["a", "b", "c"].map((name) =>
        store.write((tx) => {
          setMeta(tx, name, 1);
          tx.afterCommit(() => committed.push(name));
          if (name === "b") throw new Error("no");
        }),
      ),
    );
    expect(outcomes.map((each) => each.status)).to.eql(["fulfilled", "rejected", "fulfilled"]);
    expect(["a", "b", "c"].map((name) => getMeta(store, name))).to.eql([1, undefined, 1]);
    expect(committed).to.eql(["a", "c"]);
  });

  it("waits for another process's lock without blocking its thread", async () => {
    const other = new Database(store.path);
    other.exec("begin immediate");
    const written = store.write((tx) => setMeta(tx, "a", 1));
    // This timer could never fire if the writer slept on the lock.
    setTimeout(() => other.exec("commit").close(), 30);
    await written;
    expect(getMeta(store, "a")).to.equal(1);
  });

  it("acknowledges nothing that a full database lost, and works again afterwards", async () => {
    const limit = (pages) => store.get(sql.raw(`pragma max_page_count = ${pages}`).compile(db));
    limit(1);
    const outcomes = await Promise.allSettled([
      store.write((tx) => setMeta(tx, "small", 1)),
      store.write((tx) => setMeta(tx, "large", Buffer.alloc(2 ** 20))),
    ]);
    expect(outcomes[1].reason.code).to.equal("SQLITE_FULL");
    expect(getMeta(store, "small") === 1).to.equal(outcomes[0].status === "fulfilled");
    limit(1e6);
    await store.write((tx) => setMeta(tx, "large", Buffer.alloc(2 ** 20)));
    expect(getMeta(store, "large")).to.have.length(2 ** 20);
  });

  it("lets other writes in between the slices of a long job", async () => {
    const order = [];
    await inSlices(store, () => {
      if (order.push("slice") === 1) store.write(() => order.push("other"));
      return order.length < 3;
    });
    expect(order).to.eql(["slice", "other", "slice"]);
  });
});
