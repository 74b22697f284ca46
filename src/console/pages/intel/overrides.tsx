// What analysts put on the feeds, and what they keep off them.
import { send } from "../../api/client.ts";
import { useList } from "../../api/list.ts";
import { can } from "../../api/session.ts";
import type { Allowance, Block } from "../../api/types.ts";
import { Button } from "../../ui/button.tsx";
import { confirm, FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Field, type Values } from "../../ui/form.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { Foreign, Pair, Time } from "../../ui/text.tsx";
import { toast } from "../../ui/toast.tsx";
import { indicatorColumns, indicatorHref } from "./indicators.tsx";

const durations = { "1d": "1 day", "7d": "7 days", "30d": "30 days", "90d": "90 days", "365d": "A year" };

export function BlockTerms() {
  return (
    <div class="row">
      <Field name="duration" label="For" options={durations} value="7d" />
      <Field name="note" label="Note" placeholder="A ticket or a reason" />
    </div>
  );
}

export const blockTermsOf = (values: Values) => ({ duration: values.text("duration"), note: values.orNull("note") });

export function addBlock(value?: string): void {
  async function save(values: Values) {
    await send("POST", "/v1/feeds/blocks", { value: values.text("value"), ...blockTermsOf(values) });
    toast("It is on the feeds.");
  }
  openDialog(
    <FormDialog title="Block a value" submit="Block" onSubmit={save}>
      <Field name="value" label="Value" required value={value} hint="An IP address, a domain, a URL or a SHA-256." />
      <BlockTerms />
    </FormDialog>,
  );
}

export function addAllowance(value?: string): void {
  async function save(values: Values) {
    await send("POST", "/v1/feeds/allowlist", { value: values.text("value"), note: values.orNull("note") });
    toast("It is off the feeds.");
  }
  openDialog(
    <FormDialog title="Allow a value" submit="Allow" onSubmit={save}>
      <Field
        name="value"
        label="Value"
        required
        value={value}
        hint="An IP address or range, a domain, a URL or a SHA-256."
      />
      <Field name="note" label="Note" placeholder="A ticket or a reason" />
    </FormDialog>,
  );
}

const kinds = {
  blocks: {
    empty: ["No blocks", "A block puts a value on the feeds for a time, without waiting for evidence."],
    removal: ["Lift this block?", "The value stays on the feeds if there is evidence enough."],
  },
  allowlist: {
    empty: ["The allowlist is empty", "What you allow is on no feed, whatever the evidence."],
    removal: ["Remove this entry?", "The value goes on the feeds if there is evidence enough."],
  },
} as const;

export function Overrides({ kind }: { readonly kind: keyof typeof kinds }) {
  const query = useList<Block | Allowance>(`/v1/feeds/${kind}`);
  const { empty, removal } = kinds[kind];
  const remove = (id: string) => confirm(removal[0], removal[1], () => send("DELETE", `/v1/feeds/${kind}/${id}`));
  return (
    <List
      label={kind}
      query={query}
      id={({ id }) => id}
      href={kind === "blocks" ? ({ value }) => indicatorHref(value) : undefined}
      empty={
        <Empty icon="shield" title={empty[0]}>
          {empty[1]}
        </Empty>
      }
      columns={[
        ...Object.values(indicatorColumns),
        {
          title: "By",
          hide: "phone",
          cell: ({ created_by, note }) => (
            <Pair under={<Foreign text={note} />}>
              <Foreign text={created_by} />
            </Pair>
          ),
        },
        {
          title: kind === "blocks" ? "Until" : "Added",
          width: 8,
          kind: "number",
          cell: (row) => <Time at={"expires_at" in row ? row.expires_at : row.created_at} />,
        },
        can("emails:write") && {
          title: "Actions",
          kind: "actions",
          width: 3.25,
          cell: ({ id }) => <Button kind="icon" icon="trash" label="Remove" onClick={() => remove(id)} />,
        },
      ]}
    />
  );
}
