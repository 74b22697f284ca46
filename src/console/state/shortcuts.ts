import { useLayoutEffect } from "preact/hooks";

const TYPING = "input:not([type=checkbox]), textarea, select, dialog";

/** Single keys, by `KeyboardEvent.key`. They rest while the user types and while a dialog is open. */
export function useShortcuts(actions: Readonly<Record<string, (() => void) | false | undefined>>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const action = actions[event.key];
      const busy =
        (event.target instanceof Element && event.target.closest(TYPING)) || document.querySelector("dialog");
      if (!action || busy || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}
