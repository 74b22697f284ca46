// What a sender and a webhook feel, and what a full database costs.
import { setTimeout as sleep } from "node:timers/promises";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";
import { timingClient } from "./client.ts";
import { onFreshSundew, startTrap } from "./contest.ts";
import { withCopyOf } from "./database.ts";
import { exportAll, monthlyReport } from "./heavy.ts";
import { ingest, sendLoad, stuffed } from "./load.ts";
import { median, percentile, printTable, progress, repeat } from "./report.ts";

async function repliesWhileBusy(sundew, messages) {
  const { call } = timingClient(sundew);
  let sending = true;
  const keepDoing = async (work) => {
    while (sending) await work();
  };
  const busy = Promise.all([
    keepDoing(() => exportAll(sundew, "csv", "90d")),
    keepDoing(() => call("GET /v1/emails?subject=regex:(?i)inv.ice")),
    keepDoing(() => monthlyReport(call, "pdf")),
  ]);
  const latencies = await sendLoad({ port: sundew.smtpPort, messages, count: 2000, perSecond: 100 });
  sending = false;
  await busy;
  return latencies;
}

async function webhookDelays(messages) {
  const [sundew, receiver] = await Promise.all([startTrap(allowLoopback), startReceiver()]);
  await sundew.api.data("POST", "/v1/webhooks", { url: receiver.url, events: ["email.received"] });
  const delays = await repeat(100, async (n) => {
    await sleep(100);
    const [toReply] = await sendLoad({ port: sundew.smtpPort, messages: [messages[n]], count: 1, connections: 1 });
    const dot = performance.now() - toReply;
    return (await receiver.received(n + 1))[n].at - dot;
  });

  const started = performance.now();
  await ingest(sundew, { messages, count: 3000 });
  await receiver.received(3100);
  const rate = 3000 / ((performance.now() - started) / 1000);
  await Promise.all([sundew.stop(), receiver.close()]);
  return { delays, rate };
}

export async function underPressure(context) {
  const { corpus, sizes, runs } = context;
  const size = sizes.at(-1);
  const messages = corpus.modern.map(stuffed);
  const load = { messages, count: messages.length };

  progress("ingest, empty and full");
  const pairs = await repeat(runs, async () => {
    const empty = (await onFreshSundew(load)).searchable;
    return { empty, full: (await withCopyOf(size, context, {}, (sundew) => ingest(sundew, load))).searchable };
  });
  progress("replies while busy");
  const replies = await withCopyOf(size, context, {}, (sundew) => repliesWhileBusy(sundew, messages));
  progress("webhooks");
  const { delays, rate } = await webhookDelays(messages);

  const full = `${size.toLocaleString("en")} emails`;
  printTable(
    "Under pressure",
    ["Measure", "Value"],
    [
      ["Ingest when empty (a second)", median(pairs.map((each) => each.empty))],
      [`Ingest at ${full} (a second)`, median(pairs.map((each) => each.full))],
      ["The second as a percentage of the first", median(pairs.map((each) => (100 * each.full) / each.empty))],
      [
        `Final dot to 250 at 100 a second and ${full}, during an export, a regex search and a report: p50 (ms)`,
        median(replies),
      ],
      ["The same, p99 (ms)", percentile(replies, 0.99)],
      ["Final dot to webhook when idle, p95 (ms)", percentile(delays, 0.95)],
      ["Ingest with a webhook for each email, until the last is delivered (a second)", rate],
    ],
  );
}
