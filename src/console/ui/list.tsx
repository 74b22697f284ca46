import type { ComponentChildren } from "preact";
import { filtersOf } from "../api/list.ts";
import type { Query } from "../api/query.ts";
import type { Page } from "../api/types.ts";
import { href, hrefWith, place } from "../state/router.ts";
import { Button } from "./button.tsx";
import { number } from "./format.ts";
import { Empty, Loaded } from "./states.tsx";
import { Table, type TableProps } from "./table.tsx";

interface Props<Row> extends Omit<TableProps<Row>, "rows" | "main"> {
  readonly query: Query<Page<Row>>;
  readonly toolbar?: ComponentChildren;
  /** What can be done with the selected rows. */
  readonly bulk?: ComponentChildren;
  /** Shown when there is nothing at all, as opposed to nothing that matches. */
  readonly empty: ComponentChildren;
}

/** A view's main table, with its filters, its paging and its states. */
export function List<Row>({ query, toolbar, bulk, empty, ...table }: Props<Row>) {
  const { path, params } = place.use();
  const { selection } = table;
  const nothing =
    filtersOf(params).length > 0 || params.has("page") ? (
      <Empty icon="search" title="Nothing matches" action={<Button label="Clear the filters" href={href(path)} />}>
        Try fewer or wider filters.
      </Empty>
    ) : (
      empty
    );
  return (
    <div class="card">
      {toolbar && <search class="toolbar">{toolbar}</search>}
      <Loaded query={query} lines={8}>
        {({ data, pagination }) =>
          data.length === 0 ? (
            nothing
          ) : (
            <>
              <Table {...table} rows={data} main />
              <Pager {...pagination} shown={data.length} />
            </>
          )
        }
      </Loaded>
      {selection && selection.ids.length > 0 && (
        <section class="bulk" aria-label="Selection">
          <strong>{number(selection.ids.length)} selected</strong>
          {bulk}
          <Button kind="icon" icon="close" label="Clear the selection" onClick={() => selection.set([])} />
        </section>
      )}
    </div>
  );
}

function Pager({ page, limit, total, shown }: Page<unknown>["pagination"] & { readonly shown: number }) {
  const before = (page - 1) * limit;
  const turn = (step: number) => hrefWith({ page: page + step === 1 ? null : page + step });
  return (
    <nav class="pager" aria-label="Pages">
      <span>
        {number(before + 1)}–{number(before + shown)} of {number(total)}
      </span>
      {total > limit && (
        <>
          <Button kind="icon" icon="left" label="Previous page" href={turn(-1)} disabled={page === 1} />
          <Button kind="icon" icon="right" label="Next page" href={turn(1)} disabled={before + shown >= total} />
        </>
      )}
    </nav>
  );
}
