// The React hooks through which components read the session, query the watcher and keep objects open.
import { createContext, use, useEffect, useReducer, useRef, useState, useSyncExternalStore } from "react";
import type { StudioApi } from "../../server/studio/api.js";
import type { Handle } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import { keepOpen } from "./open-objects.js";
import type { QueryName, Session } from "./session.js";

export const SessionContext = createContext<Session | undefined>(undefined);

/** Returns the session, and renders the component again whenever the session changes. */
export function useSession(): Session {
  const session = use(SessionContext) as Session;
  useSyncExternalStore(session.subscribe, () => session.version);
  return session;
}

export interface QueryResult<Value> {
  /** The latest result. It stays while the next query is under way, so that the view does not flicker. */
  readonly value: Value | undefined;
  readonly error: string | undefined;
  /** Whether the result is for the current query, and not an earlier one. */
  readonly isCurrent: boolean;
  /** Whether the project may have changed since the result was asked for. */
  readonly isOutdated: boolean;
}

/**
 * Sends a query to the watcher, and sends it again whenever the project changes. An undefined query is not sent. Only
 * one request is under way at a time, so a slow result builds no queue.
 */
export function useQuery<Name extends QueryName>(
  name: Name,
  query: Parameters<StudioApi[Name]>[0] | undefined,
): QueryResult<ReturnType<StudioApi[Name]>> {
  const session = useSession();
  const [last, setLast] = useState<{
    queryKey: string;
    generation: number;
    value?: ReturnType<StudioApi[Name]>;
    error?: string;
  }>();
  const isPending = useRef(false);
  const queryKey = JSON.stringify([name, query]);
  const { generation } = session;
  useEffect(() => {
    if (query === undefined || isPending.current || !session.socket.peer) return;
    if (last?.queryKey === queryKey && last.generation === generation) return;
    isPending.current = true;
    const settle = (result: { value?: ReturnType<StudioApi[Name]>; error?: string }) => {
      isPending.current = false;
      setLast({ queryKey, generation, ...result });
    };
    session.ask(name, query).then(
      (value) => settle({ value }),
      ({ message }: Error) => settle(session.socket.peer ? { error: message } : { value: last?.value }),
    );
  });
  return {
    value: query === undefined ? undefined : last?.value,
    error: last?.error,
    isCurrent: last?.queryKey === queryKey,
    isOutdated: last?.generation !== generation,
  };
}

/** Keeps objects open in the tree while the component shows them. A handle is undefined until its object is read. */
export function useHandles(tree: Tree | undefined, ids: readonly string[]): (Handle | undefined)[] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const handles = useRef(new Map<string, Handle | undefined>());
  const idsKey = JSON.stringify(ids);
  useEffect(() => {
    if (!tree) return;
    const wanted = JSON.parse(idsKey) as string[];
    const release = keepOpen(tree, [...wanted]);
    const open = () => {
      if (wanted.some((id) => !tree.handleOf(id))) tree.open(...wanted).then(redraw, () => setTimeout(open, 1000));
      else redraw();
    };
    open();
    const stop = tree.onChange(redraw);
    return () => {
      stop();
      wanted.length = 0;
      release();
    };
  }, [tree, idsKey]);
  const previous = handles.current;
  handles.current = new Map(ids.map((id) => [id, tree?.handleOf(id) && (previous.get(id) ?? tree.handleOf(id))]));
  return [...handles.current.values()];
}
