// Controls that read and write the view's parameters, which are the API's own filters.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { filtersOf } from "../api/list.ts";
import { href, hrefWith, navigate, place, withParams } from "../state/router.ts";
import { useShortcuts } from "../state/shortcuts.ts";
import { Button } from "./button.tsx";
import { entriesOf, type Options } from "./form.tsx";
import { words } from "./format.ts";
import { Icon } from "./icon.tsx";
import { Foreign } from "./text.tsx";

const TYPING_PAUSE_MS = 250;

interface SearchProps {
  readonly name: string;
  readonly label: string;
  /** The operator before the typed text, such as `contains:`. */
  readonly prefix?: string;
}

export function Search({ name, label, prefix = "" }: SearchProps) {
  const applied = (place.use().params.get(name) ?? "").replace(prefix, "");
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => input.current?.select() });
  useLayoutEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      navigate(hrefWith({ [name]: typed.trim() && prefix + typed }), { replace: applied !== "" });
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={typed ?? applied}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
      <kbd>/</kbd>
    </label>
  );
}

interface FilterProps {
  readonly name: string;
  readonly label: string;
  /** The label for no filter. */
  readonly any: string;
  readonly options: Options;
  /** Words for a value from the address that is none of the options. */
  describe?(value: string): string;
}

export function Filter({ name, label, any, options, describe = String }: FilterProps) {
  const value = place.use().params.get(name) ?? "";
  const entries = [["", any] as const, ...entriesOf(options)];
  if (!entries.some(([each]) => each === value)) entries.push([value, describe(value)]);
  return (
    <select
      class={value && "set"}
      aria-label={label}
      value={value}
      onChange={(event) => navigate(hrefWith({ [name]: event.currentTarget.value }))}
    >
      {entries.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export const operators = {
  "": "is",
  "ne:": "is not",
  "contains:": "contains",
  "in:": "is one of",
  "nin:": "is none of",
  "gte:": "is at least",
  "lte:": "is at most",
  "gt:": "is above",
  "lt:": "is below",
  "regex:": "matches",
};

interface ChipsProps {
  /** The parameters that have a control of their own. */
  readonly except: readonly string[];
  readonly labels?: Readonly<Record<string, string>>;
  describe?(name: string, value: string): ComponentChildren;
}

/** Every other filter in the address, each with a way to remove it. */
export function Chips({ except, labels = {}, describe }: ChipsProps) {
  const { path, params } = place.use();
  const filters = filtersOf(params).filter(([name]) => !except.includes(name));
  if (filters.length === 0) return null;
  return (
    <ul class="chips" aria-label="Filters">
      {filters.map(([name, value]) => {
        const [prefix, verb] = Object.entries(operators).findLast(([each]) => value.startsWith(each)) ?? ["", ""];
        const label = Object.hasOwn(labels, name) ? labels[name] : words(name);
        const rest = new URLSearchParams(params);
        rest.delete(name, value);
        return (
          <li key={`${name}=${value}`}>
            <span>
              {label} {verb} <b>{describe?.(name, value) || <Foreign text={value.slice(prefix.length)} />}</b>
            </span>
            <Button
              kind="icon"
              icon="close"
              label={`Remove the filter on ${label}`}
              href={withParams(href(path), { page: null }, rest)}
            />
          </li>
        );
      })}
    </ul>
  );
}
