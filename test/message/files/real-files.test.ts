// Files made by the programs that people use, to check the readers against more than our own idea of each format.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "chai";
import { needProgram } from "../../support/programs.ts";
import { drawnPdf, inspectFile, program, qrPng } from "../../support/samples.ts";
import { scratchFolder } from "../../support/scratch.ts";

const URL = "https://example.org/a";

describe("file inspection, on real files", () => {
  let folder;
  before(async () => {
    folder = scratchFolder();
    writeFileSync(join(folder, "payload"), program);
    writeFileSync(join(folder, "notes.txt"), "The minutes of the meeting.");
    writeFileSync(join(folder, "sums.csv"), "a,b\n1,=A2+1\n");
    writeFileSync(
      join(folder, "letter.html"),
      `<html><body><p>See the <a href="${URL}">minutes</a>.</p></body></html>`,
    );
    writeFileSync(join(folder, "code.png"), await qrPng(URL));
    writeFileSync(join(folder, "link.pdf"), await drawnPdf((document) => document.text("Pay", { link: URL })));
  });

  const run = (command, ...more) => {
    const [name, ...args] = command.split(" ");
    execFileSync(name, [...args, ...more], { cwd: folder, stdio: "ignore" });
  };

  async function look(name) {
    const { traits, links, limitsHit } = await inspectFile(name, readFileSync(join(folder, name)));
    expect(limitsHit, name).to.deep.equal([]);
    return [...traits.map(({ kind }) => kind), ...links.map(({ url }) => url)];
  }

  const using = (name, title, test) =>
    it(title, function () {
      needProgram(this, name);
      return test();
    }).timeout(180_000);

  for (const [needed, command, extension, itself = []] of [
    ["zip", "zip", "zip"],
    ["zip", "zip -fz", "64.zip"],
    ["7z", "7z a", "7z"],
    ["7z", "7z a -mm=LZMA", "lzma.zip"],
    ["tar", "tar -czf", "tgz"],
    ["xz", "tar -cJf", "txz"],
    ["genisoimage", "genisoimage -J -o", "iso", ["disk_image"]],
  ]) {
    using(needed, `looks inside what \`${command}\` makes`, async () => {
      run(`${command} bad.${extension} notes.txt payload`);
      run(`${command} good.${extension} notes.txt sums.csv`);
      expect(await look(`bad.${extension}`)).to.deep.equal([...itself, "executable"]);
      expect(await look(`good.${extension}`)).to.deep.equal(itself);
    });
  }

  using("7z", "knows encrypted archives, and the names that they show", async () => {
    copyFileSync(join(folder, "payload"), join(folder, "a.exe"));
    for (const made of ["names.7z", "-mem=AES256 aes.zip", "-mhe no-names.7z"]) run(`7z a -psecret ${made} a.exe`);
    expect(await look("names.7z")).to.deep.equal(["encrypted_archive", "executable"]);
    expect(await look("aes.zip")).to.deep.equal(["encrypted_archive", "executable"]);
    expect(await look("no-names.7z")).to.deep.equal(["encrypted_archive"]);
  });

  using("qpdf", "reads a PDF with object streams, under each kind of encryption", async () => {
    for (const how of ["40", "128 --use-aes=n", "128 --use-aes=y --cleartext-metadata", "256"]) {
      // The two spaces are the empty user password.
      run(`qpdf --linearize --object-streams=generate --allow-weak-crypto --encrypt  owner ${how} -- link.pdf out.pdf`);
      expect(await look("out.pdf"), how).to.deep.equal([URL]);
    }
  });

  using("mogrify", "reads a QR code in each kind of image, and none in a photo", async () => {
    for (const [options, name] of [
      ["-quality 40 -rotate 20", "code.jpg"],
      ["-interlace JPEG", "code.jpeg"],
      ["-strip", "code.gif"],
      ["-compress None", "code.bmp"],
      ["-monochrome", "code.png"],
      ["-interlace PNG -define png:color-type=3", "code.png"],
      ["-define png:color-type=6 -define png:bit-depth=16", "code.png"],
    ]) {
      run(`mogrify ${options} -format ${name.split(".")[1]} code.png`);
      expect(await look(name), options).to.deep.equal(["qr_link", URL]);
    }
    const scan = await drawnPdf((document) => document.image(join(folder, "code.jpg")));
    expect((await inspectFile("scan.pdf", scan)).links[0].url).to.equal(URL);
    copyFileSync(join(folder, "code.png"), join(folder, "photo.png"));
    run("mogrify -resize 800x800 +noise Random -blur 0x2 -format jpg photo.png");
    expect(await look("photo.jpg")).to.deep.equal([]);
  });

  const convert = (format, name, ...more) =>
    run(
      `soffice --headless --convert-to ${format} ${name}`,
      `-env:UserInstallation=${pathToFileURL(folder)}/profile`,
      ...more,
    );

  using("lowriter", "finds nothing but the link in ordinary documents", async () => {
    for (const format of ["docx", "doc", "rtf", "odt", "pdf"]) {
      convert(format, "letter.html", "--infilter=HTML (StarWriter)");
      expect(await look(`letter.${format}`), format).to.deep.equal([URL]);
    }
  });

  using("localc", "finds nothing in ordinary spreadsheets", async () => {
    for (const format of ["xlsx", "xls"]) {
      convert(format, "sums.csv");
      expect(await look(`sums.${format}`), format).to.deep.equal([]);
    }
  });
});
