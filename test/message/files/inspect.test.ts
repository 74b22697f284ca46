import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { createBudget, limits } from "../../../src/message/files/budget.ts";
import { inspectParts } from "../../../src/message/files/inspect.ts";
import { expandRtf } from "../../../src/message/files/mapi.ts";
import { sourceOf } from "../../../src/message/files/vba.ts";
import {
  bytes,
  compoundFile,
  docx,
  drawnPdf,
  hex,
  inspectFile,
  invitation,
  mailWith,
  pdf,
  pdfStream,
  png,
  program,
  qrModules,
  qrPng,
  rar4,
  tnef,
  u32,
  wide,
  zip,
} from "../../support/samples.ts";

const URL = "https://example.org/a?b=1&c=2";
const urls = async (...given) => (await inspectFile(...given)).links.map(({ url }) => url);
const kinds = ({ traits }) => traits.map(({ kind }) => kind);
const numbered = (count, content) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}`, content]));

describe("inspectParts", () => {
  it("describes each part, with the type that its bytes have", async () => {
    const content = docx();
    expect((await inspectFile("a.pdf", content)).attachments).to.deep.equal([
      {
        filename: "a.pdf",
        contentType: "application/octet-stream",
        detectedType: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        size: content.length,
        sha256: createHash("sha256").update(content).digest("hex"),
        inline: false,
      },
    ]);
    for (const [content, type] of [
      ["RIFF\0\0\0\0WEBPVP8 ", "image/webp"],
      ["text", "text/plain"],
      ["\x07\0\x07", null],
      ["", null],
    ]) {
      expect((await inspectFile(null, content)).attachments[0].detectedType).to.equal(type);
    }
  });

  it("hands back attached messages, but not the header fields that a bounce quotes", async () => {
    const content = mailWith({});
    expect((await inspectFile("a.zip", zip({ a: content }))).messages).to.deep.equal([content]);
    const part = (contentType, content) => ({ filename: null, contentType, content: bytes(content) });
    const parts = [part("text/rfc822-headers", content), part("message/rfc822", "Subject: only")];
    expect((await inspectParts(parts, { bodyText: "" })).messages.map(String)).to.deep.equal(["Subject: only"]);
  });

  describe("finds the links in", () => {
    const escaped = URL.replace("&", "&amp;");
    const rtf = `{\\rtf1{\\field{\\*\\fldinst{HYPERLINK "${URL}"}}}}`;
    for (const [name, content] of [
      ["a.docx", docx({}, { hyperlink: escaped })],
      ["a.doc", compoundFile({ WordDocument: wide(`Dear all, \x13 HYPERLINK "${URL}" \x14`) })],
      ["a.rtf", rtf],
      ["a.pdf", pdf("<</S/URI/URI 2 0 R>>", `(${URL.replace("h", "\\150")})`)],
      ["a.html", `<a href="${escaped}">a</a><a href="#top">b</a><img src="https://example.net/a.png">`],
      ["encoded.html", `<script>var a = "${bytes(URL).toString("base64")}"</script>`],
      ["a.url", `[InternetShortcut]\r\nURL=${URL}\r\n`],
      ["a.ics", invitation(`DESCRIPTION;ALTREP="cid:a":Join\\n${URL}\\nThanks`)],
      ["a.msg", compoundFile({ "__substg1.0_1000001F": wide(`See ${URL}.`) })],
      ["winmail.dat", tnef("a.txt", "text", bytes(u32(0, 0), "MELA", u32(0), rtf))],
    ]) {
      it(name, async () => expect(await urls(name, content)).to.deep.equal([URL]));
    }

    it("a PDF that is encrypted for the empty password, or for one in the text", async () => {
      const link = (document) => document.text("Pay", { link: URL });
      for (const pdfVersion of ["1.3", "1.4", "1.7", "1.7ext3"]) {
        expect(await urls("a", await drawnPdf(link, { pdfVersion, ownerPassword: "x" })), pdfVersion).to.deep.equal([
          URL,
        ]);
        const locked = await drawnPdf(link, { pdfVersion, userPassword: "4711" });
        expect(await urls("a", locked, { bodyText: "Password: 4711" })).to.deep.equal([URL]);
        expect(await urls("a", locked)).to.deep.equal([]);
      }
    });

    it("a long document, up to one for each further host", async () => {
      const many = Array.from({ length: 2000 }, (_, n) => `<</URI(https://example.org/${n})>>`);
      const { links, limitsHit } = await inspectFile("a", pdf(...many, "<</URI(https://example.net/)>>"));
      expect(links).to.have.length(41);
      expect(links.at(-1).url).to.equal("https://example.net/");
      expect(limitsHit).to.deep.equal([]);
    });
  });

  describe("reads a QR code", () => {
    const found = [{ url: URL, file: "a", qr: true }];

    it("in grey, in colour, light on dark, and drawn in transparency alone", async () => {
      for (const look of [[], [[0, 0, 128], [255, 255, 200], 2], [[255], [0]], [[0, 0, 0, 255], [0, 0, 0, 0], 6]]) {
        expect((await inspectFile("a", await qrPng(URL, ...look))).links).to.deep.equal(found);
      }
    });

    it("that is written into an attached page, or into the body", async () => {
      const html = `<div><img src="data:image/png;base64,${(await qrPng(URL)).toString("base64")}">`;
      expect(await urls("a", html)).to.deep.equal([URL]);
      const { links, attachments } = await inspectParts([], { bodyText: "", bodyHtml: html });
      expect(links).to.deep.equal([{ url: URL, file: "embedded image", qr: true }]);
      expect(attachments).to.deep.equal([]);
    });

    it("in a PDF, as an image or drawn as squares", async () => {
      const image = await qrPng(URL);
      const { size, isDark } = await qrModules(URL);
      const squares = (document) => {
        document.rect(10, 10, 500, 30).fill("silver");
        for (let n = 0; n < size * size; n++) {
          const [x, y] = [n % size, Math.floor(n / size)];
          if (isDark(x, y)) document.rect(90 + x * 2.83, 90 + y * 2.83, 2.83, 2.83).fill("black");
        }
      };
      for (const draw of [(document) => document.image(image), squares]) {
        expect((await inspectFile("a", await drawnPdf(draw))).links).to.deep.equal(found);
      }
    });
  });

  describe("stops, and says so, at", () => {
    it("archives nested too deeply", async () => {
      const nest = (depth) => (depth === 0 ? program : zip({ a: nest(depth - 1) }));
      expect(kinds(await inspectFile("a", nest(limits.depth)))).to.deep.equal(["executable"]);
      expect((await inspectFile("a", nest(limits.depth + 1))).limitsHit).to.deep.equal(["file nesting"]);
    });

    it("too many files, having looked first at those that could run", async () => {
      const result = await inspectFile("a", zip({ ...numbered(limits.files, "x"), "z.exe": program }, { method: 0 }));
      expect(result.limitsHit).to.deep.equal(["number of files"]);
      expect(kinds(result)).to.deep.equal(["executable"]);
    });

    it("too many bytes, and still knows a padded program", async () => {
      const padded = bytes(program, Buffer.alloc(200_000));
      for (const archive of [zip({ a: padded }), gzipSync(padded), rar4("a", padded)]) {
        const result = await inspectFile("a", archive, { budget: { ...createBudget(), bytes: 100_000 } });
        expect(result.limitsHit).to.deep.equal(["expanded size"]);
        expect(kinds(result)).to.deep.equal(["executable"]);
      }
    });

    it("a huge image, but not at more pictures within files than it has pixels for", async () => {
      expect((await inspectFile("a", png(30_000, 30_000, null))).limitsHit).to.deep.equal(["image pixels"]);
      expect((await inspectFile("a", zip(numbered(20, png(4000, 3000, null))))).limitsHit).to.deep.equal([]);
    });

    it("a PDF of overlapping objects, or with objects that can't be unpacked", async () => {
      for (const content of [
        pdf("1 0 obj(".repeat(20_000)),
        pdf("<</First 4/Filter/LZWDecode>>stream\nxx\nendstream"),
      ]) {
        expect((await inspectFile("a", content)).limitsHit).to.deep.equal(["PDF structure"]);
      }
    });

    it("a compression method that it lacks, and judges the file by its name", async () => {
      const result = await inspectFile("a", zip({ "a.exe": program }, { method: 9 }));
      expect(result.limitsHit).to.deep.equal(["compression method"]);
      expect(kinds(result)).to.deep.equal(["executable"]);
    });

    it("the end of its time, even within the search for a QR code", async () => {
      const ring = (x, y) => Math.max(Math.abs((x % 8) - 3), Math.abs((y % 8) - 3));
      const marks = png(3000, 3000, (x, y) => (ring(x, y) % 2 === 0 && ring(x, y) > 0 ? 255 : 0));
      expect((await inspectFile("a", marks)).limitsHit).to.deep.equal(["file inspection time"]);
      expect(await urls("a", await qrPng(URL))).to.deep.equal([URL]);
    });
  });

  it("is not misled by a lock that locks nothing", async () => {
    const result = await inspectFile("a", pdf(pdfStream("/Encrypt<</R 3>>", ""), "<</JS(app.alert(1))>>"));
    expect(kinds(result)).to.include("pdf_script");
  });

  it("ends on a compound file whose chains and directory loop", async () => {
    const file = compoundFile({ WordDocument: Buffer.alloc(5000), "VBA/dir": "x" });
    const directory = (file.readUInt32LE(48) + 1) * 512;
    file.writeUInt32LE(file.readUInt32LE(48), (file.readUInt32LE(76) + 1) * 512 + 4 * file.readUInt32LE(48));
    file.writeUInt32LE(1, directory + 128 + 68);
    expect((await inspectFile("a", file)).limitsHit).to.deep.equal([]);
  });
});

describe("Microsoft's two LZ77 variants", () => {
  it("copy from earlier in a VBA chunk, overlapping too", () => {
    const chunk = bytes("\0Attribut", [0b1010], "e", hex("0280"), "-", hex("0100"));
    expect(sourceOf(bytes([1, chunk.length - 1, 0xb0], chunk))).to.equal("AttributeAttri-----");
  });

  it("copy from the preset window of compressed RTF, and stop at its end mark", () => {
    const packed = bytes(u32(0, 0), "LZFu", u32(0), [0b1011], hex("0009"), hex("0cb2"), "}", hex("0df0"), "rest");
    expect(expandRtf(packed)).to.equal("{\\rtf1\\ansib\\tx}");
  });
});
