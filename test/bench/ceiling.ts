// Where one box ends: the largest database, while retention removes its oldest mail without a pause.
import { statSync } from "node:fs";
import { join } from "node:path";
import { connectReadOnly } from "../../src/store/connection.ts";
import { timeLists } from "./api.ts";
import { timingClient } from "./client.ts";
import { databaseOf, withCopyOf } from "./database.ts";
import { ingest, sendLoad, stuffed } from "./load.ts";
import { peakMemoryDuring } from "./memory.ts";
import { median, percentile, printTable, progress, repeat, timed } from "./report.ts";

/** Retention counts from when mail was stored, which here is when the database was filled. */
function ageOfEmail(file, id) {
  const { sqlite } = connectReadOnly(file);
  const storedAt = sqlite.prepare("select created_at from emails where id = ?").pluck().get(id);
  sqlite.close();
  return `${Math.round((Date.now() - storedAt) / 1000)}s`;
}

async function measure(sundew, size, { corpus, runs }) {
  const messages = corpus.modern.map(stuffed);
  const oldest = async () => Number((await sundew.api.data("GET", "/v1/emails?limit=1&fields=id"))[0].id.slice(3));
  /** Resolves with the work's result, and the emails that retention removed each second meanwhile. */
  async function whileRemoving(work) {
    const [first, started] = [await oldest(), performance.now()];
    const result = await work();
    return [result, (((await oldest()) - first) * 1000) / (performance.now() - started)];
  }

  progress("steady mail");
  const steady = { port: sundew.smtpPort, messages, count: 3000, perSecond: 100 };
  const [replies, removedBesideSteady] = await whileRemoving(() => sendLoad(steady));
  progress("mail at full rate");
  const full = { messages, count: messages.length, connections: 48 };
  let rates;
  let removedBesideFull;
  const peak = await peakMemoryDuring(sundew.child.pid, async () => {
    [rates, removedBesideFull] = await whileRemoving(() => repeat(runs, () => ingest(sundew, full)));
  });
  progress("lists");
  const client = timingClient(sundew);
  const refused = [];
  // A search that reads every email may reach its deadline at this size.
  async function call(template) {
    const elapsed = await timed(() =>
      client.call(template).catch((error) => {
        if (!/ 503 .*search took more/.test(error.message)) throw error;
        refused.push(template);
      }),
    );
    if (refused.includes(template)) client.timings.set(template, [elapsed]);
  }
  const groups = await timeLists({ ...client, call }, size, { quick: 3, slow: 1 });
  return [
    ["At 100 messages a second: final dot to 250, p99 (ms)", percentile(replies, 0.99)],
    ["Removed meanwhile (a second)", removedBesideSteady],
    ["At full rate: searchable (a second)", median(rates.map((each) => each.searchable))],
    ["Removed meanwhile (a second)", removedBesideFull],
    ["Memory meanwhile (PSS, MB)", peak],
    ...Object.entries(groups).flatMap(([name, { overall, results }]) => {
      const [call, time] = results.toSorted((a, b) => b[1] - a[1])[0];
      return [
        [`${name}: median and p95 (ms)`, median(results.map(([, each]) => each)), overall],
        [`The slowest, ${call}`, time],
      ];
    }),
    ...refused.map((template) => [`Refused at its deadline: ${template}`]),
  ];
}

export async function atTheCeiling(context) {
  const size = context.sizes.at(-1);
  const file = join(await databaseOf(size, context), "sundew.db");
  const settings = { "retention.max_age": ageOfEmail(file, Math.ceil(size / 10)), "smtp.max_connections_per_ip": 1000 };
  printTable(
    `${size.toLocaleString("en")} emails in ${(statSync(file).size / 1e9).toFixed(1)} GB, with retention running`,
    ["Measure", "Value", ""],
    await withCopyOf(size, context, settings, (sundew) => measure(sundew, size, context)),
  );
}
