import { phraseFinder } from "../text/phrases.ts";
import { tableLines } from "./table-file.ts";

/** The sections of model/lexicon.txt. */
export const topics = [
  "lockout",
  "verify",
  "password",
  "mailbox",
  "signin",
  "billing",
  "storage",
  "parcel",
  "invoice",
  "document",
  "quotation",
  "authority",
  "points",
  "wallet",
  "prize",
  "urgency",
  "click",
  "stranger",
  "advance",
  "fortune",
  "sidechannel",
  "extortion",
  "callback",
  "phone",
  "adult",
  "remedy",
  "money",
  "gambling",
  "pitch",
  "optout",
  "unrequested",
  "publisher",
  "receipt",
  "workshop",
] as const;
export type Topic = (typeof topics)[number];

export const findTopics = phraseFinder(
  tableLines("model/lexicon.txt").flatMap(({ section, text }) =>
    text.split(", ").map((phrase) => [phrase, section as Topic] as const),
  ),
);
