import { send } from "../../api/client.ts";
import { useList } from "../../api/list.ts";
import type { ApiKey } from "../../api/types.ts";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { words } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { Badge, Foreign, Pair, Tags, Time } from "../../ui/text.tsx";
import { editKey, showKey } from "./key-form.tsx";

const regenerate = ({ key_id, name }: ApiKey) =>
  confirm(`Regenerate the key ${name}?`, "Its present secret stops working at once.", async () =>
    showKey(await send("POST", `/v1/api-keys/${key_id}/regenerate`)),
  );

const revoke = ({ key_id, name }: ApiKey) =>
  confirm(`Revoke the key ${name}?`, "Whatever uses it is locked out at once.", () =>
    send("DELETE", `/v1/api-keys/${key_id}`),
  );

export function Keys() {
  const query = useList<ApiKey>("/v1/api-keys");
  return (
    <Screen
      title="API keys"
      lead="For programs. People sign in with a link."
      actions={
        <>
          <Button icon="code" label="API explorer" href="/swagger" />
          <Button kind="primary" icon="plus" label="Create key" onClick={editKey} />
        </>
      }
    >
      <List
        label="API keys"
        query={query}
        id={({ key_id }) => key_id}
        empty={
          <Empty icon="key" title="No keys yet">
            Give each program its own, with only the permissions that it needs.
          </Empty>
        }
        columns={[
          {
            title: "Name",
            sort: "name",
            cell: ({ name, prefix }) => (
              <Pair under={<code>{prefix}…</code>}>
                <Foreign text={name} />
              </Pair>
            ),
          },
          {
            title: "Permissions",
            kind: "wrap",
            hide: "phone",
            cell: ({ permissions }) => <Tags values={permissions} />,
          },
          { title: "Plan", width: 6.5, hide: "laptop", cell: ({ plan }) => words(plan) },
          {
            title: "Expires",
            width: 8,
            kind: "number",
            hide: "laptop",
            cell: ({ expires_at: at }) =>
              at && Date.parse(at) < Date.now() ? <Badge value="expired" /> : <Time at={at} />,
          },
          {
            title: "Last used",
            width: 8,
            kind: "number",
            hide: "phone",
            sort: "last_used_at",
            cell: (key) => <Time at={key.last_used_at} />,
          },
          {
            title: "Actions",
            kind: "actions",
            width: 7.75,
            cell: (key) => (
              <>
                <Button kind="icon" icon="edit" label="Edit" onClick={() => editKey(key)} />
                <Button kind="icon" icon="refresh" label="Regenerate" onClick={() => regenerate(key)} />
                <Button kind="icon" icon="trash" label="Revoke" onClick={() => revoke(key)} />
              </>
            ),
          },
        ]}
      />
    </Screen>
  );
}
