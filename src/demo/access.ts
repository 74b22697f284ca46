// The ways into a running demo.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createKey } from "../access/keys.ts";
import { systemCaller } from "../access/permissions.ts";
import { hashOf } from "../access/secrets.ts";
import { createLoginLink } from "../access/sign-in.ts";
import { createUser, findUserByEmail } from "../access/users.ts";
import type { Core } from "../appliance/core.ts";
import { db } from "../store/sql.ts";

export const DEMO_ADMIN = "admin@demo.example";

/** The key is kept in the folder, so that a client which is being written against the demo outlives a restart. */
export async function openDoors({ store, settings }: Core, publicUrl: string) {
  const keyFile = join(settings.data_dir, "demo.key");
  const kept = existsSync(keyFile) ? readFileSync(keyFile, "utf8").trim() : "";
  const doors = await store.write((tx) => {
    if (!findUserByEmail(tx, DEMO_ADMIN)) {
      createUser(tx, systemCaller, { email: DEMO_ADMIN, name: "Demo admin", role: "admin" });
    }
    const works = tx.get(db.selectFrom("api_keys").select("id").where("secret_sha256", "=", hashOf(kept)));
    return {
      key: works ? kept : createKey(tx, systemCaller, { name: "demo", permissions: ["admin"] }).key,
      link: createLoginLink(tx, systemCaller, DEMO_ADMIN, publicUrl).url,
    };
  });
  writeFileSync(keyFile, `${doors.key}\n`, { mode: 0o600 });
  return doors;
}
