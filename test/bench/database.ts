// Large databases, filled through the ledger and all its steps. The analyses are real ones of the corpus, cut down to
// small emails, and each copy gets its own time, honeypot, source, subject and link.

import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cliCaller } from "../../src/access/permissions.ts";
import { createHoneypot } from "../../src/honeypots/honeypots.ts";
import { analyse } from "../../src/pipeline/analyse.ts";
import { insertMessage } from "../../src/pipeline/rows.ts";
import { noFacts } from "../../src/scoring/facts.ts";
import { createScorer } from "../../src/scoring/scorer.ts";
import { migrationsFolder } from "../../src/store/migrate.ts";
import { packMessage } from "../../src/store/packing.ts";
import { startSundew } from "../support/appliance.ts";
import { openTestCore } from "../support/core.ts";
import { mailWithFiles } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { TRAP } from "./load.ts";
import { progress } from "./report.ts";
import { filledOnce } from "./work.ts";

const HONEYPOTS = 10_000;
const YEAR = 365 * 86_400_000;
const BATCH = 10_000;
const countries = [...Array(150).keys()].map((n) => String.fromCharCode(65 + (n % 26), 65 + Math.floor(n / 6)));

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function schemaDigest() {
  const files = readdirSync(migrationsFolder, { recursive: true }).filter((name) => name.endsWith(".sql"));
  return hash(
    "sha256",
    files
      .sort()
      .map((name) => readFileSync(join(migrationsFolder, name)))
      .join(),
  ).slice(0, 8);
}

/** Recording needs none of these, and a very large database fills in half the time if they are built at the end. */
function dropListIndexes(sqlite) {
  const indexes = sqlite
    .prepare(
      "select name, sql from sqlite_schema where sql like 'CREATE INDEX%' and tbl_name in ('emails', 'indicators')",
    )
    .all()
    .filter(({ name }) => name !== "emails_message");
  for (const { name } of indexes) sqlite.exec(`drop index ${name}`);
  return indexes;
}

/** Resolves with the data folder. A year of mail, with a few busy honeypots and sources and a long tail of both. */
export function databaseOf(size, { corpus, work }) {
  return filledOnce(join(work, `${size}-${schemaDigest()}`), async (dataDir) => {
    const core = openTestCore({ data_dir: dataDir });
    const tx = await core.store.write((tx) => tx);
    tx.sqlite.unsafeMode().exec("pragma synchronous = off; pragma cache_size = -2000000; pragma temp_store = file");
    const addressOf = (id) => (id === 1 ? TRAP : `trap${id}@honey.test`);
    await core.store.write((tx) => {
      for (let id = 1; id <= HONEYPOTS; id++) {
        const vendor = id % 100 === 0 && {
          purpose: "leak-detection",
          given_to: `Shop ${id}`,
          expected_senders: [`shop${id}.test`],
        };
        createHoneypot(tx, cliCaller, { email_address: addressOf(id), purpose: "monitoring", ...vendor });
      }
    });

    const scorer = createScorer(core.settings.scoring, null);
    const templates = [];
    for (const raw of corpus.modern.slice(0, 3000)) templates.push(await analyse(raw, noFacts, scorer));
    const packed = await packMessage(Buffer.from(mailWithFiles([{ filename: "note.txt", content: "A note." }])));
    const random = seeded(size);
    const skewed = (count) => Math.floor(random() ** 3 * count);
    const start = Date.now() - YEAR;

    function emailAt(n) {
      const template = templates[Math.floor(random() * templates.length)];
      const receivedAt = Math.round(start + (YEAR * n) / size);
      const [honeypot, source, tag] = [1 + skewed(HONEYPOTS), skewed(size / 10), skewed(size).toString(36)];
      const from = random() < 0.7 ? template.from : `${tag}@sender${source}.test`;
      const subject = random() < 0.5 ? template.subject : `${template.subject} ${tag}`;
      const ip = [23 + (source % 60), (source >> 16) & 255, (source >> 8) & 255, source & 255].join(".");
      const recipients = [addressOf(honeypot)];
      const links = template.details.links.slice(0, 1).map((link) => {
        const url = `https://${link.host}/${tag}`;
        return { ...link, url, target: url };
      });
      const { verdict, authentication } = template.details;
      const result = ["pass", "pass", "none", "fail"][source % 4];
      const details = {
        ...template.details,
        links,
        verdict: { ...verdict, findings: verdict.findings.slice(0, 1) },
        authentication: { ...authentication, spf: result, dkim: result, dmarc: result },
      };
      // One in five is like no other message, and belongs to no campaign.
      const lone = random() < 0.2;
      return {
        receivedAt,
        size: packed.size,
        envelope: {
          from,
          recipients,
          ip,
          port: 1024 + (n % 60_000),
          helo: `mx${source}.test`,
          tls: source % 3 ? "TLSv1.3" : null,
          oddities: [],
        },
        country: source % 20 ? countries[Math.floor(((source % 997) / 997) ** 3 * countries.length)] : null,
        asn: 64_512 + (source % 1000),
        honeypots: new Map([[honeypot, recipients]]),
        analysis: {
          ...template,
          from,
          subject,
          to: recipients,
          cc: [],
          details,
          messageId: `<${tag}.${n}@sender.test>`,
          sentAt: receivedAt - skewed(86_400_000),
          attachments: template.attachments.slice(0, 1),
          searchText: `${tag} ${template.searchText.slice(0, 300)}`,
          fingerprint: lone
            ? template.fingerprint?.map((each, at) => (at < 3 ? each : random() * 65_536))
            : template.fingerprint,
        },
      };
    }

    tx.sqlite.pragma("journal_mode = off");
    const postponed = size > 1e6 ? dropListIndexes(tx.sqlite) : [];
    for (let done = 0; done < size; done += BATCH) {
      if (done % 200_000 === 0) progress(`${done} emails`);
      const emails = Array.from({ length: Math.min(BATCH, size - done) }, (_, at) => emailAt(done + at));
      tx.sqlite.transaction(() => {
        const batch = emails.map((each) => ({
          ...each,
          messageId: insertMessage(tx, packed, each.envelope, each.receivedAt),
        }));
        core.ledger.record(tx, batch, "capture");
      })();
    }
    for (const index of postponed) tx.sqlite.exec(index.sql);
    await core.close();
  });
}

/** A scratch copy, so that a benchmark can change it. */
export async function copyOf(size, context) {
  const dataDir = scratchFolder();
  copyFileSync(join(await databaseOf(size, context), "sundew.db"), join(dataDir, "sundew.db"));
  // Otherwise the first commit would wait for the whole copy to reach the disk.
  execFileSync("sync", [join(dataDir, "sundew.db")]);
  return dataDir;
}

export async function withCopyOf(size, context, settings, work) {
  const sundew = await startSundew({ dataDir: await copyOf(size, context), settings });
  try {
    return await work(sundew);
  } finally {
    await sundew.stop();
    rmSync(sundew.dataDir, { recursive: true });
  }
}
