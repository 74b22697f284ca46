import { download, send } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Instance, Report, StartedReport } from "../../api/types.ts";
import { href, navigate } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { bytes, time, words } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Badge, Foreign, Pair, Tags, Time } from "../../ui/text.tsx";
import { announce, formats, scheduleReport } from "./forms.tsx";
import { describeSchedule } from "./reports.tsx";

export const back = ["Reports", href("/reports")] as const;

const whileGenerating = (...all: readonly (Report | Instance)[]) =>
  all.some(({ status }) => status === "generating") && 1000;

export function ReportPage({ id }: { readonly id: string }) {
  const path = `/api/v1/reports/${id}`;
  const query = useQuery<Report>(path, { every: whileGenerating });
  const report = query.data;
  if (!report) return <Unloaded title="Report" back={back} query={query} />;
  const { recipients, filters, schedule } = report;
  const paused = report.status === "paused";
  const writes = can("reports:write");

  // Trying a report out should not mail its recipients.
  const run = async () =>
    announce(
      "The report is being made.",
      await send<StartedReport>("POST", `/v1/reports/${id}/generate`, { delivery: { method: "download" } }),
    );
  const remove = () =>
    confirm("Delete this report?", "Its runs and their files go with it.", async () => {
      await send("DELETE", path);
      navigate(back[1]);
    });
  return (
    <Screen
      title={report.name}
      back={back}
      lead={describeSchedule(report)}
      actions={
        <>
          <Button kind="primary" icon="play" label="Run now" onClick={run} />
          {writes && schedule && (
            <>
              <Button icon="edit" label="Edit" onClick={() => scheduleReport(report)} />
              <Button
                icon={paused ? "play" : "pause"}
                label={paused ? "Resume" : "Pause"}
                onClick={() => send("PUT", `${path}/${paused ? "resume" : "pause"}`)}
              />
            </>
          )}
          {writes && <Button kind="icon" icon="trash" label="Delete" onClick={remove} />}
        </>
      }
    >
      <div class="split start">
        <Runs path={path} />
        <Card title="Report">
          <Facts
            of={{
              Status: <Badge value={report.status} />,
              Type: words(report.type),
              Format: formats[report.format],
              "Next run": report.next_run && <Time at={report.next_run} as="minute" />,
              "Mailed to": recipients.length > 0 && <Tags values={recipients} />,
              Honeypots: !!filters.honeypots?.length && <Tags values={filters.honeypots} />,
              "Lowest score": filters.threat_score?.min,
              Sections: <Tags values={report.sections.map(words)} />,
              Description: report.description && <Foreign text={report.description} />,
            }}
          />
        </Card>
      </div>
    </Screen>
  );
}

function describeRun({ error, delivery, format, size, generated_at }: Instance): string {
  const mail = delivery.status && `Mail ${delivery.status}${delivery.error ? `: ${delivery.error}` : ""}`;
  return [time(generated_at, "moment"), size > 0 && `${formats[format]}, ${bytes(size)}`, error, mail]
    .filter(Boolean)
    .join(" · ");
}

function Runs({ path }: { readonly path: string }) {
  const query = useQuery<{ instances: Instance[] }>(`${path}/instances?limit=200`, {
    every: ({ instances }) => whileGenerating(...instances),
  });
  return (
    <Card title="Latest runs" flush>
      <Loaded query={query}>
        {({ instances }) =>
          instances.length === 0 ? (
            <Empty icon="report" title="It has not run yet">
              Run it now to see what it will look like. That mails nobody.
            </Empty>
          ) : (
            <Table
              main
              label="Runs"
              rows={instances}
              id={({ instance_id }) => instance_id}
              columns={[
                {
                  title: "Period",
                  kind: "wrap",
                  cell: (run) => (
                    <Pair under={<Foreign text={describeRun(run)} />}>
                      {time(run.period.start, "date")} to {time(run.period.end, "date")}
                    </Pair>
                  ),
                },
                {
                  title: "File",
                  kind: "actions",
                  width: 8.5,
                  cell: ({ status, instance_id }) =>
                    status === "completed" ? (
                      <Button
                        icon="download"
                        label="Download"
                        onClick={() => download(`/api/v1/reports/instances/${instance_id}/download`)}
                      />
                    ) : (
                      <Badge value={status} />
                    ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
