import Type from "typebox";
import { invalid } from "../config/failure.ts";
import { type Route, route } from "../http/route.ts";
import { bulk, closed, MAX_BULK } from "../http/shapes.ts";
import type { Store } from "../store/store.ts";
import { generateHoneypots } from "./generate.ts";
import { readVendorSheet } from "./generate-vendors.ts";
import { addMissing, readHoneypotSheet } from "./importing.ts";
import { Honeypot, HoneypotChanges } from "./shapes.ts";

const { purpose, tags } = HoneypotChanges.properties;
/** It is parsed on the thread that commits mail. The command line takes longer ones. */
const MAX_LIST = 1_000_000;
const list = (description: string, example: string) =>
  Type.String({ minLength: 1, maxLength: MAX_LIST, description, example });
const notes = Type.Array(Type.String(), { description: "What was passed over in the list.", example: [] });

const Vendor = closed({
  name: Type.String({ minLength: 1, maxLength: 200, example: "Example Shop" }),
  domains: Type.Array(Type.String({ maxLength: 320 }), { minItems: 1, example: ["shop.example"] }),
});

export const Generated = closed({ created: Type.Array(Honeypot), existing: Type.Array(Honeypot), notes });

export const Imported = closed({
  created: Type.Array(Honeypot),
  skipped: Type.Array(Type.String(), { example: ["hr@trap.example"] }),
  notes,
});

export function generationRoutes(store: Store): Route[] {
  const writing = { method: "post", tag: "Honeypots", permission: "honeypots:write", status: 201 } as const;
  return [
    route({
      ...writing,
      id: "generateHoneypots",
      path: "/v1/honeypots/generate",
      summary: "Generate believable addresses",
      description:
        "`count` plain ones, or one leak-detection address for each vendor in `vendors` or `list`. A vendor that has an address in the domain keeps it.",
      body: closed(
        {
          domain: Type.String({ maxLength: 255, example: "trap.example" }),
          count: Type.Optional(
            Type.Integer({ minimum: 1, maximum: MAX_BULK, description: "By default, 1.", example: 5 }),
          ),
          vendors: Type.Optional(bulk(Vendor)),
          list: Type.Optional(list("CSV with the columns name and domain.", "name,domain\nExample Shop,shop.example")),
          purpose,
          tags,
        },
        { example: { domain: "trap.example", vendors: [{ name: "Example Shop", domains: ["shop.example"] }] } },
      ),
      response: Generated,
      async handler({ caller, body }) {
        if (body.list && body.vendors) throw invalid("list", null, "can't be given with vendors.");
        const sheet = body.list ? await readVendorSheet(Buffer.from(body.list)) : { vendors: body.vendors, notes: [] };
        return {
          ...(await generateHoneypots(store, caller, { ...body, vendors: sheet.vendors })),
          notes: [...sheet.notes],
        };
      },
    }),
    route({
      ...writing,
      id: "importHoneypots",
      path: "/v1/honeypots/import",
      summary: "Import a list of honeypots",
      description:
        "If a row is wrong, nothing is added, and `details.line` names it. Addresses that exist are skipped.",
      body: closed({
        list: list("CSV with a header, or one address a line.", "billing@trap.example\nhr@trap.example"),
        purpose,
      }),
      response: Imported,
      async handler({ caller, body }) {
        const sheet = await readHoneypotSheet(Buffer.from(body.list), body.purpose ?? "monitoring");
        return { ...(await addMissing(store, caller, sheet.honeypots, () => {})), notes: [...sheet.notes] };
      },
    }),
  ];
}
