// A modal form. If its command is refused, the form stays open and shows the reason.
import { type ReactNode, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { CommandResult } from "../tree/commands.js";

interface Props {
  readonly title: string;
  /** The label of the submit button. */
  readonly action: string;
  readonly children?: ReactNode;
  onSubmit(): Promise<CommandResult>;
  onClose(): void;
}

export function Dialog({ title, action, children, onSubmit, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const isSubmitted = useRef(false);
  useEffect(() => {
    dialog.current?.showModal();
    // The first field is focused after a delay, since a draft's fields are rendered asynchronously.
    const timer = setTimeout(() => {
      const first = dialog.current?.querySelector<HTMLInputElement>(
        "input:not([type=range]), textarea, select, [type=submit]",
      );
      if (dialog.current?.querySelector(":is(input, textarea, select):focus")) return;
      first?.focus();
    }, 30);
    dialog.current?.querySelector<HTMLInputElement>("input:focus")?.select();
    return () => clearTimeout(timer);
  }, []);
  const submit = async () => {
    // A second submit may come before the next render, or before the dialog has closed.
    if (isSubmitted.current) return;
    isSubmitted.current = true;
    setBusy(true);
    setError(undefined);
    // A field commits its text when it loses the focus, so the focus is moved before the form is read.
    dialog.current?.querySelector<HTMLElement>("[type=submit]")?.focus();
    await new Promise((resume) => setTimeout(resume));
    const invalidField = dialog.current?.querySelector("[aria-invalid=true]");
    const outcome: CommandResult = invalidField
      ? { ok: false, reason: "mend the marked field first" }
      : await onSubmit();
    isSubmitted.current = outcome.ok;
    setBusy(false);
    if (outcome.ok) dialog.current?.close();
    else setError(outcome.reason);
  };
  return createPortal(
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={(event) => event.target === dialog.current && onClose()}
      onKeyDown={(event) => event.stopPropagation()}
      onFocus={(event) => event.stopPropagation()}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          void submit();
        }}
        onChange={() => setError(undefined)}
      >
        <h2>{title}</h2>
        <div className="dialog-body">{children}</div>
        {error && (
          <p className="fault" role="alert">
            {error}
          </p>
        )}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" className="primary" aria-busy={isBusy}>
            {action}
          </button>
        </footer>
      </form>
    </dialog>,
    document.body,
  );
}
