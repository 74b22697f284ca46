// Kysely builds the SQL and never runs it: its awaited transactions could interleave with the writer's synchronous ones.
import {
  type Compilable,
  type CompiledQuery,
  DummyDriver,
  Kysely,
  type LimitNode,
  type RawBuilder,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
  ValueNode,
} from "kysely";
import type { Tables } from "./tables.ts";

class Compiler extends SqliteQueryCompiler {
  /** SQLite plans a statement anew at each run if its limit is a bare parameter. */
  protected override visitLimit({ limit }: LimitNode): void {
    this.append(ValueNode.is(limit) ? "limit " : "limit +");
    this.visitNode(ValueNode.is(limit) ? ValueNode.createImmediate(limit.value) : limit);
  }
}

export const db = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (kysely) => new SqliteIntrospector(kysely),
    createQueryCompiler: () => new Compiler(),
  },
});

class Placeholder {
  readonly name: PropertyKey;
  constructor(name: PropertyKey) {
    this.name = name;
  }
}

type Placeholders<Values> = { readonly [K in keyof Values]: RawBuilder<Values[K]> };

/**
 * Builds a query once, for paths that run for each message or request.
 *
 *     const byId = prepared<{ id: number }>()(($) => db.selectFrom("emails").selectAll().where("id", "=", $.id));
 *     tx.get(byId({ id: 7 }));
 */
export function prepared<Values extends object>() {
  return <Row>(build: (values: Placeholders<Values>) => Compilable<Row>) => {
    let compiled: CompiledQuery<Row> | undefined;
    const placeholders = new Proxy({}, { get: (_, name) => sql`${new Placeholder(name)}` }) as Placeholders<Values>;
    return (values: Values): CompiledQuery<Row> => {
      compiled ??= build(placeholders).compile();
      const parameters = compiled.parameters.map((each) =>
        each instanceof Placeholder ? values[each.name as keyof Values] : each,
      );
      return { ...compiled, parameters };
    };
  };
}

/** The right-hand side of `in`, as one parameter, so that any number of values share one cached statement. */
export function among<T extends string | number>(values: readonly T[]): RawBuilder<T> {
  return sql<T>`(select value from json_each(${JSON.stringify(values)}))`;
}
