// The access token lives in this module's memory alone. The refresh token is in a cookie that no script can read.
import { atom } from "../state/atom.ts";
import { ApiError, asApiError, contentOf, exchange, type Method, type Options } from "./http.ts";
import type { CurrentUser, Permission } from "./types.ts";

type Session =
  | { readonly state: "unknown" | "out" | "ended" }
  | { readonly state: "failed"; readonly error: ApiError }
  | { readonly state: "in"; readonly user: CurrentUser };

export const session = atom<Session>({ state: "unknown" });

const tabs = new BroadcastChannel("sundew.session");
let token: string | undefined;
let renewal: Promise<void> | undefined;

// Another tab signed in or out. Loading afresh also drops all that the last user saw.
tabs.onmessage = () => location.reload();

export function currentUser(): CurrentUser | undefined {
  const current = session.get();
  return current.state === "in" ? current.user : undefined;
}

export const can = (permission: Permission) => currentUser()?.permissions.includes(permission) ?? false;

async function obtain(step: "verify" | "refresh", more = {}): Promise<void> {
  const run = async () => {
    const answer = await exchange("POST", `/v1/auth/${step}`, { body: { ...more, cookie: true } });
    token = (await contentOf<{ access_token: string }>(answer)).access_token;
  };
  // Tabs share the cookie, and a refresh token that is sent twice ends the sign-in. Plain HTTP has no locks, and
  // relies on the server's few seconds of grace.
  await (isSecureContext ? navigator.locks.request("sundew.refresh", run) : run());
  session.set({ state: "in", user: await contentOf(await exchange("GET", "/v1/users/me", { token })) });
}

function renew(): Promise<void> {
  renewal ??= obtain("refresh")
    .catch((error: unknown) => {
      if (asApiError(error).status === 401) session.set({ state: token ? "ended" : "out" });
      throw error;
    })
    .finally(() => {
      renewal = undefined;
    });
  return renewal;
}

export async function resumeSession(): Promise<void> {
  await renew().catch((error: unknown) => {
    if (asApiError(error).status !== 401) session.set({ state: "failed", error: asApiError(error) });
  });
}

export async function signIn(linkToken: string): Promise<void> {
  await obtain("verify", { token: linkToken });
  tabs.postMessage("in");
}

export async function signOut(): Promise<void> {
  await authorised("POST", "/v1/auth/logout", {});
  tabs.postMessage("out");
  location.assign("/console");
}

/** An exchange as the signed-in user. An expired access token is renewed, and the call is made again. */
export async function authorised(method: Method, path: string, options: Options): Promise<Response> {
  const used = token;
  try {
    return await exchange(method, path, { ...options, token });
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    if (token === used) await renew();
    return exchange(method, path, { ...options, token });
  }
}
