// The form for a value that is made apart from its place.
import { use } from "react";
import type { Edit } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import type { Described } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { GridContext, type GridField } from "./context.js";
import { DraftGrid, useDraft } from "./draft.js";

export interface ValueDialogProps {
  readonly field: GridField;
  readonly title: string;
  readonly action: string;
  readonly place: Described;
  readonly first?: unknown;
  editOf(value: unknown): Edit;
  onClose(): void;
  onDone?(result: unknown): void;
}

/** A new value may need several fields before its schema takes it, so it is made apart, and sent whole. */
export function ValueDialog({ field: { handle }, place, first, editOf, onDone, ...rest }: ValueDialogProps) {
  const { apply } = use(GridContext);
  const draft = useDraft(handle.model, place, "", () => first ?? blankOf(handle.model, place));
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
