/** The row types of all tables. Each folder adds those that it owns, in its own `tables.ts`. */
export interface Tables {
  meta: { name: string; value: string | number | Buffer };
}
