import { X509Certificate } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type KeyPairFiles, readKeyPair } from "../config/certificate-watch.ts";
import { codeOf, Failure } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";

export type TlsFiles = KeyPairFiles;

const DAY = 86_400_000;

/** The admin's certificate if one is set, else a self-signed one that is kept in the data folder. */
export async function ensureCertificate(settings: Settings, hostname: string): Promise<TlsFiles> {
  const { tls_cert, tls_key } = settings.smtp;
  if (tls_cert && tls_key) {
    const files = { certFile: resolve(tls_cert), keyFile: resolve(tls_key) };
    readKeyPair(files);
    return files;
  }
  if (tls_cert || tls_key) {
    throw new Failure("validation_error", "Only one of smtp.tls_cert and smtp.tls_key is set. Set both, or neither.");
  }
  const files = {
    certFile: resolve(settings.data_dir, "tls", "smtp.crt"),
    keyFile: resolve(settings.data_dir, "tls", "smtp.key"),
  };
  if (!isUsable(files, hostname)) await selfSign(files, hostname);
  return files;
}

function isUsable(files: TlsFiles, hostname: string): boolean {
  try {
    const certificate = new X509Certificate(readKeyPair(files).cert);
    return certificate.subjectAltName === `DNS:${hostname}` && Date.parse(certificate.validTo) > Date.now();
  } catch {
    return false;
  }
}

async function selfSign(files: TlsFiles, hostname: string): Promise<void> {
  const { generate } = await import("selfsigned");
  // RFC 5280 appendix A.1 gives a common name 64 characters. The alternative name holds all of it.
  const pems = await generate([{ name: "commonName", value: hostname.slice(0, 64) }], {
    keyType: "ec",
    curve: "P-256",
    algorithm: "sha256",
    notBeforeDate: new Date(Date.now() - DAY),
    notAfterDate: new Date(Date.now() + 3650 * DAY),
    extensions: [
      { name: "basicConstraints", cA: false },
      { name: "subjectAltName", altNames: [{ type: 2, value: hostname }] },
    ],
  });
  replaceFile(files.keyFile, pems.private, 0o600);
  replaceFile(files.certFile, pems.cert, 0o644);
}

function replaceFile(file: string, content: string, mode: number): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, content, { mode });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new Failure(
      "unavailable",
      `Cannot write ${file} (${codeOf(error)}). Make the folder writable, or set smtp.tls_cert and smtp.tls_key.`,
    );
  }
}
