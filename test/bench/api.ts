// Every endpoint, on databases of each size.
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";
import { timingClient } from "./client.ts";
import { withCopyOf } from "./database.ts";
import { exportAll, monthlyReport } from "./heavy.ts";
import { memoryOf, peakMemoryDuring } from "./memory.ts";
import { queriesFor } from "./queries.ts";
import { median, percentile, printTable, progress, repeat, timed } from "./report.ts";
import { tour } from "./tour.ts";

const QUICK_REPEATS = 20;
const SLOW_REPEATS = 3;

/** The p95 of each group of list calls, and of each call in it. */
export async function timeLists({ call, timings }, size, { quick = QUICK_REPEATS, slow = SLOW_REPEATS } = {}) {
  const groups = {};
  for (const [group, calls] of Object.entries(queriesFor(size))) {
    for (const each of calls) await repeat(group.startsWith("Any") ? slow : quick, () => call(each));
    const results = calls.map((each) => [each, percentile(timings.get(each), 0.95)]);
    groups[group] = {
      overall: percentile(
        calls.flatMap((each) => timings.get(each)),
        0.95,
      ),
      results,
    };
    for (const each of calls) timings.delete(each);
  }
  return groups;
}

/** A hundredth of the emails, which at a million is the most that one call takes. */
async function deleteMany({ api }, call, size) {
  const ids = [];
  while (ids.length < Math.min(size / 100, 10_000)) {
    const page = await api.data("GET", `/v1/emails?fields=id&limit=100${ids[0] ? `&id=gt:${ids.at(-1)}` : ""}`);
    ids.push(...page.map((each) => each.id));
  }
  await call("DELETE /v1/emails/bulk", [], { ids }, { name: "DELETE /v1/emails/bulk (a hundredth of them)" });
}

async function measure(sundew, size, webhookUrl) {
  const client = timingClient(sundew);
  const { call, timings, untimed } = client;
  const groups = await timeLists(client, size);

  const files = {};
  for (const format of ["pdf", "xlsx", "csv", "json"]) {
    files[`Monthly report, ${format} (ms)`] = median(
      await repeat(SLOW_REPEATS, () => timed(() => monthlyReport(call, format))),
    );
  }
  for (const format of ["csv", "json", "xlsx"]) {
    const before = memoryOf(sundew.child.pid);
    const peak = await peakMemoryDuring(sundew.child.pid, async () => {
      files[`Export of everything, ${format} (ms)`] = await timed(() => exportAll(sundew, format));
    });
    files[`Extra memory for it, ${format} (MB)`] = peak - before;
  }
  untimed.delete("GET /api/v1/analytics/export");

  await repeat(SLOW_REPEATS, (round) => tour(call, round, sundew, webhookUrl));
  await deleteMany(sundew, call, size);
  if (untimed.size > 0) throw new Error(`The tour leaves out: ${[...untimed].join(", ")}`);
  return { groups, files, others: Object.fromEntries([...timings].map(([name, times]) => [name, median(times)])) };
}

export async function everyEndpoint(context) {
  const { sizes } = context;
  const receiver = await startReceiver();
  const results = await repeat(sizes.length, (at) => {
    progress(`the API at ${sizes[at]} emails`);
    return withCopyOf(sizes[at], context, allowLoopback, (sundew) => measure(sundew, sizes[at], receiver.url));
  });
  await receiver.close();

  const heads = sizes.map((size) => `${size.toLocaleString("en")} emails`);
  const largest = results.at(-1);
  const across = (part) => Object.keys(largest[part]).map((name) => [name, ...results.map((each) => each[part][name])]);
  const groups = Object.entries(largest.groups);
  printTable(
    "Lists and analytics: p95 in ms",
    ["Calls", ...heads, "Slowest call at the largest size", "Its p95"],
    groups.map(([name, { results: calls }]) => [
      `${name} (${calls.length})`,
      ...results.map((each) => each.groups[name].overall),
      ...calls.toSorted((a, b) => b[1] - a[1])[0],
    ]),
  );
  printTable(
    "Each of those calls: p95 in ms",
    ["Call", ...heads],
    groups.flatMap(([name, { results: calls }]) =>
      calls.map(([each], at) => [each, ...results.map((result) => result.groups[name].results[at][1])]),
    ),
  );
  printTable("Reports and exports", ["Work", ...heads], across("files"));
  printTable("Every other endpoint: median in ms", ["Call", ...heads], across("others"));
}
