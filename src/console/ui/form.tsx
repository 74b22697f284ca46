// The one form. Its fields keep their own values, and the API does the validating: its error appears by the field
// that it names.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api/http.ts";
import { words } from "./format.ts";
import { Notice } from "./states.tsx";

function valuesOf(form: HTMLFormElement) {
  const data = new FormData(form);
  const text = <Value extends string = string>(name: string) => String(data.get(name) ?? "").trim() as Value;
  return {
    text,
    orNull: (name: string) => text(name) || null,
    number: (name: string) => (text(name) === "" ? undefined : Number(text(name))),
    checked: (name: string) => data.has(name),
    chosen: <Value extends string>(name: string) => data.getAll(name) as Value[],
    list: (name: string) =>
      text(name)
        .split(/[,\n]/)
        .map((each) => each.trim())
        .filter(Boolean),
  };
}

export type Values = ReturnType<typeof valuesOf>;

/** The field at fault, with the API's message. */
const Fault = createContext<{ readonly name: string; readonly message: string } | undefined>(undefined);

export interface FormProps {
  readonly submit: string;
  readonly danger?: boolean;
  /** Stands before the submit button. */
  readonly cancel?: ComponentChildren;
  readonly children?: ComponentChildren;
  onSubmit(values: Values): unknown;
}

export function Form({ submit, danger, cancel, children, onSubmit }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ readonly error: ApiError; readonly name?: string }>();

  async function run(form: HTMLFormElement) {
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    try {
      await onSubmit(valuesOf(form));
    } catch (thrown) {
      const error = asApiError(thrown);
      const named = (each: HTMLInputElement) => `${error.field?.replace("[", ".")}.`.startsWith(`${each.name}.`);
      const control = [...form.querySelectorAll<HTMLInputElement>(".field [name]")].find(named);
      control?.closest("details")?.setAttribute("open", "");
      control?.focus();
      setFailure({ error, name: control?.name });
    }
    setBusy(false);
  }

  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        void run(event.currentTarget);
      }}
    >
      <Fault.Provider value={failure?.name ? { name: failure.name, message: failure.error.message } : undefined}>
        {children}
      </Fault.Provider>
      {failure && !failure.name && <Notice tone="bad">{failure.error.message}</Notice>}
      <footer>
        {cancel}
        <button type="submit" class={`button ${danger ? "danger" : "primary"}`} aria-busy={busy}>
          {submit}
        </button>
      </footer>
    </form>
  );
}

/** Values, or values with their labels. */
export type Options = readonly string[] | Readonly<Record<string, string>>;

export const entriesOf = (options: Options): (readonly [string, string])[] =>
  Array.isArray(options) ? options.map((each) => [each, words(each)]) : Object.entries(options);

interface FieldProps {
  /** As the API names it. */
  readonly name: string;
  readonly label: string;
  readonly value?: string | number | null;
  readonly hint?: ComponentChildren;
  readonly placeholder?: string;
  readonly required?: boolean;
  readonly type?: "email" | "number" | "url" | "date" | "time" | "lines";
  /** Makes it a choice. */
  readonly options?: Options;
  /** Offered as the user types. */
  readonly suggestions?: readonly string[];
  onChange?(value: string): void;
}

export function Field({ name, label, value, hint, type, options, suggestions, onChange, ...rest }: FieldProps) {
  const id = useId();
  const fault = useContext(Fault);
  const problem = fault?.name === name && fault.message.replace(name, label);
  const [current, setCurrent] = useState(String(value ?? (options ? (entriesOf(options)[0]?.[0] ?? "") : "")));
  const shared = {
    ...rest,
    id,
    name,
    value: current,
    "aria-invalid": !!problem,
    "aria-describedby": problem || hint ? `${id}-note` : undefined,
    onInput({ currentTarget }: { readonly currentTarget: { readonly value: string } }) {
      setCurrent(currentTarget.value);
      onChange?.(currentTarget.value);
    },
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select {...shared}>
          {entriesOf(options).map(([each, text]) => (
            <option key={each} value={each}>
              {text}
            </option>
          ))}
        </select>
      ) : type === "lines" ? (
        <textarea {...shared} rows={7} spellcheck={false} />
      ) : (
        <input {...shared} type={type as "text"} list={suggestions && `${id}-list`} spellcheck={false} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
      {(problem || hint) && (
        <small id={`${id}-note`} class={problem ? "problem" : ""}>
          {problem || hint}
        </small>
      )}
    </div>
  );
}

interface CheckProps {
  readonly name: string;
  readonly label: string;
  readonly value?: string;
  readonly checked?: boolean;
}

export function Check({ name, label, value, checked }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" name={name} value={value} defaultChecked={checked} />
      {label}
    </label>
  );
}

interface ChecksProps {
  readonly name: string;
  readonly label: string;
  readonly options: Options;
  readonly chosen: readonly string[];
}

export function Checks({ name, label, options, chosen }: ChecksProps) {
  return (
    <fieldset class="checks">
      <legend>{label}</legend>
      {entriesOf(options).map(([value, text]) => (
        <Check key={value} name={name} value={value} label={text} checked={chosen.includes(value)} />
      ))}
    </fieldset>
  );
}

/** Fields that most people leave alone. */
export function More({ label, children }: { readonly label: string; readonly children: ComponentChildren }) {
  return (
    <details class="more">
      <summary>{label}</summary>
      <div class="form">{children}</div>
    </details>
  );
}
