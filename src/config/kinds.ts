// The kinds of value that a setting can hold. Each reads both forms: a YAML value and an environment variable's text.
import { isIP } from "node:net";

export interface Kind<T> {
  /** JSON Schema of the YAML form. */
  readonly schema: Readonly<Record<string, unknown>>;
  /** Throws BadValue. */
  parse(value: unknown): T;
}

export class BadValue extends Error {
  /** Where the value stands within the setting, for lists and maps. */
  readonly path: (string | number)[] = [];
}

export function reject(expected: string, value: unknown): never {
  throw new BadValue(`must be ${expected}, not ${JSON.stringify(value)}`);
}

function within<T>(key: string | number, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof BadValue) error.path.unshift(key);
    throw error;
  }
}

const scalar = (value: unknown): string => (typeof value === "object" ? "" : String(value ?? "").trim());

export function text(expected = "text", accepts: (value: string) => boolean = () => true): Kind<string> {
  return {
    schema: { type: "string" },
    parse: (value) => (scalar(value) !== "" && accepts(scalar(value)) ? scalar(value) : reject(expected, value)),
  };
}

export function integer(minimum: number, maximum: number): Kind<number> {
  return {
    schema: { type: "integer", minimum, maximum },
    parse(value) {
      const number = /^[+-]?\d+$/.test(scalar(value)) ? Number(value) : Number.NaN;
      return number >= minimum && number <= maximum
        ? number
        : reject(`a whole number from ${minimum} to ${maximum}`, value);
    },
  };
}

export const boolean: Kind<boolean> = {
  schema: { type: "boolean" },
  parse(value) {
    if (/^(true|yes|on|1)$/i.test(scalar(value))) return true;
    return /^(false|no|off|0)$/i.test(scalar(value)) ? false : reject("true or false", value);
  },
};

export function oneOf<const T extends string>(...choices: T[]): Kind<T> {
  return {
    schema: { enum: choices },
    parse: (value) =>
      choices.find((choice) => choice === scalar(value).toLowerCase()) ?? reject(`one of ${choices.join(", ")}`, value),
  };
}

function quantity(expected: string, units: Readonly<Record<string, number>>): Kind<number> {
  const factors = new Map(
    Object.entries(units).flatMap(([names, factor]) => names.split("|").map((name) => [name, factor] as const)),
  );
  return {
    schema: { type: ["string", "integer"] },
    parse(value) {
      const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(scalar(value).toLowerCase()) ?? [];
      const result = Math.round(Number(amount) * (factors.get(unit) ?? Number.NaN));
      return result > 0 ? result : reject(expected, value);
    },
  };
}

/** In bytes. Units are powers of 1024. */
export const size = quantity("a size such as 50 MB", {
  "|b": 1,
  "k|kb|kib": 2 ** 10,
  "m|mb|mib": 2 ** 20,
  "g|gb|gib": 2 ** 30,
  "t|tb|tib": 2 ** 40,
});

/** In milliseconds. The unit is required: a bare 30 could mean seconds or days. */
export const duration = quantity("a duration with its unit, such as 30s, 5m, 12h or 90d", {
  ms: 1,
  "s|sec|second|seconds": 1000,
  "m|min|minute|minutes": 60_000,
  "h|hour|hours": 3_600_000,
  "d|day|days": 86_400_000,
  "w|week|weeks": 7 * 86_400_000,
  "y|year|years": 365 * 86_400_000,
});

export const port = integer(0, 65535);

export const hostname = text("a host name such as mail.example.org", (value) =>
  /^[a-z0-9_]([a-z0-9_.-]{0,251}[a-z0-9])?$/i.test(value),
);

export const listenHost = text("an IP address or localhost", (value) => isIP(value) > 0 || value === "localhost");

export const network = text("an IP address or a CIDR range such as 10.0.0.0/8", (value) => {
  const [, address = "", bits = "0"] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(value) ?? [];
  return isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
});

/** A bad URL is not repeated in the error, since it may hold a password. */
export function url(...schemes: string[]): Kind<string> {
  return {
    schema: { type: "string" },
    parse(value) {
      const parsed = URL.parse(scalar(value));
      if (parsed?.hostname && schemes.includes(parsed.protocol.slice(0, -1))) return scalar(value);
      throw new BadValue(`must be a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`);
    },
  };
}

export function optional<T>(kind: Kind<T>): Kind<T | null> {
  return {
    schema: { anyOf: [kind.schema, { type: "null" }] },
    parse: (value) => (value === null || value === undefined || value === "" ? null : kind.parse(value)),
  };
}

/** A YAML sequence, or text separated by commas. */
export function list<T>(item: Kind<T>): Kind<readonly T[]> {
  return {
    schema: { type: "array", items: item.schema },
    parse(value) {
      if (typeof value === "object" && value !== null && !Array.isArray(value)) reject("a list", value);
      const items: unknown[] = Array.isArray(value) ? value : scalar(value).split(",").filter(scalar);
      return items.map((each, index) => within(index, () => item.parse(each)));
    },
  };
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && !Array.isArray(value)
    ? Object.entries(value ?? {})
    : reject("a map of names to values", value);
}

/** A map with free keys. */
export function map<T>(item: Kind<T>): Kind<Readonly<Record<string, T>>> {
  return {
    schema: { type: "object", additionalProperties: item.schema },
    parse: (value) =>
      Object.fromEntries(entriesOf(value).map(([key, each]) => [key, within(key, () => item.parse(each))])),
  };
}

/** A map with fixed keys. Those that are `optional` or a `list` may be left out. */
export function shape<T extends object>(fields: { readonly [K in keyof T]: Kind<T[K]> }): Kind<Readonly<T>> {
  const kinds = Object.entries<Kind<unknown>>(fields);
  return {
    schema: {
      type: "object",
      properties: Object.fromEntries(kinds.map(([key, kind]) => [key, kind.schema])),
      additionalProperties: false,
    },
    parse(value) {
      const given = new Map(entriesOf(value));
      for (const key of given.keys()) {
        if (Object.hasOwn(fields, key)) continue;
        within(key, () => {
          throw new BadValue(`is not known; the keys are ${Object.keys(fields).join(", ")}`);
        });
      }
      return Object.fromEntries(
        kinds.map(([key, kind]) => [key, within(key, () => kind.parse(given.get(key) ?? null))]),
      ) as T;
    },
  };
}

export interface Setting<T> {
  readonly kind: Kind<T>;
  /** As an admin would write it in YAML. */
  readonly default: unknown;
  readonly description: string;
}

export function setting<T>(kind: Kind<T>, defaultValue: unknown, description: string): Setting<T> {
  return { kind, default: defaultValue, description };
}
