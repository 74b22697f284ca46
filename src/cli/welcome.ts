// What `serve` prints. A first start also gets a honeypot and a key, so that mail can be caught within a minute.
import { randomBytes } from "node:crypto";
import { createKey } from "../access/keys.ts";
import { systemCaller } from "../access/permissions.ts";
import type { Appliance } from "../appliance.ts";
import { version } from "../config/package.ts";
import { shellWord } from "../config/shell-word.ts";
import { createHoneypot } from "../honeypots/honeypots.ts";
import { localHost } from "../http/server.ts";
import { getMeta, setMeta } from "../store/meta.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";

interface Audience {
  /** How to run Sundew on the same data. */
  readonly sundew: string;
  readonly showSecrets: boolean;
}

export async function welcome(appliance: Appliance, audience: Audience): Promise<string> {
  const { core, smtp, publicUrl } = appliance;
  const { sundew } = audience;
  const host = core.settings.smtp.host;
  const listening = `Sundew ${version} is running.

  SMTP     ${host === null ? `port ${smtp.port} on all interfaces` : `${localHost(host)}:${smtp.port}`}, as ${smtp.hostname}
  Console  ${publicUrl}/console
  API      ${publicUrl}/v1 (explorer: ${publicUrl}/swagger)
  Data     ${core.settings.data_dir}
`;
  // The steps are repeated until the first message has been caught.
  if (core.store.get(db.selectFrom("emails").select("id").limit(1))) return listening;
  const { address, key } = await prepare(core.store, audience);
  if (!address) return `${listening}\nNo honeypot is active. Add one with: ${sundew} honeypots add ADDRESS\n`;

  const target = `smtp://${localHost(host)}:${smtp.port}`;
  const readBack = `curl -H "Authorization: Bearer $KEY" ${shellWord(`${publicUrl}/v1/emails`)}`;
  return `${listening}
Send a message to the honeypot ${address}:

  printf 'From: you@example.test\\r\\nSubject: Hello\\r\\n\\r\\nA first message.\\r\\n' | curl -sS ${shellWord(target)} --mail-from you@example.test --mail-rcpt ${shellWord(address)} -T -

Read it back${key ? " with this admin key, which is shown this once" : ", with a new key"}:

  KEY=${key ?? `$(${sundew} keys create --name admin --permissions admin)`}
  ${readBack}

Sign in to the console:

  ${sundew} users add you@example.org --role admin
  ${sundew} users login-link you@example.org
`;
}

async function prepare(store: Store, { showSecrets }: Audience) {
  const firstStart = getMeta(store, "first_start") === undefined;
  const key = !firstStart
    ? undefined
    : await store.write((tx) => {
        setMeta(tx, "first_start", Date.now());
        if (!tx.get(db.selectFrom("honeypots").select("id").limit(1))) {
          // RFC 2606 reserves .test, and nobody can guess the rest, so an open port draws no stranger's mail.
          const email_address = `trap-${randomBytes(4).toString("hex")}@honeypot.test`;
          createHoneypot(tx, systemCaller, { email_address, purpose: "monitoring", description: "For a first test." });
        }
        if (!showSecrets || tx.get(db.selectFrom("api_keys").select("id").limit(1))) return undefined;
        return createKey(tx, systemCaller, { name: "admin", permissions: ["admin"] }).key;
      });
  const first = store.get(
    db.selectFrom("honeypots").select("email_address").where("status", "=", "active").orderBy("id").limit(1),
  );
  return { key, address: first?.email_address.replace(/^\*@/, "hello@") };
}
