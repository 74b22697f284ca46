// The mail that the benchmarks send.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { dkimSign } from "mailauth/lib/dkim/sign.js";
import { mailWithFiles } from "../support/mail.ts";
import { drawnPdf, png, zip } from "../support/samples.ts";
import { withCrlf } from "./load.ts";

/** Sources from before 2019, templates and bounces. They are smaller and plainer than what arrives today. */
const NOT_MODERN = /(^|\/)(spamassassin|csdmc2010|nazario|fraud-419|enron|sisimai-bounces|tpl-[^/]*|mime-samples)\//;

/** `source` is a folder of .eml files, or an archive of one. Sorting by name mixes the kinds, as the names are hashes. */
export function loadCorpus(source, work) {
  const folder = statSync(source).isDirectory() ? source : join(work, "corpus");
  if (!existsSync(folder)) {
    mkdirSync(folder);
    execFileSync("tar", ["-xf", source, "-C", folder]);
  }
  const names = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".eml"))
    .sort((a, b) => basename(a).localeCompare(basename(b)));
  const read = (chosen) => chosen.map((name) => readFileSync(join(folder, name)));
  const old = names.filter((name) => NOT_MODERN.test(name));
  return {
    modern: read(names.filter((name) => !NOT_MODERN.test(name))),
    wanted: read(old.filter((name) => name.includes("/ham/")).slice(0, 400)),
    unwanted: read(old.filter((name) => name.includes("/spam/")).slice(0, 400)),
  };
}

const prose = (seed, words) =>
  Array.from({ length: words }, (_, at) => (((seed + at) * 2654435761) % 4093).toString(36)).join(" ");

/** Everyday attachments: a third each with a PDF, a picture and an archive of documents. */
export function mailWithAttachments(count) {
  const files = [
    async (n) => ({
      filename: `statement-${n}.pdf`,
      type: "application/pdf",
      content: await drawnPdf((page) => page.text(prose(n, 3000))),
    }),
    (n) => ({
      filename: `chart-${n}.png`,
      type: "image/png",
      content: png(800, 600, (x, y) => [(x * y + n * x) >> 6], 0),
    }),
    (n) => ({ filename: `notes-${n}.zip`, content: zip({ "a.txt": prose(n, 20_000), "b.csv": prose(n + 1, 20_000) }) }),
  ];
  return Promise.all(
    Array.from({ length: count }, async (_, n) =>
      Buffer.from(mailWithFiles([await files[n % 3](n)], { Subject: `Papers ${n}`, body: prose(n, 150) })),
    ),
  );
}

/** 25 MB on the wire, and incompressible. */
export function largeMail() {
  return Buffer.from(
    mailWithFiles([{ filename: "recording.bin", content: randomBytes(Math.floor(25 * 2 ** 20 * 0.73)) }]),
  );
}

/** The messages signed by load.test, and the DNS zone that lets them verify. */
export async function signedMail(messages) {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const signatureData = [
    { signingDomain: "load.test", selector: "bench", privateKey: privateKey.export({ type: "pkcs8", format: "pem" }) },
  ];
  const signed = [];
  for (const raw of messages.map(withCrlf)) {
    signed.push(Buffer.concat([Buffer.from((await dkimSign(raw, { signatureData })).signatures), raw]));
  }
  const zone = {
    "load.test": { TXT: ["v=spf1 ip4:127.0.0.1 -all"], A: ["127.0.0.1"] },
    "1.0.0.127.in-addr.arpa": { PTR: ["load.test"] },
    "bench._domainkey.load.test": {
      TXT: [`v=DKIM1; p=${publicKey.export({ type: "spki", format: "der" }).toString("base64")}`],
    },
  };
  return { signed, zone };
}
