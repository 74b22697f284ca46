import { send } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import type { Status } from "../../api/types.ts";
import { Button } from "../../ui/button.tsx";
import { Figure } from "../../ui/figures.tsx";
import { bytes, count, duration, number, shortTime } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { Badge, Prose, Time } from "../../ui/text.tsx";

const urgency = ["failed", "warning", "pending", "ok", "skipped"];

const verdicts = {
  ok: "No check has found a problem.",
  warning: "Something needs a look.",
  failed: "Something is broken.",
};

export function StatusPage() {
  const query = useQuery<Status>("/v1/status", {
    every: ({ checks }) => (checks.some(({ status }) => status === "pending") ? 1500 : 10_000),
  });
  const status = query.data;
  if (!status) return <Unloaded title="Status" query={query} />;
  const { backlog, disk, smtp, counts, last_received_at: last } = status;
  const checks = status.checks.toSorted((a, b) => urgency.indexOf(a.status) - urgency.indexOf(b.status));
  return (
    <Screen
      title="Status"
      lead={verdicts[status.status]}
      actions={<Button icon="refresh" label="Check again" onClick={() => send("GET", "/v1/status?refresh=true")} />}
    >
      <div class="card">
        <div class="figures">
          <Figure label="Backlog" value={number(backlog.messages)}>
            {backlog.messages > 0
              ? `The oldest has waited ${duration(backlog.oldest_seconds)}`
              : "All mail is analysed"}
          </Figure>
          <Figure label="Free disk" value={bytes(disk.free_bytes)}>
            of {bytes(disk.total_bytes)}
            {disk.days_until_full !== null && `, full in ${count(disk.days_until_full, "day")}`}
          </Figure>
          <Figure label="Stored emails" value={number(counts.emails)}>
            in {bytes(disk.database_bytes)}
          </Figure>
          <Figure label="Accepted since the start" value={number(smtp.accepted)}>
            {last ? `Last mail: ${shortTime(last)}` : "No mail yet"}
          </Figure>
        </div>
      </div>
      <div class="split start">
        <Card title="Set-up checks" flush>
          <ul class="checklist">
            {checks.map(({ id, title, subject, status, summary, fix }) => (
              <li key={`${id} ${subject}`}>
                <Badge value={status} />
                <h3>{title}</h3>
                <div>
                  <p>
                    <Prose text={summary} />
                  </p>
                  {fix && (
                    <p class="faint">
                      <Prose text={fix} />
                    </p>
                  )}
                </div>
              </li>
            ))}
          </ul>
        </Card>
        <Card title="This server">
          <Facts
            of={{
              Version: status.version,
              "Running for": duration(status.uptime_seconds),
              SMTP: `${smtp.hostname}, port ${smtp.port}`,
              Connections: `${number(smtp.open_connections)} open`,
              Refusals: `${number(smtp.refused)} since the start`,
              Honeypots: `${number(counts.active_honeypots)} of ${number(counts.honeypots)} active`,
              "Last backup": <Time at={status.last_backup_at} />,
            }}
          />
        </Card>
      </div>
    </Screen>
  );
}
