import { hrefWith, place } from "../../state/router.ts";
import { Switch } from "../../ui/layout.tsx";

export const periods = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", "90d": "90 days", "365d": "365 days" };
export type Period = keyof typeof periods;

const HOUR = 3_600_000;
const names = Object.keys(periods) as Period[];

/** To the hour, so that a path made with it stays the same from one render to the next. */
export function startOf(period: Period): string {
  const hours = Number.parseInt(period, 10) * (period.endsWith("d") ? 24 : 1);
  return new Date((Math.floor(Date.now() / HOUR) - hours) * HOUR).toISOString();
}

export function usePeriod(): Period {
  const asked = place.use().params.get("period");
  return names.find((each) => each === asked) ?? "30d";
}

export function PeriodSwitch() {
  const current = usePeriod();
  const choices = names.map((period) => ({ label: period, href: hrefWith({ period }), current: period === current }));
  return <Switch label="Period" kind="segments" choices={choices} />;
}

/** For figures that a wall screen keeps showing. */
export const everyMinute = { every: () => 60_000 };
