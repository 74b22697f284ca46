import { list, listenHost, network, optional, port, setting, text, url } from "../kinds.ts";

export const http = {
  host: setting(listenHost, "127.0.0.1", "The address that the API and the console listen on."),
  port: setting(port, 8025, "Their port."),
  public_url: setting(
    optional(url("http", "https")),
    null,
    "The address that users reach Sundew at. Every link is built from it. Unset means the host and port above.",
  ),
  trusted_proxies: setting(list(network), [], "Reverse proxies whose `X-Forwarded-For` header names the client."),
  tls_cert: setting(optional(text()), null, "A PEM certificate chain, to serve HTTPS. Reloaded when it is renewed."),
  tls_key: setting(optional(text()), null, "The PEM private key of `http.tls_cert`."),
};
