// The dialog in which a new value is filled in. A value may need several fields before its schema accepts it, so it is
// edited as a draft and sent whole.
import type { Edit } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import type { SlotType } from "../../tree/types.js";
import { useDraft } from "./draft.js";
import { FieldDialog, type FieldDialogProps } from "./field-dialog.js";

interface Props extends FieldDialogProps {
  readonly slotType: SlotType;
  readonly initialValue?: unknown;
  /** Turns the finished value into the edit to send. */
  editOf(value: unknown): Edit;
}

export function ValueDialog({ slotType, initialValue, editOf, ...rest }: Props) {
  const { handle } = rest.field;
  const draft = useDraft(handle.model, slotType, "", () => initialValue ?? blankOf(handle.model, slotType));
  return <FieldDialog {...rest} draft={draft} commandsOf={(value) => handle.commands(editOf(value))} />;
}
