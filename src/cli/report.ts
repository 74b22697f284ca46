import { writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { cliCaller } from "../access/permissions.ts";
import { codeOf, Failure } from "../config/failure.ts";
import { isoTime } from "../http/shapes.ts";
import { parsePeriod } from "../http/time.ts";
import { validated } from "../http/validate.ts";
import { generate } from "../reports/generate.ts";
import { presentSpan } from "../reports/instances.ts";
import { filenameOf } from "../reports/job.ts";
import { jobOf, planOnDemand } from "../reports/reports.ts";
import { OnDemand } from "../reports/shapes.ts";
import { formats, reportTypes, sectionIds } from "../reports/vocabulary.ts";
import { commaList, type JsonOption, jsonOption, wholeNumber, withStore } from "./context.ts";
import { printJson, remark } from "./terminal.ts";

interface Options extends JsonOption {
  readonly type?: string;
  readonly template?: string;
  readonly period?: string;
  readonly timezone?: string;
  readonly format?: string;
  readonly sections?: string[];
  readonly honeypot?: string[];
  readonly minScore?: number;
  readonly title?: string;
  readonly mask?: boolean;
  readonly output?: string;
}

export function define(command: Command): void {
  command
    .addOption(new Option("--type <type>", "the kind of report (default: weekly_summary)").choices(reportTypes))
    .option("--period <period>", "up to now, such as 24h or 30d, or START,END in ISO 8601 (default: the type's)")
    .option("--timezone <zone>", "for bare dates and the times shown (default: UTC)")
    .addOption(new Option("--format <format>", "(default: by the file's name, or pdf)").choices(formats))
    .option("--template <id>", "a custom template")
    .option("--sections <list>", `separated by commas: ${sectionIds.join(", ")}`, commaList)
    .option("--honeypot <list>", "only these, by id or address", commaList)
    .option("--min-score <score>", "only emails with this threat score or more", wholeNumber)
    .option("--title <title>", "instead of the template's name")
    .option("--mask", "hide honeypot addresses, as a mailed report does")
    .option("-o, --output <file>", "where to write it; - is stdout (default: a name from the type and the period)")
    .option(...jsonOption)
    .action((options: Options) =>
      withStore(command, async (store, settings) => {
        const { content, span } = planOnDemand(store, cliCaller, validated(OnDemand, requestOf(options)));
        const job = jobOf(store, content, span);
        const { files } = await generate({
          path: store.path,
          settings,
          job,
          editions: [options.mask ? "mail" : "full"],
        });
        const bytes = Buffer.concat(files.map((each) => each.bytes));
        const file = options.output ?? filenameOf(job);
        if (file === "-") return void process.stdout.write(bytes);
        await writeFile(file, bytes).catch((error: unknown) => {
          throw new Failure("unavailable", `Cannot write ${file} (${codeOf(error)}). Name another file with -o.`);
        });
        if (options.json)
          printJson({ file, type: job.type, format: job.format, period: presentSpan(span), size: bytes.length });
        else remark(`Wrote ${file}.`);
      }),
    );
}

function requestOf(options: Options): unknown {
  return {
    type: options.type ?? (options.template ? undefined : "weekly_summary"),
    template_id: options.template,
    name: options.title,
    period: options.period === undefined ? undefined : periodOf(options.period),
    timezone: options.timezone,
    format: options.format ?? formats.find((format) => options.output?.toLowerCase().endsWith(`.${format}`)),
    sections: options.sections,
    filters: { honeypots: options.honeypot, threat_score: { min: options.minScore } },
  };
}

function periodOf(text: string) {
  const now = Date.now();
  const length = parsePeriod(text);
  if (length) return { start: isoTime(now - length), end: isoTime(now) };
  const [start, end, ...more] = text.split(",");
  if (end !== undefined && more.length === 0) return { start, end };
  throw new Failure(
    "validation_error",
    `--period takes a length such as 7d, or START,END such as 2027-01-01,2027-01-31, not ${text}.`,
  );
}
