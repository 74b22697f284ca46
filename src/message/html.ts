// One pass over an HTML body: the text that a reader sees, the text that is kept from them, and the links.
// It drives the tokenizer itself, since a tree builder costs more than linear time on deep nesting.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import type { Markup } from "./message.ts";
import { applyStyle, hidingSelectors, isHidden, type Look, pageLook } from "./style.ts";

export const MAX_HTML_LENGTH = 2 * 1024 * 1024;
const MAX_DEPTH = 256;
/** Every relative link gets a copy of the base. */
const MAX_BASE_LENGTH = 300;

export interface Anchor {
  readonly url: string;
  text: string;
  readonly source: "html" | "form";
}

export interface Page {
  readonly text: string;
  readonly anchors: readonly Anchor[];
  readonly markup: Markup;
}

const setOf = (names: string) => new Set(names.split(" "));
const VOID = setOf("area base br col embed hr img input link meta param source track wbr");
const UNRENDERED = setOf("style script title template xml");
/** Their text is shown as it is written, entities and all. */
const VERBATIM = setOf("xmp plaintext iframe noembed noframes");
const BLOCK = setOf(
  "address article blockquote br center dd div dt footer form h1 h2 h3 h4 h5 h6 header hr li p pre section table td th tr",
);
const ATTRIBUTES = setOf(
  "style href src alt width height type action hidden color bgcolor background content class id",
);
/** Elements that the next one of their kind closes. */
const UNNESTED = setOf("a p li td tr");

interface Open {
  readonly name: string;
  readonly look: Look;
  readonly anchor: Anchor | null;
}

function tidy(text: string): string {
  return text
    .replace(/[ \t\u00a0]{2,}|[\t\u00a0]/g, " ")
    .replace(/ \n[ \n]*|\n[ \n]+/g, "\n")
    .trim();
}

const decoded = (text: string, decode: (text: string) => string) => (text.includes("&") ? decode(text) : text);

class Reader implements TokenizerCallbacks {
  text = "";
  hiddenText = "";
  imageText = "";
  images = 0;
  passwordField = false;
  splitWords = 0;
  readonly anchors: Anchor[] = [];
  readonly imageHosts = new Set<string>();
  readonly tags = new Map<string, number>();

  private readonly html: string;
  private readonly stack: Open[] = [];
  private top: Open = { name: "", look: pageLook, anchor: null };
  private readonly attributes = new Map<string, string>();
  private readonly hiddenSelectors = new Set<string>();
  private tag = "";
  private attribute: string | null = null;
  private value = "";
  private base = "";
  private lastShown = "\n";
  private interrupted = false;

  constructor(html: string) {
    this.html = html;
  }

  private write(text: string): void {
    if (UNRENDERED.has(this.top.name)) return;
    if (isHidden(this.top.look)) {
      this.hiddenText += text;
      this.interrupted = true;
      return;
    }
    if (this.interrupted && /[a-z]{2}/i.test(`${this.lastShown.at(-1)}${text[0]}`)) this.splitWords++;
    this.interrupted = false;
    this.text += text;
    this.lastShown = text;
    if (this.top.anchor) this.top.anchor.text += text;
  }

  private breakLine(): void {
    if (this.lastShown !== "\n") this.text += "\n";
    this.lastShown = "\n";
  }

  private link(url: string | undefined, source: Anchor["source"]): Anchor | null {
    if (!url) return null;
    const anchor = { url: (this.base && URL.parse(url, this.base)?.href) || url.trim(), text: "", source };
    this.anchors.push(anchor);
    return anchor;
  }

  private image(): void {
    const { attributes } = this;
    const host = /^\s*https?:\/\/([^/?#:\s]{1,253})/i.exec(attributes.get("src") ?? "")?.[1];
    if (host && this.imageHosts.size < 50) this.imageHosts.add(host.toLowerCase());
    if (["width", "height"].some((side) => Number.parseFloat(attributes.get(side) ?? "") <= 2)) return;
    this.images++;
    if (attributes.get("alt")) this.imageText += `${attributes.get("alt")}\n`;
  }

  private isHiddenBySheet(): boolean {
    const { attributes, hiddenSelectors } = this;
    if (hiddenSelectors.size === 0) return false;
    const classes = attributes.get("class")?.split(" ") ?? [];
    return hiddenSelectors.has(`#${attributes.get("id")}`) || classes.some((name) => hiddenSelectors.has(`.${name}`));
  }

  private look(): Look {
    const { attributes } = this;
    if (attributes.size === 0) return this.top.look;
    let style = attributes.get("style") ?? "";
    if (attributes.has("color")) style = `color:${attributes.get("color")};${style}`;
    if (attributes.has("bgcolor")) style = `background:${attributes.get("bgcolor")};${style}`;
    if (attributes.has("background")) style += ";background:image";
    if (attributes.has("hidden") || this.isHiddenBySheet()) style = `display:none;${style}`;
    return style ? applyStyle(this.top.look, style) : this.top.look;
  }

  private close(name: string): void {
    if (this.top.name !== name) {
      const depth = this.stack.findLastIndex((open) => open.name === name);
      if (depth < 0) return;
      this.stack.length = depth;
    }
    this.top = this.stack.pop() ?? this.top;
  }

  onopentagname(start: number, end: number): void {
    this.tag = this.html.slice(start, end).toLowerCase();
    if (this.attributes.size > 0) this.attributes.clear();
  }

  onattribname(start: number, end: number): void {
    const name = this.html.slice(start, end).toLowerCase();
    this.attribute = ATTRIBUTES.has(name) && !this.attributes.has(name) ? name : null;
    this.value = "";
  }

  onattribdata(start: number, end: number): void {
    if (this.attribute) this.value += this.html.slice(start, end);
  }

  onattribend(): void {
    if (this.attribute) this.attributes.set(this.attribute, decoded(this.value, decodeHTMLAttribute));
  }

  onopentagend(): void {
    const { tag: name, attributes } = this;
    if (this.tags.size < 200) this.tags.set(name, (this.tags.get(name) ?? 0) + 1);
    if (BLOCK.has(name)) this.breakLine();
    if (this.top.name === name && UNNESTED.has(name)) this.close(name);
    let { anchor } = this.top;
    if (name === "a" || name === "area") anchor = this.link(attributes.get("href"), "html");
    else if (name === "img") this.image();
    else if (name === "form") this.link(attributes.get("action"), "form");
    else if (name === "iframe") this.link(attributes.get("src"), "html");
    else if (name === "meta")
      this.link(/^\d+\s*;\s*url=['"]?([^'"]+)/i.exec(attributes.get("content") ?? "")?.[1], "html");
    else if (name === "base") this.base ||= attributes.get("href")?.slice(0, MAX_BASE_LENGTH) ?? "";
    else if (name === "input") this.passwordField ||= attributes.get("type")?.toLowerCase() === "password";
    if (VOID.has(name) || this.stack.length >= MAX_DEPTH) return;
    const look = this.look();
    this.stack.push(this.top);
    this.top = { name, look, anchor };
  }

  onselfclosingtag(): void {
    this.onopentagend();
    if (UNRENDERED.has(this.tag)) this.close(this.tag);
  }

  onclosetag(start: number, end: number): void {
    const name = this.html.slice(start, end).toLowerCase();
    if (BLOCK.has(name)) this.breakLine();
    this.close(name);
  }

  ontext(start: number, end: number): void {
    if (this.top.name === "style") {
      for (const selector of hidingSelectors(this.html.slice(start, end))) this.hiddenSelectors.add(selector);
    }
    if (UNRENDERED.has(this.top.name)) return;
    const text = this.html.slice(start, end);
    if (/[^ \t\r\n]/.test(text)) {
      const line = text.replace(/[\r\n]+/g, " ");
      this.write(VERBATIM.has(this.top.name) ? line : decoded(line, decodeHTML));
    } else if (this.lastShown !== "\n") this.write(" ");
  }

  oncomment(): void {
    this.interrupted = true;
  }

  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}
}

/** Reads at most MAX_HTML_LENGTH characters. */
export function readHtml(source: string): Page {
  const html = source.slice(0, MAX_HTML_LENGTH);
  const reader = new Reader(html);
  // With entities left to the reader, the tokenizer skips through text and attributes in place of weighing each character.
  const tokenizer = new Tokenizer({ decodeEntities: false }, reader);
  tokenizer.write(html);
  tokenizer.end();
  const { anchors, images, passwordField, splitWords } = reader;
  return {
    text: tidy(reader.text),
    anchors,
    markup: {
      hiddenText: tidy(reader.hiddenText),
      imageText: tidy(reader.imageText),
      images,
      imageHosts: [...reader.imageHosts],
      tags: Object.fromEntries(reader.tags),
      passwordField,
      splitWords,
      length: source.length,
    },
  };
}

/** The text that a reader of this HTML sees. */
export function visibleText(html: string): string {
  return readHtml(html).text;
}
