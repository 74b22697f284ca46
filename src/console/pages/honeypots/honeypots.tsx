import { useList } from "../../api/list.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Honeypot, HoneypotFigures } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { useShortcuts } from "../../state/shortcuts.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { Chips, Filter, Search } from "../../ui/filters.tsx";
import { number, percent, words } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { useSelection } from "../../ui/table.tsx";
import { Badge, Foreign, Pair, Tags } from "../../ui/text.tsx";
import { changeHoneypots, deleteHoneypots, editHoneypot, purposes, statuses } from "./form.tsx";
import { generateHoneypots, importHoneypots } from "./many.tsx";

export function Honeypots() {
  const query = useList<Honeypot>("/v1/honeypots");
  const ids = query.data?.data.map(({ id }) => id).join();
  const activity = useQuery<HoneypotFigures>(!!ids && `/api/v1/analytics/honeypots?period=30d&honeypot_id=${ids}`);
  const figure = (show: (figures: HoneypotFigures["honeypots"][number]) => string) => (honeypot: Honeypot) => {
    const figures = activity.data?.honeypots.find(({ id }) => id === honeypot.id);
    return figures?.emails ? show(figures) : <span class="faint">{figures ? "–" : activity.error && "?"}</span>;
  };
  const selection = useSelection();
  const clear = () => selection.set([]);
  const remove = () => deleteHoneypots(selection.ids, clear);
  useShortcuts({ "#": selection.ids.length > 0 && remove });
  const writes = can("honeypots:write");

  return (
    <Screen
      title="Honeypots"
      lead="The addresses at which Sundew takes mail."
      actions={
        writes && (
          <>
            <Button icon="upload" label="Import" onClick={importHoneypots} />
            <Button icon="sparkle" label="Generate" onClick={generateHoneypots} />
            <Button kind="primary" icon="plus" label="Add honeypot" onClick={editHoneypot} />
          </>
        )
      }
    >
      <List
        label="Honeypots"
        query={query}
        id={({ id }) => id}
        href={({ id }) => href(`/honeypots/${id}`)}
        selection={writes ? selection : undefined}
        bulk={
          <>
            <Button icon="edit" label="Change" onClick={() => changeHoneypots(selection.ids, clear)} />
            <Button kind="danger" icon="trash" label="Delete" onClick={remove} />
          </>
        }
        toolbar={
          <>
            <Search name="email_address" prefix="contains:" label="Search addresses" />
            <Filter name="status" label="Status" any="Any status" options={Object.keys(statuses)} />
            <Filter name="purpose" label="Purpose" any="Any purpose" options={purposes} />
            <Chips except={["email_address", "status", "purpose"]} />
          </>
        }
        empty={
          <Empty icon="drop" title="No honeypots yet">
            Add an address that no person uses, and publish it where spammers look.
          </Empty>
        }
        columns={[
          {
            title: "Address",
            sort: "email_address",
            opens: true,
            cell: ({ email_address, description, given_to }) => (
              <Pair under={<Foreign text={description ?? (given_to && `Given to ${given_to}`)} />}>
                <Foreign text={email_address} />
              </Pair>
            ),
          },
          { title: "Purpose", width: 9, sort: "purpose", hide: "phone", cell: ({ purpose }) => words(purpose) },
          { title: "Tags", width: 12, hide: "laptop", cell: ({ tags }) => <Tags values={tags} /> },
          { title: "Status", width: 7, sort: "status", cell: ({ status }) => <Badge value={status} /> },
          {
            title: "Emails, 30 days",
            width: 7.5,
            kind: "number",
            hide: "phone",
            cell: figure(({ emails }) => number(emails)),
          },
          {
            title: "Threats",
            width: 5.5,
            kind: "number",
            hide: "phone",
            cell: figure((each) => percent(each.threat_rate)),
          },
          {
            title: "Actions",
            width: 5.5,
            kind: "actions",
            hide: "phone",
            cell: (honeypot) => (
              <>
                <CopyButton text={honeypot.email_address} what="the address" />
                {writes && <Button kind="icon" icon="edit" label="Edit" onClick={() => editHoneypot(honeypot)} />}
              </>
            ),
          },
        ]}
      />
    </Screen>
  );
}
