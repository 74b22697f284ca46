import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Settings } from "../config/settings.ts";
import { presentAttachments } from "../emails/attachments.ts";
import { createAnalysers } from "../pipeline/analysers.ts";
import type { Analysis } from "../pipeline/analysis.ts";
import { examine, gatherFacts } from "../pipeline/examine.ts";
import { loadLearned } from "../pipeline/model.ts";
import { verdictColumns } from "../pipeline/rows.ts";
import { checkScoringSettings } from "../scoring/check-settings.ts";
import { threatTypes } from "../scoring/verdict.ts";
import { connectReadOnly } from "../store/connection.ts";
import { databasePath } from "../store/open.ts";
import { type JsonOption, settingsOf } from "./context.ts";
import { eachMessage, type FoundMessage } from "./each-message.ts";
import { counted, printable, printJson, remark } from "./terminal.ts";

type Result = ReturnType<typeof resultOf>;

export function define(command: Command): void {
  command
    .argument("[path...]", ".eml files, mbox files, Maildirs or folders; standard input if there is none")
    .option("--json", "print one line of JSON a message")
    .option("--explain", "list the findings (the default for a single file)")
    .action(async (given: string[], options: JsonOption & { explain?: boolean }) => {
      if (given.length === 0 && process.stdin.isTTY)
        command.error("error: name a file or a folder, or pipe a message in");
      const paths = given.length > 0 ? given : ["-"];
      const settings = settingsOf(command);
      checkScoringSettings(settings.scoring);
      const analysers = createAnalysers(settings, learnedIn(settings));
      analysers.warmUp();
      const types: string[] = [];
      await eachMessage(paths, settings, {
        // On a terminal the results show the progress, and a bar would be torn by them.
        label: process.stdout.isTTY ? null : "Scanning",
        async work({ raw }) {
          const mail = { bytes: raw, packed: false, size: raw.length };
          return examine(analysers, mail, await gatherFacts(settings, analysers, mail, null));
        },
        done(analysis, message) {
          const result = resultOf(analysis, message);
          types.push(result.threat_type);
          if (options.json) printJson(result);
          else print(result, options.explain ?? (paths.length === 1 && paths[0] === message.file && !message.index));
        },
      }).finally(analysers.stop);
      if (options.json || types.length < 2) return;
      const tally = threatTypes.map((type) => `${types.filter((each) => each === type).length} ${type}`);
      remark(`${counted(types.length, "message")}: ${tally.filter((each) => !each.startsWith("0 ")).join(", ")}.`);
    });
}

/** A scan uses what `sundew train` has learned, but makes no database where there is none. */
function learnedIn(settings: Settings): Uint8Array | null {
  const path = databasePath(settings.data_dir);
  if (!existsSync(path)) return null;
  const connection = connectReadOnly(path);
  try {
    return loadLearned(connection);
  } finally {
    connection.sqlite.close();
  }
}

function resultOf(analysis: Analysis, { file, index, raw }: FoundMessage) {
  const { verdict, links } = analysis.details;
  const { label: _, ...scores } = verdictColumns(verdict, null);
  return {
    file,
    index,
    size: raw.length,
    subject: analysis.subject,
    from: analysis.from,
    from_name: analysis.fromName,
    to: analysis.to,
    cc: analysis.cc,
    reply_to: analysis.replyTo,
    message_id: analysis.messageId,
    sent_at: analysis.sentAt === null ? null : new Date(analysis.sentAt).toISOString(),
    ...scores,
    findings: verdict.findings,
    links,
    attachments: presentAttachments(analysis.attachments),
  };
}

function print(result: Result, explain: boolean): void {
  const where = result.index ? `${result.file}#${result.index}` : result.file;
  const score = String(result.threat_score).padStart(3);
  console.log(printable(`${result.threat_type.padEnd(8)} ${score}  ${where}  ${result.subject.slice(0, 80)}`));
  if (!explain) return;
  for (const { category, points, code, description, evidence } of result.findings) {
    console.log(printable(`  ${category.padEnd(8)} ${String(points).padStart(4)}  ${code}: ${description}`));
    if (evidence) console.log(`${" ".repeat(17)}${printable(evidence)}`);
  }
}
