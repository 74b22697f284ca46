// Rules on the stories that fraud tells. The phrases are in model/lexicon.txt. Real firms tell some of the same
// stories, so those count only when the sender's name, address and links do not agree.
import { isUnaccounted } from "../reading/destinations.ts";
import type { Reading } from "../reading/reading.ts";
import type { Rule } from "../rule.ts";
import { belongsTo } from "../tables/brands.ts";
import type { Topic } from "../tables/lexicon.ts";

function phrases({ topics }: Reading, ...wanted: Topic[]): string[] {
  return wanted.flatMap((topic) => topics.get(topic) ?? []);
}

function quoted(found: readonly string[]): string {
  return found
    .slice(0, 5)
    .map((phrase) => `"${phrase}"`)
    .join(", ");
}

/** In a long text, some phrases turn up by chance. */
function isDoubtful({ coherence, prose, message }: Reading): boolean {
  return !message.bounce && (coherence === "suspect" || (coherence === "plain" && prose.length < 4000));
}

function leadsAstray({ destinations, sender, coherence, message }: Reading): boolean {
  if (destinations.length === 0)
    return message.attachments.some(({ inline }) => !inline) && (coherence === "suspect" || sender.nameFit === "role");
  return (
    coherence === "suspect" ||
    sender.falseBrand !== null ||
    sender.nameFit === "role" ||
    (destinations.some(isUnaccounted) && destinations.length <= 5)
  );
}

/** A story, pressure to act on it, and somewhere to go that is not the sender's. */
function lure(story: Topic[], pressure: Topic[]): Rule<Reading>["check"] {
  return (reading) => {
    const told = phrases(reading, ...story);
    if (told.length === 0 || !isDoubtful(reading) || !leadsAstray(reading)) return null;
    const found = [...told, ...phrases(reading, ...pressure)];
    return found.length >= (reading.coherence === "suspect" || reading.sender.nameFit === "role" ? 2 : 3)
      ? quoted(found)
      : null;
  };
}

const PHONE_NUMBER =
  /(?<![\d.])(?:\+\s?\d{1,2}\W{0,3})?\(?[\dOI]{3}\)?[^\w\n]{1,3}[\dOI]{3}[^\w\n]{1,3}[\dOI]{4}(?!\d)|\+\d[\d ]{9,14}\d/;
const CHARGES_IN_ITS_NAME =
  /Norton|McAfee|Geek Squad|PayPal|Bitdefender|Webroot|Microsoft|Coinbase|Amazon|Apple|QuickBooks/;
const AMOUNT = /[$€£] ?\d{2}|\d ?(?:usd|eur|gbp)\b|\busd ?\d/i;
const WALLET =
  /\b(?:(?:bc1|ltc1)[a-z\d]{25,62}|[13LM][a-km-zA-HJ-NP-Z1-9]{25,34}|0x[a-fA-F\d]{40}|4[\dAB][a-km-zA-HJ-NP-Z1-9]{93})\b/;
const GTUBE = "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X";

export const lureRules: readonly Rule<Reading>[] = [
  {
    code: "lure_credentials",
    category: "phishing",
    description:
      "The text says that an account or a mailbox needs attention, and sends the reader somewhere unrelated.",
    check: lure(["lockout", "verify", "password", "mailbox", "signin"], ["urgency", "click", "stranger"]),
  },
  {
    code: "lure_parcel",
    category: "phishing",
    description: "The text says that a parcel is held up, and sends the reader somewhere unrelated.",
    check: lure(["parcel"], ["urgency", "click", "stranger", "verify"]),
  },
  {
    code: "lure_invoice",
    category: "phishing",
    description: "The text presents an invoice, a failed payment, a fine or a refund from an unrelated sender.",
    check: lure(["invoice", "billing", "authority"], ["urgency", "click", "stranger", "lockout"]),
  },
  {
    code: "lure_storage",
    category: "phishing",
    description: "The text says that storage is full, and sends the reader somewhere unrelated.",
    check: lure(["storage"], ["urgency", "click", "lockout", "billing"]),
  },
  {
    code: "lure_document",
    category: "phishing",
    description: "The text offers a shared document or a voice message, and sends the reader somewhere unrelated.",
    check: lure(["document"], ["urgency", "click", "password"]),
  },
  {
    code: "lure_wallet",
    category: "phishing",
    description: "The text asks the reader to connect a crypto wallet or to claim tokens or expiring points.",
    check: lure(["wallet", "points"], ["urgency", "verify", "lockout"]),
  },
  {
    code: "lure_prize",
    category: "spam",
    description: "The text announces a prize or a reward, and sends the reader somewhere unrelated.",
    check: lure(["prize"], ["urgency", "stranger"]),
  },
  {
    code: "lure_callback",
    category: "phishing",
    description: "An unexpected charge comes with a telephone number to call about it, from an unrelated sender.",
    check(reading) {
      const { sender, prose, mentionedBrand, coherence, destinations } = reading;
      if (coherence === "conversation" || prose.length > 4000) return null;
      const sold =
        mentionedBrand !== null &&
        CHARGES_IN_ITS_NAME.test(mentionedBrand.name) &&
        !belongsTo(sender.host, mentionedBrand);
      // A real receipt has somewhere to click. The fraud wants a call.
      const borrowed =
        sender.falseBrand !== null ||
        (sold && coherence !== "consistent" && !destinations.some(({ standing }) => standing === "own"));
      const found = phrases(reading, "callback", "phone");
      const told = borrowed
        ? found.length + phrases(reading, "billing", "stranger").length >= 1
        : sender.free && reading.topics.has("callback") && found.length >= 2;
      if (!told || !AMOUNT.test(prose.body)) return null;
      const number = PHONE_NUMBER.exec(prose.body)?.[0];
      return number ? [number, mentionedBrand?.name, quoted(found)].filter(Boolean).join(", ") : null;
    },
  },
  {
    code: "lure_advance_fee",
    category: "spam",
    description: "A stranger offers a fortune, an inheritance or a share in a deal.",
    check(reading) {
      const story = phrases(reading, "advance");
      if (story.length === 0 || !isDoubtful(reading) || reading.destinations.length > 3) return null;
      const kinds = (["fortune", "sidechannel", "stranger"] as const).filter((topic) => reading.topics.has(topic));
      return kinds.length > 0 && story.length + kinds.length >= 4
        ? quoted([...story.slice(0, 3), ...phrases(reading, ...kinds)])
        : null;
    },
  },
  {
    code: "lure_extortion",
    category: "spam",
    description: "The text threatens the reader and gives a cryptocurrency wallet to pay into.",
    check(reading) {
      const threats = phrases(reading, "extortion");
      const wallet =
        threats.length >= 2 && reading.coherence !== "conversation"
          ? WALLET.exec(reading.message.text.slice(0, 20_000))?.[0]
          : null;
      return wallet ? `${wallet}, ${quoted(threats)}` : null;
    },
  },
  {
    code: "content_gtube",
    category: "spam",
    description: "The text holds GTUBE, the standard string for testing a spam filter.",
    check: ({ message }) => (message.text.includes(GTUBE) ? GTUBE : null),
  },
];
