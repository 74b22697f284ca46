import type { ComponentChildren } from "preact";
import type { ApiError } from "../api/http.ts";
import type { Query } from "../api/query.ts";
import { Button } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";

interface EmptyProps {
  readonly icon: IconName;
  readonly title: string;
  readonly children?: ComponentChildren;
  readonly action?: ComponentChildren;
}

export function Empty({ icon, title, children, action }: EmptyProps) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Problem({ error, retry }: { readonly error: ApiError; retry(): unknown }) {
  const final = { 400: "That request is not valid", 403: "Not for your role", 404: "Not found" }[error.status];
  return (
    <div role="alert">
      <Empty
        icon="warning"
        title={final ?? "This could not be loaded"}
        action={!final && <Button label="Try again" icon="refresh" onClick={retry} />}
      >
        {error.message}
      </Empty>
    </div>
  );
}

export function Skeleton({ lines = 4 }: { readonly lines?: number }) {
  return (
    <div class="skeleton" role="progressbar" aria-label="Loading" aria-busy="true">
      {Array.from({ length: lines }, (_, at) => (
        <span key={at} />
      ))}
    </div>
  );
}

interface LoadedProps<Data> {
  readonly query: Query<Data>;
  readonly lines?: number;
  children(data: Data): ComponentChildren;
}

/** Shows a query's data, or else that it is loading or has failed. */
export function Loaded<Data>({ query, lines, children }: LoadedProps<Data>) {
  if (query.error) return <Problem error={query.error} retry={query.retry} />;
  if (query.data === undefined) return <Skeleton lines={lines} />;
  return (
    <div class="loaded" aria-busy={query.stale}>
      {children(query.data)}
    </div>
  );
}

interface NoticeProps {
  readonly tone?: "info" | "warn" | "bad" | "good";
  readonly children: ComponentChildren;
}

export function Notice({ tone = "warn", children }: NoticeProps) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={tone === "good" ? "check" : tone === "info" ? "shield" : "warning"} />
      <div>{children}</div>
    </div>
  );
}
