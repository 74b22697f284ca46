import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../../api/client.ts";
import type { Query } from "../../api/query.ts";
import type { EmailSummary, Page } from "../../api/types.ts";
import { usePoll } from "../../state/poll.ts";

type Emails = Page<EmailSummary>;

const POLL_MS = 2000;

/**
 * Adds arriving mail to the top of the first page of a list that is sorted by `id:desc`. The list itself is not read
 * again, since that would count every match. Each round asks whether there is any new id at all, and only then runs
 * the list's filters, on the new ids alone.
 */
export function useArrivals(path: string, query: Query<Emails>, live: boolean) {
  const loaded = query.stale ? undefined : query.data;
  const [grown, setGrown] = useState<{ readonly from: Emails; readonly page: Emails }>();
  const page = grown && grown.from === query.data ? grown.page : query.data;
  const [cut, setCut] = useState(false);
  const seen = useRef<string | undefined>(undefined);
  const showing = useRef(loaded);
  useLayoutEffect(() => {
    showing.current = loaded;
    seen.current = loaded?.data[0]?.id;
  }, [loaded]);

  async function poll() {
    if (!loaded || !page) return;
    const after = seen.current ? `&id=gt:${seen.current}` : "";
    const newest = (await get<Emails>(`/v1/emails?sort=id:desc&limit=1&fields=id${after}`)).data[0]?.id;
    if (!newest) return;
    const { data, pagination } = await get<Emails>(`${path}${after}&id=lte:${newest}`);
    if (showing.current !== loaded) return;
    seen.current = newest;
    const rows = [...data, ...page.data].slice(0, pagination.limit);
    const total = page.pagination.total + pagination.total;
    setGrown({ from: loaded, page: { data: rows, pagination: { ...page.pagination, total } } });
  }
  usePoll(
    () =>
      poll().then(
        () => setCut(false),
        () => setCut(true),
      ),
    live && POLL_MS,
  );

  return {
    query: { ...query, data: page },
    /** The last round failed. */
    cut,
    isNew: (row: EmailSummary) => page !== query.data && row.id > (query.data?.data[0]?.id ?? ""),
  };
}
