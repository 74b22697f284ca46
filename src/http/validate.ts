// Checks values against the declared schemas. Routes and CLI commands share it, so both refuse the same input alike.
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import { IsBoolean, type Static, type TObject, type TSchema } from "typebox";
import { Failure } from "../config/failure.ts";

function lazyCompiler(coerceTypes: false | "array"): (schema: TSchema) => ValidateFunction {
  let ajv: Ajv | undefined;
  return (schema) => {
    ajv ??= formats.default(new Ajv({ coerceTypes, strict: false, verbose: true, meta: false, validateSchema: false }));
    return ajv.compile(schema);
  };
}

const forBody = lazyCompiler(false);
// Coercion turns null into 0, which is harmless only where every value is text.
const forQuery = lazyCompiler("array");

/** Throws a validation error whose `details.field` names the first field at fault. */
export function validated<Schema extends TSchema>(schema: Schema, value: unknown): Static<Schema> {
  const validate = forBody(schema);
  if (validate(value)) return value as Static<Schema>;
  throw explain("validation_error", "field", validate.errors?.[0]);
}

/** Also turns the text of a query string into the numbers and booleans that the schema names. */
export function validatedQuery<Schema extends TObject>(schema: Schema, query: URLSearchParams): Static<Schema> {
  // Python and .NET write a boolean as True.
  const valuesOf = (name: string) =>
    query.getAll(name).map((text) => (IsBoolean(schema.properties[name]) ? text.toLowerCase() : text));
  const value = Object.fromEntries([...query.keys()].map((name) => [name, valuesOf(name)]));
  const validate = forQuery(schema);
  if (validate(value)) return value as Static<Schema>;
  throw explain("bad_request", "parameter", validate.errors?.[0]);
}

function explain(code: "validation_error" | "bad_request", noun: string, error: ErrorObject | undefined): Failure {
  const params: Record<string, unknown> = error?.params ?? {};
  const named = params.missingProperty ?? params.additionalProperty;
  const steps = [...(error?.instancePath.split("/").slice(1) ?? []), ...(named === undefined ? [] : [String(named)])];
  const isIndex = (step: string) => /^\d+$/.test(step);
  const field =
    steps.map((step, at) => (isIndex(step) ? `[${step}]` : at === 0 ? step : `.${step}`)).join("") || "body";
  const index = steps.find(isIndex);
  const details = {
    field,
    ...(named === undefined && isBrief(error?.data) && { value: error?.data }),
    ...(index !== undefined && { index: Number(index) }),
  };
  return new Failure(code, `${field} ${problemOf(error, params, noun)}.`, details);
}

function isBrief(value: unknown): boolean {
  return value === null || (typeof value !== "object" && String(value).length <= 500);
}

function problemOf(error: ErrorObject | undefined, params: Record<string, unknown>, noun: string): string {
  switch (error?.keyword) {
    case "required":
      return "is required";
    case "additionalProperties": {
      const known = Object.keys(error.parentSchema?.properties ?? {});
      return `is not a known ${noun}. ${known.length > 0 ? `Valid ones: ${known.join(", ")}` : "None is taken here"}`;
    }
    case "enum":
      return `must be one of: ${(params.allowedValues as unknown[]).map(String).join(", ")}`;
    case "pattern":
      return error.parentSchema?.["x-expected"] ? `must be ${error.parentSchema["x-expected"]}` : `${error.message}`;
    case "type":
      if (noun === "parameter" && Array.isArray(error.data)) return "must be given once";
      return `must be ${/^[aeiou]/.test(String(params.type)) ? "an" : "a"} ${params.type}`;
    default:
      return error?.message?.replace("NOT", "not") ?? "is not valid";
  }
}
