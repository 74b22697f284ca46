import { emailList } from "../../emails/list.ts";
import * as column from "../../http/list/columns.ts";
import { listRoute } from "../../http/list/list.ts";
import { BadFilter } from "../../http/list/operators.ts";
import { type Route, route } from "../../http/route.ts";
import type { Store } from "../../store/store.ts";
import { indicatorList, indicatorPage, requireIndicator, withIndicator } from "./reading.ts";
import { Indicator, presentIndicator } from "./shapes.ts";
import { keyOf, readValue } from "./values.ts";

const kinds = "an IP address, a sender's address, a domain, a URL or a SHA-256";

const byValue = column.custom(kinds, (typed) => {
  const found = readValue(typed);
  if (!found) throw new BadFilter(`must be ${kinds}`);
  return withIndicator(keyOf(found.value));
});

export function indicatorRoutes(store: Store): Route[] {
  const reading = { tag: "Indicators", permission: "emails:read" } as const;
  return [
    {
      ...listRoute({
        ...reading,
        id: "listIndicators",
        path: "/v1/indicators",
        summary: "List indicators, or look one up",
        description:
          'Source IPs, senders, domains, URLs and file hashes. `?value=` answers "have we seen this?" for any of them. The list itself holds the leading domains and URLs of each message.',
        store,
        list: indicatorList,
      }),
      run: async ({ query }) => ({ kind: "json", ...(await indicatorPage(store, query)) }),
    },
    route({
      ...reading,
      id: "getIndicator",
      method: "get",
      path: "/v1/indicators/{id}",
      summary: "Get an indicator",
      description: "When it was first and last seen, and how often.",
      response: Indicator,
      handler: ({ params }) => presentIndicator(requireIndicator(store, params.id)),
    }),
    listRoute({
      ...reading,
      id: "listIndicatorEmails",
      path: "/v1/indicators/{id}/emails",
      summary: "List the emails behind an indicator",
      description: "With the filters of `GET /v1/emails`.",
      store,
      list: emailList,
      scope: ({ params }) => withIndicator(requireIndicator(store, params.id).key),
    }),
    listRoute({
      ...reading,
      id: "listSightings",
      path: "/v1/indicators/emails",
      summary: "List the emails that have a value",
      description: "`value` is any indicator, with an id or not. The other filters are those of `GET /v1/emails`.",
      store,
      list: { ...emailList, columns: { value: byValue, ...emailList.columns } },
    }),
  ];
}
