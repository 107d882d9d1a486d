// The field over the cell that is being edited. It stays, and says why, while its text cannot be read.
import { useEffect, useRef, useState } from "react";
import { valueAt } from "../../runtime/format/data/paths.js";
import { areEqual, type Handle, handleAt } from "../../tree/handle.js";
import { textOf } from "../grid/text.js";
import { commandsFor } from "./cells.js";
import type { Column } from "./columns.js";

export type CellMove = readonly [rows: number, columns: number];

interface Props {
  readonly id: string;
  /** Undefined until it has been read, which quick typing does not wait for. */
  readonly asset: Handle | undefined;
  readonly column: Column;
  /** What was typed to begin with. */
  readonly text: string | undefined;
  /** The page's own edit of this cell is still on its way. */
  readonly isSaving: boolean;
  /** With the text to save, if any, and the step to the next cell, unless the focus has gone elsewhere. */
  onEnd(text: string | undefined, step: CellMove | undefined): void;
}

export function CellEditor({ id, asset, column, text: first, isSaving, onEnd }: Props) {
  const now = textOf(valueAt(asset?.value, column.path));
  const [shown] = useState(now);
  const base = useRef<unknown[]>(undefined);
  if (asset && (isSaving || !base.current)) base.current = writtenAt(asset, column);
  const isOver = useRef(false);
  const input = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(first ?? now);
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    const { current } = input;
    current?.focus();
    current?.setSelectionRange(first === undefined ? 0 : first.length, current.value.length);
  }, [first]);

  const end = (saved: string | undefined, step: CellMove | undefined) => {
    if (!isOver.current) onEnd(saved, step);
    isOver.current = true;
  };
  const refuse = (reason: string) => {
    setFault(reason);
    // Or what was meant for the next cell would be added to it.
    input.current?.setSelectionRange(0, text.length);
  };
  const commit = (step?: CellMove) => {
    if (first === undefined && text === shown) return end(undefined, step);
    if (!asset) return end(text, step);
    if (!areEqual(base.current, writtenAt(asset, column))) {
      base.current = writtenAt(asset, column);
      return refuse(
        `While you typed, the file changed this to ${now || "nothing"}. Enter uses yours, and Escape keeps the file's.`,
      );
    }
    const commands = commandsFor(asset, column, text);
    return typeof commands === "string" ? refuse(commands) : end(text, step);
  };
  return (
    <>
      <textarea
        ref={input}
        rows={1}
        aria-label={`${column.title} of ${id}`}
        aria-invalid={!!fault}
        data-typing=""
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setFault(undefined);
        }}
        onBlur={() => fault || isOver.current || commit()}
        onKeyDown={(event) => {
          const { key, shiftKey, nativeEvent } = event;
          if (!["Enter", "Tab", "Escape"].includes(key) || (key === "Enter" && shiftKey) || nativeEvent.isComposing)
            return;
          event.preventDefault();
          if (key === "Escape") end(undefined, [0, 0]);
          else commit(key === "Enter" ? [1, 0] : [0, shiftKey ? -1 : 1]);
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

/** What an edit would overwrite. A value that only follows its parent's is nobody's work. */
function writtenAt(asset: Handle, { path }: Column): unknown[] {
  const { origin, value } = handleAt(asset, path) ?? {};
  return origin?.kind !== "own" ? [] : origin.operator ? [origin.operator, origin.operand] : [value];
}
