import { useLayoutEffect } from "preact/hooks";
import { download, send } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Email } from "../../api/types.ts";
import { href, hrefWith, navigate, place } from "../../state/router.ts";
import { useShortcuts } from "../../state/shortcuts.ts";
import { Button } from "../../ui/button.tsx";
import { words } from "../../ui/format.ts";
import { Screen, Switch, Unloaded } from "../../ui/layout.tsx";
import { Notice } from "../../ui/states.tsx";
import { Foreign, Time } from "../../ui/text.tsx";
import { deleteEmails } from "../emails/emails.tsx";
import { lastOpened, trail } from "../emails/trail.ts";
import { Origin } from "./origin.tsx";
import { Attachments, Headers, Links, PlainText, Raw, Related } from "./parts.tsx";
import { Preview } from "./preview.tsx";
import { relabel } from "./relabel.tsx";
import { VerdictCard } from "./verdict.tsx";

export function EmailPage({ id }: { readonly id: string }) {
  const query = useQuery<Email>(`/v1/emails/${id}`);
  const list = trail.use();
  const back = ["Emails", list.href] as const;
  const neighbour = (step: number) => {
    const found = list.ids.includes(id) && list.ids[list.ids.indexOf(id) + step];
    return found ? href(`/emails/${found}`) : undefined;
  };
  const [previous, next] = [neighbour(-1), neighbour(1)];
  const go = (url: string | undefined) => url !== undefined && (() => navigate(url));
  const remove = () => deleteEmails([id], () => navigate(list.href, { replace: true }));
  useShortcuts({ j: go(next), k: go(previous), u: go(list.href), "#": can("emails:write") && remove });
  useLayoutEffect(() => lastOpened.set(id), [id]);

  const email = query.data;
  if (!email) return <Unloaded title="Email" back={back} query={query} />;
  return (
    <Screen
      title={email.subject || "No subject"}
      back={back}
      lead={
        <>
          From <Foreign text={email.from} or="nobody" /> · <Time at={email.received_at} as="full" />
        </>
      }
      actions={
        <>
          {can("emails:write") && (
            <Button
              icon="tag"
              label="Relabel"
              onClick={() =>
                relabel("this email", email.label, (label) => send("PATCH", `/v1/emails/${id}`, { label }))
              }
            />
          )}
          <Button icon="download" label="Download .eml" onClick={() => download(`/v1/emails/${id}/raw`)} />
          <Button
            kind="icon"
            icon="report"
            label="Download an abuse report"
            onClick={() => download(`/v1/emails/${id}/arf`)}
          />
          {can("emails:write") && <Button kind="icon" icon="trash" label="Delete" onClick={remove} />}
          {(previous || next) && (
            <>
              <Button kind="icon" icon="up" label="Previous email" href={previous} disabled={!previous} />
              <Button kind="icon" icon="down" label="Next email" href={next} disabled={!next} />
            </>
          )}
        </>
      }
    >
      <div class="split start">
        <div class="stack">
          <VerdictCard email={email} />
          <Contents email={email} />
        </div>
        <div class="stack">
          <Origin email={email} />
        </div>
      </div>
    </Screen>
  );
}

function Contents({ email }: { readonly email: Email }) {
  const tabs = {
    ...(email.html !== null && { preview: <Preview html={email.html} /> }),
    text: <PlainText text={email.text} />,
    links: <Links email={email} />,
    attachments: <Attachments email={email} />,
    headers: <Headers email={email} />,
    raw: <Raw email={email} />,
    related: <Related email={email} />,
  };
  const names = Object.keys(tabs) as (keyof typeof tabs)[];
  const asked = place.use().params.get("tab");
  const shown = names.find((name) => name === asked) ?? names[0] ?? "text";
  const choices = names.map((tab) => ({
    label: words(tab),
    href: hrefWith({ tab }),
    current: tab === shown,
    count: tab === "links" || tab === "attachments" ? email[tab].length : 0,
  }));
  return (
    <section class="card" aria-label="Contents">
      <Switch label="Parts of the message" kind="tabs" choices={choices} />
      {email.body_error && <Notice>{email.body_error}</Notice>}
      {tabs[shown]}
    </section>
  );
}
