import type { Reading } from "../reading/reading.ts";
import type { Rule } from "../rule.ts";
import { disguiseRules } from "./disguise.ts";
import { fileRules } from "./files.ts";
import { linkRules } from "./links.ts";
import { lureRules } from "./lures.ts";
import { senderRules } from "./sender.ts";
import { transportRules } from "./transport.ts";

/** The rules that need only the headers and the text. The model takes their findings as features. */
export const messageRules: readonly Rule<Reading>[] = [...senderRules, ...linkRules, ...disguiseRules, ...lureRules];

export const rules: readonly Rule<Reading>[] = [...messageRules, ...transportRules, ...fileRules];
