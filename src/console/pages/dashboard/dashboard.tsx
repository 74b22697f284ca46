import { useQuery } from "../../api/query.ts";
import type { EmailSummary, Page } from "../../api/types.ts";
import { Screen } from "../../ui/layout.tsx";
import { FirstSteps } from "./first-steps.tsx";
import { KeyFigures } from "./key-figures.tsx";
import { BusiestHoneypots, OpenLeaks, TopCampaigns } from "./leaders.tsx";
import { Origins } from "./origins.tsx";
import { PeriodSwitch, periods, usePeriod } from "./period.tsx";
import { ThreatMix } from "./threat-mix.tsx";
import { Volume } from "./volume.tsx";

const isEmpty = (page: Page<unknown> | undefined) => page?.data.length === 0;

export function Dashboard() {
  const period = usePeriod();
  const any = useQuery<Page<Pick<EmailSummary, "id">>>("/v1/emails?limit=1&fields=id", {
    every: (page) => isEmpty(page) && 2000,
  });
  if (isEmpty(any.data)) {
    return (
      <Screen title="Welcome to Sundew" lead="No mail has arrived yet.">
        <div class="card">
          <FirstSteps />
        </div>
      </Screen>
    );
  }
  return (
    <Screen title="Dashboard" lead={`What the traps caught in the last ${periods[period]}.`} actions={<PeriodSwitch />}>
      <KeyFigures period={period} />
      <div class="split">
        <Volume period={period} />
        <ThreatMix period={period} />
      </div>
      <div class="split">
        <Origins period={period} />
        <BusiestHoneypots period={period} />
      </div>
      <div class="split even">
        <TopCampaigns period={period} />
        <OpenLeaks />
      </div>
    </Screen>
  );
}
