// Holds the text that is being typed into a field. The text is saved on Enter or when the field loses the focus, and
// stays in the field if it is refused or conflicts with a change to the file.
import {
  type ChangeEvent,
  type FocusEvent,
  type KeyboardEvent,
  type SyntheticEvent,
  use,
  useEffect,
  useReducer,
  useRef,
} from "react";
import { valueAt } from "../../runtime/format/data/paths.js";
import { areEqual, type Handle } from "../../tree/handle.js";
import { SessionContext } from "../session/hooks.js";
import type { Session } from "../session/session.js";
import type { Baseline } from "./baseline.js";
import { snapshotOf } from "./conflict.js";
import { ConflictNotice } from "./conflict-notice.js";
import { GridContext, type GridField } from "./context.js";
import { formatValue, parseInput } from "./text.js";

interface PendingText {
  readonly text: string;
  readonly baseline: Baseline;
  readonly isSending?: boolean;
  /** Why this very text was refused, and what the field had then. */
  readonly refusal?: { readonly reason: string; readonly saved: unknown };
}

/**
 * Returns `input`, the props for a text field, and `notice`, a refusal or a conflict to render beside it. A control
 * that supplies text itself, such as a slider, calls `setText` while it moves and `commit` at the end.
 */
export function useTextInput(field: GridField, handle: Handle = field.handle, label = field.label) {
  const { isFromSources, hasMethods: isOfGame } = use(GridContext);
  const session = use(SessionContext) as Session;
  // One gesture may fire several events before the next render, so handlers read the state from a ref.
  const state = useRef<{ pending?: PendingText | undefined; saves: number; hasFocus?: boolean; isGone?: boolean }>({
    saves: 0,
  }).current;
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const setPending = (pending: PendingText | undefined) => {
    state.pending = pending;
    redraw();
  };
  const discard = () => setPending(undefined);
  const { pending } = state;
  const { value, isMixed } = handle;
  const shown = value === null ? "" : formatValue(value);
  // A browser's field turns every line end into LF, so CRLF is put back if the value had it.
  const withLineEnds = (text: string) => (shown.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text);
  // A draft's shown values change with its parent, so there typed text counts even if it equals what is shown.
  const isOfDraft = !isFromSources && !isOfGame;
  // A mixed field starts empty, so empty text is no edit there.
  const isEdit = (text: string) => withLineEnds(text) !== shown || state.saves > 0 || (isOfDraft && text !== "");
  const savedNow = () => [
    handle.origin?.kind,
    handle.value,
    snapshotOf(isFromSources ? session.sources : undefined, handle).map(({ whole, path }) => valueAt(whole, path)),
  ];

  const change = pending && state.saves === 0 && isEdit(pending.text) ? pending.baseline.change : undefined;
  // Refused text goes once the value is changed in another way. A game's values may never rest, so there it stays for
  // as long as the user is in the field.
  const isMended =
    !!pending?.refusal &&
    !isOfDraft &&
    change !== "order" &&
    !(isOfGame && state.hasFocus) &&
    !areEqual(pending.refusal.saved, savedNow());
  useEffect(() => void (isMended && state.pending === pending && discard()));
  const conflict = isMended ? undefined : change;

  // A field can vanish with its text, as when the user goes to another asset or its file gets an error.
  const reportUnsaved = (text: string, reason: string | undefined) => {
    const [first, ...others] = snapshotOf(undefined, handle);
    const assets = `${first?.id}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    if (!isOfDraft)
      session.reportUnsaved(
        `${label} of ${assets} was not saved. It was to be: ${text}${reason ? ` (${reason})` : ""}`,
      );
  };
  const onUnmount = useRef(() => {});
  onUnmount.current = () => {
    const last = state.pending;
    state.isGone = true;
    if (last && !last.isSending && isEdit(last.text)) reportUnsaved(last.text, last.refusal?.reason);
  };
  useEffect(() => () => onUnmount.current(), []);

  const commit = async () => {
    if (!state.pending || state.pending.isSending) return;
    const { text, baseline } = state.pending;
    if (!isEdit(text)) return discard();
    // While an edit is being saved, the change may be that edit's, so the baseline decides when its turn comes.
    if (baseline.change && session.pendingWrites === 0) return;
    const refuse = (reason: string) => setPending({ text, baseline, refusal: { reason, saved: savedNow() } });
    const parsed = parseInput(withLineEnds(text), handle);
    if ("error" in parsed) return refuse(parsed.error);
    const sent = { text, baseline, isSending: true };
    state.saves += 1;
    setPending(sent);
    const outcome = await baseline.save(() =>
      handle.commands(parsed.value === undefined ? { op: "revert" } : { op: "set", value: parsed.value }),
    );
    state.saves -= 1;
    if (state.pending !== sent) redraw();
    else if (outcome.ok) discard();
    else if (state.isGone) reportUnsaved(text, outcome.reason);
    else if (baseline.change) setPending({ text, baseline });
    else refuse(outcome.reason);
  };
  const overwrite = () => {
    if (pending) setPending({ text: pending.text, baseline: field.baselineOf(handle) });
    void commit();
  };
  const input = {
    value: pending?.text ?? shown,
    placeholder: isMixed ? "mixed" : value === null ? "null" : value === undefined ? "not set" : "",
    readOnly: field.isReadOnly,
    spellCheck: false,
    "aria-label": label,
    "aria-invalid": !!pending?.refusal || !!conflict,
    "data-typing": pending && !pending.isSending ? "" : undefined,
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      field.setError(undefined);
      setPending({ text: target.value, baseline: state.pending?.baseline ?? field.baselineOf(handle) });
    },
    // React reports no change when a value is typed over itself.
    onInput({ currentTarget }: SyntheticEvent<HTMLInputElement | HTMLTextAreaElement>) {
      if (isOfDraft && !state.pending) setPending({ text: currentTarget.value, baseline: field.baselineOf(handle) });
    },
    onFocus() {
      state.hasFocus = true;
    },
    onBlur({ target }: FocusEvent) {
      // A field keeps the focus when the user turns to another window, and its text may be half typed then.
      state.hasFocus = document.activeElement === target;
      if (!state.hasFocus && !state.pending?.refusal) void commit();
    },
    onKeyDown(event: KeyboardEvent) {
      const isNewLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
      if (event.key === "Enter" && !isNewLine && !event.nativeEvent.isComposing) void commit();
      if (event.key !== "Escape" || !state.pending) return;
      event.preventDefault();
      discard();
    },
  };
  const notice = conflict ? (
    <ConflictNotice change={conflict} handle={handle}>
      <button type="button" onClick={overwrite}>
        {conflict === "order" ? "Put mine here" : "Use mine"}
      </button>
      <button type="button" onClick={discard}>
        Keep the {isFromSources ? "file" : "game"}'s
      </button>
    </ConflictNotice>
  ) : (
    pending?.refusal && (
      <p className="fault" role="alert">
        {pending.refusal.reason}
      </p>
    )
  );
  const setText = (text: string) => setPending({ text, baseline: state.pending?.baseline ?? field.takeGesture() });
  return { input, notice, hasConflict: !!conflict, commit, setText };
}
