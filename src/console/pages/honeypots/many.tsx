// Adding many honeypots at once.
import { useState } from "preact/hooks";
import { send } from "../../api/client.ts";
import type { GeneratedHoneypots, Honeypot, ImportedHoneypots } from "../../api/types.ts";
import { Snippet } from "../../ui/copy.tsx";
import { FormDialog, inform, openDialog } from "../../ui/dialog.tsx";
import { Field, type Values } from "../../ui/form.tsx";
import { count } from "../../ui/format.ts";
import { Notice } from "../../ui/states.tsx";
import { purposes } from "./form.tsx";

function showAdded(created: readonly Honeypot[], existing: number, notes: readonly string[]) {
  const lines = created.map(({ email_address, given_to }) => [email_address, given_to].filter(Boolean).join("\t"));
  inform(
    `Added ${count(created.length, "honeypot")}`,
    <>
      {existing > 0 && <p>{count(existing, "address", "addresses")} already existed.</p>}
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {lines.length > 0 && <Snippet text={lines.join("\n")} what="the addresses" />}
    </>,
  );
}

/** Text to type or paste, or to take from a file. */
function ListField({ label, placeholder, hint }: Readonly<Record<"label" | "placeholder" | "hint", string>>) {
  const [text, setText] = useState("");
  return (
    <>
      <Field
        key={text}
        name="list"
        label={label}
        type="lines"
        required
        value={text}
        placeholder={placeholder}
        hint={hint}
      />
      <input
        type="file"
        aria-label="Take the list from a file"
        accept=".csv,.tsv,.txt"
        onChange={async (event) => setText((await event.currentTarget.files?.[0]?.text()) ?? "")}
      />
    </>
  );
}

export function importHoneypots(): void {
  async function run(values: Values) {
    const body = { list: values.text("list"), purpose: values.text("purpose") };
    const { created, skipped, notes } = await send<ImportedHoneypots>("POST", "/v1/honeypots/import", body);
    showAdded(created, skipped.length, notes);
  }
  openDialog(
    <FormDialog title="Import honeypots" submit="Import" onSubmit={run}>
      <ListField
        label="Addresses"
        placeholder={"billing@trap.example\nhr@trap.example"}
        hint="One a line, or CSV with a header such as email_address, purpose, description, tags."
      />
      <Field
        name="purpose"
        label="Purpose"
        required
        value="monitoring"
        suggestions={purposes}
        hint="For rows that name none."
      />
    </FormDialog>,
  );
}

export const generateHoneypots = (kind: "plain" | "vendors" = "plain") => openDialog(<Generate initial={kind} />);

function Generate({ initial }: { readonly initial: string }) {
  const [kind, setKind] = useState(initial);
  async function run(values: Values) {
    const order = kind === "plain" ? { count: values.number("count") } : { list: values.text("list") };
    const body = { ...order, domain: values.text("domain"), tags: values.list("tags") };
    const { created, existing, notes } = await send<GeneratedHoneypots>("POST", "/v1/honeypots/generate", body);
    showAdded(created, existing.length, notes);
  }
  const kinds = { plain: "Addresses to publish", vendors: "One for each vendor, to detect leaks" };
  return (
    <FormDialog title="Generate honeypots" submit="Generate" onSubmit={run}>
      <p>The addresses look like people's, and can't be guessed.</p>
      <div class="row">
        <Field name="domain" label="Domain" required placeholder="trap.example" />
        <Field name="tags" label="Tags" placeholder="web, finance" />
      </div>
      <Field name="kind" label="Kind" options={kinds} value={kind} onChange={setKind} />
      {kind === "plain" ? (
        <Field name="count" label="How many" type="number" required value={10} />
      ) : (
        <ListField
          label="Vendors"
          placeholder={"name,domain\nExample Shop,shop.example"}
          hint="CSV with the columns name and domain."
        />
      )}
    </FormDialog>
  );
}
