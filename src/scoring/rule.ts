// A rule reports what it saw. What that is worth stands in weights.ts, and the admin can change it.
import type { Message } from "../message/message.ts";
import type { Facts } from "./facts.ts";
import type { Category } from "./verdict.ts";

export interface RuleInput {
  readonly message: Message;
  readonly facts: Facts;
}

export interface Rule<Input = RuleInput> {
  /** Stable, in lower snake case, starting with its group: `file_executable`, `link_numeric_host`. */
  readonly code: string;
  readonly category: Category;
  /** One sentence for the admin, the same for every message. */
  readonly description: string;
  /** The evidence from this message, or null when the rule stays quiet. */
  check(input: Input): string | null;
}
