// The field over the cell that is being edited. It stays, and says why, while its text is refused.
import { useEffect, useRef, useState } from "react";
import { valueAt } from "../../runtime/values.js";
import type { Handle } from "../../tree/handle.js";
import { textOf } from "../grid/text.js";
import { useSession } from "../session/hooks.js";
import { commandsFor } from "./cells.js";
import type { Column } from "./columns.js";

interface Props {
  readonly asset: Handle;
  readonly column: Column;
  /** What was typed to begin with. */
  readonly text: string | undefined;
  /** With the step to the next cell. */
  onEnd(step?: readonly [number, number]): void;
}

export function CellEditor({ asset, column, text: first, onEnd }: Props) {
  const session = useSession();
  const now = textOf(valueAt(asset.value, column.path));
  const base = useRef(now);
  const isBusy = useRef(false);
  const input = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(first ?? now);
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    const { current } = input;
    current?.focus();
    current?.setSelectionRange(first === undefined ? 0 : first.length, current.value.length);
  }, [first]);

  const commit = async (step?: readonly [number, number]) => {
    if (isBusy.current) return;
    if (text === base.current) return onEnd(step);
    if (now !== base.current) {
      base.current = now;
      return setFault(
        `While you typed, the file changed this to ${now || "nothing"}. Enter uses yours, and Escape keeps the file's.`,
      );
    }
    const commands = commandsFor(asset, column, text);
    if (typeof commands === "string") return setFault(commands);
    isBusy.current = true;
    const outcome = commands.length > 0 ? await session.apply("sources", commands) : ({ ok: true } as const);
    if (outcome.ok) return onEnd(step);
    isBusy.current = false;
    if (input.current) setFault(outcome.reason);
    else session.tell(`${asset.name} was not saved: ${outcome.reason}`, true);
  };
  return (
    <>
      <textarea
        ref={input}
        rows={1}
        aria-label={`${column.title} of ${asset.name}`}
        aria-invalid={!!fault}
        data-typing=""
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setFault(undefined);
        }}
        onBlur={() => fault || commit()}
        onKeyDown={(event) => {
          if (
            !["Enter", "Tab", "Escape"].includes(event.key) ||
            (event.key === "Enter" && event.shiftKey) ||
            event.nativeEvent.isComposing
          )
            return;
          event.preventDefault();
          if (event.key !== "Escape") return void commit(event.key === "Enter" ? [1, 0] : [0, event.shiftKey ? -1 : 1]);
          isBusy.current = true;
          onEnd();
        }}
      />
      {fault && (
        <p className="fault" role="alert">
          {fault}
        </p>
      )}
    </>
  );
}
