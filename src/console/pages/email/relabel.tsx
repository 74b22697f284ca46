import { categories } from "../../../scoring/verdict.ts";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { entriesOf, Field, type Values } from "../../ui/form.tsx";
import { toast } from "../../ui/toast.tsx";

const options = Object.fromEntries([["", "None: use the computed verdict"], ...entriesOf(["clean", ...categories])]);

export function relabel(what: string, current: string | null, apply: (label: string | null) => Promise<unknown>): void {
  async function save(values: Values) {
    await apply(values.orNull("label"));
    toast("Label saved.");
  }
  openDialog(
    <FormDialog title={`Relabel ${what}`} submit="Save" onSubmit={save}>
      <p>
        Your label overrules the verdict in the figures and the feeds, and <code>sundew train</code> learns from it.
      </p>
      <Field name="label" label="Label" options={options} value={current} />
    </FormDialog>,
  );
}
