import { useList } from "../../api/list.ts";
import type { AuditEntry } from "../../api/types.ts";
import { hrefWith } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { inform } from "../../ui/dialog.tsx";
import { Chips, Filter, Search } from "../../ui/filters.tsx";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { Foreign, Pair, Time } from "../../ui/text.tsx";

const wayNames = {
  key: "API key",
  session: "Signed in",
  cli: "Command line",
  system: "Sundew itself",
  anonymous: "Anonymous",
} satisfies Record<AuditEntry["via"], string>;

const summary = ({ details }: AuditEntry) =>
  Object.entries(details)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ")
    .slice(0, 300);

const show = (entry: AuditEntry) =>
  inform(entry.action, <Snippet text={JSON.stringify(entry, null, 2)} what="the entry" />);

export function AuditLog() {
  const query = useList<AuditEntry>("/v1/audit-log");
  return (
    <Screen title="Audit log" lead="Every change and sign-in, from the console, the API and the command line.">
      <List
        label="Audit log"
        query={query}
        id={({ id }) => id}
        toolbar={
          <>
            <Search name="action" prefix="contains:" label="Search actions, such as deleted" />
            <Filter name="via" label="Way in" any="Any way in" options={wayNames} />
            <Chips except={["action", "via"]} />
          </>
        }
        empty={<Empty icon="history" title="Nothing has happened yet" />}
        columns={[
          { title: "Time", width: 8.5, sort: "created_at", cell: ({ created_at }) => <Time at={created_at} /> },
          { title: "Action", cell: (entry) => <Pair under={<Foreign text={summary(entry)} />}>{entry.action}</Pair> },
          {
            title: "Target",
            width: 10,
            hide: "laptop",
            cell: ({ target }) =>
              target && (
                <a href={hrefWith({ target })} title="Show only this target">
                  <code>{target}</code>
                </a>
              ),
          },
          {
            title: "Who",
            width: 15,
            hide: "phone",
            cell: ({ actor, via, ip }) => (
              <Pair under={[wayNames[via], ip].filter(Boolean).join(" · ")}>
                <a href={hrefWith({ actor: `eq:${actor}` })} title="Show only this actor">
                  <Foreign text={actor} or="Unknown" />
                </a>
              </Pair>
            ),
          },
          {
            title: "Actions",
            kind: "actions",
            width: 3.25,
            cell: (entry) => (
              <Button kind="icon" icon="code" label="Show the whole entry" onClick={() => show(entry)} />
            ),
          },
        ]}
      />
    </Screen>
  );
}
