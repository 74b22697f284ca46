import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { createLog } from "../../src/config/log.ts";
import { restoreBackup } from "../../src/operations/backup/restore.ts";
import { createBackupSchedule } from "../../src/operations/backup/schedule.ts";
import { stampOf, writeBackup } from "../../src/operations/backup/write.ts";
import { checkBackup } from "../../src/operations/checks/storage.ts";
import { verifyDatabase } from "../../src/operations/verify.ts";
import { connectReadOnly } from "../../src/store/connection.ts";
import { runCli, startSundew } from "../support/appliance.ts";
import { openTestCore } from "../support/core.ts";
import { plainMail } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { countOf, DAY, databaseIn, query, writeCertificate } from "./support.ts";

const failureOf = (promise) =>
  promise.then(
    () => "no failure",
    (error) => error.message,
  );

describe("backup, restore and verify", () => {
  const file = join(scratchFolder(), "one.backup");
  const config = "smtp:\n  hostname: mail.honey.test\n";
  let sundew;
  let sentBefore;
  let own;

  function copyWith(...statements) {
    const copy = join(scratchFolder(), "copy.backup");
    copyFileSync(file, copy);
    for (const each of statements) query(copy, each);
    return copy;
  }

  before(async () => {
    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, "sundew.yaml"), config);
    sundew = await startSundew({ dataDir });
    await sundew.addHoneypot("trap@honey.test");
    await sundew.cli(["users", "add", "ann@honey.test", "--role", "admin"]);
    await sundew.cli(["users", "login-link", "ann@honey.test"]);
    await sundew.capture("trap@honey.test", plainMail({ body: randomBytes(100_000).toString("base64") }));
    sentBefore = 1;
    own = await writeCertificate(scratchFolder(), "honey.test");

    let done = false;
    const settings = { "http.tls_cert": own.cert, "http.tls_key": own.key };
    const backup = runCli(["backup", file], { dataDir, settings }).finally(() => {
      done = true;
    });
    while (!done) await sundew.capture("trap@honey.test", plainMail());
    expect(await backup).to.include({ code: 0, stderr: "" });
  });
  after(() => sundew.stop());

  it("writes one sound file for its owner alone, while mail arrives", async () => {
    const { code, json } = await runCli(["verify", file, "--json"]);
    expect([code, json.ok]).to.deep.equal([0, true]);
    expect(json.raw_messages).to.be.above(sentBefore);
    expect(readdirSync(join(file, ".."))).to.deep.equal(["one.backup"]);
    expect(statSync(file).mode & 0o777).to.equal(0o600);
    expect((await sundew.api.data("GET", "/v1/status")).last_backup_at).to.be.a("string");
  });

  it("restores the mail, the config and the keys, and ends sign-ins", async () => {
    const dataDir = join(scratchFolder(), "new");
    const { json } = await runCli(["restore", file, "--json"], { dataDir });
    expect(json.keys.map((key) => key.name)).to.deep.equal(["test"]);
    const read = (...path) => readFileSync(join(...path), "utf8");
    expect(read(dataDir, "sundew.yaml")).to.equal(config);
    expect(read(dataDir, "tls/smtp.key")).to.equal(read(sundew.dataDir, "tls/smtp.key"));
    expect(read(dataDir, "restored/http-key.pem")).to.equal(read(own.key));
    expect(read(databaseIn(dataDir))).not.to.include("PRIVATE KEY");
    expect([countOf(file, "tokens"), countOf(databaseIn(dataDir), "tokens")]).to.deep.equal([1, 0]);

    const restored = await startSundew({ dataDir, key: sundew.key });
    try {
      const total = async () => (await restored.api.data("GET", "/v1/status")).counts.emails;
      await until(async () => (await total()) === countOf(file, "messages"));
      const [{ id }] = await restored.api.data("GET", "/v1/emails?sort=id&limit=1");
      const raws = await Promise.all([sundew, restored].map(({ api }) => api.get(`/v1/emails/${id}/raw`)));
      expect(raws[1].bytes.equals(raws[0].bytes)).to.equal(true);
    } finally {
      await restored.stop();
    }
  });

  it("replaces no file unless told, never the database, and backs up no empty folder", async () => {
    const nowhere = join(scratchFolder(), "typo");
    const results = await Promise.all([
      sundew.cli(["backup", file]),
      sundew.cli(["backup", databaseIn(sundew.dataDir), "--force"]),
      sundew.cli(["backup", join(nowhere, "x")]),
      runCli(["backup", `${file}2`], { dataDir: nowhere }),
    ]);
    for (const [at, words] of ["add --force", "Sundew's own files", "ENOENT", "does not exist"].entries()) {
      expect(results[at].code).to.equal(1);
      expect(results[at].stderr).to.include(words);
    }
    expect(existsSync(nowhere)).to.equal(false);
  });

  it("restores under no running server, and over data only when told", async () => {
    const { dataDir } = sundew;
    expect(await failureOf(restoreBackup(file, dataDir, { force: true }))).to.include("Stop it before restoring");
    await sundew.capture("trap@honey.test", plainMail());
    await sundew.stop("SIGKILL");
    expect(await failureOf(restoreBackup(file, dataDir, {}))).to.include("add --force");

    const { replaced } = await restoreBackup(file, dataDir, { force: true });
    expect(countOf(databaseIn(dataDir), "messages")).to.equal(countOf(file, "messages"));
    expect(countOf(databaseIn(replaced), "messages")).to.be.above(countOf(file, "messages"));
    const lastId = (path) => query(path, "select seq from sqlite_sequence where name = 'emails'");
    expect(lastId(databaseIn(dataDir))).to.deep.equal(lastId(databaseIn(replaced)));
  });

  it("restores over a database that can't be read", async () => {
    const dataDir = scratchFolder();
    writeFileSync(databaseIn(dataDir), "rubbish".repeat(1000));
    await restoreBackup(file, dataDir, { force: true });
    expect(countOf(databaseIn(dataDir), "messages")).to.equal(countOf(file, "messages"));
  });

  const flip = "update raw_messages set brotli = zeroblob(9) where message_id = 1";
  const spoil = (change) => () => {
    const copy = copyWith();
    change(copy);
    return copy;
  };
  for (const [what, make, words] of [
    ["is cut short", spoil((copy) => truncateSync(copy, statSync(copy).size - 8192)), "damaged or cut short"],
    ["is empty", spoil((copy) => truncateSync(copy)), "lacks Sundew's tables"],
    ["is no database", spoil((copy) => writeFileSync(copy, "text".repeat(99))), "can't be read"],
    ["is from a newer Sundew", () => copyWith("pragma user_version = 999"), "newer Sundew"],
    ["has a damaged message", () => copyWith(flip), "do not match their hash"],
    [
      "names a file outside the folder",
      () => copyWith("insert into backup_files values ('../x', null, x'00')"),
      "never writes",
    ],
  ]) {
    it(`refuses a backup that ${what}, and changes nothing`, async () => {
      const dataDir = scratchFolder();
      writeFileSync(databaseIn(dataDir), "mine");
      expect(await failureOf(restoreBackup(make(), dataDir, { force: true }))).to.include(words);
      expect(readdirSync(dataDir)).to.have.members(["sundew.db", "sundew.lock"]);
      expect(readFileSync(databaseIn(dataDir), "utf8")).to.equal("mine");
    });
  }

  it("restores a damaged backup when told, and verify then names the email", async () => {
    const dataDir = scratchFolder();
    await restoreBackup(copyWith(flip), dataDir, { allowDamaged: true });
    const { code, stdout } = await runCli(["verify"], { dataDir });
    expect(code).to.equal(1);
    expect(stdout).to.match(/FAILED {2}raw messages: 1 problem\n +The raw bytes of \w+_\w+ do not/);
  });

  for (const [damage, words] of [
    ["update messages set sha256 = zeroblob(32) where id = 1", "do not match their hash"],
    ["delete from raw_messages where message_id = 1", "has no raw bytes"],
    ["delete from emails where message_id = 1", "neither queued nor recorded"],
    ["insert into queue values (1, '', 1, 0, '[]')", "both queued and recorded"],
    ["delete from analyses where message_id = 1", "has no analysis"],
    ["delete from message_text where rowid = 1", "missing from the search index"],
    ["update counts set emails = emails + 1", "differs from the emails"],
    ["delete from messages where id = 1", "rows that belong to it remain"],
  ]) {
    it(`finds what "${damage}" did`, () => {
      const connection = connectReadOnly(copyWith(damage));
      expect(
        verifyDatabase(connection)
          .flatMap((part) => part.examples)
          .join("\n"),
      ).to.include(words);
      connection.sqlite.close();
    });
  }

  it("finds a damaged index", async () => {
    const copy = copyWith();
    const [{ rootpage }] = query(copy, "select rootpage from sqlite_schema where name = 'emails_subject'");
    const [{ page_size }] = query(copy, "pragma page_size");
    writeFileSync(copy, readFileSync(copy).fill(0xff, (rootpage - 1) * page_size, rootpage * page_size));
    const { code, json } = await runCli(["verify", copy, "--json"]);
    expect([code, json.parts[0].part, json.parts[0].problems > 0]).to.deep.equal([1, "integrity", true]);
  });
});

describe("scheduled backups", () => {
  let core;
  let folder;
  const run = () => createBackupSchedule({ ...core, log: createLog("silent") }, DAY, new AbortController().signal)();
  const dated = (days) => `scheduled-${stampOf(Date.now() + days * DAY)}.backup`;
  beforeEach(() => {
    folder = scratchFolder();
    core = openTestCore({ "backup.interval": "1d", "backup.keep": 2, "backup.folder": folder });
  });
  afterEach(() => core.close());

  it("writes one when it is due, and removes only its own oldest and unfinished files", async () => {
    const [kept, removed] = [
      [dated(-2), dated(99), "mine.backup"],
      [dated(-3), `${dated(-1)}.ab12.partial`],
    ];
    for (const name of [...kept, ...removed]) writeFileSync(join(folder, name), "");
    await run();
    const after = readdirSync(folder);
    expect(after).to.include.members(kept).and.to.have.length(4);
    const written = join(
      folder,
      after.find((name) => !kept.includes(name)),
    );
    const { ino } = statSync(written);
    await run();
    expect([readdirSync(folder), statSync(written).ino]).to.deep.equal([after, ino]);
    expect(checkBackup(core.store, core.settings).status).to.equal("ok");
  });

  it("removes none when it fails, and says why", async () => {
    const old = [dated(-4), dated(-3), dated(-2)];
    for (const name of old) writeFileSync(join(folder, name), "");
    core = { ...core, settings: { ...core.settings, http: { tls_key: join(folder, "gone.pem") } } };
    await run();
    expect(readdirSync(folder)).to.have.members(old);
    expect(checkBackup(core.store, core.settings).summary).to.match(/failed.*gone\.pem/);
  });

  it("leaves nothing when it is interrupted", async () => {
    const stop = new AbortController();
    const writing = writeBackup(core, join(folder, "x.backup"), stop.signal);
    expect(readdirSync(folder)[0]).to.match(/\.partial$/);
    stop.abort();
    expect(await failureOf(writing)).to.include("Cannot write the backup");
    expect(readdirSync(folder)).to.deep.equal([]);
  });
});
