import { defang } from "../../../message/defang.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { FeedEvidence, Indicator, Page } from "../../api/types.ts";
import { href, place, withParams } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { count, number } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Badge, Foreign, Time } from "../../ui/text.tsx";
import { EmailsBehind } from "../emails/columns.tsx";
import { typeNames } from "./indicators.tsx";
import { addAllowance, addBlock } from "./overrides.tsx";
import { seenFacts } from "./seen.tsx";

const back = ["Indicators", href("/indicators")] as const;

export function IndicatorPage() {
  const value = place.use().params.get("value") ?? "";
  const query = useQuery<Page<Indicator>>(withParams("/v1/indicators", { value: `eq:${value}` }));
  const listing = useQuery<FeedEvidence>(withParams("/v1/feeds/evidence", { value }));
  if (!query.data) return <Unloaded title="Indicator" back={back} query={query} />;
  const [indicator] = query.data.data;
  const listable = listing.data && listing.data.type !== "sender";
  return (
    <Screen
      title={defang(value)}
      back={back}
      actions={
        <>
          <CopyButton text={defang(value)} what="the defanged value" />
          {can("emails:write") && listable && (
            <>
              <Button icon="check" label="Allow" onClick={() => addAllowance(value)} />
              <Button icon="shield" label="Block" onClick={() => addBlock(value)} />
            </>
          )}
        </>
      }
    >
      <div class="split even">
        <Card title="Sightings">
          {indicator ? (
            <Facts
              of={{
                Type: typeNames[indicator.type],
                Threats: `${number(indicator.threat_count)} of ${count(indicator.message_count, "message")}`,
                ...seenFacts(indicator),
              }}
            />
          ) : (
            <Empty icon="search" title="It is in no captured mail" />
          )}
        </Card>
        <Card title="On the feeds">
          <Loaded query={listing} lines={3}>
            {({ listed, explanation, expires_at, block, evidence }) => (
              <Facts
                of={{
                  Status: <Badge value={listed ? "listed" : "not listed"} />,
                  Why: explanation,
                  Evidence:
                    evidence.length > 0 &&
                    `${count(evidence.length, "message")}${evidence.length === 100 ? " or more" : ""}`,
                  Until: expires_at && <Time at={expires_at} as="minute" />,
                  "Blocked by": block && <Foreign text={[block.created_by, block.note].filter(Boolean).join(": ")} />,
                }}
              />
            )}
          </Loaded>
        </Card>
      </div>
      {indicator && <EmailsBehind path="/v1/indicators/emails" />}
    </Screen>
  );
}
