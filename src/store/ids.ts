import { notFound } from "../config/failure.ts";

/** The public form of a table's row ids: a type prefix and a fixed width, so that text order is creation order. */
export interface Ids {
  readonly noun: string;
  format(id: number): string;
  parse(text: string): number | null;
  /** Like `parse`, for an id in a path: text that is no id names nothing. */
  require(text: string): number;
}

export function defineIds(prefix: string, noun: string): Ids {
  const pattern = new RegExp(`^${prefix}_(\\d{10})$`);
  const parse = (text: string) => {
    const digits = pattern.exec(text)?.[1];
    return digits === undefined ? null : Number(digits);
  };
  return {
    noun,
    format: (id) => `${prefix}_${String(id).padStart(10, "0")}`,
    parse,
    require(text) {
      const id = parse(text);
      if (id === null) throw notFound(noun, text);
      return id;
    },
  };
}
