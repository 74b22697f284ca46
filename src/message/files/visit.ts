// What the reader of a format is given. Readers only report; inspect.ts does the walking and keeps the limits.
import type { TraitKind } from "../files.ts";
import type { Budget } from "./budget.ts";

/** What holds a file. A `project` is an archive of source code or a web site, where scripts are at home. */
export type Holder = "message" | "archive" | "project" | "document";

export interface Member {
  readonly name: string;
  /** Null when it is encrypted or packed in a way that can't be read. The name is then all there is to judge. */
  readonly content: Buffer | null;
  readonly holder: Holder;
  readonly declaredType?: string;
}

export interface Visit extends Member {
  readonly content: Buffer;
  readonly budget: Budget;
  /** What the message's text offers as passwords. */
  passwords(): readonly string[];
  note(kind: TraitKind, detail: string): void;
  link(url: string, qr?: boolean): void;
  /** Inspects a file found within this one. False once no more files may be opened. */
  open(member: Member): Promise<boolean>;
  /** Hands this file back to be parsed as mail. */
  keepAsMessage(): void;
}

/** May return a more exact media type. On a file that is cut short it may run off the end and throw. */
export type Reader = (visit: Visit) => unknown;
