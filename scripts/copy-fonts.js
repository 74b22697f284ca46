// Copies the parts of Noto Sans SC that reports use into dist/fonts. Its package has nine weights in two formats, which
// is too much to install with Sundew.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const from = (name) => new URL(`../node_modules/@fontsource/noto-sans-sc/${name}`, import.meta.url);
const to = (name) => new URL(`../dist/fonts/${name}`, import.meta.url);

const codePoints = (range) =>
  range
    .replace("U+", "")
    .split("-")
    .map((hex) => Number.parseInt(hex, 16));

mkdirSync(to(""), { recursive: true });
copyFileSync(from("LICENSE"), to("LICENSE"));
copyFileSync(from("files/noto-sans-sc-latin-400-normal.woff"), to("latin.woff"));
copyFileSync(from("files/noto-sans-sc-latin-700-normal.woff"), to("latin-bold.woff"));

// The numbered slices hold twice the characters of the package's one large file, Japanese ones among them.
const index = [];
for (const [key, ranges] of Object.entries(JSON.parse(readFileSync(from("unicode.json"), "utf8")))) {
  const slice = /^\[(\d+)\]$/.exec(key)?.[1];
  if (!slice) continue;
  copyFileSync(from(`files/noto-sans-sc-${slice}-400-normal.woff`), to(`cjk-${slice}.woff`));
  for (const [first, last = first] of ranges.split(",").map(codePoints)) index.push([first, last, Number(slice)]);
}
writeFileSync(to("cjk.json"), JSON.stringify(index));
