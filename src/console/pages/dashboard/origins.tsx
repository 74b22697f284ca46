import { THREAT } from "../../../scoring/verdict.ts";
import { useQuery } from "../../api/query.ts";
import type { Geographic } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Ranking } from "../../ui/figures.tsx";
import { count, country } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { everyMinute, type Period } from "./period.tsx";

type Countries = Geographic["data"];

const LISTED = 6;

const threatsFrom = (code: string, period: Period) =>
  href("/emails", { country: code === "ZZ" ? "null" : code, threat_score: `gte:${THREAT}`, date_range: period });

export function Origins({ period }: { readonly period: Period }) {
  const query = useQuery<Geographic>(`/api/v1/analytics/geographic?limit=300&period=${period}`, everyMinute);
  return (
    <Card title="Where threats come from">
      <Loaded query={query} lines={7}>
        {({ data }) => {
          const countries = data.filter(({ threats }) => threats > 0);
          const ranks = countries.slice(0, LISTED).map(({ code, threats }) => ({
            label: country(code),
            value: threats,
            href: threatsFrom(code, period),
            series: "heat",
          }));
          return (
            <div class="origins">
              <WorldMap countries={countries.filter(({ code }) => code !== "ZZ")} period={period} />
              {ranks.length > 0 ? <Ranking ranks={ranks} /> : <Empty icon="shield" title="No threats in this period" />}
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}

function WorldMap({ countries, period }: { readonly countries: Countries; readonly period: Period }) {
  const query = useQuery("world", { load: () => import("./world.ts") });
  const most = countries[0]?.threats ?? 1;
  return (
    <Loaded query={query} lines={6}>
      {({ outlines, viewBox }) => (
        // The list beside it serves the keyboard and screen readers.
        <svg class="map" viewBox={viewBox} aria-hidden="true">
          {outlines.map(({ code, path }, at) => {
            const found = countries.find((each) => each.code === code);
            if (!found) return <path key={at} d={path} />;
            return (
              <a key={at} href={threatsFrom(found.code, period)} tabindex={-1}>
                <title>{`${country(found.code)}: ${count(found.threats, "threat")}`}</title>
                <path d={path} style={{ "--heat": `${8 + 92 * (found.threats / most) ** 0.8}%` }} />
              </a>
            );
          })}
        </svg>
      )}
    </Loaded>
  );
}
