// Holds the text that is being typed into a field. The text is saved on Enter or when the field loses the focus, and
// stays in the field if it is refused or conflicts with a change to the file.
import { type ChangeEvent, type KeyboardEvent, use, useEffect, useRef, useState } from "react";
import type { Handle } from "../../tree/handle.js";
import { SessionContext } from "../session/hooks.js";
import { changeBetween, type FieldSnapshot, snapshotOf } from "./conflict.js";
import { GridContext, type GridField } from "./context.js";
import { formatValue, parseInput } from "./text.js";

interface PendingText {
  readonly text: string;
  /** The field's state when the typing began. */
  readonly base: FieldSnapshot;
  /** Whether this very text has been submitted and refused. */
  readonly isRefused?: boolean;
}

/**
 * Returns `input`, the props for a text field; `conflict`, a notice to render beside it; and `commit` and `setText`,
 * for controls such as sliders that supply text themselves.
 */
export function useTextInput(field: GridField, handle: Handle = field.handle, label = field.label) {
  const { isFromSources } = use(GridContext);
  const session = use(SessionContext);
  const [pending, setPending] = useState<PendingText>();
  const [sending, setSending] = useState(0);
  const { value, isMixed } = handle;
  const shown = value === null ? "" : formatValue(value);
  const takeSnapshot = () => snapshotOf(isFromSources ? session?.sources : undefined, handle);
  const change =
    pending && sending === 0 && pending.text !== shown ? changeBetween(pending.base, takeSnapshot()) : undefined;
  const hasConflict = !!pending && !!change;

  // A field can vanish while it has unsaved text, as when its file gets an error. A toast then shows the text.
  const unsaved = useRef<string | undefined>(undefined);
  unsaved.current =
    isFromSources && sending === 0 && !pending?.isRefused && pending?.text !== shown ? pending?.text : undefined;
  useEffect(
    () => () =>
      void (
        unsaved.current !== undefined &&
        session?.showToast(`${label} was not saved. It was to be: ${unsaved.current}`, true)
      ),
    [session, label],
  );

  const discard = () => {
    setPending(undefined);
    field.setError(undefined);
  };
  // Refused text is dropped once the value equals it after all, as when an unsent edit is saved later.
  const isAlreadySaved = !!pending?.isRefused && pending.text === shown && !isMixed;
  useEffect(() => void (isAlreadySaved && discard()));
  const commit = async (text: string) => {
    if (text === shown && !isMixed) return discard();
    // A browser's field turns every line end into LF, so CRLF is put back if the value had it.
    const parsed = parseInput(shown.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text, handle);
    setPending({ text, base: takeSnapshot(), isRefused: "error" in parsed });
    if ("error" in parsed) return field.setError(parsed.error);
    setSending((count) => count + 1);
    const isSaved = await field.send(
      handle.commands(parsed.value === undefined ? { op: "revert" } : { op: "set", value: parsed.value }),
    );
    setSending((count) => count - 1);
    setPending(
      (now) =>
        now &&
        (now.text !== text ? { ...now, base: takeSnapshot() } : isSaved ? undefined : { ...now, isRefused: true }),
    );
  };
  const input = {
    value: pending?.text ?? shown,
    placeholder: isMixed ? "mixed" : value === null ? "null" : value === undefined ? "not set" : "",
    readOnly: field.isReadOnly,
    spellCheck: false,
    "aria-label": label,
    "aria-invalid": !!pending?.isRefused || hasConflict,
    "data-typing": pending ? "" : undefined,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setPending({ text: target.value, base: pending?.base ?? takeSnapshot() }),
    onBlur() {
      if (!pending || pending.isRefused || hasConflict || sending > 0) return;
      // A mixed field starts empty, so emptying it again counts as no edit.
      if (isMixed && pending.text === "") discard();
      else void commit(pending.text);
    },
    onKeyDown(event: KeyboardEvent) {
      const isNewLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
      if (event.key === "Enter" && !isNewLine && pending && !hasConflict && !event.nativeEvent.isComposing)
        void commit(pending.text);
      if (event.key !== "Escape" || !pending) return;
      event.preventDefault();
      discard();
    },
  };
  const conflict = hasConflict && (
    <p className="conflict" role="alert">
      <span>
        While you typed,{" "}
        {change === "order" ? (
          <>
            the file changed this list, so <b>this may be another item</b>
          </>
        ) : isMixed ? (
          "a file changed one of these values"
        ) : (
          <>
            the file changed this to <b>{shown || "nothing"}</b>
          </>
        )}
        .
      </span>
      <button type="button" onClick={() => commit(pending.text)}>
        {change === "order" ? "Put mine here" : "Use mine"}
      </button>
      <button type="button" onClick={discard}>
        Keep the file's
      </button>
    </p>
  );
  const setText = (text: string) => setPending({ text, base: takeSnapshot() });
  return { input, conflict, commit, setText };
}
