import { campaignStatuses, feedTypes } from "../../../intel/tables.ts";
import { download, send } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { BlockOutcome, CampaignDetail } from "../../api/types.ts";
import { href, type Params } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Figure, Ranking } from "../../ui/figures.tsx";
import { Checks, Field, type Values } from "../../ui/form.tsx";
import { count, number, time } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { Empty, Notice } from "../../ui/states.tsx";
import { FoldedTable } from "../../ui/table.tsx";
import { Badge, Foreign } from "../../ui/text.tsx";
import { toast } from "../../ui/toast.tsx";
import { relabel } from "../email/relabel.tsx";
import { RecentEmails } from "../emails/columns.tsx";
import { indicatorColumns, indicatorRows, typeNames } from "./indicators.tsx";
import { BlockTerms, blockTermsOf } from "./overrides.tsx";
import { seenFacts, triage } from "./seen.tsx";

const back = ["Campaigns", href("/campaigns")] as const;
const RANKED = 6;

function block(path: string) {
  async function run(values: Values) {
    const body = { types: values.chosen("types"), ...blockTermsOf(values) };
    const { blocked, refused } = await send<BlockOutcome>("POST", `${path}/block`, body);
    toast(
      `Blocked ${count(blocked, "indicator")}.${refused.length > 0 ? " Some may not be listed, and were left out." : ""}`,
    );
  }
  const options = Object.fromEntries(feedTypes.map((type) => [type, typeNames[type]]));
  openDialog(
    <FormDialog title="Block this campaign" submit="Block" onSubmit={run}>
      <p>Its indicators go on the feeds. Look through them first: spammers link to innocent sites too.</p>
      <Checks name="types" label="Indicators" options={options} chosen={feedTypes} />
      <BlockTerms />
    </FormDialog>,
  );
}

function exportIndicators(path: string) {
  openDialog(
    <FormDialog
      title="Export the indicators"
      submit="Download"
      onSubmit={(values) => download(`${path}/export?format=${values.text("format")}`)}
    >
      <Field name="format" label="Format" options={{ csv: "CSV", json: "JSON", txt: "Plain text", stix: "STIX 2.1" }} />
    </FormDialog>,
  );
}

export function CampaignPage({ id }: { readonly id: string }) {
  const path = `/v1/campaigns/${id}`;
  const query = useQuery<CampaignDetail>(path);
  const campaign = query.data;
  if (!campaign) return <Unloaded title="Campaign" back={back} query={query} />;
  const { blocked_count, blocked_until, notes } = campaign;
  const emails = (filter: Params) => href("/emails", { campaign_id: id, ...filter });
  const label = () =>
    relabel("all its emails", campaign.threat_type, (label) => send("POST", `${path}/relabel`, { label }));
  return (
    <Screen
      title={campaign.subject || "No subject"}
      back={back}
      actions={
        <>
          <Button icon="download" label="Export" onClick={() => exportIndicators(path)} />
          {can("emails:write") && (
            <>
              <Button icon="tag" label="Relabel" onClick={label} />
              <Button icon="edit" label="Status and notes" onClick={() => triage(path, campaign, campaignStatuses)} />
              {blocked_count > 0 ? (
                <Button icon="unlock" label="Lift the block" onClick={() => send("DELETE", `${path}/block`)} />
              ) : (
                <Button kind="primary" icon="shield" label="Block" onClick={() => block(path)} />
              )}
            </>
          )}
        </>
      }
    >
      {campaign.sampled && (
        <Notice>Honeypots, senders, sources and indicators are those of its newest 2,000 emails.</Notice>
      )}
      <div class="card">
        <div class="figures">
          <Figure label="Emails" value={number(campaign.email_count)} href={emails({})} />
          <Figure label="Honeypots reached" value={number(campaign.honeypot_count)} />
          <Figure label="Senders" value={number(campaign.sender_count)} />
          <Figure label="Source addresses" value={number(campaign.source_count)} />
        </div>
      </div>
      <div class="split start">
        <div class="stack">
          <RecentEmails title="Latest emails" filter={{ campaign_id: id }} limit={5} />
          <Card title="Indicators" flush>
            {campaign.indicators.length > 0 ? (
              <FoldedTable
                first={10}
                {...indicatorRows}
                label="Indicators"
                rows={campaign.indicators.toSorted((a, b) => b.email_count - a.email_count)}
                columns={[
                  ...Object.values(indicatorColumns),
                  { title: "Emails", width: 5.5, kind: "number", cell: (row) => number(row.email_count) },
                ]}
              />
            ) : (
              <Empty icon="target" title="No indicators" />
            )}
          </Card>
        </div>
        <div class="stack">
          <Card title="Campaign">
            <Facts
              of={{
                Verdict: <Badge value={campaign.threat_type} />,
                Status: <Badge value={campaign.status} />,
                ...seenFacts(campaign),
                Blocked:
                  blocked_until && `${count(blocked_count, "indicator")}, until ${time(blocked_until, "moment")}`,
                Notes: notes && <Foreign text={notes} />,
              }}
            />
          </Card>
          <Card title="Top senders">
            <Ranking
              ranks={campaign.senders.slice(0, RANKED).map(({ address, email_count }) => ({
                label: <Foreign text={address} or="No sender" />,
                value: email_count,
                href: emails({ from: `eq:${address}` }),
              }))}
            />
          </Card>
          <Card title="Top honeypots">
            <Ranking
              ranks={campaign.honeypots.slice(0, RANKED).map(({ honeypot_id, email_address, email_count }) => ({
                label: <Foreign text={email_address} or="Deleted honeypot" />,
                value: email_count,
                href: emails({ honeypot_id }),
              }))}
            />
          </Card>
        </div>
      </div>
    </Screen>
  );
}
