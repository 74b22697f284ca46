import { useListPath } from "../../api/list.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Page, Report } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { Chips, Filter, Search } from "../../ui/filters.tsx";
import { words } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { Badge, Foreign, Pair, Time } from "../../ui/text.tsx";
import { formats, generateReport, scheduleReport } from "./forms.tsx";

export function describeSchedule({ schedule }: Report): string {
  if (!schedule) return "On demand";
  const { frequency, day = "", time, timezone } = schedule;
  const days = { daily: "Every day", weekly: `Every ${words(day.toLowerCase())}`, monthly: `Day ${day} of each month` };
  return `${days[frequency]} at ${time}, ${timezone}`;
}

export function Reports() {
  const query = useQuery<Page<Report>>(useListPath("/v1/reports", { sort: "id:desc" }), {
    every: ({ data }) => data.some(({ status }) => status === "generating") && 2000,
  });
  return (
    <Screen
      title="Reports"
      lead="Summaries as PDF, Excel, CSV or JSON, now or on a schedule."
      actions={
        <>
          <Button icon="layers" label="Templates" href={href("/templates")} />
          <Button icon="play" label="Generate now" onClick={generateReport} />
          {can("reports:write") && <Button kind="primary" icon="plus" label="Schedule" onClick={scheduleReport} />}
        </>
      }
    >
      <List
        label="Reports"
        query={query}
        id={({ id }) => id}
        href={({ id }) => href(`/reports/${id}`)}
        toolbar={
          <>
            <Search name="name" prefix="contains:" label="Search names" />
            <Filter name="scheduled" label="Kind" any="Any kind" options={{ true: "Scheduled", false: "On demand" }} />
            <Chips except={["name", "scheduled"]} />
          </>
        }
        empty={
          <Empty icon="report" title="No reports yet">
            Generate one now, or schedule one and have it mailed.
          </Empty>
        }
        columns={[
          {
            title: "Report",
            sort: "name",
            opens: true,
            cell: (report) => (
              <Pair under={describeSchedule(report)}>
                <Foreign text={report.name} />
              </Pair>
            ),
          },
          { title: "Type", width: 11, hide: "laptop", cell: ({ type }) => words(type) },
          { title: "Format", width: 5, hide: "phone", cell: ({ format }) => formats[format] },
          { title: "Status", width: 7.5, cell: ({ status }) => <Badge value={status} /> },
          {
            title: "Last run",
            width: 8.5,
            kind: "number",
            hide: "phone",
            sort: "last_run",
            cell: (row) => <Time at={row.last_run} />,
          },
          {
            title: "Next run",
            width: 8.5,
            kind: "number",
            hide: "phone",
            sort: "next_run",
            cell: (row) => <Time at={row.next_run} or="–" />,
          },
        ]}
      />
    </Screen>
  );
}
