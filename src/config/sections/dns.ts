import { boolean, list, setting, text } from "../kinds.ts";

export const dns = {
  enabled: setting(boolean, true, "Look up SPF, DKIM, DMARC and reverse DNS for each message."),
  servers: setting(list(text()), [], "Resolvers, as `IP` or `IP:port`. Empty means the system's."),
};
