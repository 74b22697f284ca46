// One modal dialog at a time. The browser traps the focus, closes it on Escape and returns the focus afterwards.
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { atom } from "../state/atom.ts";
import { Button } from "./button.tsx";
import { Snippet } from "./copy.tsx";
import { Form, type FormProps, type Values } from "./form.tsx";
import { Notice } from "./states.tsx";

const shown = atom<{ readonly key: number; readonly dialog: VNode } | undefined>(undefined);
let opened = 0;

export const openDialog = (dialog: VNode) => shown.set({ key: ++opened, dialog });
export const closeDialog = () => shown.set(undefined);

export function Dialogs() {
  const current = shown.use();
  return current ? <Fragment key={current.key}>{current.dialog}</Fragment> : null;
}

function Dialog({ title, children }: { readonly title: string; readonly children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input:not([type=file]), select, textarea, footer button")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onCancel={closeDialog}>
      <header>
        <h2 id="dialog-title">{title}</h2>
        <Button kind="icon" icon="close" label="Close" onClick={closeDialog} />
      </header>
      <div class="body">{children}</div>
    </dialog>
  );
}

/** Closes once `onSubmit` has succeeded, unless that opened the next dialog. */
export function FormDialog({ title, onSubmit, ...form }: FormProps & { readonly title: string }) {
  async function submit(values: Values) {
    const mine = shown.get();
    await onSubmit(values);
    if (shown.get() === mine) closeDialog();
  }
  return (
    <Dialog title={title}>
      <Form {...form} cancel={<Button label="Cancel" onClick={closeDialog} />} onSubmit={submit} />
    </Dialog>
  );
}

/** Asks before something that can't be undone. The title's first word names the button. */
export function confirm(title: string, consequence: string, action: () => unknown): void {
  openDialog(
    <FormDialog title={title} submit={title.replace(/ .*/s, "")} danger onSubmit={action}>
      <p>{consequence}</p>
    </FormDialog>,
  );
}

export function inform(title: string, content: ComponentChildren): void {
  openDialog(
    <Dialog title={title}>
      <div class="form">
        {content}
        <footer>
          <Button kind="primary" label="Done" onClick={closeDialog} />
        </footer>
      </div>
    </Dialog>,
  );
}

export function showSecret(title: string, secret: string, use: ComponentChildren): void {
  inform(
    title,
    <>
      <Notice>Copy it now. It is shown only this once.</Notice>
      <Snippet text={secret} what="the secret" />
      <p>{use}</p>
    </>,
  );
}
