// The kinds of field that a list can filter and sort by. Each turns a filter into SQL. `ne` and `nin` are the exact
// opposites of `eq` and `in`, so they match a field that has no value; no other operator does.
import { type RawBuilder, type SqlBool, sql } from "kysely";
import { RE2JS } from "re2js";
import { messageOf } from "../../config/failure.ts";
import type { Ids } from "../../store/ids.ts";
import { among } from "../../store/sql.ts";
import { parseTime } from "../time.ts";
import { BadFilter, type Filter } from "./operators.ts";

export type Condition = RawBuilder<SqlBool>;
type Sql = RawBuilder<unknown>;

export interface Column {
  /** For the OpenAPI document. */
  readonly takes: string;
  /** What it sorts by. Absent for a field that holds several values. */
  readonly order?: Sql;
  /** Its matches may be few, or all far from the start of the table, as those of a range can. */
  readonly clustered?: boolean;
  /** Throws BadFilter. */
  where(filter: Filter): Condition;
}

const MAX_PATTERN = 500;
const signs = { gt: ">", gte: ">=", lt: "<", lte: "<=" } as const;

const refer = (source: string | Sql): Sql => (typeof source === "string" ? sql.ref(source) : source);
const not = (condition: Condition): Condition => sql`(${condition}) is not 1`;
const anyOf = (conditions: readonly Condition[]): Condition =>
  conditions.length === 0 ? sql`0` : sql`(${sql.join(conditions, sql` or `)})`;

function bad(expected: string, text: string): never {
  throw new BadFilter(`must be ${expected}, not ${JSON.stringify(text)}`);
}

function searching(text: Sql, { operator, operand }: Filter): Condition {
  if (operator === "contains") {
    // LIKE needs no call into JavaScript, but it folds the case of ASCII only.
    if (!/^[ -~]*$/.test(operand)) return sql`contains(${operand}, ${text})`;
    return sql`${text} like ${`%${operand.replace(/[\\%_]/g, "\\$&")}%`} escape '\\'`;
  }
  if (operand.length > MAX_PATTERN) throw new BadFilter(`takes a pattern of at most ${MAX_PATTERN} characters`);
  try {
    RE2JS.compile(operand);
  } catch (error) {
    throw new BadFilter(`has a pattern that is not valid RE2 syntax (${messageOf(error)})`);
  }
  return sql`regexp(${operand}, ${text})`;
}

interface Kind {
  readonly takes: string;
  /** The value as the API shows it, for `contains` and `regex`. */
  readonly shown: Sql;
  isAmong(operands: readonly string[]): Condition;
  compare(operator: keyof typeof signs, operand: string): Condition;
}

function column(value: Sql, kind: Kind): Column {
  const where = (filter: Filter): Condition => {
    const { operator, operand } = filter;
    if (operator === "contains" || operator === "regex") return searching(kind.shown, filter);
    if (operator === "eq") return kind.isAmong([operand]);
    if (operator === "in") return kind.isAmong(operand.split(","));
    if (operator === "ne" || operator === "nin")
      return not(where({ operator: operator === "ne" ? "eq" : "in", operand }));
    return kind.compare(operator, operand);
  };
  return { takes: kind.takes, order: value, where };
}

function scalar(value: Sql, takes: string, parse: (text: string) => string | number, shown = value): Column {
  return column(value, {
    takes,
    shown,
    isAmong: ([first = "", ...rest]) =>
      rest.length === 0 ? sql`${value} = ${parse(first)}` : sql`${value} in ${among([first, ...rest].map(parse))}`,
    compare: (operator, operand) => sql`${value} ${sql.raw(signs[operator])} ${parse(operand)}`,
  });
}

export function text(source: string | Sql): Column {
  return scalar(refer(source), "text", String);
}

/** An unescaped + in a query arrives as a space, which no address holds. Give the column COLLATE NOCASE. */
export function address(source: string | Sql): Column {
  const plain = text(source);
  return {
    ...plain,
    takes: "an address",
    where: ({ operator, operand }) => plain.where({ operator, operand: operand.replace(/(?<=[^, ]) /g, "+") }),
  };
}

export function number(source: string | Sql): Column {
  const value = refer(source);
  const parse = (operand: string) =>
    /^\s*-?\d+(\.\d+)?\s*$/.test(operand) ? Number(operand) : bad("a number", operand);
  return { ...scalar(value, "a number", parse, sql`cast(${value} as text)`), clustered: true };
}

export function boolean(source: string | Sql): Column {
  const value = refer(source);
  const parse = (operand: string) =>
    /^(true|false)$/i.test(operand) ? Number(/t/i.test(operand)) : bad("true or false", operand);
  return scalar(value, "true or false", parse, sql`iif(${value}, 'true', 'false')`);
}

export function id(source: string | Sql, ids: Ids): Column {
  const value = refer(source);
  const takes = `an id such as ${ids.format(42)}`;
  const shown = sql`(${ids.format(0).replace(/0+$/, "")} || substr('0000000000' || ${value}, -10))`;
  return scalar(value, takes, (operand) => ids.parse(operand.trim()) ?? bad(takes, operand), shown);
}

/** Stored as milliseconds. A bare date stands for its whole day. */
export function time(source: string | Sql): Column {
  const value = refer(source);
  const takes = "an ISO 8601 date or time";
  const parse = (operand: string) => parseTime(operand) ?? bad(takes, operand);
  const plain = column(value, {
    takes,
    shown: sql`strftime('%Y-%m-%dT%H:%M:%fZ', ${value} / 1000.0, 'unixepoch')`,
    isAmong(operands) {
      if (operands.length > 100) throw new BadFilter("takes at most 100 times");
      return anyOf(operands.map(parse).map(({ start, end }) => sql`(${value} >= ${start} and ${value} < ${end})`));
    },
    compare(operator, operand) {
      const { start, end } = parse(operand);
      const edge = operator === "gt" || operator === "lte" ? end : start;
      return operator.startsWith("g") ? sql`${value} >= ${edge}` : sql`${value} < ${edge}`;
    },
  });
  return { ...plain, clustered: true };
}

/** One of a fixed set. With `ranked`, comparisons follow the order of `values` and sorting follows `ranked`. */
export function choice(source: string | Sql, values: readonly string[], ranked?: string): Column {
  const value = refer(source);
  const takes = `one of: ${values.join(", ")}`;
  const parse = (operand: string) =>
    values.find((each) => each === operand.trim().toLowerCase()) ?? bad(takes, operand);
  const plain = scalar(value, takes, parse);
  const where = (filter: Filter): Condition => {
    const { operator, operand } = filter;
    // Naming the other values lets the index be searched, where a negation would scan it.
    if (operator === "ne" || operator === "nin") {
      const excluded = (operator === "ne" ? [operand] : operand.split(",")).map(parse);
      return sql`${value} in ${among(values.filter((each) => !excluded.includes(each)))} or ${value} is null`;
    }
    if (!ranked || !Object.hasOwn(signs, operator)) return plain.where(filter);
    const edge = values.indexOf(parse(operand)) + Number(operator === "gt" || operator === "lte");
    return sql`${value} in ${among(operator.startsWith("g") ? values.slice(edge) : values.slice(0, edge))}`;
  };
  return { takes, order: ranked ? sql.ref(ranked) : value, where };
}

/** Lets `null` stand for a missing value with `eq` and `ne`. */
export function orNull(inner: Column): Column {
  return {
    ...inner,
    takes: `${inner.takes}, or null`,
    where(filter) {
      if (filter.operand !== "null" || (filter.operator !== "eq" && filter.operator !== "ne"))
        return inner.where(filter);
      return filter.operator === "eq" ? sql`${inner.order} is null` : sql`${inner.order} is not null`;
    },
  };
}

/** A JSON array of text. It matches when any element does, without regard to the case of ASCII letters. */
export function several(source: string | Sql, kind: (element: Sql) => Column = text): Column {
  const element = kind(sql`(element.value collate nocase)`);
  const where = ({ operator, operand }: Filter): Condition => {
    if (operator === "ne" || operator === "nin")
      return not(where({ operator: operator === "ne" ? "eq" : "in", operand }));
    return sql`exists (select 1 from json_each(${refer(source)}) as element where ${element.where({ operator, operand })})`;
  };
  return { takes: `${element.takes}, matched against each element`, where };
}

/** A parameter that is no field, such as a search. It takes no operator. */
export function custom(takes: string, where: (value: string) => Condition): Column {
  return { takes, where: ({ operator, operand }) => where(operator === "eq" ? operand : `${operator}:${operand}`) };
}
