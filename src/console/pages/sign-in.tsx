import { useLayoutEffect, useState } from "preact/hooks";
import { shellWord } from "../../config/shell-word.ts";
import { contentOf, exchange } from "../api/http.ts";
import { session, signIn } from "../api/session.ts";
import { href, navigate, place } from "../state/router.ts";
import { Brand } from "../ui/brand.tsx";
import { Snippet } from "../ui/copy.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { useTitle } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";

export function SignIn() {
  const { state } = session.use();
  const token = place.use().hash.get("token");
  useTitle("Sign in");
  useLayoutEffect(() => {
    if (state === "in" && !token) navigate(href("/"), { replace: true });
  }, [state, token]);
  return (
    <main class="gate">
      <Brand />
      <div class="card">
        <div class="body form">
          <h1>Sign in</h1>
          {token ? <UseLink key={token} token={token} /> : <AskForLink ended={state === "ended"} />}
        </div>
      </div>
    </main>
  );
}

/** Mail scanners open links, and some run the page too. So only a click spends the token. */
function UseLink({ token }: { readonly token: string }) {
  async function spend() {
    await signIn(token);
    navigate(href("/"), { replace: true });
  }
  return (
    <>
      <Form submit="Sign in" onSubmit={spend}>
        <p>This link works once. This browser then stays signed in.</p>
      </Form>
      <a href={href("/login")}>Ask for a new link</a>
    </>
  );
}

function AskForLink({ ended }: { readonly ended: boolean }) {
  const [asked, setAsked] = useState<{ readonly email: string; readonly relay: boolean }>();
  async function ask(values: Values) {
    const email = values.text("email");
    const { relay } = await contentOf<{ relay: boolean }>(
      await exchange("POST", "/v1/auth/login", { body: { email } }),
    );
    setAsked({ email, relay });
  }
  const address = shellWord(asked?.email ?? "you@example.org");
  return (
    <>
      {ended && !asked && <Notice>Your sign-in has ended.</Notice>}
      <Form submit="Send me a link" onSubmit={ask}>
        <Field name="email" label="Email address" type="email" required />
      </Form>
      <div role="status">
        {asked?.relay && (
          <Notice tone="good">If that address is a user's, a link is on its way. It works for 15 minutes.</Notice>
        )}
        {asked?.relay === false && <Notice>This Sundew has no mail relay, so make the link on the server.</Notice>}
      </div>
      <details class="more" open={asked?.relay === false}>
        <summary>Get a link without mail</summary>
        <div class="form">
          <Snippet what="the command for a link" text={`sundew users login-link ${address}`} />
          <p>On a new install, add yourself first:</p>
          <Snippet what="the command to add a user" text={`sundew users add ${address} --role admin`} />
        </div>
      </details>
    </>
  );
}
