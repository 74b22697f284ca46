import { expect } from "chai";
import fc from "fast-check";
import { Parser } from "htmlparser2";
import { sanitise } from "../../src/message/sanitise.ts";

const image = (contentType, content) => ({ filename: null, contentType, contentId: "a", inline: true, content });

/** What in this HTML could run, load or lead somewhere. */
function liveParts(html) {
  const live = [];
  const checkCss = (css) => live.push(...(css.match(/url\(|image-set\(|expression\(|@import|@font-face|\\/gi) ?? []));
  new Parser({
    onopentag(name, { style = "", src = "data:image/png;", ...others }) {
      if (/^(script|noscript|svg|math|form|input|link|meta|base|iframe|object|embed|video|source)$/.test(name))
        live.push(name);
      live.push(...Object.keys(others).filter((key) => /^on|href|action|background|srcset|poster|ping/.test(key)));
      if (!src.startsWith("data:image/png;")) live.push(src);
      checkCss(style);
    },
  }).end(html);
  for (const [, css] of html.matchAll(/<style[^>]*>(.*?)(?:<\/style>|$)/gis)) checkCss(css.replaceAll("<", "\\"));
  return live;
}

const hostile = [
  "<script>x()</script>",
  '<img src="https://t.test/p.gif" srcset="https://t.test/2x 2x" onerror="x()">',
  '<img src="data:image/svg+xml;base64,AAAA"><img src="/v1/emails"><img src="//t.test/x">',
  '<a href="javascript:x()" ping="https://t.test">x</a>',
  '<form action="https://t.test"><input type="image" src="https://t.test"></form>',
  '<link rel="dns-prefetch" href="//t.test"><meta http-equiv="refresh" content="0;url=//t.test"><base href="//t.test">',
  '<body background="https://t.test/x" bgcolor="red;background:url(//t.test)">',
  '<p style="background:u\\72l(//t.test);b:u&#114;l(//t.test);c:ur/**/l(//t.test)">',
  '<style>@import "//t.test"; @font-face{src:URL(//t.test)} p{background:-webkit-image-set("//t.test" 1x)}</style>',
  "<svg><style><img src=x onerror=x()></style></svg>",
  "<math><style>&lt;/style&gt;&lt;img src=x onerror=x()&gt;</style></math>",
  "<style>p{}</style/><img src=x onerror=x()>",
  "<style>p{background:url(//t.test",
  '<noscript><p title="</noscript><img src=x onerror=x()>">',
  '<!--[if mso]><img src="https://t.test"><![endif]--><iframe srcdoc="x"></iframe><video poster="//t.test">',
];

describe("sanitise", () => {
  it("keeps the look of a message, and shows where its links lead", () => {
    const css = "@media (max-width:600px){td>.a{color:rgb(1,2,3)}}";
    const table = '<table width="600" bgcolor="#eee"><tr><td class="a" style="padding:4px">';
    expect(
      sanitise(`<title>T</title><style>${css}</style><body bgcolor="red">${table}<a href="https://a.test/">Go</a>`, []),
    ).to.equal(
      `<style>${css}</style><div bgcolor="red" style="background-color:red;">${table}` +
        '<a title="https://a.test/">Go</a></td></tr></table></div>',
    );
  });

  it("leaves nothing live", () => {
    for (const html of hostile) {
      expect(liveParts(html), html).not.to.be.empty;
      expect(liveParts(sanitise(html, [])), html).to.deep.equal([]);
    }
  });

  it("leaves nothing live in any mixture of fragments", () => {
    const fragments = fc.constantFrom(...hostile, ...hostile.flatMap((html) => html.split(/(?=[<>("])/)));
    fc.assert(
      fc.property(fc.string({ unit: fragments, maxLength: 12 }), (html) => {
        expect(liveParts(sanitise(html, []))).to.deep.equal([]);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  it("embeds only raster images, and only so many bytes of them", () => {
    expect(sanitise('<img src="cid:a">', [image("image/svg+xml", Buffer.from("<svg/>"))])).to.equal("<img />");
    const html = sanitise('<img src="cid:a">'.repeat(100), [image("image/png", Buffer.alloc(2 ** 20))]);
    expect(html.match(/data:image/g)).to.have.length.within(5, 6);
  });

  it("gives up on nesting without end, but not on a long flat page", () => {
    expect(sanitise("<div>".repeat(100_000), [])).to.equal(null);
    expect(sanitise("<p>a<br><img><o:p></o:p>".repeat(2000), [])).to.be.a("string");
  });
});
