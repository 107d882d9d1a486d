// Holds the text that was typed into cells until it is saved. The user can go on typing meanwhile, and text that is
// refused stays in its cell.
import { useRef, useState } from "react";
import type { CommandResult } from "../../tree/commands.js";
import { useSession } from "../session/hooks.js";
import { commandsFor } from "./cells.js";
import type { Column } from "./columns.js";

export interface PendingEdit {
  readonly id: string;
  readonly column: Column;
  readonly text: string;
  readonly error?: string;
}

export function usePendingEdits() {
  const session = useSession();
  const [edits, setEdits] = useState<readonly PendingEdit[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const isAt = (id: string | undefined, column: Column | undefined) => (edit: PendingEdit) =>
    edit.id === id && edit.column.title === column?.title;
  const send = async ({ id, column, text }: PendingEdit): Promise<CommandResult> => {
    const [asset] = (await session.sources?.open(id)) ?? [];
    const commands = asset ? commandsFor(asset, column, text) : "the project is not open";
    if (typeof commands === "string") return { ok: false, reason: commands };
    return commands.length > 0 ? session.apply("sources", commands) : { ok: true };
  };
  const drop = (id: string | undefined, column: Column | undefined) =>
    setEdits((all) => all.filter((each) => !isAt(id, column)(each)));
  const save = (edit: PendingEdit) => {
    drop(edit.id, edit.column);
    setEdits((all) => [...all, edit]);
    queue.current = queue.current.then(async () => {
      const outcome = await send(edit).catch(({ message }: Error): CommandResult => ({ ok: false, reason: message }));
      if (!outcome.ok)
        session.showToast(`${edit.id} ${edit.column.title} = ${edit.text} was not saved: ${outcome.reason}`, true);
      const remaining = outcome.ok ? [] : [{ ...edit, error: outcome.reason }];
      setEdits((all) => all.flatMap((each) => (each === edit ? remaining : [each])));
    });
  };
  return {
    ids: edits.map(({ id }) => id),
    at: (id: string | undefined, column: Column | undefined) => edits.find(isAt(id, column)),
    save,
    drop,
  };
}
