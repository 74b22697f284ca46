import type { ComponentChildren } from "preact";
import { shellWord } from "../../../config/shell-word.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { Honeypot, Page, Status } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Button } from "../../ui/button.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Loaded } from "../../ui/states.tsx";
import { editHoneypot } from "../honeypots/form.tsx";

function Step({ title, done, children }: { title: string; done?: boolean; children: ComponentChildren }) {
  return (
    <li class={done ? "done" : ""}>
      <span class="mark">{done && <Icon name="check" />}</span>
      <div class="form">
        <h3>{title}</h3>
        {children}
      </div>
    </li>
  );
}

function testCommand(address: string, port: number): string {
  const message = String.raw`From: you@example.test\r\nSubject: Hello\r\n\r\nA first message.\r\n`;
  return `printf '${message}' | curl -sS smtp://localhost:${port} --mail-from you@example.test --mail-rcpt ${shellWord(address)} -T -`;
}

/** Leads from an empty install to the first captured message. */
export function FirstSteps() {
  const honeypots = useQuery<Page<Honeypot>>("/v1/honeypots?status=active&sort=id:desc&limit=1");
  const status = useQuery<Status>("/v1/status");
  const address = honeypots.data?.data[0]?.email_address.replace(/^\*@/, "hello@");
  return (
    <Loaded query={honeypots.data ? status : { ...honeypots, data: undefined }}>
      {({ smtp }) => (
        <div class="first-steps">
          <h2>Catch your first message</h2>
          <ol>
            <Step title="Set a trap" done={!!address}>
              <p>
                {address ? (
                  <>
                    <code>{address}</code> is waiting for mail.
                  </>
                ) : (
                  "A honeypot is an address that no person uses, so whatever reaches it is worth a look."
                )}
              </p>
              {can("honeypots:write") && (
                <Button
                  kind={address ? undefined : "primary"}
                  icon="plus"
                  label={address ? "Add another" : "Add a honeypot"}
                  onClick={() => editHoneypot()}
                />
              )}
            </Step>
            <Step title="Send it something">
              <p>
                {address
                  ? "Run this on the server, and the message appears here. For a container, use the port that it publishes."
                  : "A test command will appear here."}
              </p>
              {address && <Snippet what="the test command" text={testCommand(address, smtp.port)} />}
            </Step>
            <Step title="Let the world reach it">
              <p>
                Point your domain's MX record at this server, and open port 25. The{" "}
                <a href={href("/status")}>set-up checks</a> tell what is still missing.
              </p>
            </Step>
          </ol>
        </div>
      )}
    </Loaded>
  );
}
