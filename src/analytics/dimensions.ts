import { type RawBuilder, sql } from "kysely";
import { DAY, HOUR, MINUTE } from "./grains.ts";
import type { Counted } from "./tables.ts";

/** The code that Unicode's CLDR gives to an unknown region. */
export const UNKNOWN_COUNTRY = "ZZ";

interface Definition {
  readonly grains: readonly number[];
  keyOf(email: Counted): string;
  /** The same key, in SQL. */
  readonly key: RawBuilder<string>;
}

export const dimensions = {
  // Every time zone is a whole number of quarter hours from UTC.
  total: { grains: [DAY, 15 * MINUTE], keyOf: () => "", key: sql`''` },
  // Both the tens and the severities begin at multiples of five.
  score: {
    grains: [DAY, HOUR],
    keyOf: (email) => String(email.threat_score - (email.threat_score % 5)),
    key: sql`cast(threat_score - threat_score % 5 as text)`,
  },
  country: {
    grains: [16 * DAY, DAY, HOUR],
    keyOf: (email) => email.country ?? UNKNOWN_COUNTRY,
    key: sql`coalesce(country, ${sql.lit(UNKNOWN_COUNTRY)})`,
  },
} satisfies Record<string, Definition>;

export type Dimension = keyof typeof dimensions;
export const dimensionNames = Object.keys(dimensions) as Dimension[];
