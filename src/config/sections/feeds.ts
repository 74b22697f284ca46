import { duration, integer, setting, text } from "../kinds.ts";

export const feeds = {
  lifetime: setting(duration, "7d", "How long a message counts as evidence for a feed entry."),
  min_messages: setting(integer(1, 100), 3, "The distinct messages that an entry needs within that time."),
  min_score: setting(integer(50, 100), 75, "The spam, phishing or malware score from which a message is evidence."),
  publisher: setting(text(), "Sundew", "The name under which STIX, TAXII and MISP output is published."),
};
