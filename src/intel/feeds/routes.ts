import Type from "typebox";
import { notFound } from "../../config/failure.ts";
import { fileRoute, type Route, route } from "../../http/route.ts";
import { closed, nullable, oneOf } from "../../http/shapes.ts";
import { count } from "../shapes.ts";
import { feedTypes } from "../tables.ts";
import { feedFiles, feedFormats, mediaTypes } from "./files.ts";
import { asEvent, eventIdOf } from "./misp.ts";
import { render, type Snapshot } from "./snapshot.ts";
import { DISCOVERY_PATH } from "./taxii.ts";

export const Feed = closed(
  {
    name: Type.String({ example: "ips.txt" }),
    format: oneOf(feedFormats, { example: "txt" }),
    type: nullable(oneOf(feedTypes, { description: "Null if it holds all types.", example: "ip" })),
    url: Type.String({ example: "http://localhost:8025/v1/feeds/ips.txt" }),
    description: Type.String({ example: "The addresses of servers that send threats, one a line." }),
    entry_count: count(214),
  },
  { title: "Feed" },
);

const reading = { method: "get", tag: "Feeds", permission: "feeds:read", basicAuth: true } as const;
const bare = (contentType: string) => contentType.replace(/; charset.*/, "");

export function feedRoutes(current: () => Promise<Snapshot>, publicUrl: () => string): Route[] {
  const events = feedTypes.map((type) => ({ type, make: (snapshot: Snapshot) => render(asEvent(snapshot, type)) }));
  const counts = async ({ entries }: Snapshot) => feedFiles.map((file) => entries.filter(file.holds).length);
  return [
    route({
      ...reading,
      id: "listFeeds",
      path: "/v1/feeds",
      summary: "List the feeds",
      description: "Each with its URL and its size. Every feed has an ETag, and takes the key as a Basic password too.",
      response: Type.Array(Feed),
      async handler() {
        const snapshot = await current();
        const sizes = await snapshot.once(counts);
        const files = feedFiles.map(({ name, format, type, description }, at) => {
          return {
            name,
            format,
            type,
            url: `${publicUrl()}/v1/feeds/${name}`,
            description,
            entry_count: sizes[at] ?? 0,
          };
        });
        const taxii = { name: "taxii", format: "taxii", type: null, url: publicUrl() + DISCOVERY_PATH } as const;
        const description = "The discovery URL of a read-only TAXII 2.1 server of all entries.";
        return [...files, { ...taxii, description, entry_count: snapshot.entries.length }];
      },
    }),
    ...feedFiles.map(({ name, contentType, description, pieces }) => {
      const make = (snapshot: Snapshot) => render(pieces(snapshot));
      return fileRoute({
        ...reading,
        id: `getFeed.${name}`.replace(/[./](.)/g, (_, letter: string) => letter.toUpperCase()),
        path: `/v1/feeds/${name}`,
        summary: `Get the feed ${name}`,
        description,
        contentTypes: [bare(contentType)],
        handler: async () => ({ contentType, ...(await (await current()).once(make)) }),
      });
    }),
    fileRoute({
      ...reading,
      id: "getMispEvent",
      path: "/v1/feeds/misp/{uuid}.json",
      summary: "Get an event of the MISP feed",
      description: "The manifest names the events: one for each type of indicator.",
      contentTypes: [mediaTypes.json],
      async handler({ params }) {
        const snapshot = await current();
        const event = events.find(({ type }) => eventIdOf(snapshot.publisher, type) === params.uuid);
        if (!event) throw notFound("event", params.uuid);
        return { contentType: mediaTypes.json, ...(await snapshot.once(event.make)) };
      },
    }),
  ];
}
