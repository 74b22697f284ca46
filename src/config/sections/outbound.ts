import { duration, oneOf, optional, setting, text, url } from "../kinds.ts";

export const outbound = {
  smtp_url: setting(
    optional(url("smtp", "smtps")),
    null,
    "The relay for sign-in links and reports, as `smtp://user:password@host:587` or `smtps://…`. Percent-encode `/`, `?` and `#` in the password.",
  ),
  from: setting(
    optional(text("an email address", (value) => value.includes("@"))),
    null,
    "The sender of that mail. Unset means the relay's user name if that is an address, else `sundew@` and `smtp.hostname`.",
  ),
  tls: setting(
    oneOf("auto", "verify", "unverified", "off"),
    "auto",
    "`verify` insists on TLS with a valid certificate, `unverified` on TLS with any, and `off` skips STARTTLS. `auto` is `verify`, but asks nothing of a relay on loopback.",
  ),
  timeout: setting(duration, "30s", "How long the relay may stay silent."),
};
