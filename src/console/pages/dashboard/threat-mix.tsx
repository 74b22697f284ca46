import { useQuery } from "../../api/query.ts";
import type { Distribution } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { compact, number, percent, words } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { everyMinute, type Period } from "./period.tsx";

type Shares = Distribution["data"];

const sum = (shares: Shares, of: "count" | "percentage") => shares.reduce((total, each) => total + each[of], 0);

export function ThreatMix({ period }: { readonly period: Period }) {
  const query = useQuery<Distribution>(`/api/v1/analytics/threat-distribution?period=${period}`, everyMinute);
  return (
    <Card title="Threat mix">
      <Loaded query={query} lines={6}>
        {({ data }) => (
          <div class="mix">
            <div class="ring">
              <svg viewBox="0 0 40 40" aria-hidden="true">
                <circle cx="20" cy="20" r="17.5" />
                {data.map(({ type, percentage }, at) => (
                  <circle
                    key={type}
                    class={type}
                    cx="20"
                    cy="20"
                    r="17.5"
                    pathLength={100}
                    stroke-dasharray={`${percentage} 100`}
                    stroke-dashoffset={-sum(data.slice(0, at), "percentage")}
                  />
                ))}
              </svg>
              <p>
                <strong>{compact(sum(data, "count"))}</strong> threats
              </p>
            </div>
            {data.map(({ type, count, percentage }) => (
              <a key={type} href={href("/emails", { threat_type: type, date_range: period })}>
                <span class={`key ${type}`}>{words(type)}</span>
                <b>{number(count)}</b>
                <small>{percent(percentage)}</small>
              </a>
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
