// The tabs of one email.
import { defang } from "../../../message/defang.ts";
import { download } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { authorised } from "../../api/session.ts";
import type { Attachment, Email } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { bytes } from "../../ui/format.ts";
import { Empty, Loaded, Notice } from "../../ui/states.tsx";
import { FoldedTable } from "../../ui/table.tsx";
import { Defanged, Foreign, Pair } from "../../ui/text.tsx";
import { RecentEmails } from "../emails/columns.tsx";
import { indicatorHref } from "../intel/indicators.tsx";

interface Props {
  readonly email: Email;
}

/** A browser takes seconds to lay out megabytes of text. */
const MAX_TEXT = 200_000;

const byPosition = (_: unknown, at: number) => String(at);

export function PlainText({ text }: { readonly text: string }) {
  if (text.trim() === "") return <Empty icon="report" title="It has no text" />;
  return (
    <>
      {text.length > MAX_TEXT && <Notice>Only the start is shown. Download the message for all of it.</Notice>}
      <pre class="plain">{text.slice(0, MAX_TEXT)}</pre>
    </>
  );
}

export function Raw({ email }: Props) {
  const query = useQuery(`/v1/emails/${email.id}/raw`, {
    load: async (path, signal) =>
      (await (await authorised("GET", path, { signal })).blob()).slice(0, 4 * MAX_TEXT).text(),
  });
  return <Loaded query={query}>{(text) => <PlainText text={text} />}</Loaded>;
}

export function Headers({ email }: Props) {
  if (email.headers.length === 0) return <Empty icon="code" title="It has no headers" />;
  return (
    <dl class="headers">
      {email.headers.map(({ name, value }, at) => (
        <div key={at}>
          <dt>
            <Foreign text={name} />
          </dt>
          <dd>
            <Foreign text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Links({ email }: Props) {
  if (email.links.length === 0) return <Empty icon="target" title="It has no links" />;
  return (
    <FoldedTable
      first={50}
      label="Links"
      rows={email.links}
      id={byPosition}
      columns={[
        {
          title: "Leads to (defanged)",
          kind: "wrap",
          cell: ({ url, target, text }) => (
            <Pair
              under={
                <>
                  {text && <Foreign text={`Shown as “${defang(text)}” `} />}
                  {url !== target && <Defanged text={`by way of ${url}`} />}
                </>
              }
            >
              <Defanged text={target} />
            </Pair>
          ),
        },
        { title: "Found in", width: 6, hide: "phone", cell: ({ source }) => source },
        {
          title: "Actions",
          kind: "actions",
          width: 5.5,
          cell: ({ target }) => (
            <>
              <CopyButton text={defang(target)} what="the defanged link" />
              <Button kind="icon" icon="search" label="Find emails with this link" href={indicatorHref(target)} />
            </>
          ),
        },
      ]}
    />
  );
}

export function Attachments({ email }: Props) {
  if (email.attachments.length === 0) return <Empty icon="clip" title="It has no attachments" />;
  const save = ({ attachment_id }: Attachment) =>
    confirm("Download this file?", "It may be malware, whatever its name or verdict. Open it only in a sandbox.", () =>
      download(`/v1/emails/${email.id}/attachments/${attachment_id}`),
    );
  return (
    <FoldedTable
      first={50}
      label="Attachments"
      rows={email.attachments}
      id={byPosition}
      columns={[
        {
          title: "File and SHA-256",
          kind: "wrap",
          cell: ({ filename, sha256 }) => (
            <Pair under={<code>{sha256}</code>}>
              <Foreign text={filename} or="No name" />
            </Pair>
          ),
        },
        {
          title: "Type",
          width: 12,
          kind: "wrap",
          hide: "phone",
          cell: ({ content_type: declared, detected_type: found }) => (
            <Pair under={found && found !== declared && <Foreign text={`Declared as ${declared}`} />}>
              <Foreign text={found ?? declared} />
            </Pair>
          ),
        },
        { title: "Size", width: 5.5, kind: "number", hide: "phone", cell: ({ size }) => bytes(size) },
        {
          title: "Actions",
          kind: "actions",
          width: 7.5,
          cell: (file) => (
            <>
              <CopyButton text={file.sha256} what="the SHA-256" />
              <Button
                kind="icon"
                icon="search"
                label="Find emails with this file"
                href={href("/emails", { attachment_sha256: file.sha256 })}
              />
              <Button kind="icon" icon="download" label="Download the file" onClick={() => save(file)} />
            </>
          ),
        },
      ]}
    />
  );
}

export function Related({ email }: Props) {
  const groups = [
    ["Same campaign", "campaign_id", email.campaign_id],
    ["Same sender", "from", email.from],
    ["Same source address", "source_ip", email.source_ip],
  ] as const;
  const known = groups.filter(([, , value]) => value);
  if (known.length === 0) return <Empty icon="layers" title="Nothing ties it to other mail" />;
  return (
    <>
      {known.map(([title, name, value]) => (
        <RecentEmails key={name} title={title} limit={5} filter={{ [name]: `eq:${value}`, id: `ne:${email.id}` }} />
      ))}
    </>
  );
}
