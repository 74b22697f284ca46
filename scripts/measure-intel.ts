// Records a whole corpus as captured mail, and reports on the campaigns, the feeds and the space that they take.
//
//   node --import tsx scripts/measure-intel.ts CORPUS [--aligned] [--groups FILE]
//
// --aligned takes every From domain as authenticated, which no real spam run achieves: the worst case for the feeds.
// --groups writes the files of each campaign, for judging purity by reading them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { sql } from "kysely";
import { cliCaller } from "../src/access/permissions.ts";
import { settingsWith } from "../src/config/load.ts";
import { createHoneypot } from "../src/honeypots/honeypots.ts";
import { createSnapshots } from "../src/intel/feeds/snapshot.ts";
import { hostOfUrl, registeredDomain } from "../src/intel/indicators/values.ts";
import { standingOf } from "../src/intel/reputation.ts";
import { intelStep } from "../src/intel/step.ts";
import { hostOfAddress } from "../src/message/domains.ts";
import { analyse } from "../src/pipeline/analyse.ts";
import { type Analysed, createLedger } from "../src/pipeline/ledger.ts";
import { insertMessage } from "../src/pipeline/rows.ts";
import { noFacts } from "../src/scoring/facts.ts";
import { createScorer } from "../src/scoring/scorer.ts";
import { packMessage } from "../src/store/packing.ts";
import { db } from "../src/store/sql.ts";
import { openStore } from "../src/store/store.ts";
import { corpusFiles, corpusFolder } from "./model/corpus.ts";

const BATCH = 25;
const SOURCES = 3000;
const TRAP = "trap@honey.test";

const folder = corpusFolder();
const { values: options } = parseArgs({
  allowPositionals: true,
  options: { aligned: { type: "boolean" }, groups: { type: "string" } },
});
const settings = settingsWith({ data_dir: mkdtempSync(join(tmpdir(), "sundew-intel-")) });
const store = openStore(settings.data_dir);
const ledger = createLedger([intelStep(settings)]);
const scorer = createScorer(settings.scoring, null);
await store.write((tx) => createHoneypot(tx, cliCaller, { email_address: TRAP, purpose: "monitoring" }));

// The files are named by their hashes, so this order mixes the sources.
const files = corpusFiles(folder).sort((a, b) => a.slice(-12).localeCompare(b.slice(-12)));
const wanted = new Set<string | null>();
let rawBytes = 0;
for (let start = 0; start < files.length; start += BATCH) {
  const batch = await Promise.all(
    files.slice(start, start + BATCH).map(async (file, at) => {
      const raw = readFileSync(file);
      const { details, ...analysis } = await analyse(raw, noFacts, scorer);
      const authentication = { ...details.authentication, aligned: options.aligned === true };
      const source = (start + at) % SOURCES;
      const peer = {
        ip: `198.18.${source >> 8}.${source & 255}`,
        port: 25,
        helo: "mx.example",
        tls: null,
        oddities: [],
      };
      if (/[\\/]ham[\\/]/.test(file)) wanted.add(registeredDomain(hostOfAddress(analysis.from)));
      rawBytes += raw.length;
      const envelope = { ...peer, from: analysis.from, recipients: [TRAP] };
      return {
        packed: await packMessage(raw),
        envelope,
        analysis: { ...analysis, details: { ...details, authentication } },
      };
    }),
  );
  await store.write((tx) => {
    const common = { receivedAt: Date.now(), country: null, asn: null, honeypots: new Map([[1, [TRAP]]]) };
    const analysed = batch.map(({ packed, envelope, analysis }): Analysed => {
      return {
        ...common,
        envelope,
        analysis,
        size: packed.size,
        messageId: insertMessage(tx, packed, envelope, common.receivedAt),
      };
    });
    ledger.record(tx, analysed, "capture");
  });
}
wanted.delete(null);

const members = await store.read(
  db.selectFrom("emails").select(["id", "campaign_id"]).where("campaign_id", "is not", null).orderBy("id"),
);
const groups = new Map<number | null, string[]>();
for (const { id, campaign_id } of members) {
  groups.set(campaign_id, [...(groups.get(campaign_id) ?? []), relative(folder, files[id - 1] ?? "")]);
}
console.log(`${members.length} of ${files.length} messages are in ${groups.size} campaigns.`);
if (options.groups) writeFileSync(options.groups, JSON.stringify([...groups.values()]));

const { entries } = await createSnapshots(store, settings)();
for (const type of ["domain", "url"]) {
  const values = entries.filter((entry) => entry.type === type).map((entry) => entry.value);
  const unsafe = values.filter((value) => {
    const host = type === "url" ? hostOfUrl(value) : value;
    return (
      standingOf(host) === "known" ||
      (wanted.has(registeredDomain(host)) && (type === "domain" || standingOf(host) !== "shared"))
    );
  });
  console.log(
    `The feeds list ${values.length} of type ${type}. Well known, or of ${wanted.size} wanted senders' domains: ${unsafe.length}.`,
    ...unsafe,
  );
}

const [space] = await store.read(
  sql<{ intel: number; whole: number }>`
    select sum(pgsize) as whole, sum(pgsize) filter (where tbl_name like 'sightings%'
      or tbl_name in ('campaigns', 'seeds', 'indicators', 'message_indicators', 'evidence')) as intel
    from dbstat join sqlite_schema using (name)`.compile(db),
);
const share = (bytes = 0) => (bytes / rawBytes).toFixed(3);
console.log(
  `The database takes ${share(space?.whole)} of the raw mail's bytes, and these tables ${share(space?.intel)}.`,
);
await store.close();
rmSync(settings.data_dir, { recursive: true });
