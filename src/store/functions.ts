// SQL functions for the filters that SQLite lacks. A query can't be interrupted from outside, but a function that
// throws stops it at once, so these also enforce the deadline.
import type Database from "better-sqlite3";
import { RE2JS } from "re2js";

export class Overdue extends Error {}

type Test = (text: string) => boolean;

/** Adds `regexp(pattern, text)` and `contains(needle, text)`. Returns a function that sets their deadline. */
export function addSearchFunctions(sqlite: Database.Database): (deadlineMs: number) => void {
  let deadline = Number.POSITIVE_INFINITY;
  let calls = 0;
  const caches: Map<string, Test>[] = [];

  function define(name: string, compile: (operand: string) => Test): void {
    const tests = new Map<string, Test>();
    caches.push(tests);
    sqlite.function(name, { deterministic: true }, (operand: string, value: string | number | null) => {
      if (++calls % 64 === 0 && performance.now() > deadline) throw new Overdue();
      if (value === null) return 0;
      let test = tests.get(operand);
      if (!test) {
        test = compile(operand);
        tests.set(operand, test);
      }
      return Number(test(String(value)));
    });
  }

  define("regexp", (pattern) => {
    const expression = RE2JS.compile(pattern);
    return (text) => expression.test(text);
  });
  define("contains", (needle) => {
    const lower = needle.toLowerCase();
    return (text) => text.toLowerCase().includes(lower);
  });

  return (deadlineMs) => {
    deadline = performance.now() + deadlineMs;
    for (const tests of caches) tests.clear();
  };
}
