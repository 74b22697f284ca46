import { useState } from "preact/hooks";
import { Button } from "./button.tsx";
import { revealed } from "./format.ts";

async function copy(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP, as on a private network, only the old command reaches the clipboard.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

export function CopyButton({ text, what }: { readonly text: string; readonly what: string }) {
  const [done, setDone] = useState(false);
  async function run() {
    await copy(text);
    setDone(true);
    setTimeout(() => setDone(false), 1500);
  }
  return <Button kind="icon" icon={done ? "check" : "copy"} label={done ? "Copied" : `Copy ${what}`} onClick={run} />;
}

/** A command, a URL or a secret, to be pasted elsewhere. */
export function Snippet({ text, what }: { readonly text: string; readonly what: string }) {
  return (
    <div class="snippet">
      <code>{revealed(text)}</code>
      <CopyButton text={text} what={what} />
    </div>
  );
}
