import { shellWord } from "../config/shell-word.ts";

/** Text from mail can hold escape sequences, and marks that reverse what follows. They are shown as U+FFFD. */
export function printable(text: string): string {
  return text.replace(/[\t\r\n]+/g, " ").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu, "\ufffd");
}

/** One line of JSON on stdout. JSON.stringify leaves C1 controls as they are, and some terminals obey them. */
export function printJson(value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log(JSON.stringify(value).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069\u2028\u2029]/g, escaped));
}

/** A remark on stderr, which keeps stdout for results. */
export function remark(text: string): void {
  console.error(printable(text));
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** How to run Sundew in the way that it was run just now, for commands that are printed to be pasted. */
export function ownCommand(): string {
  const script = process.argv[1] ?? "";
  if (!script.endsWith(".js")) return "sundew";
  return `node ${shellWord(script.startsWith(`${process.cwd()}/`) ? script.slice(process.cwd().length + 1) : script)}`;
}
