import type { Visit } from "./visit.ts";

/** Notes a file that only a password opens, and whether the message gives one away. */
export function noteEncrypted(visit: Visit, kind: "encrypted_archive" | "encrypted_document"): void {
  visit.note(kind, "it needs a password");
  const [password] = visit.passwords();
  if (password !== undefined) visit.note("password_in_body", `the text gives the password "${password}"`);
}
