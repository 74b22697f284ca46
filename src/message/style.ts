// Just enough CSS to tell whether a reader can see an element's text.

export interface Look {
  /** Removed from the page. No descendant can undo it. */
  readonly gone: boolean;
  /** In type too small to read. Layout tools set this on containers and undo it further in. */
  readonly tiny: boolean;
  /** As 0xRRGGBB, or UNKNOWN. */
  readonly colour: number;
  readonly background: number;
}

const UNKNOWN = -1;
const TRANSPARENT = -2;

export const pageLook: Look = { gone: false, tiny: false, colour: UNKNOWN, background: 0xffffff };

function colourOf(value: string): number {
  if (value === "white") return 0xffffff;
  if (value === "black") return 0;
  if (value === "transparent" || value === "none") return TRANSPARENT;
  const hex = /^#?([\da-f]{6}|[\da-f]{3})$/.exec(value)?.[1];
  if (hex) return Number.parseInt(hex.length === 3 ? hex.replace(/./g, "$&$&") : hex, 16);
  const [, red, green, blue] = /^rgb\((\d+), ?(\d+), ?(\d+)\)$/.exec(value) ?? [];
  return red ? (Number(red) << 16) | (Number(green) << 8) | Number(blue) : UNKNOWN;
}

function isTiny(size: string, inherited: boolean): boolean {
  const amount = Number.parseFloat(size);
  if (size.endsWith("%")) return inherited || amount < 20;
  if (size.endsWith("em")) return (inherited && !size.endsWith("rem")) || amount < 0.2;
  return amount < 3;
}

const DECLARATION =
  /(?:^|[;\s])(display|visibility|opacity|font-size|font|color|background(?:-color|-image)?|overflow|(?:max-)?(?:height|width)|text-indent|left|top)\s{0,9}:([^;!]*)/g;

/** The look of an element with these declarations, inside one that looks like `outer`. */
export function applyStyle(outer: Look, style: string): Look {
  let { gone, tiny, colour, background } = outer;
  let removed = false;
  let flat = false;
  let clipped = false;
  const lower = style.toLowerCase();
  for (let found = DECLARATION.exec(lower); found; found = DECLARATION.exec(lower)) {
    const property = found[1];
    const value = found[2]?.trim() ?? "";
    if (property === "color") colour = colourOf(value);
    else if (property === "font-size") tiny = isTiny(value, outer.tiny);
    else if (property === "font") tiny = /^[0-2]px/.test(value);
    else if (property === "display") removed = value === "none";
    else if (property === "visibility") gone ||= value === "hidden";
    else if (property === "opacity") gone ||= Number.parseFloat(value) < 0.05;
    else if (property === "overflow") clipped = value === "hidden";
    else if (property?.startsWith("background")) {
      const behind = colourOf(value);
      if (behind !== TRANSPARENT) background = behind;
    } else if (property?.endsWith("height") || property?.endsWith("width")) flat ||= /^[01](?:px)?$/.test(value);
    else gone ||= Number.parseFloat(value) < -900;
  }
  return { gone: gone || removed || (flat && clipped), tiny, colour, background };
}

export function isHidden({ gone, tiny, colour, background }: Look): boolean {
  return gone || tiny || colour === TRANSPARENT || (colour === background && colour !== UNKNOWN);
}

/** The classes and ids that a style sheet hides on every screen: rules inside `@media` and the like don't count. */
export function hidingSelectors(sheet: string): string[] {
  const selectors: string[] = [];
  if (!/none|hidden/i.test(sheet)) return selectors;
  let depth = 0;
  for (const piece of sheet.split("}")) {
    const opened = piece.split("{");
    const [names = "", declarations = ""] = opened;
    if (depth === 0 && opened.length === 2 && /display\s*:\s*none|visibility\s*:\s*hidden/i.test(declarations)) {
      for (const name of names.split(",")) if (/^[.#][\w-]+$/.test(name.trim())) selectors.push(name.trim());
    }
    depth = Math.max(0, depth + opened.length - 2);
  }
  return selectors;
}
