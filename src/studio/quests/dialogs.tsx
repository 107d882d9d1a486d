// Opens the quest editor's dialogs, and has the one-field dialog that several commands share.
import { createContext, type ReactNode, use, useState } from "react";
import type { CommandResult } from "../../tree/commands.js";
import { Dialog } from "../dialog.js";

interface Props {
  readonly title: string;
  readonly action: string;
  readonly label: string;
  readonly initialText?: string;
  readonly hint?: string;
  readonly children?: ReactNode;
  onSubmit(text: string): Promise<CommandResult>;
  onClose(): void;
}

/** A dialog that asks for one line of text. If the text is left as it was, its line breaks are kept. */
export function TextDialog({ label, initialText = "", hint, children, onSubmit, ...rest }: Props) {
  const shown = initialText.replaceAll("\n", " ");
  const [text, setText] = useState(shown);
  return (
    <Dialog {...rest} onSubmit={() => onSubmit(text === shown ? initialText : text.trim())}>
      <label className="labelled">
        {label}
        <input value={text} placeholder={hint} spellCheck={false} onChange={({ target }) => setText(target.value)} />
      </label>
      {children}
    </Dialog>
  );
}

const DialogContext = createContext((_form: ReactNode) => {});

/**
 * Renders the open dialog above the view, so that the dialog survives when its row is redrawn. The dialog keeps the
 * outline that it was opened on, so its edit is refused if what it acts on changes meanwhile.
 */
export function DialogHost({ children }: { children: ReactNode }) {
  const [dialog, show] = useState<ReactNode>();
  return (
    <DialogContext value={show}>
      {children}
      {dialog}
    </DialogContext>
  );
}

/** A button that opens a dialog in the `DialogHost`. `name` is its accessible name, if that differs from its label. */
export function DialogButton({
  label,
  name,
  dialog,
  ...rest
}: { label: ReactNode; name?: string; dialog(onClose: () => void): ReactNode } & Pick<
  React.ComponentProps<"button">,
  "className" | "disabled"
>) {
  const show = use(DialogContext);
  const open = () => show(dialog(() => show(null)));
  return (
    <button type="button" aria-label={name} title={name} {...rest} onClick={open}>
      {label}
    </button>
  );
}
