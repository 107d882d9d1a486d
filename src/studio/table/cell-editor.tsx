// The text field over the cell that is being edited. If its text cannot be parsed, the field stays open and shows why.
import { useEffect, useRef, useState } from "react";
import { valueAt } from "../../runtime/format/data/paths.js";
import { areEqual, type Handle, handleAt } from "../../tree/handle.js";
import { formatValue } from "../grid/text.js";
import { commandsFor } from "./cells.js";
import type { Column } from "./columns.js";

export type CellMove = readonly [rows: number, columns: number];

interface Props {
  readonly id: string;
  /** The row's asset. It is undefined until it has been read, since fast typing does not wait for that. */
  readonly asset: Handle | undefined;
  readonly column: Column;
  /** The text that the edit begins with, such as the key that opened it. If undefined, the cell's value is used. */
  readonly text: string | undefined;
  /** Whether an earlier edit of this cell is still being saved. The change that it makes is no conflict. */
  readonly isSaving: boolean;
  /**
   * Ends the edit. `text` is undefined if there is nothing to save, and `step` is undefined if the focus has already
   * left the table.
   */
  onEnd(text: string | undefined, step: CellMove | undefined): void;
}

export function CellEditor({ id, asset, column, text: initialText, isSaving, onEnd }: Props) {
  const currentText = formatValue(valueAt(asset?.value, column.path));
  const [textAtStart] = useState(currentText);
  const base = useRef<unknown[]>(undefined);
  if (asset && (isSaving || !base.current)) base.current = writtenAt(asset, column);
  const hasEnded = useRef(false);
  const input = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(initialText ?? currentText);
  const [error, setError] = useState<string>();
  useEffect(() => {
    const { current } = input;
    current?.focus();
    current?.setSelectionRange(initialText === undefined ? 0 : initialText.length, current.value.length);
  }, [initialText]);

  const end = (saved: string | undefined, step: CellMove | undefined) => {
    if (!hasEnded.current) onEnd(saved, step);
    hasEnded.current = true;
  };
  const refuse = (reason: string) => {
    setError(reason);
    // The text is selected, or keys that were meant for the next cell would be appended to it.
    input.current?.setSelectionRange(0, text.length);
  };
  const commit = (step?: CellMove) => {
    if (initialText === undefined && text === textAtStart) return end(undefined, step);
    if (!asset) return end(text, step);
    if (!areEqual(base.current, writtenAt(asset, column))) {
      base.current = writtenAt(asset, column);
      return refuse(
        `While you typed, the file changed this to ${currentText || "nothing"}. Enter uses yours, and Escape keeps the file's.`,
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
        aria-invalid={!!error}
        data-typing=""
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setError(undefined);
        }}
        onBlur={() => error || hasEnded.current || commit()}
        onKeyDown={(event) => {
          const { key, shiftKey, nativeEvent } = event;
          if (!["Enter", "Tab", "Escape"].includes(key) || (key === "Enter" && shiftKey) || nativeEvent.isComposing)
            return;
          event.preventDefault();
          if (key === "Escape") end(undefined, [0, 0]);
          else commit(key === "Enter" ? [1, 0] : [0, shiftKey ? -1 : 1]);
        }}
      />
      {error && (
        <p className="fault" role="alert">
          {error}
        </p>
      )}
    </>
  );
}

/**
 * Returns what the asset itself writes in the cell, which an edit would overwrite. An inherited value gives nothing, so
 * a change to the parent is no conflict.
 */
function writtenAt(asset: Handle, { path }: Column): unknown[] {
  const { origin, value } = handleAt(asset, path) ?? {};
  return origin?.kind !== "own" ? [] : origin.operator ? [origin.operator, origin.operand] : [value];
}
