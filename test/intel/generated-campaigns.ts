// Campaigns as spamware varies them, and different mail that shares a template. All text is model-written.
import { lures, times } from "./support.ts";

const names = "Anna Keller,Bob,Dr. Maria de la Cruz,Li Wei,valued customer,Tom O'Neil,Priya Patel,Jean-Luc".split(",");
const dictionary =
  `abacus ballast canyon dervish ember fjord gasket hollow ingot jasmine kettle lantern marrow nettle onyx
  parchment quarry ripple saddle thimble umber vellum walnut yonder zephyr orchard pillar riddle sparrow timber velvet
  whistle anchor bramble cobalt drizzle falcon glacier harbour ivory juniper meadow nimble pebble quiver summit`.split(
    /\s+/,
  );
const glue = "the a of to in and with from that was for on by".split(" ");

export const bodies = {
  ...lures,
  short: "Your invoice is overdue. Please pay it by Friday or we will have to close your account.",
  terse: "Cheap meds online! Best prices, fast discreet shipping worldwide. Order today, save big.",
  german:
    "Wir haben eine ungewöhnliche Anmeldung bei Ihrem Konto festgestellt und den Zugang aus Gründen der Sicherheit gesperrt. Bitte bestätigen Sie Ihre Daten über den Link, damit wir die Sperre aufheben können.",
  japanese:
    "お客様のアカウントで通常と異なる操作が確認されたため、ご利用を一時的に制限しております。下記のページから登録情報を確認し、制限の解除を行ってください。",
};
const subjects = [
  "Action needed today",
  "An important notice about delivery",
  "Final reminder",
  "We could not reach anyone",
];

export function generator(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (choices) => choices[below(choices.length)];
  const token = () => times(4 + below(7), () => pick([..."abcdefghijklmnopqrstuvwxyz"])).join("");
  const gibberish = () => times(10 + below(150), token).join(" ");
  const salad = () => times(10 + below(150), () => pick(dictionary)).join(" ");
  const prose = () => times(10 + below(60), () => `${pick(glue)} ${pick(dictionary)} ${pick(dictionary)}`).join(" ");
  const sprinkle = (text, what) => text.replace(/(?<=[.!。]) ?/g, () => (below(2) ? ` ${what()} ` : " "));

  const paddings = {
    none: (text) => text,
    "gibberish after": (text) => `${text}\n\n${gibberish()}`,
    "gibberish around": (text) => `${gibberish()}\n\n${text}\n\n${gibberish()}`,
    "words after": (text) => `${text}\n\n${salad()}`,
    "words around": (text) => `${salad()}\n\n${text}\n\n${salad()}`,
    "prose after": (text) => `${text}\n\n${prose()}`,
    "tokens between sentences": (text) => sprinkle(text, token),
    "names between sentences": (text) => sprinkle(text, () => `${pick(names)},`),
    "invisible characters": (text) => text.replace(/./g, (character) => (below(6) ? character : `${character}\u200b`)),
  };

  /** With `rotating`, either the subject or the link's domain changes from message to message. */
  function campaign(body, padding, rotating, count) {
    const site = token();
    const title = times(3, token).join(" ");
    return times(count, () => {
      const name = pick(names);
      const link = `https://${rotating === "links" ? token() : site}.example/go/${token()}${below(1e6)}`;
      const text = `${pick(["Dear", "Hello", "Hi"])} ${name},\n\n${bodies[body]}\n\n${link}\nReference ${below(1e9)}, amount $${below(900)}.50`;
      const subject =
        rotating === "subjects" ? pick(subjects) : `${below(2) ? `${name}, ` : ""}${title} #${below(1e5)}`;
      return { subject, text: paddings[padding](text), links: [link] };
    });
  }

  return { paddings: Object.keys(paddings), campaign };
}

const header =
  "Thank you for being a member of the Example Club. If this message does not look right, you can read it in your browser.";
const footer = `This message and any files that are sent with it are confidential and are meant only for the person to whom they
  are addressed. If you have received it in error, please tell the sender and delete it from your system. We do not accept
  liability for any damage that is caused by a virus. You are receiving this because you signed up on our website. You can
  change your preferences or leave the list at any time. Example Club is a company that is registered in England and Wales.`;

const notices = [
  ["Office closed", "The office will be closed on Monday for the public holiday."],
  ["Spring sale", "All of our garden chairs are at half price until the end of May."],
  ["New hours", "From next week the shop opens at nine and closes at six."],
  [
    "Stock list",
    "Blue widgets, red sprockets, steel brackets, copper pipes, rubber seals, brass hinges, oak dowels, glass panels",
  ],
  ["Menu", "Tomato soup, grilled salmon, roast potatoes, green beans, apple pie, fresh coffee, mint tea, lemon sorbet"],
  ...Object.entries(lures),
];

const templates = {
  "a long footer": ([subject, body]) => ({ subject, text: `${body}\n\n${footer}` }),
  "a header and a footer": ([subject, body]) => ({ subject, text: `${header}\n\n${body}\n\n${footer}` }),
  "a header": ([subject, body]) => ({ subject, text: `${header}\n\n${body}` }),
};

/** For each template, messages that have nothing else in common. */
export const lookalikes = Object.entries(templates).flatMap(([name, fill]) => {
  const links = ["https://club.example/", "https://club.example/privacy"];
  const withOneSubject = Object.values(lures).map((body) => ({ ...fill(["Example Club news", body]), links }));
  return [
    [name, notices.map(fill)],
    [`${name} with links`, notices.map((each) => ({ ...fill(each), links }))],
    [`${name} with links, under one subject`, withOneSubject],
  ];
});
