import { download } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Feed } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { number } from "../../ui/format.ts";
import { Screen, Switch } from "../../ui/layout.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Pair } from "../../ui/text.tsx";
import { editKey } from "../admin/key-form.tsx";
import { addAllowance, addBlock, Overrides } from "./overrides.tsx";

const tabs = { Feeds: "", Blocks: "blocks", Allowlist: "allowlist" };

export function Feeds({ id }: { readonly id: string }) {
  const kind = id === "blocks" || id === "allowlist" ? id : "";
  const choices = Object.entries(tabs).map(([label, tab]) => ({
    label,
    href: href(`/feeds/${tab}`),
    current: tab === kind,
  }));
  const actions = {
    "": can("admin") && (
      <Button icon="key" label="Create a feed key" onClick={() => editKey(undefined, ["feeds:read"])} />
    ),
    blocks: can("emails:write") && <Button kind="primary" icon="plus" label="Block a value" onClick={addBlock} />,
    allowlist: can("emails:write") && (
      <Button kind="primary" icon="plus" label="Allow a value" onClick={addAllowance} />
    ),
  };
  return (
    <Screen title="Feeds" lead="Blocklists for your mail server, firewall or threat platform." actions={actions[kind]}>
      <div class="card">
        <Switch label="Feeds and overrides" kind="tabs" choices={choices} />
        {kind ? <Overrides kind={kind} /> : <FeedList />}
      </div>
    </Screen>
  );
}

function FeedList() {
  const query = useQuery<Feed[]>("/v1/feeds");
  return (
    <>
      <Notice tone="info">
        A program reads these with a key that has <code>feeds:read</code>, as a Bearer token or as the Basic password.
      </Notice>
      <Loaded query={query} lines={8}>
        {(feeds) => (
          <Table
            main
            label="Feeds"
            rows={feeds}
            id={({ name }) => name}
            columns={[
              {
                title: "Feed",
                kind: "wrap",
                cell: ({ name, description }) => (
                  <Pair under={description}>
                    <b>{name}</b>
                  </Pair>
                ),
              },
              { title: "URL", hide: "phone", cell: ({ url }) => <code class="faint">{url}</code> },
              { title: "Entries", width: 5, kind: "number", cell: ({ entry_count }) => number(entry_count) },
              {
                title: "Actions",
                kind: "actions",
                width: 5.5,
                cell: ({ name, url, format }) => (
                  <>
                    {format !== "taxii" && (
                      <Button
                        kind="icon"
                        icon="download"
                        label={`Download ${name}`}
                        onClick={() => download(`/v1/feeds/${name}`)}
                      />
                    )}
                    <CopyButton text={url} what={`the URL of ${name}`} />
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
