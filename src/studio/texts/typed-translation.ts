// Holds a translation that is being typed, and saves it. As in the grid's fields, the text stays if it is refused, or
// if the file changes the translation or its source text meanwhile.
import { useEffect, useReducer, useRef } from "react";
import type { TextRow, TranslateCommand, TranslationCell } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { useSession } from "../session/hooks.js";

interface Typed {
  readonly text: string;
  /** The translation that the text is to replace. */
  readonly expected: string;
  /** The source text that the field was showing when the typing began. */
  readonly typedFor: Pick<TextRow, "context" | "source">;
  readonly isSending?: boolean;
  readonly refusal?: string;
}

interface TypingState {
  typed?: Typed | undefined;
  cell: TranslationCell;
  /** What was last saved, which counts in place of the outdated cell until a new one comes. */
  saved?: { readonly translation: string; readonly over: TranslationCell };
  isGone?: boolean;
}

export function useTypedTranslation({ context, source }: TextRow, cell: TranslationCell) {
  const session = useSession();
  const { language } = cell;
  const label = `${context} in ${language}`;
  // One gesture may fire several events before the next render, so handlers read the state from a ref.
  const state = useRef<TypingState>({ cell }).current;
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const setTyped = (typed: Typed | undefined) => {
    state.typed = typed;
    redraw();
  };
  state.cell = cell;
  const translation = state.saved?.over === cell ? state.saved.translation : cell.translation;
  const isUnsaved = (typed: Typed | undefined): typed is Typed => !!typed && !typed.isSending;
  const reportUnsaved = ({ text, typedFor, refusal }: Typed) =>
    session.reportUnsaved(
      `${typedFor.context} in ${language} was not saved. It was to be: ${text}${refusal ? ` (${refusal})` : ""}`,
    );
  const onUnmount = useRef(() => {});
  onUnmount.current = () => {
    state.isGone = true;
    if (isUnsaved(state.typed) && state.typed.text !== translation) reportUnsaved(state.typed);
  };
  useEffect(() => () => onUnmount.current(), []);

  const send = async (text: string, expected: string, isForAll?: boolean) => {
    const typedFor = { context, source };
    const sent = { text, expected, typedFor, isSending: true };
    setTyped(sent);
    // A browser's field turns every line end into LF, so CRLF is put back if the source has it.
    const written = source.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
    const command: TranslateCommand = { context, source, language, translation: written, expected, isForAll };
    const outcome = await session.write("sources", `${label}: ${text}`, () =>
      session.socket.ask<CommandResult>("translate", command),
    );
    const refused = outcome.ok ? undefined : { text, expected, typedFor, refusal: outcome.reason };
    if (state.isGone) return void (refused && reportUnsaved(refused));
    if (!refused) state.saved = { translation: written, over: state.cell };
    if (state.typed === sent) setTyped(refused);
    else if (state.typed && !refused) setTyped({ ...state.typed, expected: written });
  };
  const { typed } = state;
  const isForOther = isUnsaved(typed) && (typed.typedFor.context !== context || typed.typedFor.source !== source);
  // A file that cannot be read shows no translations, which says nothing of whether this one has changed.
  const fileProblem = cell.status === "missing" ? cell.problem : undefined;
  const isOvertaken = isUnsaved(typed) && !fileProblem && session.pendingWrites === 0 && typed.expected !== translation;
  const hasConflict = isForOther || isOvertaken;
  return {
    label,
    fileProblem,
    text: typed?.text ?? translation,
    /** The text that is typed and not yet sent. */
    unsaved: isUnsaved(typed) ? typed : undefined,
    hasConflict: hasConflict && typed.text !== translation,
    /** The source text that the unsaved text was typed for, if the field now shows another. */
    formerSource: isForOther ? typed.typedFor.source : undefined,
    type(text: string) {
      const { expected = translation, typedFor = { context, source } } = state.typed ?? {};
      setTyped({ text, expected, typedFor });
    },
    discard: () => setTyped(undefined),
    commit(isForAll?: boolean) {
      const last = state.typed;
      if (!isUnsaved(last)) return;
      if (last.text === translation) setTyped(undefined);
      else if (!hasConflict) void send(last.text, last.expected, isForAll);
    },
    /** Saves what the field shows over what the file has now. For a stale translation, that confirms it. */
    confirm() {
      if (!state.typed?.isSending) void send(state.typed?.text ?? translation, translation);
    },
  };
}
