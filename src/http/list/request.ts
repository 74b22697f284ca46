// Reads a list's query string. Anything that it doesn't know is refused, with the valid names.
import { type RawBuilder, sql } from "kysely";
import { Failure } from "../../config/failure.ts";
import type { Column, Condition } from "./columns.ts";
import { BadFilter, parseFilter } from "./operators.ts";
import { DEFAULT_LIMIT, MAX_LIMIT } from "./page.ts";

export interface ListRequest {
  readonly page: number;
  readonly limit: number;
  readonly conditions: readonly Condition[];
  /** The order is by id alone, and a filter is on a clustered column. */
  readonly clustered: boolean;
  /** The last is always the id. */
  readonly order: readonly RawBuilder<unknown>[];
  /** Null for all of them. */
  readonly fields: readonly string[] | null;
}

type Columns = Readonly<Record<string, Column>>;

const controls = ["page", "limit", "sort", "sort_direction", "fields"];
const MAX_FILTERS = 50;

function refuse(field: string, value: string, problem: string): never {
  throw new Failure("bad_request", `${field} ${problem}.`, { field, value });
}

export function sortableIn(columns: Columns): string[] {
  return Object.keys(columns).filter((name) => columns[name]?.order);
}

export function readListRequest(query: URLSearchParams, columns: Columns, fields: readonly string[]): ListRequest {
  const filters = [...query].filter(([name]) => !controls.includes(name));
  if (filters.length > MAX_FILTERS) refuse("The query", "", `takes at most ${MAX_FILTERS} filters`);
  const order = orderOf(query, columns);
  return {
    page: wholeNumber(query, "page", 1, 1_000_000_000),
    limit: wholeNumber(query, "limit", DEFAULT_LIMIT, MAX_LIMIT),
    conditions: filters.map(([name, value]) => conditionOf(columns, name, value)),
    clustered: order.length === 1 && filters.some(([name]) => columns[name]?.clustered),
    order,
    fields: selection(query, fields),
  };
}

function wholeNumber(query: URLSearchParams, name: string, fallback: number, maximum: number): number {
  const text = query.getAll(name).join(",") || String(fallback);
  const value = /^\d+$/.test(text) ? Number(text) : 0;
  return value >= 1 && value <= maximum ? value : refuse(name, text, `must be a whole number from 1 to ${maximum}`);
}

function conditionOf(columns: Columns, name: string, value: string): Condition {
  const column = Object.hasOwn(columns, name) ? columns[name] : undefined;
  if (!column) {
    refuse(name, value, `is not a known parameter. Valid ones: ${[...controls, ...Object.keys(columns)].join(", ")}`);
  }
  try {
    return column.where(parseFilter(value));
  } catch (error) {
    if (error instanceof BadFilter) refuse(name, value, error.message);
    throw error;
  }
}

function listed(query: URLSearchParams, name: string): string[] {
  return query
    .getAll(name)
    .flatMap((value) => value.split(",").map((each) => each.trim()))
    .filter(Boolean);
}

function orderOf(query: URLSearchParams, columns: Columns): RawBuilder<unknown>[] {
  const directionOf = (parameter: string, text: string) =>
    /^(asc|desc)$/i.test(text) ? text.toLowerCase() : refuse(parameter, text, "takes the direction asc or desc");
  const usual = directionOf("sort_direction", query.get("sort_direction") || "asc");
  const sortable = sortableIn(columns);
  const keys = new Map<string, string>();
  for (const each of listed(query, "sort")) {
    const [name = "", ...direction] = each.split(":");
    if (!sortable.includes(name)) refuse("sort", each, `can't use ${name}. Valid fields: ${sortable.join(", ")}`);
    if (!keys.has(name)) keys.set(name, direction.length === 0 ? usual : directionOf("sort", direction.join(":")));
  }
  // Ties go the way of the last key, so that one index serves the whole order.
  if (!keys.has("id")) keys.set("id", [...keys.values()].at(-1) ?? usual);
  return [...keys].map(([name, direction]) => sql`${columns[name]?.order} ${sql.raw(direction)}`);
}

function selection(query: URLSearchParams, known: readonly string[]): string[] | null {
  const fields = listed(query, "fields");
  const unknown = fields.find((each) => !known.includes(each));
  if (unknown) refuse("fields", unknown, `can't select ${unknown}. Valid fields: ${known.join(", ")}`);
  return fields.length > 0 ? fields : null;
}
