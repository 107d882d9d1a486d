// A grid over a value that is not saved anywhere yet.
import { useEffect, useReducer, useState } from "react";
import type { Model } from "../../runtime/format/model.js";
import { DRAFT, draftProvider } from "../../tree/draft.js";
import type { Handle } from "../../tree/handle.js";
import { Tree } from "../../tree/tree.js";
import type { Described } from "../../tree/types.js";
import { Grid } from "./grid.js";

export interface NewValueForm {
  readonly handle: Handle;
  readonly version: string;
}

/** It starts again from `first` when `version` changes. */
export function useDraft(
  model: Model | undefined,
  place: Described | undefined,
  version: string,
  first: () => unknown,
): NewValueForm | undefined {
  const [draft, setDraft] = useState<NewValueForm>();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  // A new model must not throw away what is typed.
  useEffect(() => {
    if (!model || !place) return;
    void Tree.over(draftProvider(model, place, first())).then(async (tree) => {
      const [handle] = (await tree.open(DRAFT)) as [Handle];
      tree.onChange(redraw);
      setDraft({ handle, version });
    });
  }, [version, !model]);
  return draft;
}

export function DraftGrid({ draft, hidden }: { draft: NewValueForm | undefined; hidden?: string | undefined }) {
  return (
    draft && (
      <Grid
        key={draft.version}
        handle={draft.handle}
        hidden={hidden}
        apply={(commands) => draft.handle.apply(commands)}
      />
    )
  );
}
