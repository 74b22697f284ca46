// The one table.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hrefWith, navigate, place } from "../state/router.ts";
import { useShortcuts } from "../state/shortcuts.ts";
import { Button } from "./button.tsx";
import { number } from "./format.ts";
import { Icon } from "./icon.tsx";

export interface Column<Row> {
  readonly title: string;
  /** In rem. Columns with none share what is left. */
  readonly width?: number;
  /** The field that a click on the title sorts by. */
  readonly sort?: string;
  readonly kind?: "number" | "actions" | "wrap" | "rating";
  /** Left out on a narrow screen (`phone`), or on any but a wide one (`laptop`). */
  readonly hide?: "phone" | "laptop";
  /** Its content is the link that opens the row. */
  readonly opens?: boolean;
  cell(row: Row): ComponentChildren;
}

export interface Selection {
  readonly ids: readonly string[];
  set(ids: readonly string[]): void;
}

/** It is dropped when the filters or the page change, so that no action reaches a row that is out of sight. */
export function useSelection(): Selection {
  const view = String(place.use().params);
  const [ids, set] = useState<readonly string[]>([]);
  useLayoutEffect(() => set([]), [view]);
  return { ids, set };
}

export interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly (Column<NoInfer<Row>> | false)[];
  readonly rows: readonly Row[];
  readonly selection?: Selection;
  /** It is the view's main table: its titles sort, and j, k and x work on it. */
  readonly main?: boolean;
  id(row: NoInfer<Row>, at: number): string;
  href?(row: NoInfer<Row>): string;
  isNew?(row: Row): boolean;
}

const classOf = ({ kind, hide }: Pick<Column<unknown>, "kind" | "hide">) =>
  `${kind ?? ""} ${hide ? `hide-${hide}` : ""}`;

export function Table<Row>({ label, rows, selection, main, id, href, isNew, ...props }: TableProps<Row>) {
  const columns = props.columns.filter((column) => !!column);
  const body = useRef<HTMLTableSectionElement>(null);
  const ids = rows.map(id);
  const chosen = selection ? selection.ids : [];
  const choose = (next: readonly string[]) => selection?.set(next);
  const toggle = (one: string) =>
    choose(chosen.includes(one) ? chosen.filter((each) => each !== one) : [...chosen, one]);

  const focused = () => [...(body.current?.rows ?? [])].findIndex((row) => row.contains(document.activeElement));
  const move = (step: number) =>
    body.current?.rows[Math.max(0, focused() + step)]?.querySelector<HTMLElement>("a, button")?.focus();
  const toggleFocused = () => ids.filter((_, at) => at === focused()).forEach(toggle);
  useShortcuts(main ? { j: () => move(1), k: () => move(-1), x: toggleFocused } : {});

  function open(event: MouseEvent, row: Row) {
    const handled = event.target instanceof Element && event.target.closest("a, button, label");
    if (href && !handled && getSelection()?.isCollapsed !== false) navigate(href(row));
  }

  return (
    <table class={href ? "table linked" : "table"} aria-label={label}>
      <thead>
        <tr>
          {selection && (
            <th class="select">
              <label>
                <input
                  type="checkbox"
                  aria-label="Select all on this page"
                  checked={chosen.length === ids.length}
                  indeterminate={chosen.length > 0 && chosen.length < ids.length}
                  onChange={() => choose(chosen.length === ids.length ? [] : ids)}
                />
              </label>
            </th>
          )}
          {columns.map((column) => (
            <Title key={column.title} column={column} sort={main ? column.sort : undefined} />
          ))}
        </tr>
      </thead>
      <tbody ref={body}>
        {rows.map((row, at) => (
          <tr key={ids[at]} class={isNew?.(row) ? "new" : ""} onClick={(event) => open(event, row)}>
            {selection && (
              <td class="select">
                <label>
                  <input
                    type="checkbox"
                    aria-label={`Select row ${at + 1}`}
                    checked={chosen.includes(id(row, at))}
                    onChange={() => toggle(id(row, at))}
                  />
                </label>
              </td>
            )}
            {columns.map((column) => (
              <td key={column.title} class={classOf(column)}>
                {column.opens && href ? <a href={href(row)}>{column.cell(row)}</a> : column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A long table that shares its page: it shows its first rows until asked for the rest. */
export function FoldedTable<Row>({ first, rows, ...table }: TableProps<Row> & { readonly first: number }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Table {...table} rows={open ? rows : rows.slice(0, first)} />
      {rows.length > first && (
        <div class="pager">
          <Button label={open ? "Show fewer" : `Show all ${number(rows.length)}`} onClick={() => setOpen(!open)} />
        </div>
      )}
    </>
  );
}

function Title<Row>({ column, sort }: { readonly column: Column<Row>; readonly sort: string | undefined }) {
  const [field, direction = "asc"] = place.use().params.get("sort")?.split(":") ?? [];
  const sorted = sort !== undefined && sort === field;
  // Figures and times start with the highest, and names with A.
  const descending = sorted ? direction === "asc" : column.kind === "number" || /_(at|score|seen)$/.test(sort ?? "");
  return (
    <th
      class={classOf(column)}
      style={{ "--width": column.width && `${column.width}rem` }}
      aria-sort={sorted ? (direction === "asc" ? "ascending" : "descending") : undefined}
    >
      {sort ? (
        <a href={hrefWith({ sort: `${sort}:${descending ? "desc" : "asc"}` })}>
          {column.title}
          {sorted && <Icon name={direction === "asc" ? "up" : "down"} />}
        </a>
      ) : (
        <span class={column.kind === "actions" ? "unseen" : ""}>{column.title}</span>
      )}
    </th>
  );
}
