import { defang } from "../../../message/defang.ts";
import { useList } from "../../api/list.ts";
import type { Indicator } from "../../api/types.ts";
import { href, navigate } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Chips, Filter, Search } from "../../ui/filters.tsx";
import { Field } from "../../ui/form.tsx";
import { percent } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import type { Column } from "../../ui/table.tsx";
import { Defanged } from "../../ui/text.tsx";
import { seenColumns } from "./seen.tsx";

type Named = Pick<Indicator, "type" | "value">;

export const typeNames = {
  ip: "IP address",
  sender: "Sender",
  domain: "Domain",
  url: "URL",
  hash: "File hash",
} satisfies Record<Indicator["type"], string>;

/** By value, since a minor indicator has no id. */
export const indicatorHref = (value: string) => href("/indicators/find", { value });

export const indicatorRows = { id: ({ value }: Named) => value, href: ({ value }: Named) => indicatorHref(value) };

export const indicatorColumns = {
  type: { title: "Type", width: 7, hide: "phone", cell: ({ type }) => <span class="faint">{typeNames[type]}</span> },
  value: { title: "Value (defanged)", opens: true, cell: ({ value }) => <Defanged text={value} /> },
} satisfies Record<string, Column<Named>>;

function lookUp() {
  openDialog(
    <FormDialog
      title="Have we seen this?"
      submit="Look up"
      onSubmit={(values) => navigate(indicatorHref(values.text("value")))}
    >
      <Field name="value" label="Value" required hint="An IP address, a sender, a domain, a URL or a SHA-256." />
    </FormDialog>,
  );
}

export function Indicators() {
  const query = useList<Indicator>("/v1/indicators", { sort: "last_seen:desc" });
  return (
    <Screen
      title="Indicators"
      lead="The servers, senders, domains, links and files in captured mail."
      actions={<Button kind="primary" icon="search" label="Look up a value" onClick={lookUp} />}
    >
      <List
        {...indicatorRows}
        label="Indicators"
        query={query}
        columns={[
          ...Object.values(indicatorColumns),
          {
            title: "Threats",
            width: 5.5,
            kind: "number",
            hide: "laptop",
            cell: (row) => percent(Math.round((100 * row.threat_count) / row.message_count || 0)),
          },
          ...Object.values(seenColumns),
          {
            title: "Actions",
            kind: "actions",
            width: 3.25,
            cell: ({ value }) => <CopyButton text={defang(value)} what="the defanged value" />,
          },
        ]}
        toolbar={
          <>
            <Search name="value" prefix="contains:" label="Search values" />
            <Filter name="type" label="Type" any="Any type" options={typeNames} />
            <Chips except={["value", "type"]} />
          </>
        }
        empty={
          <Empty icon="target" title="No indicators yet">
            They are taken from each message as it arrives.
          </Empty>
        }
      />
    </Screen>
  );
}
