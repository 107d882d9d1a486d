// The session, for components.
import { createContext, use, useEffect, useReducer, useRef, useState, useSyncExternalStore } from "react";
import type { StudioApi } from "../../server/studio/api.js";
import type { Handle } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import type { Query, Session } from "./session.js";

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext) as Session;
  useSyncExternalStore(session.subscribe, () => session.version);
  return session;
}

export interface Answer<Value> {
  /** The last one, until the next has come. */
  readonly value: Value | undefined;
  readonly fault: string | undefined;
  /** It answers this very query. */
  readonly isCurrent: boolean;
}

/** Asked again whenever the project changes. One question is under way at a time, so a slow answer makes no queue. */
export function useAnswer<Name extends Query>(
  name: Name,
  query: Parameters<StudioApi[Name]>[0] | undefined,
): Answer<ReturnType<StudioApi[Name]>> {
  const session = useSession();
  const [last, setLast] = useState<{
    text: string;
    generation: number;
    value?: ReturnType<StudioApi[Name]>;
    fault?: string;
  }>();
  const isAsking = useRef(false);
  const text = JSON.stringify([name, query]);
  const { generation } = session;
  useEffect(() => {
    if (query === undefined || isAsking.current || !session.socket.peer) return;
    if (last?.text === text && last.generation === generation) return;
    isAsking.current = true;
    const settle = (answer: { value?: ReturnType<StudioApi[Name]>; fault?: string }) => {
      isAsking.current = false;
      setLast({ text, generation, ...answer });
    };
    session.ask(name, query).then(
      (value) => settle({ value }),
      ({ message }: Error) => settle(session.socket.peer ? { fault: message } : { value: last?.value }),
    );
  });
  return { value: query === undefined ? undefined : last?.value, fault: last?.fault, isCurrent: last?.text === text };
}

const users = new WeakMap<Tree, Map<string, number>>();

/** Keeps the objects open for as long as they are shown. Each is undefined until it has been read. */
export function useHandles(tree: Tree | undefined, ids: readonly string[]): (Handle | undefined)[] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const handles = useRef(new Map<string, Handle | undefined>());
  const text = JSON.stringify(ids);
  useEffect(() => {
    if (!tree) return;
    const wanted = JSON.parse(text) as string[];
    const counts = users.get(tree) ?? new Map<string, number>();
    users.set(tree, counts);
    for (const id of wanted) counts.set(id, (counts.get(id) ?? 0) + 1);
    const open = () => {
      if (wanted.some((id) => !tree.handleOf(id))) tree.open(...wanted).then(redraw, () => setTimeout(open, 1000));
      else redraw();
    };
    open();
    const stop = tree.onChange(redraw);
    return () => {
      stop();
      const left = wanted.splice(0);
      // After the next effect, which mostly wants the same ones.
      setTimeout(() => {
        for (const id of left) if (counts.set(id, (counts.get(id) ?? 1) - 1).get(id) === 0) tree.release(id);
      });
    };
  }, [tree, text]);
  const known = handles.current;
  handles.current = new Map(ids.map((id) => [id, tree?.handleOf(id) && (known.get(id) ?? tree.handleOf(id))]));
  return [...handles.current.values()];
}
