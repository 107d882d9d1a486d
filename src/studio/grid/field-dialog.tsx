// A dialog that edits one field of the grid. If the field changes while the dialog is open, it asks before it saves.
import { type MouseEvent, type ReactNode, use, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Command, CommandResult } from "../../tree/commands.js";
import { Dialog } from "../dialog.js";
import { useSession } from "../session/hooks.js";
import { ConflictNotice } from "./conflict-notice.js";
import { GridContext, type GridField } from "./context.js";
import type { DraftValue } from "./draft.js";
import { formatValue } from "./text.js";

export interface FieldDialogProps {
  readonly field: GridField;
  readonly title: string;
  readonly action: string;
  onClose(): void;
  onDone?(result: unknown): void;
}

interface Props extends FieldDialogProps {
  readonly draft: DraftValue | undefined;
  /** What the form shows above the draft. */
  readonly children?: ReactNode;
  /** Returns the commands that save the draft's value, or the reason why it cannot be saved. */
  commandsOf(value: unknown): readonly Command[] | string;
}

export function FieldDialog({ field, title, action, draft, children, commandsOf, onClose, onDone }: Props) {
  const session = useSession();
  const { apply, DraftGrid } = use(GridContext);
  const [baseline, setBaseline] = useState(field.takeGesture);
  // The change that the dialog itself makes is no conflict.
  const [isSaving, setSaving] = useState(false);
  const change = isSaving ? undefined : baseline.change;

  // The dialog goes with its row, as when the file loses the item or gets an error.
  const unsaved = useRef<string>(undefined);
  unsaved.current = isSaving ? undefined : formatValue(draft?.provider.written());
  useEffect(
    () => () => void (unsaved.current && session.reportUnsaved(`"${title}" was not saved. It had: ${unsaved.current}`)),
    [],
  );

  const submit = async (): Promise<CommandResult> => {
    if (!draft) return { ok: false, reason: "the form is not ready yet" };
    const commands = commandsOf(draft.provider.written());
    if (typeof commands === "string") return { ok: false, reason: commands };
    setSaving(true);
    const outcome = await (commands.some(({ op }) => op === "call") ? apply(commands) : baseline.save(() => commands));
    if (outcome.ok) onDone?.(outcome.result);
    else setSaving(false);
    return outcome;
  };
  const submitAnyway = ({ currentTarget: { form } }: MouseEvent<HTMLButtonElement>) => {
    flushSync(() => setBaseline(field.baselineOf(field.handle)));
    form?.requestSubmit();
  };
  const close = () => {
    unsaved.current = undefined;
    onClose();
  };
  return (
    <Dialog title={title} action={action} onSubmit={submit} onClose={close}>
      {children}
      <DraftGrid draft={draft} />
      {change && (
        <ConflictNotice change={change} handle={field.handle}>
          <button type="button" onClick={submitAnyway}>
            {action} anyway
          </button>
        </ConflictNotice>
      )}
    </Dialog>
  );
}
