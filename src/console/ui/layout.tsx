import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Query } from "../api/query.ts";
import { revealed } from "./format.ts";
import { Icon } from "./icon.tsx";
import { Loaded } from "./states.tsx";
import { Foreign } from "./text.tsx";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${revealed(title)} · Sundew`;
  }, [title]);
}

interface ScreenProps {
  readonly title: string;
  readonly lead?: ComponentChildren;
  readonly back?: readonly [label: string, href: string];
  readonly actions?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Screen({ title, lead, back, actions, children }: ScreenProps) {
  useTitle(title);
  return (
    <>
      <header class="heading">
        <div>
          {back && (
            <a class="back" href={back[1]}>
              <Icon name="left" />
              {back[0]}
            </a>
          )}
          <h1>
            <Foreign text={title} />
          </h1>
          {lead && <p>{lead}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </>
  );
}

/** The page of one thing, until that has been read. */
export function Unloaded({
  query,
  ...screen
}: Pick<ScreenProps, "title" | "back"> & { readonly query: Query<unknown> }) {
  return (
    <Screen {...screen}>
      <div class="card">
        <Loaded query={query} lines={8}>
          {() => null}
        </Loaded>
      </div>
    </Screen>
  );
}

interface CardProps {
  readonly title?: string;
  /** Stands opposite the title. */
  readonly aside?: ComponentChildren;
  /** The content reaches the edges, as a table does. */
  readonly flush?: boolean;
  readonly children: ComponentChildren;
}

export function Card({ title, aside, flush, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      {title && (
        <header>
          <h2>{title}</h2>
          {aside}
        </header>
      )}
      {flush ? children : <div class="body">{children}</div>}
    </section>
  );
}

/** Names and values. One with no value is left out. */
export function Facts({ of }: { readonly of: Readonly<Record<string, ComponentChildren>> }) {
  const known = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Choice {
  readonly label: string;
  readonly href: string;
  readonly current: boolean;
  readonly count?: number;
}

interface SwitchProps {
  readonly label: string;
  readonly kind: "tabs" | "segments";
  readonly choices: readonly Choice[];
}

/** Links between the forms of one view. */
export function Switch({ label, kind, choices }: SwitchProps) {
  return (
    <nav class={kind} aria-label={label}>
      {choices.map((choice) => (
        <a key={choice.label} href={choice.href} aria-current={choice.current && "true"}>
          {choice.label}
          {!!choice.count && <span class="count">{choice.count}</span>}
        </a>
      ))}
    </nav>
  );
}
