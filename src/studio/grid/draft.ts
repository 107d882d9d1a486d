// Holds a draft: a value that is edited in a dialog, and is not saved anywhere until the dialog is submitted.
import { useEffect, useReducer, useState } from "react";
import type { Model } from "../../runtime/format/model.js";
import { DRAFT_ID, type DraftProvider, draftProvider } from "../../tree/draft.js";
import type { Handle } from "../../tree/handle.js";
import { Tree } from "../../tree/tree.js";
import type { SlotType } from "../../tree/types.js";

export interface DraftValue {
  /** The handle shows defaults and inherited values too. The provider's `written` gives the value to save. */
  readonly handle: Handle;
  readonly provider: DraftProvider;
  readonly version: string;
}

/** Makes a draft of the given type. The draft starts again from `initialValue` whenever `version` changes. */
export function useDraft(
  model: Model | undefined,
  slotType: SlotType | undefined,
  version: string,
  initialValue: () => unknown,
): DraftValue | undefined {
  const [draft, setDraft] = useState<DraftValue>();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  // The effect does not depend on which model it has, since a rebuild must not throw away what the user has typed.
  useEffect(() => {
    if (!model || !slotType) return;
    const provider = draftProvider(model, slotType, initialValue());
    void Tree.over(provider).then(async (tree) => {
      const [handle] = (await tree.open(DRAFT_ID)) as [Handle];
      tree.onChange(redraw);
      setDraft({ handle, provider, version });
    });
  }, [version, !model]);
  return draft;
}
