import Database from "better-sqlite3";
import type { Compilable, CompiledQuery, Insertable, Updateable } from "kysely";
import type { Tables } from "./tables.ts";

export type Query<Row> = Compilable<Row> | CompiledQuery<Row>;

/** Synchronous reads. */
export interface Reader {
  all<Row>(query: Query<Row>): Row[];
  get<Row>(query: Query<Row>): Row | undefined;
}

export interface Connection extends Reader {
  /** Returns the number of rows changed. */
  run(query: Query<unknown>): number;
  /** Returns the new row's id. */
  insert<Table extends keyof Tables>(table: Table, row: Insertable<Tables[Table]>): number;
  update<Table extends keyof Tables>(table: Table, id: number, values: Updateable<Tables[Table]>): void;
  /** The cached statement for some SQL. */
  statement(sql: string): Database.Statement<unknown[]>;
  readonly sqlite: Database.Database;
}

const CACHED_STATEMENTS = 500;

export function compiled<Row>(query: Query<Row>): CompiledQuery<Row> {
  return "compile" in query ? query.compile() : query;
}

export function connect(sqlite: Database.Database): Connection {
  const statements = new Map<string, Database.Statement<unknown[]>>();
  const statement = (sql: string) => {
    let found = statements.get(sql);
    if (!found) {
      if (statements.size >= CACHED_STATEMENTS) statements.clear();
      found = sqlite.prepare(sql);
      statements.set(sql, found);
    }
    return found;
  };
  return {
    sqlite,
    statement,
    all<Row>(query: Query<Row>) {
      const { sql, parameters } = compiled(query);
      return statement(sql).all(parameters) as Row[];
    },
    get<Row>(query: Query<Row>) {
      const { sql, parameters } = compiled(query);
      return statement(sql).get(parameters) as Row | undefined;
    },
    run(query) {
      const { sql, parameters } = compiled(query);
      return statement(sql).run(parameters).changes;
    },
    insert(table, row) {
      const columns = Object.keys(row);
      const sql = `insert into ${table} ("${columns.join('","')}") values (?${",?".repeat(columns.length - 1)})`;
      return Number(statement(sql).run(Object.values(row)).lastInsertRowid);
    },
    update(table, id, values) {
      statement(`update ${table} set "${Object.keys(values).join('" = ?, "')}" = ? where id = ?`).run(
        Object.values(values),
        id,
      );
    },
  };
}

/** For other threads and processes. In WAL mode a reader waits for no writer. */
export function connectReadOnly(path: string, busyTimeoutMs = 5000): Connection {
  return connect(new Database(path, { readonly: true, fileMustExist: true, timeout: busyTimeoutMs }));
}
