import { campaignStatuses } from "../../../intel/tables.ts";
import { categories } from "../../../scoring/verdict.ts";
import { useList } from "../../api/list.ts";
import type { Campaign } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Chips, Filter, Search } from "../../ui/filters.tsx";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import type { Column } from "../../ui/table.tsx";
import { Badge, Foreign } from "../../ui/text.tsx";
import { seenColumns } from "./seen.tsx";

export const campaignRows = { id: ({ id }: Campaign) => id, href: ({ id }: Campaign) => href(`/campaigns/${id}`) };

export const campaignColumns = {
  subject: {
    title: "Subject",
    sort: "subject",
    opens: true,
    cell: (row) => <Foreign text={row.subject} or="No subject" />,
  },
  verdict: { title: "Verdict", width: 6, cell: (row) => <Badge value={row.threat_type} /> },
  status: { title: "Status", width: 7.5, sort: "status", hide: "laptop", cell: (row) => <Badge value={row.status} /> },
} satisfies Record<string, Column<Campaign>>;

export function Campaigns() {
  const query = useList<Campaign>("/v1/campaigns", { sort: "last_seen:desc" });
  return (
    <Screen title="Campaigns" lead="Messages that are the same but for names, numbers and padding.">
      <List
        {...campaignRows}
        label="Campaigns"
        query={query}
        columns={[...Object.values(campaignColumns), ...Object.values(seenColumns)]}
        toolbar={
          <>
            <Search name="subject" prefix="contains:" label="Search subjects" />
            <Filter name="threat_type" label="Verdict" any="Any verdict" options={[...categories, "clean"]} />
            <Filter name="status" label="Status" any="Any status" options={campaignStatuses} />
            <Chips except={["subject", "threat_type", "status"]} />
          </>
        }
        empty={
          <Empty icon="layers" title="No campaigns yet">
            One appears as soon as two messages are alike.
          </Empty>
        }
      />
    </Screen>
  );
}
