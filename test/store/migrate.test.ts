import { cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { restoreBackup } from "../../src/operations/backup/restore.ts";
import { claimDataDir, isClaimed } from "../../src/store/lock.ts";
import { latestFormat, migrationsFolder } from "../../src/store/migrate.ts";
import { openDatabase } from "../../src/store/open.ts";
import { countOf, databaseIn, query } from "../operations/support.ts";
import { openTestCore, recordEmails } from "../support/core.ts";
import { scratchFolder } from "../support/scratch.ts";

describe("a migration", () => {
  const current = latestFormat();
  let dataDir;
  let snapshot;
  const formatOf = (path) => query(path, "pragma user_version")[0].user_version;

  /** Opens the database as a later Sundew would, whose next format is `sql`. */
  function upgradeWith(sql) {
    const folder = scratchFolder();
    const next = join(folder, String(current + 1).padStart(4, "0"));
    cpSync(migrationsFolder, folder, { recursive: true });
    mkdirSync(next);
    writeFileSync(join(next, "change.sql"), sql);
    openDatabase(dataDir, false, folder).close();
  }

  beforeEach(async () => {
    const core = openTestCore();
    await recordEmails(core, [{}, {}]);
    await core.close();
    dataDir = core.settings.data_dir;
    snapshot = join(dataDir, `format-${current}.backup`);
  });

  it("takes no snapshot of a new database", () => {
    expect(readdirSync(dataDir).filter((name) => name.includes("backup"))).to.deep.equal([]);
  });

  it("is preceded by a snapshot, which the older Sundew restores", async () => {
    upgradeWith("delete from emails");
    expect([formatOf(databaseIn(dataDir)), statSync(snapshot).mode & 0o777]).to.deep.equal([current + 1, 0o600]);
    expect(() => openDatabase(dataDir, false)).to.throw("newer Sundew");
    await restoreBackup(snapshot, dataDir, { force: true });
    expect([formatOf(databaseIn(dataDir)), countOf(databaseIn(dataDir), "emails")]).to.deep.equal([current, 2]);
    expect(query(databaseIn(dataDir), "pragma auto_vacuum")).to.deep.equal([{ auto_vacuum: 2 }]);
  });

  it("changes nothing when it fails", () => {
    expect(() => upgradeWith("delete from emails; nonsense")).to.throw(`It is whole, at format ${current}`);
    expect([countOf(databaseIn(dataDir), "emails"), isClaimed(dataDir)]).to.deep.equal([2, false]);
  });

  it("does not begin without its snapshot", () => {
    mkdirSync(snapshot);
    expect(() => upgradeWith("delete from emails")).to.throw("Cannot upgrade");
    expect([countOf(databaseIn(dataDir), "emails"), existsSync(`${snapshot}.partial`)]).to.deep.equal([2, false]);
  });

  it("refuses while a server runs", () => {
    const release = claimDataDir(dataDir, "");
    expect(isClaimed(dataDir)).to.equal(true);
    expect(() => upgradeWith("delete from emails")).to.throw("Stop it, so that the database can be upgraded");
    release();
    expect(formatOf(databaseIn(dataDir))).to.equal(current);
  });
});
