// Rules on text that is written so that a filter and a reader see different things.
import type { Reading } from "../reading/reading.ts";
import type { Rule } from "../rule.ts";

const INVISIBLE_IN_WORD =
  /[a-z][\u034f\ufe00-\ufe0f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]{1,20}(?=[a-z])/gi;
const STYLED_LETTERS = /(?:\ud835[\udc00-\udfff]|\ud83c[\udd30-\udd89]|[\u24b6-\u24e9]){3,}/;

export const disguiseRules: readonly Rule<Reading>[] = [
  {
    code: "content_hidden_text",
    category: "spam",
    description: "Much of the text is hidden from the reader, and is not a copy of what they see.",
    check({ message, coherence }) {
      const hidden = message.markup?.hiddenText ?? "";
      // A preview line and a second layout for phones are ordinary.
      if (hidden.length < 500 || coherence === "consistent") return null;
      const words = hidden.slice(0, 4000).match(/[^\s\p{Cf}\p{Mn}]{4,}/gu) ?? [];
      const visible = message.text.slice(0, 10_000);
      const unseen = words.slice(0, 120).filter((word) => !visible.includes(word));
      return unseen.join("").length >= 350 && unseen.length * 2 > Math.min(words.length, 120)
        ? `${hidden.length} characters: ${unseen.slice(0, 12).join(" ")}`
        : null;
    },
  },
  {
    code: "content_split_words",
    category: "spam",
    description: "Words are cut in two by hidden elements or comments.",
    check: ({ message }) =>
      message.markup && message.markup.splitWords >= 5 ? `${message.markup.splitWords} words` : null,
  },
  {
    code: "content_invisible_characters",
    category: "spam",
    description: "Invisible characters stand between the letters of words.",
    check({ prose, sender }) {
      const inHeaders = `${sender.name} ${prose.subject}`.match(INVISIBLE_IN_WORD)?.length ?? 0;
      const inBody = prose.body.match(INVISIBLE_IN_WORD)?.length ?? 0;
      return inHeaders >= 2 || inBody >= 8 ? `${inHeaders + inBody} places` : null;
    },
  },
  {
    code: "content_mixed_script",
    category: "spam",
    description: "Greek or Cyrillic letters stand in for Latin ones within a word.",
    check: ({ prose, coherence }) =>
      coherence === "conversation" || coherence === "consistent" ? null : prose.mixedWord,
  },
  {
    code: "content_styled_letters",
    category: "spam",
    description: "The subject or the sender's name is spelt in mathematical or enclosed letters.",
    check: ({ prose, sender, coherence }) =>
      coherence === "consistent"
        ? null
        : ([sender.name, prose.subject].find((text) => STYLED_LETTERS.test(text)) ?? null),
  },
  {
    code: "content_image_only",
    category: "spam",
    description: "The message is a linked picture with next to no text.",
    check({ message: { markup }, prose, destinations, coherence }) {
      if (!markup?.images || destinations.length === 0 || coherence === "consistent") return null;
      return prose.length < 120
        ? `${markup.images} image${markup.images > 1 ? "s" : ""} and ${prose.length} characters of text`
        : null;
    },
  },
];
