import { threatTypes } from "../../../scoring/verdict.ts";
import { useQuery } from "../../api/query.ts";
import type { Honeypot } from "../../api/types.ts";
import { href, navigate, place, withParams } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Chips, Filter, operators, Search } from "../../ui/filters.tsx";
import { Field, type Values } from "../../ui/form.tsx";
import { country, time } from "../../ui/format.ts";
import { Foreign } from "../../ui/text.tsx";
import { periods } from "../dashboard/period.tsx";

const fields = {
  from: "Sender",
  from_name: "Sender's name",
  subject: "Subject",
  recipients: "Recipient",
  threat_score: "Threat score",
  severity: "Severity",
  received_at: "Received",
  source_ip: "Source address",
  country: "Country",
  asn: "Network (ASN)",
  helo: "HELO name",
  envelope_from: "Envelope sender",
  spf: "SPF",
  dkim: "DKIM",
  dmarc: "DMARC",
  attachment_count: "Attachments",
  attachment_sha256: "Attachment's SHA-256",
  size: "Size in bytes",
  label: "Label",
};

const lastPeriods = Object.fromEntries(Object.entries(periods).map(([value, text]) => [value, `Last ${text}`]));

function describeRange(range: string): string {
  const ends = range.split(",");
  const times = ends.length === 2 && ends.every((end) => end.endsWith("Z") && Date.parse(end));
  return times ? ends.map((end) => time(end, "moment")).join(" to ") : range;
}

function addFilter() {
  function apply(values: Values) {
    const params = new URLSearchParams(place.get().params);
    params.append(values.text("field"), values.text("operator") + values.text("value"));
    navigate(withParams(href("/emails"), { page: null }, params));
  }
  openDialog(
    <FormDialog title="Add a filter" submit="Add" onSubmit={apply}>
      <div class="row">
        <Field name="field" label="Field" options={fields} />
        <Field name="operator" label="Test" options={operators} />
      </div>
      <Field
        name="value"
        label="Value"
        required
        hint="A country is its code, such as NL. A date is like 2027-01-15, in UTC."
      />
    </FormDialog>,
  );
}

export function HoneypotName({ id }: { readonly id: string }) {
  const { data } = useQuery<Honeypot>(`/v1/honeypots/${id}`);
  return <Foreign text={data?.email_address ?? id} />;
}

function describe(name: string, value: string) {
  if (name === "honeypot_id" && /^\w+$/.test(value)) return <HoneypotName id={value} />;
  return name === "country" && /^([A-Z]{2}|null)$/.test(value) && country(value);
}

export function EmailFilters() {
  return (
    <>
      <Search name="q" label="Search subjects, senders and text" />
      <Filter name="threat_type" label="Verdict" any="Any verdict" options={threatTypes} />
      <Filter name="date_range" label="Period" any="Any time" options={lastPeriods} describe={describeRange} />
      <Button icon="filter" label="Filter" onClick={addFilter} />
      <Chips
        except={["q", "threat_type", "date_range"]}
        labels={{ ...fields, honeypot_id: "Honeypot", campaign_id: "Campaign" }}
        describe={describe}
      />
    </>
  );
}
