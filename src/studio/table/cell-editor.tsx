// The text field over the cell that is being edited. If its text is refused, the field stays open and shows why.
import { useLayoutEffect, useRef, useState } from "react";
import type { OpenEdit, Typing } from "./typing.js";

export type CellMove = readonly [rows: number, columns: number];

interface Props {
  readonly edit: OpenEdit;
  readonly typing: Typing;
  /** Is called when a key has closed the editor, with the move that the cursor should make. */
  onClose(step: CellMove): void;
}

export function CellEditor({ edit: { id, column, text, isTyped, error }, typing, onClose }: Props) {
  const input = useRef<HTMLTextAreaElement>(null);
  // The field takes the focus before the next key can arrive.
  useLayoutEffect(() => {
    input.current?.focus({ preventScroll: true });
    input.current?.setSelectionRange(isTyped && !error ? text.length : 0, text.length);
  }, []);
  // The field may have been scrolled away, and its message opens towards the middle so that no edge cuts it off.
  const [placement, setPlacement] = useState("");
  useLayoutEffect(() => {
    if (!error || !input.current) return;
    input.current.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { left, top } = input.current.getBoundingClientRect();
    setPlacement(`${left > innerWidth / 2 ? "leftward" : ""} ${top > (innerHeight * 2) / 3 ? "above" : ""}`);
  }, [error]);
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
        onChange={({ target }) => typing.change(target.value)}
        onKeyDown={(event) => {
          const { key, shiftKey, repeat, nativeEvent } = event;
          if (!["Enter", "Tab", "Escape"].includes(key) || (key === "Enter" && shiftKey) || nativeEvent.isComposing)
            return;
          event.preventDefault();
          // A key that is held down must not answer the question that its first press raised.
          if (repeat) return;
          if (key === "Escape") {
            typing.cancel();
            onClose([0, 0]);
          } else if (typing.confirm()) onClose(key === "Enter" ? [1, 0] : [0, shiftKey ? -1 : 1]);
          // Refused text is selected, or keys that were meant for the next cell would be appended to it.
          else input.current?.select();
        }}
      />
      {error && (
        <p className={`fault ${placement}`} role="alert">
          {error}
        </p>
      )}
    </>
  );
}
