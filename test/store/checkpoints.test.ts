import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { sql } from "kysely";
import { LOG_LIMIT, OVERGROWN } from "../../src/store/checkpoints.ts";
import { getMeta, setMeta } from "../../src/store/meta.ts";
import { db } from "../../src/store/sql.ts";
import { openStore } from "../../src/store/store.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";

const PAGE = 2048;
const PAGES_A_WRITE = 1000;

describe("a server's checkpoints", () => {
  let store;
  let writes;
  beforeEach(() => {
    store = openStore(scratchFolder(), { serving: true });
    writes = 0;
  });
  afterEach(() => store.close());

  const logPages = () => store.get(sql`pragma wal_checkpoint(noop)`.compile(db)).log;
  const write = () => store.write((tx) => setMeta(tx, "filler", String(writes++ % 10).repeat(PAGES_A_WRITE * PAGE)));

  /** Resolves with the most pages that the log held. */
  async function writeUntilLogStartsOver(mostPages) {
    let peak = 0;
    for (; logPages() >= peak; await sleep(10)) {
      peak = logPages();
      expect(peak).to.be.below(mostPages);
      await write();
    }
    return peak;
  }

  it("leave the log to another thread, which copies it with no further write", async () => {
    const before = statSync(store.path).size;
    await store.write((tx) => setMeta(tx, "large", "x".repeat(2 * LOG_LIMIT * PAGE)));
    expect(statSync(store.path).size).to.equal(before);
    await until(() => statSync(store.path).size > 2 * LOG_LIMIT * PAGE);
  });

  it("let the log start over while writes go on", async () => {
    for (let round = 0; round < 3; round++) expect(await writeUntilLogStartsOver(OVERGROWN)).to.be.at.least(LOG_LIMIT);
    expect(getMeta(store, "filler")[0]).to.equal(String((writes - 1) % 10));
  });

  it("let the log start over though reads overlap without end, and answer every read", async () => {
    const slow = sql`
      with recursive counted (n) as (select count(*) from meta union all select n + 1 from counted limit 500000)
      select count(*) as total from counted`.compile(db);
    let reading = true;
    async function keepReading() {
      while (reading) expect(await store.read(slow)).to.eql([{ total: 500_000 }]);
    }
    await Promise.all([1, 2, 3].map(() => store.read(slow)));
    const readers = Promise.all([1, 2, 3, 4, 5].map(keepReading));
    await writeUntilLogStartsOver(4 * OVERGROWN).finally(() => {
      reading = false;
    });
    await readers;
  });

  it("let other reads pass one that outlasts much writing", async () => {
    const endless = sql`
      with recursive counted (n) as (select count(*) from meta union all select n + 1 from counted)
      select n from counted where regexp('never', n)`.compile(db);
    let ended = false;
    await store.read(sql`select 1`.compile(db));
    store.read(endless).catch(() => {
      ended = true;
    });
    while (logPages() < OVERGROWN + 10 * PAGES_A_WRITE) await write();
    await sleep(200).then(write);
    expect(await store.read(sql`select 1 as one`.compile(db))).to.eql([{ one: 1 }]);
    expect(ended).to.equal(false);
  });

  it("end when the store is closed in the middle of one, and lose nothing", async () => {
    const dataDir = store.path.replace(/sundew\.db$/, "");
    await store.write((tx) => setMeta(tx, "large", "x".repeat(2 * LOG_LIMIT * PAGE)));
    await store.close();
    store = openStore(dataDir, { serving: true });
    expect(getMeta(store, "large")).to.have.length(2 * LOG_LIMIT * PAGE);
  });
});
