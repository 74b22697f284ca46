import { deliveryStatuses } from "../../../events/tables.ts";
import { send } from "../../api/client.ts";
import { useListPath } from "../../api/list.ts";
import { useQuery } from "../../api/query.ts";
import type { Delivery, Page, Webhook } from "../../api/types.ts";
import { href, navigate } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { confirm, inform } from "../../ui/dialog.tsx";
import { Filter } from "../../ui/filters.tsx";
import { number } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty, Notice } from "../../ui/states.tsx";
import { Badge, Foreign, Pair, Tags, Time } from "../../ui/text.tsx";
import { editWebhook, formats, Outcome, showSigningSecret, testWebhook } from "./form.tsx";
import { healthOf } from "./webhooks.tsx";

const back = ["Webhooks", href("/webhooks")] as const;
const following = { every: () => 5000 };

export function WebhookPage({ id }: { readonly id: string }) {
  const path = `/v1/webhooks/${id}`;
  const query = useQuery<Webhook>(path, following);
  const webhook = query.data;
  if (!webhook) return <Unloaded title="Webhook" back={back} query={query} />;
  const { filters, description } = webhook;
  const active = webhook.status === "active";
  const trouble = webhook.disabled_reason ?? webhook.last_error;
  const only = [...filters.threat_types, ...filters.tags, ...filters.honeypots];
  if (filters.min_score > 0) only.unshift(`score from ${filters.min_score}`);

  const remove = () =>
    confirm("Delete this webhook?", "Its waiting deliveries and its log go with it.", async () => {
      await send("DELETE", path);
      navigate(back[1]);
    });
  const rotate = () =>
    confirm(
      "Replace the signing secret?",
      "The endpoint must be given the new one before it can verify requests again.",
      async () => showSigningSecret(await send("PATCH", path, { secret: null })),
    );
  return (
    <Screen
      title={webhook.url}
      back={back}
      lead={description && <Foreign text={description} />}
      actions={
        <>
          <Button kind="primary" icon="bolt" label="Send a test" onClick={() => testWebhook(webhook)} />
          <Button icon="edit" label="Edit" onClick={() => editWebhook(webhook)} />
          <Button
            icon={active ? "pause" : "play"}
            label={active ? "Disable" : "Enable"}
            onClick={() => send("POST", `${path}/${active ? "disable" : "enable"}`)}
          />
          {webhook.format === "json" && <Button kind="icon" icon="key" label="Replace the secret" onClick={rotate} />}
          <Button kind="icon" icon="trash" label="Delete" onClick={remove} />
        </>
      }
    >
      {trouble && (
        <Notice>
          <Foreign text={trouble} />
        </Notice>
      )}
      <div class="split start">
        <Deliveries path={path} failed={webhook.failed_deliveries} />
        <Card title="Webhook">
          <Facts
            of={{
              Health: <Badge value={healthOf(webhook)} />,
              Format: formats[webhook.format],
              Events: <Tags values={webhook.events} />,
              Only: only.length > 0 && <Tags values={only} />,
              Waiting: number(webhook.pending_deliveries),
              "Given up": number(webhook.failed_deliveries),
              "Last success": <Time at={webhook.last_success_at} />,
              "Last failure": <Time at={webhook.last_failure_at} />,
            }}
          />
        </Card>
      </div>
    </Screen>
  );
}

function showDelivery(delivery: Delivery) {
  inform(
    delivery.event_type,
    <>
      <Outcome of={delivery} />
      <Snippet text={JSON.stringify(delivery.data, null, 2)} what="the event's data" />
    </>,
  );
}

function Deliveries({ path, failed }: { readonly path: string; readonly failed: number }) {
  const query = useQuery<Page<Delivery>>(useListPath(`${path}/deliveries`, { sort: "id:desc" }), following);
  return (
    <List
      label="Deliveries"
      query={query}
      id={({ id }) => id}
      toolbar={
        <>
          <h2>Deliveries</h2>
          {failed > 0 && (
            <Button icon="refresh" label="Send all failed again" onClick={() => send("POST", `${path}/redeliver`)} />
          )}
          <Filter name="status" label="Status" any="Any status" options={deliveryStatuses} />
        </>
      }
      empty={
        <Empty icon="bolt" title="Nothing sent yet">
          Each event appears here with the endpoint's answer.
        </Empty>
      }
      columns={[
        {
          title: "Event",
          cell: (row) => (
            <Pair
              under={
                <Foreign
                  text={
                    row.error ?? (row.response_status ? `HTTP ${row.response_status} in ${row.duration_ms} ms` : null)
                  }
                />
              }
            >
              {row.event_type}
            </Pair>
          ),
        },
        { title: "Status", width: 6.25, cell: ({ status }) => <Badge value={status} /> },
        { title: "Tries", width: 4, kind: "number", hide: "phone", cell: ({ attempts }) => attempts },
        { title: "Time", width: 8, kind: "number", hide: "phone", cell: (row) => <Time at={row.created_at} /> },
        {
          title: "Actions",
          kind: "actions",
          width: 5.5,
          cell: (row) => (
            <>
              <Button kind="icon" icon="code" label="Show the event" onClick={() => showDelivery(row)} />
              <Button
                kind="icon"
                icon="refresh"
                label="Send again"
                onClick={() => send("POST", `${path}/deliveries/${row.id}/redeliver`)}
              />
            </>
          ),
        },
      ]}
    />
  );
}
