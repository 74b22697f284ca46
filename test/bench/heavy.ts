// The calls that read a large part of the database.
import { setTimeout as sleep } from "node:timers/promises";

export async function exportAll({ url, key }, format, period = "365d") {
  const response = await fetch(`${url}/api/v1/analytics/export?format=${format}&period=${period}`, {
    headers: { authorization: `Bearer ${key}` },
  });
  if (!response.ok) throw new Error(`The export answered ${response.status}: ${await response.text()}`);
  await response.body.pipeTo(new WritableStream());
}

/** From the request until the file is ready. */
export async function monthlyReport(call, format) {
  const period = { start: new Date(Date.now() - 30 * 86_400_000).toISOString(), end: new Date().toISOString() };
  const { report_id } = await call("POST /api/v1/reports/generate", [], { type: "monthly_analysis", period, format });
  for (;;) {
    const { status } = await call("GET /api/v1/reports/{report_id}", [report_id]);
    if (status === "completed") return;
    if (status !== "generating") throw new Error(`The report is ${status}.`);
    await sleep(20);
  }
}
