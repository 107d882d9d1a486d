// The dialog in which a new value is filled in. A value may need several fields before its schema accepts it, so it is
// edited as a draft and sent whole.
import { use } from "react";
import type { Edit } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import type { SlotType } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { GridContext, type GridField } from "./context.js";
import { useDraft } from "./draft.js";

export interface ValueDialogProps {
  readonly field: GridField;
  readonly title: string;
  readonly action: string;
  readonly slotType: SlotType;
  readonly initialValue?: unknown;
  /** Turns the finished value into the edit to send. */
  editOf(value: unknown): Edit;
  onClose(): void;
  onDone?(result: unknown): void;
}

export function ValueDialog({ field: { handle }, slotType, initialValue, editOf, onDone, ...rest }: ValueDialogProps) {
  const { apply, DraftGrid } = use(GridContext);
  const draft = useDraft(handle.model, slotType, "", () => initialValue ?? blankOf(handle.model, slotType));
  const submit = async () => {
    const outcome = await apply(handle.commands(editOf(draft?.handle.value)));
    if (outcome.ok) onDone?.(outcome.result);
    return outcome;
  };
  return (
    <Dialog {...rest} onSubmit={submit}>
      <DraftGrid draft={draft} />
    </Dialog>
  );
}
