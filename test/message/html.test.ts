import { expect } from "chai";
import { readHtml } from "../../src/message/html.ts";

describe("readHtml", () => {
  it("gives the text as a reader sees it", () => {
    const html =
      "<title>T</title><style>p{}</style><script>x()</script><p>One\n  &amp; <b>two</b></p><p>three<br>f&#111;ur<!-- no -->";
    expect(readHtml(html).text).to.equal("One & two\nthree\nfour");
  });

  it("decodes entities only where a browser does", () => {
    const url = "https://a.test/?x=1&copy=2";
    expect(readHtml(`<p>${url}</p><xmp>${url}</xmp>`).text).to.equal(`https://a.test/?x=1©=2\n${url}`);
    expect(readHtml(`<a href="${url}&amp;y=&#51;">a</a>`).anchors[0].url).to.equal(`${url}&y=3`);
  });

  for (const style of [
    "display: none",
    "VISIBILITY:hidden",
    "opacity:0",
    "font-size:1px",
    "color:#FFF",
    "color:transparent",
    "max-height:0;overflow:hidden",
    "position:absolute;left:-9999px",
  ]) {
    it(`takes ${style} as hidden`, () => {
      const { text, markup } = readHtml(`a <div style="${style}"><b>secret</b></div> b`);
      expect([text, markup.hiddenText]).to.deep.equal(["a\nb", "secret"]);
    });
  }

  for (const html of [
    '<td style="font-size:0"><p style="font-size:14px">shown</p></td>',
    '<td bgcolor="#003366"><font color="white">shown</font></td>',
    '<td style="background:url(a.png)"><p style="color:#fff">shown</p></td>',
    '<p style="line-height:0;overflow:hidden;border-color:#fff">shown</p>',
    "<p hidden>gone<p>shown",
  ]) {
    it(`shows the text of ${html}`, () => expect(readHtml(html).text).to.equal("shown"));
  }

  it("takes a class or an id as hidden, unless only some screens hide it", () => {
    const sheet = "@media (max-width:9px){.a{color:red} .wide{display:none}} .x, #y {display: none}";
    const html = `<style>${sheet}</style><i class="b x">1</i><i id=y>2</i><i class=wide>3</i><i class=x style="display:block">4</i>`;
    expect(readHtml(html).text).to.equal("34");
  });

  it("does not copy a huge base into every link", () => {
    const { anchors } = readHtml(`<base href="https://a.test/${"d/".repeat(50_000)}"><a href=x>`);
    expect(anchors[0]?.url).to.match(/^https:\/\/a\.test\/.{1,400}$/);
  });

  it("collects links, forms and refreshes, against the base", () => {
    const html =
      '<base href="https://a.test/d/"><a href="p?x=1&amp;y=2">Go <b>on</b></a> after<form action="/f"></form><meta content="0; url=https://b.test/">';
    expect(readHtml(html).anchors).to.deep.equal([
      { url: "https://a.test/d/p?x=1&y=2", text: "Go on", source: "html" },
      { url: "https://a.test/f", text: "", source: "form" },
      { url: "https://b.test/", text: "", source: "html" },
    ]);
  });

  it("does not count tracking pixels as images", () => {
    expect(readHtml('<img src="a" width=1 height=1><img src="b" alt="Logo">').markup).to.include({
      images: 1,
      imageText: "Logo",
    });
  });

  it("reads through any depth of nesting", () => {
    expect(readHtml(`${"<div>".repeat(50_000)}deep${"</span>".repeat(50_000)}`).text).to.equal("deep");
  });
});
