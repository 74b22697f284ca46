import Type from "typebox";
import { Failure } from "../config/failure.ts";
import { version } from "../config/package.ts";
import { getEmail } from "../emails/reading.ts";
import { createMasker } from "../honeypots/masking.ts";
import { fileRoute, type Route } from "../http/route.ts";
import { partial } from "../http/shapes.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import type { Store } from "../store/store.ts";
import { abuseReport } from "./abuse-report.ts";

const address = (description: string, example: string) =>
  Type.String({ format: "email", maxLength: 320, description, example });

export function abuseReportRoute(needs: { readonly store: Store; readonly analysers: Analysers }): Route {
  return fileRoute({
    id: "getAbuseReport",
    method: "get",
    path: "/v1/emails/{id}/arf",
    tag: "Emails",
    permission: "emails:read",
    summary: "Download an abuse report",
    description: "In the format of RFC 5965 (ARF), without the honeypot's address. Sundew never sends it.",
    query: partial({
      from: address("Your own address, for the From header.", "soc@example.org"),
      to: address("The abuse desk, for the To header.", "abuse@hosting.example"),
    }),
    contentTypes: ["message/rfc822"],
    async handler({ params, query }) {
      const email = await getEmail(needs, params.id);
      if (email.body_error) throw new Failure("not_found", email.body_error);
      const content = abuseReport(email, createMasker(needs.store), `Sundew/${version}`, query);
      return { contentType: "message/rfc822", content, filename: `${params.id}-abuse-report.eml` };
    },
  });
}
