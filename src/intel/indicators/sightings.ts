import { type RawBuilder, type SqlBool, sql } from "kysely";
import { db } from "../../store/sql.ts";

// In halves, since small integers are turned into text several times faster.
export const tokenOf = (key: number) =>
  Math.floor(key / 2 ** 24).toString(32) + (2 ** 24 + (key % 2 ** 24)).toString(32);

export const sightingsOfToken = (token: string | RawBuilder<string>) =>
  db.selectFrom("sightings").select("rowid").where(sql<SqlBool>`sightings match ${token}`);

/** The ids of the messages that have an indicator. */
export const sightingsOf = (key: number) => sightingsOfToken(tokenOf(key));
