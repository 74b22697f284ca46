import { leakStatuses } from "../../../intel/tables.ts";
import { useList } from "../../api/list.ts";
import { can } from "../../api/session.ts";
import type { Leak } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { Chips, Filter, Search } from "../../ui/filters.tsx";
import { number } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import type { Column } from "../../ui/table.tsx";
import { Badge, Foreign, Pair } from "../../ui/text.tsx";
import { generateHoneypots } from "../honeypots/many.tsx";
import { seenColumns } from "./seen.tsx";

export const leakRows = { id: ({ id }: Leak) => id, href: ({ id }: Leak) => href(`/leaks/${id}`) };

export const leakColumns = {
  holder: {
    title: "Given to",
    sort: "given_to",
    opens: true,
    cell: (leak) => (
      <Pair under={<Foreign text={leak.email_address} />}>
        <Foreign text={leak.given_to} or="Nobody" />
      </Pair>
    ),
  },
  sender: { title: "First stranger", hide: "laptop", cell: (leak) => <Foreign text={leak.first_sender} /> },
  status: { title: "Status", width: 8, sort: "status", cell: (leak) => <Badge value={leak.status} /> },
  senders: {
    title: "Senders",
    width: 5.5,
    kind: "number",
    sort: "sender_count",
    hide: "phone",
    cell: (leak) => number(leak.sender_count),
  },
} satisfies Record<string, Column<Leak>>;

export function Leaks() {
  const query = useList<Leak>("/v1/leaks", { sort: "last_seen:desc" });
  return (
    <Screen
      title="Leaks"
      lead="Addresses that you gave to one party, and that someone else has used."
      actions={
        can("honeypots:write") && (
          <Button icon="sparkle" label="Watch vendors" onClick={() => generateHoneypots("vendors")} />
        )
      }
    >
      <List
        {...leakRows}
        label="Leaks"
        query={query}
        columns={[
          ...Object.values(leakColumns),
          { ...seenColumns.emails, hide: "phone" },
          seenColumns.first,
          seenColumns.last,
        ]}
        toolbar={
          <>
            <Search name="given_to" prefix="contains:" label="Search vendors" />
            <Filter name="status" label="Status" any="Any status" options={leakStatuses} />
            <Chips except={["given_to", "status"]} />
          </>
        }
        empty={
          <Empty icon="shield" title="No leaks">
            Give each vendor an address of its own. If a stranger writes to it, you know who lost it.
          </Empty>
        }
      />
    </Screen>
  );
}
