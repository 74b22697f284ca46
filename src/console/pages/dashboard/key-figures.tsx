import { categories, THREAT } from "../../../scoring/verdict.ts";
import { useQuery } from "../../api/query.ts";
import type { Overview } from "../../api/types.ts";
import { href, type Params } from "../../state/router.ts";
import { Figure } from "../../ui/figures.tsx";
import { number, percent, words } from "../../ui/format.ts";
import { Icon } from "../../ui/icon.tsx";
import { Loaded } from "../../ui/states.tsx";
import { everyMinute, type Period } from "./period.tsx";

type Metric = keyof Overview["metrics"];

const figures: readonly { label: string; metric: Metric; filter: Params; series?: string }[] = [
  { label: "Emails", metric: "total_emails", filter: {} },
  { label: "Threats", metric: "threats_detected", filter: { threat_score: `gte:${THREAT}` } },
  { label: "Threat rate", metric: "detection_rate", filter: { threat_score: `gte:${THREAT}` } },
  ...categories.map((type) => ({
    label: words(type),
    metric: `${type}_count` as const,
    filter: { threat_type: type },
    series: type,
  })),
];

function Change({ comparison, metric }: { readonly comparison: Overview["comparison"]; readonly metric: Metric }) {
  if (!comparison?.has_baseline) return "No earlier mail";
  const change = comparison[`${metric}_change`];
  return (
    <>
      <b>
        <Icon name={change > 0 ? "up" : change < 0 ? "down" : "minus"} />
        <span class="unseen">{change < 0 ? "down" : "up"}</span>
        {percent(Math.abs(change))}
      </b>
      vs previous
    </>
  );
}

export function KeyFigures({ period }: { readonly period: Period }) {
  const query = useQuery<Overview>(`/api/v1/analytics/overview?period=${period}`, everyMinute);
  return (
    <section class="card" aria-label="Key figures">
      <Loaded query={query} lines={2}>
        {({ metrics, comparison }) => (
          <div class="figures six">
            {figures.map(({ label, metric, filter, series }) => (
              <Figure
                key={metric}
                label={label}
                series={series}
                value={(metric === "detection_rate" ? percent : number)(metrics[metric])}
                href={href("/emails", { ...filter, date_range: period })}
              >
                <Change comparison={comparison} metric={metric} />
              </Figure>
            ))}
          </div>
        )}
      </Loaded>
    </section>
  );
}
