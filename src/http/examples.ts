// Example values for the OpenAPI document, put together from the examples that the schemas give for their parts.

interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly example?: unknown;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly minimum?: number;
  readonly nullable?: boolean;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
}

const ofFormat: Readonly<Record<string, string>> = {
  "date-time": "2027-01-15T09:30:00.000Z",
  email: "ann@example.org",
  uri: "https://example.org/",
};

/** A response shows every field. A request shows the required ones, or else the first, so that it can be sent as it is. */
export function exampleOf(given: object, use: "request" | "response"): unknown {
  const schema: Schema = given;
  if (schema.example !== undefined) return schema.example;
  const [variant] = schema.anyOf ?? schema.oneOf ?? [];
  if (variant) return exampleOf(variant, use);
  return schema.default ?? schema.enum?.[0] ?? ofType(schema, use);
}

function ofType(schema: Schema, use: "request" | "response"): unknown {
  switch (schema.type) {
    case "object": {
      const fields = Object.entries(schema.properties ?? {});
      const required = fields.filter(([name]) => schema.required?.includes(name));
      const shown = use === "response" ? fields : required.length > 0 ? required : fields.slice(0, 1);
      return Object.fromEntries(shown.map(([name, field]) => [name, exampleOf(field, use)]));
    }
    case "array":
      return schema.items ? [exampleOf(schema.items, use)] : [];
    case "integer":
    case "number":
      return schema.minimum ?? 0;
    case "boolean":
      return false;
    default:
      return ofFormat[schema.format ?? ""] ?? (schema.nullable ? null : "text");
  }
}
