import { once } from "node:events";
import { PassThrough, type Readable } from "node:stream";
import { Worker } from "node:worker_threads";
import Type from "typebox";
import { Failure, messageOf } from "../config/failure.ts";
import { workerPath } from "../config/package.ts";
import { fileRoute, type Route } from "../http/route.ts";
import { closed, isoTime, oneOf } from "../http/shapes.ts";
import { validated } from "../http/validate.ts";
import type { Store } from "../store/store.ts";
import type { ExportJob } from "./export-file.ts";
import { exportFormats, exportTypes, withoutCharset } from "./export-formats.ts";
import { type Filter, Filters, resolveFilters } from "./filter.ts";
import { MINUTE } from "./grains.ts";
import { readPeriod } from "./period.ts";
import { analyticsOperation } from "./routes.ts";
import { periodParameters } from "./shapes.ts";

const MAX_RUNNING = 4;
/** A client that reads nothing for this long gives up its place. */
const STALL_MS = 5 * MINUTE;

/** Far more than a batch can need. With its default limits, V8 lets twice as much garbage pile up. */
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };

const Wrapped = closed({ filters: Filters });

function readFilters(store: Store, text = "{}"): Filter {
  try {
    return resolveFilters(store, validated(Wrapped, { filters: JSON.parse(text) }).filters);
  } catch (error) {
    if (error instanceof Failure) throw new Failure("bad_request", error.message, error.details);
    if (!(error instanceof SyntaxError)) throw error;
    const message = `filters must be JSON, such as {"threat_score":{"min":75}} (${messageOf(error)}).`;
    throw new Failure("bad_request", message, { field: "filters" });
  }
}

/** The thread writes only as fast as the result is read, and ends when that is closed. */
function startExport(path: string, job: ExportJob): Readable {
  const options = { workerData: { path, job }, execArgv: [], stdout: true };
  const worker = new Worker(workerPath("export"), { ...options, resourceLimits });
  const file = new PassThrough();
  const stalled = setTimeout(() => file.destroy(), STALL_MS).unref();
  worker.stdout.on("data", () => stalled.refresh()).pipe(file, { end: false });
  // The thread's output also ends when it fails, and a cut file must not pass for a whole one.
  Promise.all([once(worker, "exit"), once(worker.stdout, "end")]).then(
    () => file.end(),
    (error: Error) => file.destroy(error),
  );
  return file.once("close", () => {
    clearTimeout(stalled);
    void worker.terminate();
  });
}

export function exportRoute(store: Store): Route {
  let running = 0;
  return fileRoute({
    ...analyticsOperation,
    id: "exportEmails",
    path: "/api/v1/analytics/export",
    summary: "Export a period's emails",
    description: `One row an email, oldest first, with the fields of the email list. The file is streamed, and up to ${MAX_RUNNING} exports run at a time. Past Excel's row limit a workbook goes on in a new sheet.`,
    query: closed({
      format: oneOf(exportFormats, { description: "JSON is one array." }),
      ...periodParameters,
      filters: Type.Optional(
        Type.String({
          description: 'JSON in the shape of a report\'s filters, such as `{"threat_score":{"min":75}}`.',
        }),
      ),
    }),
    contentTypes: Object.values(exportTypes).map(withoutCharset),
    errors: [503],
    handler({ query }) {
      const { format } = query;
      const { span } = readPeriod(query);
      const filter = readFilters(store, query.filters);
      if (running >= MAX_RUNNING) {
        throw new Failure("unavailable", `${MAX_RUNNING} exports are running. Try again when one has ended.`);
      }
      const content = startExport(store.path, { span, filter, format }).once("close", () => running--);
      running++;
      const [first, last] = [span.start, span.end - 1].map((time) => isoTime(time).slice(0, 10));
      return { content, contentType: exportTypes[format], filename: `sundew-emails-${first}-to-${last}.${format}` };
    },
  });
}
