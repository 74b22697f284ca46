// Schema builders for what TypeBox would write in a form that OpenAPI 3.0 does not accept.
import Type, { type Static, type TProperties, type TSchema, type TSchemaOptions, type TStringOptions } from "typebox";
import type { Ids } from "../store/ids.ts";

export function nullable<Schema extends TSchema>(schema: Schema) {
  const values = "enum" in schema && Array.isArray(schema.enum) ? { enum: [...schema.enum, null] } : {};
  return Type.Unsafe<Static<Schema> | null>({ ...schema, ...values, nullable: true });
}

export function oneOf<const Value extends string>(values: readonly Value[], options: TSchemaOptions = {}) {
  return Type.Unsafe<Value>({ type: "string", enum: values, ...options });
}

/** An object with no other fields. With a `title`, it becomes a named schema in the OpenAPI document. */
export function closed<Properties extends TProperties>(properties: Properties, options: TSchemaOptions = {}) {
  return Type.Object(properties, { additionalProperties: false, ...options });
}

/** The same fields, each optional. */
export function partial<Properties extends TProperties>(properties: Properties, options: TSchemaOptions = {}) {
  return Type.Partial(closed(properties), { additionalProperties: false, ...options });
}

/** An object with free keys. */
export function dictionary<Schema extends TSchema>(values: Schema, options: TSchemaOptions = {}) {
  return Type.Unsafe<Record<string, Static<Schema>>>({ type: "object", additionalProperties: values, ...options });
}

export function timestamp(description?: string) {
  return Type.String({ format: "date-time", description, example: "2027-01-15T09:30:00.000Z" });
}

export function idOf(ids: Ids, options: TStringOptions = {}) {
  return Type.String({ example: ids.format(42), ...options });
}

export const MAX_BULK = 10_000;

export function bulk<Schema extends TSchema>(item: Schema) {
  return Type.Array(item, { minItems: 1, maxItems: MAX_BULK });
}

export function isoTime(milliseconds: number): string;
export function isoTime(milliseconds: number | null): string | null;
export function isoTime(milliseconds: number | null): string | null {
  return milliseconds === null ? null : new Date(milliseconds).toISOString();
}
