import { expect } from "chai";
import { readAttachment, readBody } from "../../src/message/body.ts";
import { parseMessage } from "../../src/message/parse.ts";

const part = (headers, content) =>
  `--b\r\n${headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString("base64")}\r\n`;

const raw = Buffer.from(
  "Subject: Hello\r\nContent-Type: multipart/related; boundary=b\r\n\r\n" +
    part("Content-Type: text/html; charset=utf-8", '<p>Grüße<script>x()</script></p><img src="cid:logo@x">') +
    part("Content-Type: image/png\r\nContent-ID: <logo@x>", "logo") +
    part('Content-Type: application/pdf; name="a.pdf"', "second") +
    "--b--\r\n",
);

describe("readBody", () => {
  it("gives the headers, text made from the HTML, and inert HTML with its own images", async () => {
    const { headers, text, html } = await readBody(raw);
    expect(headers[0]).to.deep.equal({ name: "Subject", value: "Hello" });
    expect(text).to.equal("Grüße");
    expect(html).to.equal('<p>Grüße</p><img src="data:image/png;base64,bG9nbw==" />');
  });

  it("has no HTML for plain text", async () => {
    expect(await readBody(Buffer.from("Subject: x\r\n\r\n<b>text</b>"))).to.include({
      text: "<b>text</b>",
      html: null,
    });
  });
});

describe("readAttachment", () => {
  it("counts as the parsed message does", async () => {
    expect((await parseMessage(raw)).attachments[1].filename).to.equal("a.pdf");
    expect(String(await readAttachment(raw, 1))).to.equal("second");
    for (const index of [2, -1, 0.5]) expect(await readAttachment(raw, index)).to.equal(null);
  });
});
