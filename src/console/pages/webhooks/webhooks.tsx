import { useList } from "../../api/list.ts";
import type { Webhook } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { number } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { Badge, Foreign, Pair, Tags, Time } from "../../ui/text.tsx";
import { editWebhook, formats, testWebhook } from "./form.tsx";

export const healthOf = ({ status, health }: Webhook) => (status === "disabled" ? status : health);

export function Webhooks() {
  const query = useList<Webhook>("/v1/webhooks");
  return (
    <Screen
      title="Webhooks"
      lead="Events, sent to your own service or to a chat."
      actions={<Button kind="primary" icon="plus" label="Add webhook" onClick={editWebhook} />}
    >
      <List
        label="Webhooks"
        query={query}
        id={({ id }) => id}
        href={({ id }) => href(`/webhooks/${id}`)}
        empty={
          <Empty icon="bolt" title="No webhooks yet">
            Hear of threats, leaks and a full disk in Slack, Teams, Discord, ntfy or your own service.
          </Empty>
        }
        columns={[
          {
            title: "Endpoint",
            opens: true,
            cell: ({ url, description, format }) => (
              <Pair under={<Foreign text={[formats[format], description].filter(Boolean).join(" · ")} />}>
                <Foreign text={url} />
              </Pair>
            ),
          },
          { title: "Events", hide: "laptop", kind: "wrap", cell: ({ events }) => <Tags values={events} /> },
          { title: "Health", width: 6, cell: (webhook) => <Badge value={healthOf(webhook)} /> },
          { title: "Waiting", width: 5, kind: "number", hide: "phone", cell: (row) => number(row.pending_deliveries) },
          {
            title: "Last success",
            width: 8.5,
            kind: "number",
            hide: "phone",
            cell: (row) => <Time at={row.last_success_at} />,
          },
          {
            title: "Actions",
            width: 5,
            kind: "actions",
            cell: (row) => <Button label="Test" onClick={() => testWebhook(row)} />,
          },
        ]}
      />
    </Screen>
  );
}
