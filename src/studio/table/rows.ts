// Holds the ids of the table's rows. The page has the whole list, so it knows at once which assets a range stands for,
// and nothing that another page does can change that. Values are fetched only for the rows on the screen.
import { useEffect, useRef, useState } from "react";
import type { TableQuery } from "../../server/studio/api.js";
import { useSession } from "../session/hooks.js";

export interface Rows {
  readonly ids: readonly string[];
  /** The query that put the ids in their order. It lags behind the wanted query until that is answered. */
  readonly query?: TableQuery;
  readonly version?: string;
}

/** Fetches the rows. They are filtered and sorted anew only when `query` is another object, so no edit moves a row. */
export function useRows(query: TableQuery): { rows: Rows; error: string | undefined; isCurrent: boolean } {
  const session = useSession();
  const [last, setLast] = useState<{ rows: Rows; query?: TableQuery; generation?: number; error?: string }>({
    rows: { ids: [] },
  });
  const isAsking = useRef(false);
  const { generation } = session;
  const { rows } = last;
  useEffect(() => {
    // A sort waits for the edits that were made before it, so that it goes by their values.
    if (isAsking.current || !session.socket.peer || session.pendingWrites > 0) return;
    if (last.query === query && last.generation === generation) return;
    isAsking.current = true;
    const knownVersion = rows.query === query ? rows.version : undefined;
    const settle = (result: { rows: Rows; error?: string }) => {
      isAsking.current = false;
      setLast({ ...result, query, generation });
    };
    session.ask("table", { ...query, knownVersion }).then(
      (answer) => {
        if (!answer) return settle({ rows });
        const fresh: string[] = JSON.parse(answer.ids);
        const ids = knownVersion ? mergeRows(rows.ids, fresh, JSON.parse(answer.failingIds)) : fresh;
        settle({ rows: { ids, query, version: answer.version } });
      },
      ({ message }: Error) => settle(session.socket.peer ? { rows, error: message } : { rows }),
    );
  });
  return { rows, error: last.error, isCurrent: last.query === query };
}

/**
 * Updates the shown rows after assets were added or removed. A row keeps its place even if an edit has made it sort
 * elsewhere or fail the filter. A new row goes after the one that precedes it in the `fresh` order.
 */
function mergeRows(shown: readonly string[], fresh: readonly string[], failing: readonly string[]): string[] {
  const wasShown = new Set(shown);
  const addedAfter = new Map<string | undefined, string[]>();
  let previous: string | undefined;
  for (const id of fresh) {
    if (wasShown.has(id)) previous = id;
    else if (!addedAfter.get(previous)?.push(id)) addedAfter.set(previous, [id]);
  }
  const existing = new Set(fresh.concat(failing));
  const kept = shown.filter((id) => existing.has(id));
  return (addedAfter.get(undefined) ?? []).concat(kept.flatMap((id) => [id, ...(addedAfter.get(id) ?? [])]));
}
