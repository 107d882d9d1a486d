// Text that is being typed into a field. It is saved on Enter or on leaving, and kept for as long as it is refused.
import { type ChangeEvent, type KeyboardEvent, use, useEffect, useRef, useState } from "react";
import { areEqual, type Handle } from "../../tree/handle.js";
import { SessionContext } from "../session/hooks.js";
import { type Field, GridContext } from "./context.js";
import { read, textOf } from "./text.js";

interface Typed {
  readonly text: string;
  /** The value that was there when the typing began. */
  readonly base: unknown;
  /** It has been tried as it is. */
  readonly isRefused?: boolean;
}

export function useEntry(field: Field, handle: Handle = field.handle, label = field.label) {
  const { isOfSources } = use(GridContext);
  const session = use(SessionContext);
  const [typed, setTyped] = useState<Typed>();
  const [sending, setSending] = useState(0);
  const { value, isMixed } = handle;
  const shown = value === null ? "" : textOf(value);
  const hasConflict = !!isOfSources && !!typed && sending === 0 && typed.text !== shown && !areEqual(typed.base, value);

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
    const reading = read(text, handle);
    setTyped({ text, base: value, isRefused: "fault" in reading });
    if ("fault" in reading) return field.setFault(reading.fault);
    setSending((count) => count + 1);
    const isDone = await field.send(
      handle.commands(reading.value === undefined ? { op: "revert" } : { op: "set", value: reading.value }),
    );
    setSending((count) => count - 1);
    setTyped(
      (now) =>
        now && (now.text !== text ? { ...now, base: handle.value } : isDone ? undefined : { ...now, isRefused: true }),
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
      setTyped({ text: target.value, base: typed ? typed.base : value }),
    onBlur: () => void (typed && !typed.isRefused && !hasConflict && sending === 0 && commit(typed.text)),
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
        While you typed, the file changed this to <b>{shown || "nothing"}</b>.
      </span>
      <button type="button" onClick={() => commit(typed.text)}>
        Use mine
      </button>
      <button type="button" onClick={discard}>
        Keep the file's
      </button>
    </p>
  );
  const type = (text: string) => setTyped({ text, base: value });
  return { input, conflict, commit, type };
}
