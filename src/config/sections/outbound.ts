import { optional, setting, text, url } from "../kinds.ts";

export const outbound = {
  smtp_url: setting(
    optional(url("smtp", "smtps")),
    null,
    "The relay for sign-in links and reports, as `smtp://user:password@host:587` or `smtps://…`.",
  ),
  from: setting(optional(text("an email address", (value) => value.includes("@"))), null, "The sender of that mail."),
};
