// Text that has been typed into cells, until it is saved. Typing goes on meanwhile, and refused text stays in its cell.
import { useRef, useState } from "react";
import type { CommandResult } from "../../tree/commands.js";
import { useSession } from "../session/hooks.js";
import { commandsFor } from "./cells.js";
import type { Column } from "./columns.js";

export interface Entry {
  readonly id: string;
  readonly column: Column;
  readonly text: string;
  readonly fault?: string;
}

export function useEntries() {
  const session = useSession();
  const [entries, setEntries] = useState<readonly Entry[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const isAt = (id: string | undefined, column: Column | undefined) => (entry: Entry) =>
    entry.id === id && entry.column.title === column?.title;
  const send = async ({ id, column, text }: Entry): Promise<CommandResult> => {
    const [asset] = (await session.sources?.open(id)) ?? [];
    const commands = asset ? commandsFor(asset, column, text) : "the project is not open";
    if (typeof commands === "string") return { ok: false, reason: commands };
    return commands.length > 0 ? session.apply("sources", commands) : { ok: true };
  };
  const drop = (id: string | undefined, column: Column | undefined) =>
    setEntries((all) => all.filter((each) => !isAt(id, column)(each)));
  const save = (entry: Entry) => {
    drop(entry.id, entry.column);
    setEntries((all) => [...all, entry]);
    queue.current = queue.current.then(async () => {
      const outcome = await send(entry).catch(({ message }: Error): CommandResult => ({ ok: false, reason: message }));
      if (!outcome.ok)
        session.tell(`${entry.id} ${entry.column.title} = ${entry.text} was not saved: ${outcome.reason}`, true);
      const left = outcome.ok ? [] : [{ ...entry, fault: outcome.reason }];
      setEntries((all) => all.flatMap((each) => (each === entry ? left : [each])));
    });
  };
  return {
    ids: entries.map(({ id }) => id),
    at: (id: string | undefined, column: Column | undefined) => entries.find(isAt(id, column)),
    save,
    drop,
  };
}
