// The two ends of full-text search, which must agree on what a word is.

/** These scripts put no spaces between words. Indexed a character at a time, any run of them is found as a phrase. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]/g;

export function searchable(text: string): string {
  return text.replace(UNSPACED, " $& ");
}

/**
 * Turns what a user typed into an FTS5 query: all words must occur, "quoted words" in that order, a trailing * matches
 * a prefix and a leading - excludes. Nothing else is syntax. Returns null if there is nothing to look for.
 */
export function matchExpression(typed: string): string | null {
  const wanted: string[] = [];
  const unwanted: string[] = [];
  for (const [, minus, quoted, word = ""] of typed.matchAll(/(-?)(?:"([^"]*)"|(\S+))/g)) {
    const term = quoted ?? word;
    if (!/[\p{L}\p{N}]/u.test(term)) continue;
    const phrase = `"${searchable(term).replace(/["\0]/g, " ")}"${word.endsWith("*") ? "*" : ""}`;
    (minus ? unwanted : wanted).push(phrase);
  }
  return wanted.length === 0 ? null : [`(${wanted.join(" AND ")})`, ...unwanted].join(" NOT ");
}
