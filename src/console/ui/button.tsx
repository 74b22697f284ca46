import { useState } from "preact/hooks";
import { asApiError } from "../api/http.ts";
import { Icon, type IconName } from "./icon.tsx";
import { toast } from "./toast.tsx";

interface Props {
  readonly label: string;
  readonly icon?: IconName;
  /** `icon` shows the icon alone, with the label as its name. */
  readonly kind?: "primary" | "danger" | "icon";
  readonly disabled?: boolean;
  /** Makes it a link. */
  readonly href?: string;
  /** The button is busy until this settles, and a failure is shown. */
  onClick?(): unknown;
}

export function Button({ label, icon, kind, disabled, href, onClick }: Props) {
  const [busy, setBusy] = useState(false);
  const shared = { class: `button ${kind ?? ""}`, ...(kind === "icon" && { title: label, "aria-label": label }) };
  const content = (
    <>
      {icon && <Icon name={icon} />}
      {kind !== "icon" && label}
    </>
  );

  async function run() {
    if (busy) return;
    setBusy(true);
    try {
      await onClick?.();
    } catch (error) {
      toast(asApiError(error).message, { failed: true });
    }
    setBusy(false);
  }

  return href && !disabled ? (
    <a {...shared} href={href}>
      {content}
    </a>
  ) : (
    <button {...shared} type="button" disabled={disabled} aria-busy={busy} onClick={run}>
      {content}
    </button>
  );
}
