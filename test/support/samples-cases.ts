// For each file rule, messages on which it fires and near misses on which it stays quiet: [name, content, body text].
import { gzipSync } from "node:zlib";
import {
  bytes,
  compoundFile,
  docx,
  drawnPdf,
  eicar,
  hex,
  invitation,
  mailWith,
  oneNote,
  packaged,
  pdf,
  pdfStream,
  png,
  program,
  qrPng,
  rar4,
  rar5,
  shortcut,
  tar,
  tnef,
  u16,
  u32,
  vbaModule,
  wide,
  zip,
} from "./samples.ts";

const base64 = (content) => bytes(content).toString("base64");
const page = (script, body = "") => `<!DOCTYPE html><html><body>${body}<script>${script}</script></body></html>`;
const svg = (inner) => `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg">${inner}</svg>`;
const field = (...runs) => ({
  "word/document.xml": `<w:fldChar/>${runs.map((run) => `<w:r><w:instrText>${run}</w:instrText></w:r>`).join("")}`,
});
const project = (code) => compoundFile({ "VBA/dir": "x", "VBA/M": vbaModule(code) });
const workbook = (sheetType) => compoundFile({ Workbook: bytes(u16(0x809, 0, 0x85, 6), u32(0), [0, sheetType]) });
const slides = (hasMacros) => compoundFile({ "PowerPoint Document": bytes(u16(2, 0x400), u32(12, 9, hasMacros, 2)) });
const rtfObject = (name, data) => {
  const object = bytes(u32(0x501, 2, name.length + 1), `${name}\0`, u32(0, 0), data);
  return `{\\rtf1{\\object\\objemb{\\*\\objclass ${name}}{\\*\\objdata ${object.toString("hex").replace(/.{63}/g, "$&\n")}}}}`;
};
const action = (entries) => pdf("<</Type/Annot/A 2 0 R>>", `<<${entries}>>`);
const locked = zip({ "notes.txt": "The minutes of the meeting." }, { password: "4711" });
const sources = { "app/README.md": "# App", "app/main.c": "int main;" };
const plainPdf = pdf("<</Type/Catalog/OpenAction[2 0 R/Fit]>>");
const save = "a.download='a.zip';a.href=URL.createObjectURL(new Blob([b]));a.click()";

export const cases = {
  eicar: {
    fires: [
      ["a.txt", eicar],
      ["a.zip", zip({ "b.zip": zip({ "c.com": eicar }) })],
    ],
    quiet: [["a.txt", "We tested with the EICAR-STANDARD-ANTIVIRUS-TEST-FILE."]],
  },
  executable: {
    fires: [
      ["setup.exe", program],
      ["no-extension", program],
      ["elf", bytes("\x7fELF", Buffer.alloc(60))],
      ["mach-o", bytes(hex("cffaedfe"), Buffer.alloc(60))],
      ["installer", compoundFile({ a: "x" }, "84100c0000000000c000000000000046")],
      ["java", zip({ "META-INF/MANIFEST.MF": "Main-Class: A", "A.class": "x" })],
      ["android", zip({ "AndroidManifest.xml": "x" })],
      ["stored.zip", zip({ "../../a": program }, { method: 0 })],
      ["joined.zip", bytes(zip({ a: program }), zip({ "b.txt": "decoy" }))],
      ["joined-the-other-way.zip", bytes(zip({ "b.txt": "decoy" }), zip({ a: program }))],
      ["no-directory.zip", zip({ a: program }, { method: 0 }).subarray(0, -69)],
      [
        "behind-a-picture.zip",
        bytes(
          png(8, 8, () => 0),
          zip({ a: program }),
        ),
      ],
      ["among-sources.zip", zip({ ...sources, a: program })],
      ["locked.zip", zip({ "a.exe": program }, { password: "secret" })],
      ["unlocked-by-the-text.zip", zip({ a: program }, { password: "Inv-4711" }), "The archive password is: Inv-4711."],
      ["a.gz", gzipSync(program)],
      ["a.tgz", gzipSync(tar("a", program))],
      ["four.rar", rar4("a", program)],
      ["five.rar", rar5("a", program)],
      ["winmail.dat", tnef("a", zip({ a: program }))],
      ["forwarded", mailWith({ a: program })],
      ["mail.zip", zip({ "a.eml": mailWith({ a: program }) })],
      ["a.msg", compoundFile({ "__attach_version1.0_#00000000/__substg1.0_37010102": program })],
      ["a.one", oneNote(program)],
      [
        "a.docx",
        docx({ "word/embeddings/oleObject1.bin": compoundFile({ "\x01Ole10Native": packaged("a", program) }) }),
      ],
      ["a.rtf", rtfObject("Package", packaged("a", program))],
      ["a.pdf", pdf("<</Type/Filespec/F(a)/EF<</F 2 0 R>>>>", pdfStream("", program))],
      ["a.ics", invitation(`ATTACH;ENCODING=BASE64;VALUE=BINARY:${base64(program).replace(/.{60}/g, "$&\r\n ")}`)],
    ],
    quiet: [
      ["bikes.txt", "MZ built motorcycles in Zschopau."],
      ["example.com", "A zone file."],
    ],
  },
  script: {
    fires: [
      ["a.js", "var a = 1;"],
      ["a.vbs. ", "MsgBox 1"],
      ["a.zip", zip({ "a.bat": "echo 1", "decoy.pdf": plainPdf, "photo.png": "x" })],
      ["winmail.dat", tnef("a long name.wsf", "<job/>")],
      ["a.txt", 'Set s = CreateObject("WScript.Shell")'],
      ["a.dat", bytes([0xff, 0xfe], wide("powershell.exe -nop -enc AAAA"))],
      ["a", "@echo off\r\necho 1"],
      ["run", "#!/bin/sh\necho 1"],
      ["a.html", "<html><head><hta:application id=a></head></html>"],
      ["sources.zip", zip({ ...sources, "a.js": 'new ActiveXObject("WScript.Shell")' })],
    ],
    quiet: [
      [
        "sources.zip",
        zip({ ...sources, "app/a.js": "var a;", "app/build.bat": "@echo off", "app/run": "#!/bin/sh\n" }),
      ],
      ["fix.patch", '--- a\n+++ b\n-CreateObject("WScript.Shell")'],
      ["a.json", "{}"],
    ],
  },
  shortcut: {
    fires: [
      ["a", shortcut],
      ["a.url", "[InternetShortcut]\r\nURL=file://203.0.113.5/share/a.exe\r\n"],
      ["b.url", "[InternetShortcut]\r\nURL=https://example.org/\r\nIconFile=\\\\203.0.113.5\\a.ico\r\n"],
      ["query", "WEB\n1\nhttp://example.org/a"],
      ["remote", "screen mode id:i:2\nfull address:s:example.org"],
    ],
    quiet: [["a.url", "[InternetShortcut]\r\nURL=https://example.org/\r\nIconFile=C:\\Windows\\a.ico\r\n"]],
  },
  disk_image: {
    fires: [
      ["a", bytes(Buffer.alloc(0x8000), "\x01CD001\x01", Buffer.alloc(4096))],
      ["a.vhd", bytes(Buffer.alloc(2048), "conectix", Buffer.alloc(504))],
      ["a.img", bytes(Buffer.alloc(54), "FAT12", Buffer.alloc(451), [0x55, 0xaa])],
    ],
    quiet: [
      ["a.img", png(8, 8, () => 0)],
      ["camera.iso", "ISO 400"],
    ],
  },
  onenote: { fires: [["a", oneNote("text")]], quiet: [["chapter.one", "It was a dark night."]] },
  double_extension: {
    fires: [
      ["invoice.pdf.exe", program],
      ["a.zip", zip({ "photo.JPG        .scr": "x" })],
    ],
    quiet: [
      ["report.docx.pdf", plainPdf],
      ["setup.v2.exe", program],
      ["photo.jpg.gz", gzipSync("x")],
    ],
  },
  reversed_name: { fires: [["invoice\u202efdp.exe", "x"]], quiet: [["\u202bחשבונית\u202c.pdf", plainPdf]] },
  disguised: { fires: [["invoice.pdf", program]], quiet: [["photo.jpg", png(8, 8, () => 0)]] },
  risky_name: { fires: [["a.exe", "Removed by the gateway."]], quiet: [["a.exe.txt", "Removed by the gateway."]] },
  office_macro: {
    fires: [
      ["a.docx", docx({ "word/vbaProject.bin": project("") })],
      ["renamed-part.docx", docx({ "word/a.dat": project("") })],
      ["a.doc", compoundFile({ WordDocument: "text", "Macros/VBA/dir": "x" })],
      ["a.xls", workbook(1)],
      ["a.ppt", slides(1)],
      ["a.xlsx", zip({ "[Content_Types].xml": "<Types/>", "xl/macrosheets/sheet1.xml": "<a/>" })],
      ["a.odt", zip({ mimetype: "application/vnd.oasis.opendocument.text", "Basic/Standard/M.xml": "<a/>" })],
      ["flat.doc", '<?xml version="1.0"?><w:wordDocument w:macrosPresent="yes"/>'],
    ],
    quiet: [
      ["a.docm", docx()],
      ["a.xls", workbook(0)],
      ["a.ppt", slides(0)],
    ],
  },
  macro_autorun: {
    fires: [["a.docm", docx({ "word/vbaProject.bin": project('Sub AutoOpen()\nShell ""\nEnd Sub') })]],
    quiet: [["a.docm", docx({ "word/vbaProject.bin": project("Sub AutoOpen()\nMsgBox 1\nEnd Sub") })]],
  },
  remote_template: {
    fires: [
      ["a.docx", docx({}, { attachedTemplate: "&#104;ttps://example.org/a.dotm" })],
      ["b.docx", docx({}, { oleObject: "mhtml:http://example.org/a.html!" })],
      ["c.docx", docx({}, { attachedTemplate: "file:///\\\\203.0.113.5\\a\\a.dotm" })],
      ["d.docx", docx({}, { attachedTemplate: "http://3405803781/a" })],
      ["a.doc", compoundFile({ WordDocument: "text", "1Table": wide("http://example.org/a.dot") })],
      ["a.rtf", "{\\rtf1{\\*\\template \\u-65432?ttp://example.org/a}}"],
    ],
    quiet: [
      ["a.docx", docx({}, { attachedTemplate: "file:///C:\\Users\\ann.lee\\Normal.dotm" })],
      ["b.docx", docx({}, { attachedTemplate: "file:///\\\\server\\templates\\Letter.dotx" })],
      ["c.docx", docx({}, { hyperlink: "https://example.org/", oleObject: "https://acme.sharepoint.com/a.xlsx" })],
    ],
  },
  office_dde: {
    fires: [
      ["a.docx", docx(field(" DD", "EAUTO c:\\\\none.exe"))],
      ["a.doc", compoundFile({ WordDocument: wide('Dear all, \x13 DDEAUTO "none" \x15') })],
      ["a.rtf", '{\\rtf1{\\field{\\*\\fldinst{\\b DDEAUTO "none"}}}}'],
      ["a.csv", "name,sum\nann,=cmd|' /c rem'!A0"],
    ],
    quiet: [
      ["a.docx", docx(field(" PAGE "))],
      ["a.csv", "name,sum\nann,=A1+A2"],
    ],
  },
  rtf_object: {
    fires: [
      ["a.doc", rtfObject("Equation.3", "none")],
      ["a.rtf", "{\\rt{\\objupdate}}"],
    ],
    quiet: [["a.rtf", "{\\rtf1 See C:\\\\object and \\objattph {\\pict 00ff}}"]],
  },
  pdf_script: {
    fires: [
      ["a.pdf", action("/S/JavaScript/JS(app.alert\\(1\\))")],
      ["escaped.pdf", action("/S/J#61vaScript/#4aS<6170702e616c657274283129>")],
      ["stream.pdf", pdf("<</JS 2 0 R>>", pdfStream("", "app.alert(1)"))],
      ["packed.pdf", pdf(pdfStream("/Type/ObjStm/N 1/First 4", "7 0 <</JS(app.alert(1))>>"))],
      ["late-header", bytes("junk\n", action("/JS(AFDate_FormatEx(app.alert(1)))"))],
    ],
    quiet: [
      ["form.pdf", action('/S/JavaScript/JS(AFDate_FormatEx("dd.mm.yyyy"); AFNumber_Format(2, 0, "", true);)')],
      ["ticket.pdf", action("/S/JavaScript/JS(this.print({bUI: true});)")],
      ["about.pdf", pdf("<</Title(On /JS and /JavaScript)>>", pdfStream("", "(/JS) Tj"))],
    ],
  },
  pdf_action: {
    fires: [
      ["a.pdf", action("/S/Launch/Win<</F(cmd.exe)>>")],
      ["b.pdf", action("/S/GoToR/F(\\\\\\\\203.0.113.5\\\\a.pdf)")],
      ["c.pdf", pdf("<</OpenAction<</S/URI/URI(https://example.org/)>>>>")],
    ],
    quiet: [
      ["a.pdf", plainPdf],
      ["b.pdf", action("/S/URI/URI(https://example.org/)")],
      ["c.pdf", action("/S/Launch/F(annex.pdf)")],
    ],
  },
  html_smuggling: {
    fires: [
      ["a.html", page(`b=atob("${base64(zip({ "a.txt": "x" }))}");${save}`)],
      ["scrambled", page(`b=[1,2].map(n=>String.fromCharCode(n^7));${save}`)],
      ["b.html", `<html><a download="a.exe" href="data:application/octet-stream;base64,${base64(program)}">Open</a>`],
      ["a.svg", svg(`<script><![CDATA[b=atob("${base64(program)}");${save}]]></script>`)],
    ],
    quiet: [
      ["export.html", page(`b=rows.join();${save}`, `<img src="data:image/png;base64,${base64(png(8, 8, () => 0))}">`)],
      ["chart.html", page(`${"function draw(){} ".repeat(5000)}b=atob(image);${save}`)],
    ],
  },
  svg_script: {
    fires: [
      ["a.svg", svg("<script>void 0</script>")],
      ["a.png", '<svg onload="void 0"/>'],
      ["b.svg", svg('<a xlink:href="java&#10;script:void 0"/>')],
      ["a.svgz", gzipSync(svg("<x:script>void 0</x:script>"))],
    ],
    quiet: [["logo.svg", svg('<desc>No script</desc><a href="https://example.org/"><path d="M0 0"/></a>')]],
  },
  encrypted_archive: {
    fires: [
      ["a.zip", locked],
      ["four.rar", rar4("a", Buffer.alloc(32), 4)],
      ["five.rar", rar5("a", Buffer.alloc(32), true)],
    ],
    quiet: [["encrypted.zip", zip({ "notes.txt": "x" }), "The password is 4711"]],
  },
  encrypted_document: {
    fires: [
      ["a.xlsx", compoundFile({ EncryptionInfo: "x", EncryptedPackage: "x" })],
      ["a.pdf", await drawnPdf((document) => document.text("Statement"), { userPassword: "4711" })],
    ],
    quiet: [["a.pdf", await drawnPdf((document) => document.text("Statement"), { ownerPassword: "4711" })]],
  },
  password_in_body: {
    fires: [
      "Password: 4711",
      "Das Passwort lautet 4711.",
      "Пароль 4711",
      "パスワード：4711",
      "The password for it is\n\nsecret",
    ].map((text) => ["a.zip", locked, text]),
    quiet: [
      "I will send the password separately.",
      "The password is the same as before.",
      "Password: sent by text",
    ].map((text) => ["a.zip", locked, text]),
  },
  rare_archive: { fires: [["a", bytes(Buffer.alloc(7), "**ACE**", Buffer.alloc(20))]], quiet: [["a.ace", "**ACE**"]] },
  archive_bomb: {
    fires: [["a.gz", Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(2 ** 20))))]],
    quiet: [["a.gz", gzipSync(Buffer.alloc(2 ** 20))]],
  },
  login_page: {
    fires: [["a.htm", '<form action="https://example.org/"><input type=PASSWORD></form>']],
    quiet: [["a.htm", "<form>Forgot your password? <input type=email></form>"]],
  },
  obfuscated_page: {
    fires: [["a.htm", page("document.write(unescape('%3Cp%3E'))")]],
    quiet: [["a.htm", page("document.write(new Date())")]],
  },
  redirect_page: {
    fires: [
      ["a.htm", '<meta http-equiv="refresh" content="0; url=https://example.org/">'],
      ["b.htm", page("window.location.href = 'https://example.org/'")],
    ],
    quiet: [["a.htm", '<meta http-equiv="refresh" content="60"><a href="https://example.org/">Status</a>']],
  },
  disguised_page: { fires: [["invoice.pdf.html", "<p>x"]], quiet: [["invoice.2027.html", "<p>x"]] },
  calendar_link: {
    fires: [["a.ics", invitation("DESCRIPTION:Claim it at https://exam\r\n ple.org/prize")]],
    quiet: [["a.ics", invitation("LOCATION:https://acme.zoom.us/j/1", "TZURL:http://tzurl.org/zoneinfo/UTC")]],
  },
  qr_link: {
    fires: [
      ["a.png", await qrPng("https://example.org/")],
      ["a.docx", docx({ "word/media/a.png": await qrPng("https://example.org/") })],
    ],
    quiet: [["ticket.png", await qrPng("TICKET 4711")]],
  },
};
