import { sql } from "kysely";
import Type from "typebox";
import { listRoute } from "../../http/list/list.ts";
import { type Route, route } from "../../http/route.ts";
import { closed } from "../../http/shapes.ts";
import { explainListing } from "./explain.ts";
import { addAllowance, addBlock, type FeedNeeds, removeOverride } from "./overrides.ts";
import { Allowance, allowanceList, Block, blockList, FeedEvidence, NewAllowance, NewBlock } from "./shapes.ts";

export function overrideRoutes(needs: FeedNeeds): Route[] {
  const { store } = needs;
  const reading = { tag: "Feeds", permission: "emails:read" } as const;
  const adding = { tag: "Feeds", permission: "emails:write", method: "post", status: 201, errors: [409] } as const;
  const removing = { tag: "Feeds", permission: "emails:write", method: "delete" } as const;
  return [
    route({
      ...reading,
      id: "getFeedEvidence",
      method: "get",
      path: "/v1/feeds/evidence",
      summary: "Explain why a value is listed, or is not",
      description: "With the emails that count against it, any block, and any rule that keeps it off the feeds.",
      query: closed({
        value: Type.String({ description: "An IP address, a domain, a URL or a SHA-256.", example: "203.0.113.7" }),
      }),
      response: FeedEvidence,
      handler: ({ query }) => explainListing(needs, query.value),
    }),
    listRoute({
      ...reading,
      id: "listBlocks",
      path: "/v1/feeds/blocks",
      summary: "List blocks",
      description: "What analysts have put on the feeds, and has not expired.",
      store,
      list: blockList,
      scope: () => sql`expires_at > ${Date.now()}`,
    }),
    route({
      ...adding,
      id: "createBlock",
      path: "/v1/feeds/blocks",
      summary: "Block a value for a time",
      description:
        "It needs no evidence, but what no feed may list gets 409. An earlier block of the value is replaced.",
      body: NewBlock,
      response: Block,
      handler: ({ caller, body }) => addBlock(needs, caller, body),
    }),
    route({
      ...removing,
      id: "deleteBlock",
      path: "/v1/feeds/blocks/{id}",
      summary: "Lift a block",
      description: "The value stays on the feeds if there is evidence enough for that.",
      handler: ({ caller, params }) => store.write((tx) => removeOverride(tx, caller, "blocks", params.id)),
    }),
    listRoute({
      ...reading,
      id: "listAllowlist",
      path: "/v1/feeds/allowlist",
      summary: "List the allowlist",
      description: "What no feed lists, whatever the evidence.",
      store,
      list: allowanceList,
    }),
    route({
      ...adding,
      id: "createAllowlistEntry",
      path: "/v1/feeds/allowlist",
      summary: "Add to the allowlist",
      description: "It leaves every feed at once. A domain or an address also covers the URLs on it.",
      body: NewAllowance,
      response: Allowance,
      handler: ({ caller, body }) => store.write((tx) => addAllowance(tx, caller, body)),
    }),
    route({
      ...removing,
      id: "deleteAllowlistEntry",
      path: "/v1/feeds/allowlist/{id}",
      summary: "Remove from the allowlist",
      description: "Evidence that was gathered meanwhile counts at once.",
      handler: ({ caller, params }) => store.write((tx) => removeOverride(tx, caller, "allowlist", params.id)),
    }),
  ];
}
