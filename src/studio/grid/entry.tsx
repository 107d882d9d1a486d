// Text that is being typed into a field. It is saved on Enter or on leaving, and kept for as long as it is refused.
import { type ChangeEvent, type KeyboardEvent, use, useEffect, useRef, useState } from "react";
import type { Handle } from "../../tree/handle.js";
import { SessionContext } from "../session/hooks.js";
import { changeBetween, type Sighting, sightingOf } from "./conflict.js";
import { GridContext, type GridField } from "./context.js";
import { read, textOf } from "./text.js";

interface Typed {
  readonly text: string;
  /** What was there when the typing began. */
  readonly base: Sighting;
  /** It has been tried as it is. */
  readonly isRefused?: boolean;
}

export function useEntry(field: GridField, handle: Handle = field.handle, label = field.label) {
  const { isOfSources } = use(GridContext);
  const session = use(SessionContext);
  const [typed, setTyped] = useState<Typed>();
  const [sending, setSending] = useState(0);
  const { value, isMixed } = handle;
  const shown = value === null ? "" : textOf(value);
  const sighting = () => sightingOf(isOfSources ? session?.sources : undefined, handle);
  const change = typed && sending === 0 && typed.text !== shown ? changeBetween(typed.base, sighting()) : undefined;
  const hasConflict = !!typed && !!change;

  // What was typed must not go unseen with its field, as when the file gets an error.
  const unsaved = useRef<string | undefined>(undefined);
  unsaved.current =
    isOfSources && sending === 0 && !typed?.isRefused && typed?.text !== shown ? typed?.text : undefined;
  useEffect(
    () => () =>
      void (
        unsaved.current !== undefined && session?.tell(`${label} was not saved. It was to be: ${unsaved.current}`, true)
      ),
    [session, label],
  );

  const discard = () => {
    setTyped(undefined);
    field.setFault(undefined);
  };
  // It has come about after all, as when an unsent edit is saved.
  const isMet = !!typed?.isRefused && typed.text === shown && !isMixed;
  useEffect(() => void (isMet && discard()));
  const commit = async (text: string) => {
    if (text === shown && !isMixed) return discard();
    // A browser's field gives every line end as LF.
    const reading = read(shown.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text, handle);
    setTyped({ text, base: sighting(), isRefused: "fault" in reading });
    if ("fault" in reading) return field.setFault(reading.fault);
    setSending((count) => count + 1);
    const isDone = await field.send(
      handle.commands(reading.value === undefined ? { op: "revert" } : { op: "set", value: reading.value }),
    );
    setSending((count) => count - 1);
    setTyped(
      (now) =>
        now && (now.text !== text ? { ...now, base: sighting() } : isDone ? undefined : { ...now, isRefused: true }),
    );
  };
  const input = {
    value: typed?.text ?? shown,
    placeholder: isMixed ? "mixed" : value === null ? "null" : value === undefined ? "not set" : "",
    readOnly: field.isLocked,
    spellCheck: false,
    "aria-label": label,
    "aria-invalid": !!typed?.isRefused || hasConflict,
    "data-typing": typed ? "" : undefined,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setTyped({ text: target.value, base: typed?.base ?? sighting() }),
    onBlur() {
      if (!typed || typed.isRefused || hasConflict || sending > 0) return;
      // A mixed field that is emptied again looks untouched.
      if (isMixed && typed.text === "") discard();
      else void commit(typed.text);
    },
    onKeyDown(event: KeyboardEvent) {
      const isNewLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
      if (event.key === "Enter" && !isNewLine && typed && !hasConflict && !event.nativeEvent.isComposing)
        void commit(typed.text);
      if (event.key !== "Escape" || !typed) return;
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
      <button type="button" onClick={() => commit(typed.text)}>
        {change === "order" ? "Put mine here" : "Use mine"}
      </button>
      <button type="button" onClick={discard}>
        Keep the file's
      </button>
    </p>
  );
  const type = (text: string) => setTyped({ text, base: sighting() });
  return { input, conflict, commit, type };
}
