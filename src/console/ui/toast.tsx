import { atom } from "../state/atom.ts";
import { Icon } from "./icon.tsx";

interface Toast {
  readonly text: string;
  readonly failed: boolean;
}

const shown = atom<Toast | undefined>(undefined);

export function toast(text: string, { failed = false } = {}): void {
  const mine = { text, failed };
  shown.set(mine);
  setTimeout(() => shown.get() === mine && shown.set(undefined), failed ? 10_000 : 4000);
}

export function Toasts() {
  const current = shown.use();
  return (
    <div class="toasts" role="status">
      {current && (
        <p class={current.failed ? "toast failed" : "toast"}>
          <Icon name={current.failed ? "warning" : "check"} />
          {current.text}
        </p>
      )}
    </div>
  );
}
