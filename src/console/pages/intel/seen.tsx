// What campaigns, leaks and indicators have in common.
import { send } from "../../api/client.ts";
import type { Indicator } from "../../api/types.ts";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Field, type Values } from "../../ui/form.tsx";
import { number } from "../../ui/format.ts";
import type { Column } from "../../ui/table.tsx";
import { Time } from "../../ui/text.tsx";
import { toast } from "../../ui/toast.tsx";

type Seen = Pick<Indicator, "first_seen" | "last_seen" | "email_count">;

const when = { width: 8.5, kind: "number", hide: "phone" } as const;

export const seenColumns = {
  emails: { title: "Emails", width: 5.5, kind: "number", sort: "email_count", cell: (row) => number(row.email_count) },
  first: { ...when, title: "First seen", sort: "first_seen", cell: (row) => <Time at={row.first_seen} /> },
  last: { ...when, title: "Last seen", sort: "last_seen", cell: (row) => <Time at={row.last_seen} /> },
} satisfies Record<string, Column<Seen>>;

export const seenFacts = (seen: Seen) => ({
  "First seen": <Time at={seen.first_seen} as="minute" />,
  "Last seen": <Time at={seen.last_seen} as="minute" />,
});

/** Changes the notes at `path`, and the status where there are `statuses` to choose from. */
export function triage(
  path: string,
  current: { status: string; notes: string | null },
  statuses?: readonly string[],
): void {
  async function save(values: Values) {
    await send("PATCH", path, { status: values.text("status") || undefined, notes: values.orNull("notes") });
    toast("Saved.");
  }
  openDialog(
    <FormDialog title={statuses ? "Status and notes" : "Notes"} submit="Save" onSubmit={save}>
      {statuses && <Field name="status" label="Status" options={statuses} value={current.status} />}
      <Field name="notes" label="Notes" type="lines" value={current.notes} />
    </FormDialog>,
  );
}
