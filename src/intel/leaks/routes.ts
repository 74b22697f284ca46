import Type from "typebox";
import { Failure } from "../../config/failure.ts";
import { emailList } from "../../emails/list.ts";
import { listRoute } from "../../http/list/list.ts";
import { type Route, route } from "../../http/route.ts";
import { partial } from "../../http/shapes.ts";
import type { Store } from "../../store/store.ts";
import { LeakChanges, LeakDetail } from "./shapes.ts";
import { expectSender, getLeak, inLeak, leakList, requireLeak, updateLeak } from "./working.ts";

export function leakRoutes(store: Store): Route[] {
  const reading = { tag: "Leaks", permission: "emails:read" } as const;
  return [
    listRoute({
      ...reading,
      id: "listLeaks",
      path: "/v1/leaks",
      summary: "List leaks",
      description: "One for each `leak-detection` honeypot that has had mail from someone who should not know it.",
      store,
      list: leakList,
    }),
    route({
      ...reading,
      id: "getLeak",
      method: "get",
      path: "/v1/leaks/{id}",
      summary: "Get a leak",
      description: "With each sender that has used the address, and the first email of each.",
      response: LeakDetail,
      handler: ({ params }) => getLeak(store, params.id),
    }),
    listRoute({
      ...reading,
      id: "listLeakEmails",
      path: "/v1/leaks/{id}/emails",
      summary: "List the emails behind a leak",
      description: "With the filters of `GET /v1/emails`.",
      store,
      list: emailList,
      scope: ({ params }) => inLeak(requireLeak(store, params.id).id),
    }),
    route({
      tag: "Leaks",
      permission: "emails:write",
      id: "updateLeak",
      method: "patch",
      path: "/v1/leaks/{id}",
      summary: "Acknowledge a leak, or change its notes",
      description: "An acknowledged leak stays quiet for the senders that it has. A new one raises it again.",
      body: LeakChanges,
      response: LeakDetail,
      errors: [409],
      handler: ({ caller, params, body }) => store.write((tx) => updateLeak(tx, caller, params.id, body)),
    }),
    route({
      tag: "Leaks",
      permission: "honeypots:write",
      id: "expectLeakSender",
      method: "post",
      path: "/v1/leaks/{id}/expect",
      summary: "Mark a leak's sender as expected",
      description:
        "Adds it to the honeypot's `expected_senders` and takes its mail off the leak. This also needs `emails:read`.",
      body: partial({
        sender: Type.String({ maxLength: 320, description: "By default, the first.", example: "mailer.example" }),
      }),
      response: LeakDetail,
      errors: [409],
      handler({ caller, params, body }) {
        if (!caller.permissions.has("emails:read")) {
          throw new Failure("forbidden", "This call also needs the permission emails:read.", {
            required: "emails:read",
          });
        }
        return expectSender(store, caller, params.id, body.sender);
      },
    }),
  ];
}
