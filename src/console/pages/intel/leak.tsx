import { send } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { LeakDetail } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { number, revealed } from "../../ui/format.ts";
import { Card, Facts, Screen, Unloaded } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { FoldedTable } from "../../ui/table.tsx";
import { Badge, Foreign, Pair } from "../../ui/text.tsx";
import { EmailsBehind } from "../emails/columns.tsx";
import { seenColumns, seenFacts, triage } from "./seen.tsx";

const back = ["Leaks", href("/leaks")] as const;

const reasons = {
  stranger: "Not an expected sender",
  forged: "Forged an expected sender's name",
  canary: "Nobody should know this address",
};

export function LeakPage({ id }: { readonly id: string }) {
  const path = `/v1/leaks/${id}`;
  const query = useQuery<LeakDetail>(path);
  const leak = query.data;
  if (!leak) return <Unloaded title="Leak" back={back} query={query} />;
  const { status, evidence, notes } = leak;
  const setStatus = (next: LeakDetail["status"]) => send("PATCH", path, { status: next });
  const expect = (sender: string) =>
    confirm(
      "Expect this sender?",
      `Mail from ${revealed(sender)} will no longer count as a leak of this address.`,
      () => send("POST", `${path}/expect`, { sender }),
    );
  return (
    <Screen
      title={leak.given_to ?? leak.email_address}
      back={back}
      lead="This address has had mail from senders who should not know it."
      actions={
        can("emails:write") && (
          <>
            <Button icon="edit" label="Notes" onClick={() => triage(path, leak)} />
            {status === "open" && (
              <Button kind="primary" icon="check" label="Acknowledge" onClick={() => setStatus("acknowledged")} />
            )}
            {status === "acknowledged" && <Button icon="refresh" label="Reopen" onClick={() => setStatus("open")} />}
          </>
        )
      }
    >
      <div class="split start">
        <Card title="Who has used it" flush>
          {leak.senders.length === 0 ? (
            <Empty icon="shield" title="All its senders are now expected" />
          ) : (
            <FoldedTable
              first={5}
              label="Senders"
              rows={leak.senders}
              id={({ sender }) => sender}
              columns={[
                {
                  title: "Sender",
                  cell: ({ sender, reason }) => (
                    <Pair under={reasons[reason]}>
                      <Foreign text={sender} or="No sender" />
                    </Pair>
                  ),
                },
                seenColumns.emails,
                seenColumns.first,
                can("honeypots:write") && {
                  title: "Actions",
                  kind: "actions",
                  width: 6,
                  cell: ({ sender, reason }) =>
                    sender && reason !== "forged" && <Button label="Expect" onClick={() => expect(sender)} />,
                },
              ]}
            />
          )}
        </Card>
        <Card title="Leak">
          <Facts
            of={{
              Status: <Badge value={status} />,
              Address: (
                <a href={href(`/honeypots/${leak.honeypot_id}`)}>
                  <Foreign text={leak.email_address} />
                </a>
              ),
              Senders: number(leak.sender_count),
              ...seenFacts(leak),
              "First email": evidence && (
                <a href={href(`/emails/${evidence.email_id}`)}>
                  <Foreign text={evidence.subject} or="No subject" />
                </a>
              ),
              Notes: notes && <Foreign text={notes} />,
            }}
          />
        </Card>
      </div>
      <EmailsBehind path={`${path}/emails`} />
    </Screen>
  );
}
