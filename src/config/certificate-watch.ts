import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { codeOf, Failure, messageOf } from "./failure.ts";
import type { Log } from "./log.ts";

export interface KeyPairFiles {
  readonly certFile: string;
  readonly keyFile: string;
}

export interface KeyPair {
  readonly cert: Buffer;
  readonly key: Buffer;
}

function load<T>(file: string, expected: string, parse: (pem: Buffer) => T): [Buffer, T] {
  let pem: Buffer;
  try {
    pem = readFileSync(file);
  } catch (error) {
    throw new Failure("unavailable", `Cannot read ${file} (${codeOf(error)}). Check the path and its permissions.`);
  }
  try {
    return [pem, parse(pem)];
  } catch (error) {
    throw new Failure("validation_error", `${file} must hold ${expected} (${messageOf(error)}).`);
  }
}

/** Throws a Failure unless both files are whole and belong together. */
export function readKeyPair({ certFile, keyFile }: KeyPairFiles): KeyPair {
  const [cert, leaf] = load(certFile, "a PEM certificate chain", (pem) => {
    // X509Certificate reads the first certificate only, and would pass a chain that is cut short.
    createSecureContext({ cert: pem });
    return new X509Certificate(pem);
  });
  const [key, privateKey] = load(keyFile, "a PEM private key without a passphrase", (pem) =>
    createPrivateKey({ key: pem, passphrase: "" }),
  );
  if (leaf.checkPrivateKey(privateKey)) return { cert, key };
  throw new Failure(
    "validation_error",
    `${keyFile} is not the key of the first certificate in ${certFile}. Give a pair that was issued together.`,
  );
}

/**
 * Calls back when the files hold a new, sound pair, and returns a function that stops watching. It polls the contents,
 * because file events miss the symlink swaps of certbot and Kubernetes, and changes on network mounts.
 */
export function watchKeyPair(
  files: KeyPairFiles,
  log: Log,
  onRenewed: (pair: KeyPair) => void,
  intervalMs = 10_000,
): () => void {
  let current = readKeyPair(files);
  let lastProblem = "";
  const timer = setInterval(() => {
    try {
      const pair = readKeyPair(files);
      lastProblem = "";
      if (pair.cert.equals(current.cert)) return;
      onRenewed(pair);
      current = pair;
      log.info({ file: files.certFile }, "Loaded the renewed certificate");
    } catch (error) {
      if (messageOf(error) !== lastProblem) log.warn({ problem: messageOf(error) }, "Keeping the previous certificate");
      lastProblem = messageOf(error);
    }
  }, intervalMs).unref();
  return () => clearInterval(timer);
}
