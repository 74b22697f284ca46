// A read-only TAXII 2.1 server (OASIS Standard, 2021) with one API root and one collection. It keeps the newest version
// of each object, and the time of that version is the object's `date_added`.
import Type, { type Static } from "typebox";
import { Failure, notFound } from "../../config/failure.ts";
import { type Call, type Download, fileRoute, type Route } from "../../http/route.ts";
import { isoTime, partial } from "../../http/shapes.ts";
import { parseTime } from "../../http/time.ts";
import type { Publisher } from "./publisher.ts";
import { inTurns, render, type Snapshot } from "./snapshot.ts";
import { identityOf, indicatorIdOf, indicatorOf, STIX_TYPE, type StixObject, versionOf } from "./stix.ts";

export const DISCOVERY_PATH = "/taxii2/";
const ROOT = "/v1/feeds/taxii/";
const COLLECTION = `${ROOT}collections/{collection}/` as const;
const TAXII_TYPE = "application/taxii+json;version=2.1";
const PAGE = 500;

const text = (description: string, example?: string) => Type.String({ description, example });
const Filters = partial({
  added_after: text("Only what was added after this time.", "2027-01-15T09:30:00.000Z"),
  limit: Type.Integer({ minimum: 1, description: `A page holds at most ${PAGE} objects.` }),
  next: text("From the page before."),
  "match[id]": text("Ids, separated by commas."),
  "match[type]": text("Types, separated by commas.", "indicator"),
  "match[version]": text("`last`, `first`, `all` or times, separated by commas.", "last"),
  "match[spec_version]": text("Versions of STIX, separated by commas.", "2.1"),
});
type Filters = Static<typeof Filters>;

interface Held {
  readonly id: string;
  readonly version: number;
  readonly added: string;
  /** Sorts as the collection does, and serves as `next`. */
  readonly place: string;
  object(): StixObject;
}

/** §2: TAXII's own times have microseconds. */
const taxiiTime = (milliseconds: number, micros: string) =>
  isoTime(milliseconds).replace("Z", `${micros.padEnd(3, "0")}Z`);

function hold(id: string, version: number, object: Held["object"]): Held {
  // Objects of one millisecond are spread over it, for clients that turn the page with `added_after`.
  const added = taxiiTime(version, String(Number.parseInt(id.slice(-6), 16) % 1000).padStart(3, "0"));
  return { id, version, added, place: `${added}_${id}`, object };
}

async function holdings({ publisher, entries }: Snapshot): Promise<Held[]> {
  const identity = identityOf(publisher);
  const held = [hold(identity.id, Date.parse(identity.modified), () => identity)];
  for await (const some of inTurns(entries)) {
    for (const entry of some) {
      held.push(
        hold(indicatorIdOf(publisher, entry), versionOf(entry), () => indicatorOf(publisher, entry, identity.id)),
      );
    }
  }
  return held.sort((a, b) => (a.place < b.place ? -1 : 1));
}

function timeOf(field: string, value: string): number {
  const time = value.includes("T") && parseTime(value);
  if (time) return time.start;
  throw new Failure("bad_request", `${field} must be a time such as 2027-01-15T09:30:00Z.`, { field, value });
}

function startOf({ added_after = "1970-01-01T00:00:00Z" }: Filters): string {
  return taxiiTime(timeOf("added_after", added_after), /\.\d{3}(\d{1,3})/.exec(added_after)?.[1] ?? "");
}

/** §3.4: the values of one filter are alternatives, and all filters must hold. */
function matching(filters: Filters): (held: Held) => boolean {
  const after = startOf(filters);
  const [ids, types, specs, versions] = (["id", "type", "spec_version", "version"] as const).map((name) =>
    filters[`match[${name}]`]?.split(","),
  );
  const times = versions?.map((each) => (/^(?:first|last|all)$/.test(each) ? null : timeOf("match[version]", each)));
  return ({ id, version, added, place }) =>
    added > after &&
    place > (filters.next ?? "") &&
    (ids?.includes(id) ?? true) &&
    (types?.some((type) => id.startsWith(`${type}--`)) ?? true) &&
    (specs?.includes("2.1") ?? true) &&
    (times?.some((time) => time === null || time === version) ?? true);
}

const collectionOf = ({ name, uuid }: Publisher) => ({
  id: uuid("collection"),
  title: `${name} indicators`,
  description: "Source IPs, domains, URLs and file hashes from threats to honeypots.",
  can_read: true,
  can_write: false,
  media_types: [STIX_TYPE],
});

async function answer({ headers }: Pick<Call, "headers">, resource: () => object): Promise<Download> {
  const acceptable = (headers.accept ?? "*/*")
    .split(",")
    .some((each) => /^\s*(?:\*\/\*|application\/(?:\*|taxii\+json))/i.test(each) && !/version="?(?!2\.1)\d/.test(each));
  const body = acceptable ? resource() : { title: `This server answers with ${TAXII_TYPE} only.`, http_status: "406" };
  const { content, etag } = await render([JSON.stringify(body)]);
  return { contentType: TAXII_TYPE, content, ...(acceptable ? { etag } : { status: 406 }) };
}

export function taxiiRoutes(
  current: () => Promise<Snapshot>,
  publisher: () => Publisher,
  publicUrl: () => string,
): Route[] {
  const reading = {
    method: "get",
    tag: "TAXII",
    permission: "feeds:read",
    basicAuth: true,
    contentTypes: [TAXII_TYPE],
  } as const;

  function requireCollection(id: string) {
    const collection = collectionOf(publisher());
    if (id !== collection.id) throw notFound("collection", id);
    return collection;
  }

  function about<Path extends string>(
    id: string,
    path: Path,
    summary: string,
    section: string,
    resource: (call: Call<Path, unknown>) => object,
  ) {
    return fileRoute({
      ...reading,
      id,
      path,
      summary,
      description: `TAXII 2.1 §${section}.`,
      handler: (call) => answer(call, () => resource(call)),
    });
  }

  function paged(
    id: string,
    path: string,
    summary: string,
    section: string,
    member: string,
    present: (held: Held) => unknown,
  ) {
    return fileRoute({
      ...reading,
      id,
      path: COLLECTION + path,
      summary,
      description: `TAXII 2.1 §${section}.`,
      query: Filters,
      async handler(call) {
        const { collection = "", object } = call.params;
        requireCollection(collection);
        const held = (await (await current()).once(holdings)).filter(
          (each) => object === undefined || each.id === object,
        );
        if (object !== undefined && held.length === 0) throw notFound("object", object);
        const found = held.filter(matching(call.query));
        const page = found.slice(0, Math.min(call.query.limit ?? PAGE, PAGE));
        const [first, last] = [page[0], page.at(-1)];
        call.setHeader("X-TAXII-Date-Added-First", first?.added ?? startOf(call.query));
        call.setHeader("X-TAXII-Date-Added-Last", last?.added ?? startOf(call.query));
        // §2 forbids an empty list.
        if (!last) return answer(call, () => ({}));
        const more = found.length > page.length;
        return answer(call, () => ({ more, ...(more && { next: last.place }), [member]: page.map(present) }));
      },
    });
  }

  return [
    about("discoverTaxii", DISCOVERY_PATH, "Discover the TAXII server", "4.1", () => {
      return { title: publisher().name, default: publicUrl() + ROOT, api_roots: [publicUrl() + ROOT] };
    }),
    about("getTaxiiRoot", ROOT, "Get the API root", "4.2", () => {
      // The length must be positive, though nothing can be posted.
      return { title: publisher().name, versions: [TAXII_TYPE], max_content_length: 1 };
    }),
    about("listTaxiiCollections", `${ROOT}collections/`, "List the collections", "5.1", () => ({
      collections: [collectionOf(publisher())],
    })),
    about("getTaxiiCollection", COLLECTION, "Get the collection", "5.2", ({ params }) =>
      requireCollection(params.collection),
    ),
    paged("getTaxiiManifest", "manifest/", "Get the manifest", "5.3", "objects", ({ id, version, added }) => {
      return { id, date_added: added, version: isoTime(version), media_type: STIX_TYPE };
    }),
    paged("listTaxiiObjects", "objects/", "List the objects", "5.4", "objects", (held) => held.object()),
    paged("getTaxiiObject", "objects/{object}/", "Get an object", "5.6", "objects", (held) => held.object()),
    paged(
      "listTaxiiVersions",
      "objects/{object}/versions/",
      "List an object's versions",
      "5.8",
      "versions",
      ({ version }) => isoTime(version),
    ),
  ];
}
