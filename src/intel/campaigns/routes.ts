import { labels } from "../../emails/shapes.ts";
import { listRoute } from "../../http/list/list.ts";
import { fileRoute, type Route, route } from "../../http/route.ts";
import { closed, nullable, oneOf, partial } from "../../http/shapes.ts";
import type { Ledger } from "../../pipeline/ledger.ts";
import type { FeedNeeds } from "../feeds/overrides.ts";
import { BlockOutcome, CampaignBlock } from "../feeds/shapes.ts";
import { STIX_TYPE } from "../feeds/stix.ts";
import { count } from "../shapes.ts";
import { campaignList, getCampaign } from "./reading.ts";
import { Campaign, CampaignChanges, CampaignDetail } from "./shapes.ts";
import { blockCampaign, exportFormats, exportIndicators, unblockCampaign } from "./sharing.ts";
import { relabelCampaign, updateCampaign } from "./working.ts";

export function campaignRoutes(needs: FeedNeeds & { readonly ledger: Ledger }): Route[] {
  const { store } = needs;
  const reading = { tag: "Campaigns", permission: "emails:read" } as const;
  const writing = { tag: "Campaigns", permission: "emails:write" } as const;
  return [
    listRoute({
      ...reading,
      id: "listCampaigns",
      path: "/v1/campaigns",
      summary: "List campaigns",
      description: "A campaign is two or more messages that are the same but for personalisation and padding.",
      store,
      list: campaignList,
    }),
    route({
      ...reading,
      id: "getCampaign",
      method: "get",
      path: "/v1/campaigns/{id}",
      summary: "Get a campaign",
      description: "With its honeypots, senders and indicators. `GET /v1/emails?campaign_id=` lists its emails.",
      response: CampaignDetail,
      handler: ({ params }) => getCampaign(store, params.id),
    }),
    route({
      ...writing,
      id: "updateCampaign",
      method: "patch",
      path: "/v1/campaigns/{id}",
      summary: "Change a campaign's status or notes",
      description: "Only the given fields change.",
      body: CampaignChanges,
      response: Campaign,
      handler: ({ caller, params, body }) => store.write((tx) => updateCampaign(tx, caller, params.id, body)),
    }),
    route({
      ...writing,
      id: "relabelCampaign",
      method: "post",
      path: "/v1/campaigns/{id}/relabel",
      summary: "Relabel all of a campaign's emails",
      description: "Those that it has now. Null returns them to their computed verdicts. It answers when all are done.",
      body: closed({ label: nullable(oneOf(labels, { example: "phishing" })) }),
      response: closed({ relabelled: count(131, "The emails whose label changed.") }),
      handler: async ({ caller, params, body }) => ({
        relabelled: await relabelCampaign(needs, caller, params.id, body.label),
      }),
    }),
    fileRoute({
      ...reading,
      id: "exportCampaignIndicators",
      method: "get",
      path: "/v1/campaigns/{id}/export",
      summary: "Export a campaign's indicators",
      description:
        "For sharing: it leaves out whatever no feed may list. Only CSV and JSON have the senders' addresses, which may be forged.",
      query: partial({ format: oneOf(exportFormats, { default: "csv", description: "`stix` is a STIX 2.1 bundle." }) }),
      contentTypes: ["text/csv", "application/json", "text/plain", STIX_TYPE],
      handler: ({ params, query }) => exportIndicators(needs, params.id, query.format ?? "csv"),
    }),
    route({
      ...writing,
      id: "blockCampaign",
      method: "post",
      path: "/v1/campaigns/{id}/block",
      summary: "Block a campaign's indicators for a time",
      description:
        "Puts those that it has now on the feeds, the domains of its links included. Check them first: spammers link to innocent sites too.",
      body: CampaignBlock,
      response: BlockOutcome,
      handler: ({ caller, params, body }) => blockCampaign(needs, caller, params.id, body),
    }),
    route({
      ...writing,
      id: "unblockCampaign",
      method: "delete",
      path: "/v1/campaigns/{id}/block",
      summary: "Lift a campaign's blocks",
      description: "An indicator stays on the feeds if there is evidence enough for that.",
      handler: ({ caller, params }) => unblockCampaign(store, caller, params.id),
    }),
  ];
}
