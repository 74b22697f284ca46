import { isIP } from "node:net";
import { boolean, duration, list, setting, text } from "../kinds.ts";

const server = text("an IP address with an optional port, such as 192.0.2.53, 192.0.2.53:5353 or [::1]:53", (value) => {
  const [, v6, v4, port = "53"] = /^(?:\[(.+)\]|([\d.]+))(?::(\d{1,5}))?$/.exec(value) ?? [];
  return isIP(v6 ?? v4 ?? value) > 0 && Number(port) > 0 && Number(port) < 65536;
});

export const dns = {
  enabled: setting(boolean, true, "Look up SPF, DKIM, DMARC and reverse DNS for each message."),
  servers: setting(list(server), [], "Resolvers, as `IP` or `IP:port`. Empty means the system's."),
  timeout: setting(duration, "5s", "The time for all the look-ups of one message. What is left open is `unknown`."),
  judge_private_sources: setting(
    boolean,
    false,
    "Let private and loopback sources fail SPF and reverse DNS. Off, since such an address usually hides the real one.",
  ),
};
