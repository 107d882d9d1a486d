// A form over the page. It stays open, and says why, if what it asks for is refused.
import { type ReactNode, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { CommandResult } from "../tree/commands.js";

interface Props {
  readonly title: string;
  readonly action: string;
  readonly children?: ReactNode;
  onSubmit(): Promise<CommandResult>;
  onClose(): void;
}

export function Dialog({ title, action, children, onSubmit, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [fault, setFault] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  useEffect(() => {
    dialog.current?.showModal();
    // Its fields may come a moment later.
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
    setBusy(true);
    // A field gives up its text when it is left.
    dialog.current?.querySelector<HTMLElement>("[type=submit]")?.focus();
    await new Promise((resume) => setTimeout(resume));
    const isUnread = dialog.current?.querySelector("[aria-invalid=true]");
    const outcome: CommandResult = isUnread ? { ok: false, reason: "mend the marked field first" } : await onSubmit();
    setBusy(false);
    if (outcome.ok) dialog.current?.close();
    else setFault(outcome.reason);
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
          if (!isBusy) void submit();
        }}
      >
        <h2>{title}</h2>
        <div className="dialog-body">{children}</div>
        {fault && (
          <p className="fault" role="alert">
            {fault}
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
