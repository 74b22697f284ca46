// Turns an order into files. Only the report's thread loads this.
import type { Connection } from "../store/connection.ts";
import { buildReport } from "./content/build.ts";
import { factsOf } from "./content/facts.ts";
import type { Report } from "./content/model.ts";
import { letterOf } from "./formats/letter.ts";
import type { Order, Product } from "./job.ts";
import type { Clearance, Edition } from "./vocabulary.ts";

async function render(report: Report, { job: { format }, settings }: Order): Promise<Uint8Array> {
  if (format === "pdf") return (await import("./formats/pdf/render.ts")).renderPdf(report, settings.reports.paper);
  if (format === "xlsx") return (await import("./formats/xlsx.ts")).renderXlsx(report);
  const { renderCsv, renderJson } = await import("./formats/data.ts");
  return new TextEncoder().encode(format === "csv" ? renderCsv(report) : renderJson(report));
}

/** `plain` must come after `full` in the order's editions. */
export async function produce(connection: Connection, order: Order): Promise<Product> {
  const facts = factsOf(connection, order.settings, order.job);
  const reports = new Map<Edition, Report>();
  let needs: readonly Clearance[] = [];
  // One snapshot, so that the sections agree with each other while mail arrives.
  connection.sqlite.exec("begin");
  try {
    for (const edition of order.editions) {
      if (edition === "plain" && needs.length === 0) continue;
      const built = await buildReport(facts, edition);
      reports.set(edition, built.report);
      if (edition === "full") needs = built.needs;
    }
  } finally {
    connection.sqlite.exec("rollback");
  }
  const files = [];
  for (const [edition, report] of reports) files.push({ edition, bytes: await render(report, order) });
  const mailed = reports.get("mail");
  return { files, needs, letter: mailed ? letterOf(mailed) : null };
}
