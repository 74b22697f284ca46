import Type from "typebox";
import { Failure } from "../config/failure.ts";
import { type Call, type Route, route } from "../http/route.ts";
import { closed } from "../http/shapes.ts";
import type { Store } from "../store/store.ts";
import { readRefreshCookie, refreshCookie, requireOwnPage } from "./cookie.ts";
import type { LinkMailer } from "./link-mail.ts";
import { refreshSession, signIn, signOut } from "./sign-in.ts";
import { createThrottle, type Throttle } from "./throttle.ts";
import { findToken } from "./tokens.ts";
import { emailAddress, User } from "./user-shapes.ts";

interface Needs {
  readonly store: Store;
  readonly mailer: LinkMailer | null;
  readonly failures: Throttle;
  publicUrl(): string;
}

const LOGINS_PER_MINUTE = 20;

const token = (description: string) => Type.String({ maxLength: 500, description, example: "sdt_9c1e…" });
const cookie = Type.Optional(
  Type.Boolean({
    description: "For a page of this origin: the refresh token is kept in an HttpOnly cookie, and is in no body.",
    example: false,
  }),
);

const Session = closed(
  {
    access_token: token("Send it as `Authorization: Bearer`."),
    refresh_token: Type.Optional(token("Works once, within 30 days. Absent with `cookie`.")),
    expires_in: Type.Integer({ description: "Seconds until the access token expires.", example: 900 }),
    user: User,
  },
  { title: "Session" },
);

export function signInRoutes({ store, mailer, failures, publicUrl }: Needs): Route[] {
  const logins = createThrottle(LOGINS_PER_MINUTE, "sign-in requests");
  const at = <Name extends string>(name: Name) =>
    ({ method: "post", path: `/v1/auth/${name}`, alias: `/auth/${name}`, tag: "Sign-in" }) as const;

  async function exchange(
    { body, caller: { ip }, setHeader }: Call<string, unknown, { cookie?: boolean }>,
    secret: string,
    step: typeof signIn,
    refusal: string,
  ) {
    const attempt = { secret, carrier: body.cookie ? "cookie" : "refresh", ip } as const;
    // A guess must not reach the writer.
    const session = findToken(store, secret) && (await store.write((tx) => step(tx, { ...attempt, now: Date.now() })));
    if (!session) {
      failures(ip);
      throw new Failure("unauthorized", refusal);
    }
    if (!body.cookie) return session;
    const { refresh_token, ...rest } = session;
    setHeader("Set-Cookie", refreshCookie(publicUrl(), refresh_token));
    return rest;
  }

  return [
    route({
      ...at("login"),
      id: "requestLoginLink",
      summary: "Ask for a sign-in link",
      description: "Mails a link if the address is a user's. The answer is the same for any address.",
      permission: "public",
      errors: [429],
      body: closed({ email: emailAddress }),
      response: closed({
        message: Type.String({ example: "If that address is a user's, a sign-in link is on its way." }),
        relay: Type.Boolean({ description: "Whether this appliance can send mail at all.", example: true }),
      }),
      handler({ caller, body }) {
        logins(caller.ip);
        mailer?.request(caller, body.email);
        const message = mailer
          ? "If that address is a user's, a sign-in link is on its way."
          : "No mail relay is set (outbound.smtp_url). An admin can make a link with `sundew users login-link`.";
        return { message, relay: mailer !== null };
      },
    }),
    route({
      ...at("verify"),
      id: "verifyLoginLink",
      summary: "Sign in with a link's token",
      description: "A link works once, within 15 minutes. Opening it does not spend it: this call does.",
      permission: "public",
      errors: [401, 403, 429, 503],
      body: closed({ token: token("What follows `#token=` in the link."), cookie }),
      response: Session,
      handler(call) {
        if (call.body.cookie) requireOwnPage(publicUrl(), call.headers);
        return exchange(call, call.body.token, signIn, "That link is unknown, used or expired. Ask for a new one.");
      },
    }),
    route({
      ...at("refresh"),
      id: "refreshSession",
      summary: "Get a new access token",
      description: "Spends the refresh token and gives the next. Presenting a spent one ends that whole sign-in.",
      permission: "public",
      errors: [401, 403, 429, 503],
      body: closed({ refresh_token: Type.Optional(token("Required without `cookie`.")), cookie }),
      response: Session,
      handler(call) {
        const { body, headers } = call;
        if (body.cookie) requireOwnPage(publicUrl(), headers);
        const secret = body.cookie ? readRefreshCookie(publicUrl(), headers) : body.refresh_token;
        if (secret !== undefined)
          return exchange(call, secret, refreshSession, "That sign-in has ended. Sign in again.");
        if (body.cookie) throw new Failure("unauthorized", "Nobody is signed in.");
        throw new Failure("validation_error", "refresh_token is required.", { field: "refresh_token" });
      },
    }),
    route({
      ...at("logout"),
      id: "signOut",
      summary: "Sign out",
      description: "Ends the sign-in that the access token belongs to, with all its tokens, and clears the cookie.",
      permission: "authenticated",
      async handler({ caller, setHeader }) {
        await store.write((tx) => signOut(tx, caller));
        setHeader("Set-Cookie", refreshCookie(publicUrl()));
      },
    }),
  ];
}
