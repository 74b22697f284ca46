import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Honeypot } from "../../api/types.ts";
import { href, navigate } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { words } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { Badge, Foreign, Tags, Time } from "../../ui/text.tsx";
import { PeriodSwitch, usePeriod } from "../dashboard/period.tsx";
import { Volume } from "../dashboard/volume.tsx";
import { RecentEmails } from "../emails/columns.tsx";
import { deleteHoneypots, editHoneypot } from "./form.tsx";

const back = ["Honeypots", href("/honeypots")] as const;

export function HoneypotPage({ id }: { readonly id: string }) {
  const query = useQuery<Honeypot>(`/v1/honeypots/${id}`);
  const period = usePeriod();
  const honeypot = query.data;
  if (!honeypot) return <Unloaded title="Honeypot" back={back} query={query} />;
  const { alerts, tags, expected_senders, given_to, category, priority, description } = honeypot;
  return (
    <Screen
      title={honeypot.email_address}
      back={back}
      lead={description && <Foreign text={description} />}
      actions={
        <>
          <PeriodSwitch />
          {can("honeypots:write") && <Button icon="edit" label="Edit" onClick={() => editHoneypot(honeypot)} />}
          <CopyButton text={honeypot.email_address} what="the address" />
          {can("honeypots:write") && (
            <Button
              kind="icon"
              icon="trash"
              label="Delete"
              onClick={() => deleteHoneypots([id], () => navigate(back[1]))}
            />
          )}
        </>
      }
    >
      <div class="split">
        <Volume period={period} honeypot={id} />
        <Card title="Settings">
          <Facts
            of={{
              Status: <Badge value={honeypot.status} />,
              Purpose: words(honeypot.purpose),
              "Given to": given_to && <Foreign text={given_to} />,
              Expected: expected_senders.length > 0 && <Tags values={expected_senders} />,
              Alerts: alerts.enabled ? `From a score of ${alerts.threat_threshold}` : "Off",
              Priority: priority && <Foreign text={words(priority)} />,
              Category: category && <Foreign text={category} />,
              Tags: tags.length > 0 && <Tags values={tags} />,
              Added: <Time at={honeypot.created_at} as="date" />,
            }}
          />
        </Card>
      </div>
      <RecentEmails title="Latest emails" filter={{ honeypot_id: id }} />
    </Screen>
  );
}
