import { useLayoutEffect, useState } from "preact/hooks";
import { send } from "../../api/client.ts";
import { useListPath } from "../../api/list.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { EmailSummary, Page } from "../../api/types.ts";
import { href, place } from "../../state/router.ts";
import { useShortcuts } from "../../state/shortcuts.ts";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { count } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { useSelection } from "../../ui/table.tsx";
import { toast } from "../../ui/toast.tsx";
import { FirstSteps } from "../dashboard/first-steps.tsx";
import { emailColumns, emailRows } from "./columns.tsx";
import { exportEmails } from "./export.tsx";
import { EmailFilters } from "./filters.tsx";
import { useArrivals } from "./live.ts";
import { lastOpened, trail } from "./trail.ts";

export function deleteEmails(ids: readonly string[], afterwards: () => void): void {
  const what = count(ids.length, "email");
  confirm(`Delete ${what}?`, "Deleted mail leaves the figures and the feeds too. This can't be undone.", async () => {
    await send("DELETE", "/v1/emails/bulk", { ids });
    afterwards();
    toast(`Deleted ${what}.`);
  });
}

export function Emails() {
  const { params } = place.use();
  const path = useListPath("/v1/emails", { sort: "id:desc" });
  const selection = useSelection();
  const [wanted, setWanted] = useState(true);
  const atTop = !params.has("page") && (params.get("sort") ?? "id:desc") === "id:desc";
  // Rows stay where they are while some are being picked.
  const live = wanted && atTop && selection.ids.length === 0;
  const { query, cut, isNew } = useArrivals(path, useQuery<Page<EmailSummary>>(path), live);

  const remove = () => deleteEmails(selection.ids, () => selection.set([]));
  useShortcuts({ "#": selection.ids.length > 0 && remove });
  useLayoutEffect(() => {
    trail.set({ href: location.pathname + location.search, ids: query.data?.data.map(emailRows.id) ?? [] });
  }, [query.data]);
  useLayoutEffect(() => {
    document.querySelector<HTMLElement>(`td a[href="${href(`/emails/${lastOpened.get()}`)}"]`)?.focus();
    lastOpened.set(undefined);
  }, []);

  return (
    <Screen
      title="Emails"
      lead="All that the honeypots have caught."
      actions={
        <>
          {atTop && (
            <button
              type="button"
              class={live && !cut ? "button live on" : "button live"}
              title={wanted ? "New mail appears by itself. Click to pause." : "Click to show new mail."}
              onClick={() => setWanted(!wanted)}
            >
              {!live ? "Paused" : cut ? "Reconnecting" : "Live"}
            </button>
          )}
          <Button icon="download" label="Export" onClick={exportEmails} />
        </>
      }
    >
      <List
        {...emailRows}
        label="Emails"
        query={query}
        columns={Object.values(emailColumns)}
        isNew={isNew}
        selection={can("emails:write") ? selection : undefined}
        bulk={<Button kind="danger" icon="trash" label="Delete" onClick={remove} />}
        toolbar={<EmailFilters />}
        empty={<FirstSteps />}
      />
    </Screen>
  );
}
