// Users for tests against a running appliance.
import { cliCaller } from "../../src/access/permissions.ts";
import { createLoginLink } from "../../src/access/sign-in.ts";
import { openStore } from "../../src/store/store.ts";

let count = 0;

export function addUser(sundew, role = "viewer") {
  return sundew.api.data("POST", "/v1/users", { email: `${role}${++count}@example.test`, role });
}

/** Writes to the appliance's database as the CLI does, without the cost of a process. */
export async function writeTo(sundew, work) {
  const store = openStore(sundew.dataDir);
  return store.write(work).finally(store.close);
}

export async function linkToken(sundew, user) {
  return (await writeTo(sundew, (tx) => createLoginLink(tx, cliCaller, user.email, sundew.url))).token;
}

/** Resolves with the session, and a client that uses its access token as `api`. */
export async function signIn(sundew, user) {
  const session = await sundew.api.as(null).data("POST", "/v1/auth/verify", { token: await linkToken(sundew, user) });
  return { ...session, api: sundew.api.as(session.access_token) };
}
