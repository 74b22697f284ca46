import Type from "typebox";
import { listRoute } from "../http/list/list.ts";
import { DEFAULT_LIMIT, MAX_LIMIT, pageOf } from "../http/list/page.ts";
import { fileRoute, type Route, route } from "../http/route.ts";
import { partial } from "../http/shapes.ts";
import { validatedQuery } from "../http/validate.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import type { Store } from "../store/store.ts";
import { presentAttachments } from "./attachments.ts";
import { deleteEmail, deleteEmails } from "./deletion.ts";
import { emailList } from "./list.ts";
import { getAttachment, getEmail, getRaw, requireEmail } from "./reading.ts";
import { Attachment, Email, EmailSelection } from "./shapes.ts";

interface Needs {
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
}

const Paging = partial({
  page: Type.Integer({ minimum: 1, default: 1, description: "The page, from 1." }),
  limit: Type.Integer({ minimum: 1, maximum: MAX_LIMIT, default: DEFAULT_LIMIT, description: "Items on a page." }),
});

export function emailRoutes(needs: Needs): Route[] {
  const { store, ledger } = needs;
  const reading = { method: "get", tag: "Emails", permission: "emails:read" } as const;
  const deleting = { method: "delete", tag: "Emails", permission: "emails:write" } as const;
  return [
    listRoute({
      ...reading,
      id: "listEmails",
      path: "/v1/emails",
      summary: "List and search emails",
      description:
        "An email appears once it has been analysed. Lists leave out bodies, findings, links and attachments.",
      store,
      list: emailList,
    }),
    route({
      ...reading,
      id: "getEmail",
      path: "/v1/emails/{id}",
      summary: "Get an email",
      description: "With the findings behind its scores, its links, its attachments and its body.",
      response: Email,
      handler: ({ params }) => getEmail(needs, params.id),
    }),
    fileRoute({
      ...reading,
      id: "getRawEmail",
      path: "/v1/emails/{id}/raw",
      summary: "Download the raw message",
      description: "The bytes as they were received, with no header added.",
      contentTypes: ["message/rfc822"],
      handler: async ({ params }) => ({
        contentType: "message/rfc822",
        content: await getRaw(store, params.id),
        filename: `${params.id}.eml`,
      }),
    }),
    {
      ...reading,
      id: "listAttachments",
      path: "/v1/emails/{id}/attachments",
      summary: "List an email's attachments",
      description: "In the order of the message, inline images and attached messages included.",
      query: Paging,
      returns: { kind: "list", status: 200, schema: Attachment },
      async run({ params, query }) {
        const { page = 1, limit = DEFAULT_LIMIT } = validatedQuery(Paging, query);
        const all = presentAttachments(requireEmail(store, params.id ?? "").entry.attachments);
        return { kind: "json", ...pageOf(all.slice((page - 1) * limit, page * limit), page, limit, all.length) };
      },
    },
    fileRoute({
      ...reading,
      id: "getAttachment",
      path: "/v1/emails/{id}/attachments/{attachment_id}",
      summary: "Download an attachment",
      description: "Always as `application/octet-stream`, so that no browser opens it. It may be malware.",
      contentTypes: ["application/octet-stream"],
      handler: async ({ params }) => ({
        contentType: "application/octet-stream",
        ...(await getAttachment(needs, params.id, params.attachment_id)),
      }),
    }),
    route({
      ...deleting,
      id: "deleteEmail",
      path: "/v1/emails/{id}",
      summary: "Delete an email",
      description: "It leaves the counts and the feeds too. The raw message goes with the last email that it became.",
      handler: ({ caller, params }) => store.write((tx) => deleteEmail(tx, ledger, caller, params.id)),
    }),
    route({
      ...deleting,
      id: "deleteEmails",
      path: "/v1/emails/bulk",
      summary: "Delete many emails",
      description: "Up to 10,000, all or nothing. An error names the item in `details.index`.",
      body: EmailSelection,
      errors: [404],
      handler: ({ caller, body }) => store.write((tx) => deleteEmails(tx, ledger, caller, body.ids)),
    }),
  ];
}
