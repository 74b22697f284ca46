import { type Command, Option } from "commander";
import { audit } from "../access/audit.ts";
import { cliCaller } from "../access/permissions.ts";
import type { Core } from "../appliance/core.ts";
import { Failure } from "../config/failure.ts";
import { type Trials, train } from "../emails/train.ts";
import { saveLearned } from "../pipeline/model.ts";
import { invocationOf, type JsonOption, jsonOption, withCore } from "./context.ts";
import { counted, printJson } from "./terminal.ts";
import { withProgress } from "./with-progress.ts";

interface Options extends JsonOption {
  readonly force?: boolean;
  readonly reset?: boolean;
}

export function define(command: Command): void {
  command
    .option("--force", "keep the new model even if it does worse")
    .addOption(new Option("--reset", "forget what was learned, and use the shipped model alone").conflicts("force"))
    .option(...jsonOption)
    .addHelpText(
      "after",
      "\nEach run starts from the shipped model and all labels. A running appliance uses the result at once.",
    )
    .action((options: Options) =>
      withCore(command, async (core) => {
        const outcome = await (options.reset ? reset : learnAndKeep)(core, options);
        if (options.json) return;
        console.log(`${outcome} To apply it to stored mail, run: ${invocationOf(command)} rescore`);
      }),
    );
}

function keep({ store }: Core, model: Uint8Array | null, details: object): Promise<void> {
  return store.write((tx) => {
    saveLearned(tx, model);
    audit(tx, cliCaller, model ? "model.trained" : "model.reset", null, details);
  });
}

async function reset(core: Core, { json }: Options): Promise<string> {
  await keep(core, null, {});
  if (json) printJson({ reset: true });
  return "New mail is scored with the shipped model.";
}

async function learnAndKeep(core: Core, { json, force = false }: Options): Promise<string> {
  const { model, trials, objection } = await withProgress("Training", (onStart) => train(core, onStart));
  const kept = objection === null || force;
  if (kept) await keep(core, model, { ...trials, objection });
  if (json) printJson({ kept, objection, ...trials });
  else console.log(describe(trials));
  if (!kept)
    throw new Failure(
      "conflict",
      `The new model does worse, so it was not kept. ${objection} --force keeps it anyway.`,
    );
  return "New mail is scored with the new model.";
}

function describe({ labels, wrong, held_out, unrelated }: Trials): string {
  return [
    `Learned from ${counted(labels, "labelled message")}.`,
    `  Wrong on your labels:       ${wrong.trained} (the model in use: ${wrong.current})`,
    `  Wrong on labels held out:   ${held_out.trained} (the shipped model: ${held_out.shipped})`,
    `  Reversed on unrelated mail: ${unrelated.flipped} of ${unrelated.examined}`,
  ].join("\n");
}
