import { X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { type KeyPairFiles, readKeyPair } from "../../config/certificate-watch.ts";
import type { Settings } from "../../config/settings.ts";
import { DAY, timeInWords } from "../wording.ts";
import { failed, type Outcome, ok, skipped, warning } from "./check.ts";

const RENEW = "Renew it. Sundew loads the new files by itself.";

export function checkSmtpCertificate({ smtp, data_dir }: Settings, hostname: string): Outcome {
  if (smtp.tls_cert || smtp.tls_key) return checkOwn("smtp", smtp, hostname);
  const files = { certFile: join(data_dir, "tls", "smtp.crt"), keyFile: join(data_dir, "tls", "smtp.key") };
  if (!existsSync(files.certFile)) return skipped("A self-signed certificate is made at the first start.");
  return checkPair(files, null, "Restart Sundew, which makes a new one.");
}

export function checkHttpsCertificate({ http }: Settings): Outcome {
  if (!http.tls_cert && !http.tls_key) return skipped("http.tls_cert is not set.");
  return checkOwn("http", http, URL.parse(http.public_url ?? "")?.hostname ?? null);
}

function checkOwn(
  section: string,
  given: Pick<Settings["smtp"], "tls_cert" | "tls_key">,
  name: string | null,
): Outcome {
  const { tls_cert: certFile, tls_key: keyFile } = given;
  if (certFile && keyFile) return checkPair({ certFile, keyFile }, name, RENEW);
  return failed(`Only one of ${section}.tls_cert and ${section}.tls_key is set.`, "Set both, or neither.");
}

function checkPair(files: KeyPairFiles, name: string | null, renew: string): Outcome {
  const certificate = new X509Certificate(readKeyPair(files).cert);
  const [from, to] = [Date.parse(certificate.validFrom), Date.parse(certificate.validTo)];
  const left = to - Date.now();
  if (left <= 0) return failed(`${files.certFile} expired ${timeInWords(-left)} ago.`, renew);
  // A certificate that lives for a week is renewed with two days left, and that is no cause for alarm.
  if (left < Math.min(14 * DAY, (to - from) / 5))
    return warning(`${files.certFile} expires in ${timeInWords(left)}.`, renew);
  if (name !== null && !certificate.checkHost(name) && !(isIP(name) && certificate.checkIP(name))) {
    return warning(
      `${files.certFile} is not for ${name}.`,
      `Get a certificate for ${name}, or change the name in the settings.`,
    );
  }
  const kind = certificate.issuer === certificate.subject ? "self-signed and " : "";
  return ok(`${files.certFile} is ${kind}valid for ${timeInWords(left)}.`);
}
