// Makes a message's HTML safe to show. The result keeps the layout and the colours, runs nothing, submits nothing,
// links nowhere and loads nothing: its only URLs are data: URIs of raster images.
import sanitizeHtml from "sanitize-html";
import type { Part } from "./files.ts";

const MAX_LENGTH = 2 * 2 ** 20;
/** The parser's cost for each tag grows with the depth. Browsers stop nesting at 512 too. */
const MAX_DEPTH = 512;
/** For all images together, since one small part can be shown any number of times. */
const MAX_IMAGE_CHARACTERS = 8 * 2 ** 20;

const TAGS =
  `a abbr address article aside b bdi bdo big blockquote br caption center cite code col colgroup dd del div dl
  dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li main mark nav ol p pre q s section small
  span strike strong style sub sup table tbody td tfoot th thead time tr tt u ul wbr`.split(/\s+/);

const ATTRIBUTES = `align alt bgcolor border cellpadding cellspacing class color colspan dir face height hidden id lang
  nowrap rowspan size span start style title valign width`.split(/\s+/);

const CSS_FUNCTIONS = new Set(
  `rgb rgba hsl hsla calc min max clamp var linear-gradient radial-gradient rotate scale translate translatex translatey
  rect and not is where nth-child nth-of-type`.split(/\s+/),
);

const RASTER = /^data:image\/(?:png|jpe?g|gif|webp|bmp);base64,[a-z0-9+/=\s]*$/i;

/** CSS can load something only through a function or an at-rule, so all but the known harmless ones are renamed. */
function inertCss(css: string): string {
  return (
    css
      // An escape can spell any name, and "<" can close the element.
      .replace(/<!--|-->|[\\<]|\/\*.*?(?:\*\/|$)/gs, " ")
      .replace(/@import[^;]*;?/gi, " ")
      .replace(/(?:url|image-set|expression)\([^)]*\)?/gi, " none ")
      .replace(/@?[\w-]+\(?/g, (word) => {
        if (word.startsWith("@")) return /^@media\(?$/i.test(word) ? word : `@blocked${word.endsWith("(") ? "(" : ""}`;
        return word.endsWith("(") && !CSS_FUNCTIONS.has(word.slice(0, -1).toLowerCase()) ? "blocked(" : word;
      })
  );
}

class TooDeep extends Error {}

/** Null for HTML that is too long or too deeply nested to show. */
export function sanitise(html: string, parts: readonly Part[]): string | null {
  if (html.length > MAX_LENGTH) return null;
  const embedded = new Map(parts.map((part) => [`cid:${part.contentId?.replace(/^<|>$/g, "")}`.toLowerCase(), part]));
  const sheets: string[] = [];
  let depth = 0;
  let room = MAX_IMAGE_CHARACTERS;

  function imageSource(source: string): { src?: string } {
    const part = embedded.get(source.toLowerCase());
    const length = part ? (part.content.length * 4) / 3 : source.length;
    if (length > room) return {};
    room -= length;
    const src = part ? `data:${part.contentType};base64,${part.content.toString("base64")}` : source;
    return RASTER.test(src) ? { src } : {};
  }

  function transform(name: string, { src, href, style = "", ...attribs }: sanitizeHtml.Attributes): sanitizeHtml.Tag {
    const backdrop = name === "body" && attribs.bgcolor ? `background-color:${attribs.bgcolor};` : "";
    if (backdrop || style) attribs.style = inertCss(backdrop + style);
    // The reader can still see where a link would lead.
    if (name === "a" && href) attribs.title = href;
    if (name === "img" && src) Object.assign(attribs, imageSource(src.trim()));
    return { tagName: name === "body" ? "div" : name, attribs };
  }

  try {
    const body = sanitizeHtml(html, {
      allowedTags: TAGS,
      allowedAttributes: { "*": ATTRIBUTES, img: ["src"] },
      allowedSchemes: ["data"],
      nonTextTags: ["script", "title", "textarea", "option", "iframe", "xmp", "noembed", "noframes"],
      // Style sheets are taken out here, and put back once they are inert.
      allowVulnerableTags: true,
      exclusiveFilter: ({ tag, text }) => tag === "style" && sheets.push(text) > 0,
      parseStyleAttributes: false,
      transformTags: { "*": transform },
      onOpenTag() {
        if (++depth > MAX_DEPTH) throw new TooDeep();
      },
      onCloseTag() {
        depth--;
      },
    });
    return sheets.map((sheet) => `<style>${inertCss(sheet)}</style>`).join("") + body;
  } catch (error) {
    if (error instanceof TooDeep) return null;
    throw error;
  }
}
