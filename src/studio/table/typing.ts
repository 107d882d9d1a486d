// Holds the text that the user types into cells, from the first key until it is saved. The text is kept here by asset
// and column, and not in the cell's component, so scrolling and sorting cannot lose it. It is saved only on request,
// and never because the focus moved.
import { useEffect, useEffectEvent, useState } from "react";
import { valueAt } from "../../runtime/format/data/paths.js";
import { areEqual } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import { formatValue } from "../grid/text.js";
import { useSession } from "../session/hooks.js";
import { commandsFor } from "./cell-text.js";
import { type Cells, type CellText, describeText, ownValueOf, type Snapshot } from "./cells.js";
import { cellKeyOf, type FieldCell } from "./selection.js";

/** The text of the cell whose editor is open. */
export interface OpenEdit extends CellText {
  readonly seen: Snapshot;
  /** Whether the user typed the text. If it is only the value that the editor opened with, it is never saved. */
  readonly isTyped: boolean;
  readonly error?: string | undefined;
}

/** Text whose editor has closed. It is being saved or, if it has an error, was refused. */
export interface ClosedEdit extends CellText {
  readonly error?: string;
  /** What the files had in the cell at the refusal. The refusal is out of date once that changes. */
  readonly contents?: unknown;
}

export type Typing = ReturnType<typeof useTyping>;

export function useTyping(cells: Cells, tree: Tree) {
  const session = useSession();
  const [open, setOpen] = useState<OpenEdit>();
  const [closed, setClosed] = useState<readonly ClosedEdit[]>([]);
  const closedAt = (cell: FieldCell) =>
    closed.find(({ id, column }) => id === cell.id && column.name === cell.column.name);
  const contentsOf = ({ id, column }: FieldCell) =>
    tree.handleOf(id) && [valueAt(tree.stateOf(id)?.value, column.path), ownValueOf(tree.stateOf(id), column)];
  const replace = (old: ClosedEdit, ...edits: ClosedEdit[]) =>
    setClosed((all) => all.flatMap((each) => (each === old ? edits : [each])));
  const isToastOf = (edit: ClosedEdit) => session.toast?.text === refusalMessageOf(edit);

  /** Forgets the refused text of these cells, along with its toast. */
  const forgetRefused = (mended: readonly FieldCell[]) => {
    const keys = new Set(mended.map(cellKeyOf));
    const isMended = (edit: ClosedEdit) => !!edit.error && keys.has(cellKeyOf(edit));
    if (closed.filter(isMended).some(isToastOf)) session.hideToast();
    setClosed((all) => all.filter((edit) => !isMended(edit)));
  };
  const close = (edit: ClosedEdit) => {
    forgetRefused([edit]);
    setOpen(undefined);
    setClosed((all) => [...all.filter((each) => cellKeyOf(each) !== cellKeyOf(edit)), edit]);
  };
  const refuse = (edit: ClosedEdit, error: string) => {
    const refused = { ...edit, error, contents: contentsOf(edit) };
    replace(edit, refused);
    session.showToast(refusalMessageOf(refused), true);
  };
  const errorOf = (edit: OpenEdit): Partial<OpenEdit> | undefined => {
    const asset = tree.handleOf(edit.id);
    const commands = asset ? commandsFor(asset, edit.column, edit.text) : [];
    if (typeof commands === "string") return { error: commands };
    if (!cells.isConflict(edit.seen, edit, commands)) return undefined;
    const theirs = formatValue(valueAt(asset?.value, edit.column.path)) || "nothing";
    // The message shows the file's value, so that value counts as seen from here on.
    const error = `While you typed, the file changed this to ${theirs}. Enter uses yours, and Escape keeps the file's.`;
    return { error, seen: cells.snapshot([edit.id]) };
  };
  const save = ({ id, column, text, seen }: OpenEdit) => {
    const edit = { id, column, text };
    close(edit);
    void cells.write(seen, [edit]).then((outcome) => (outcome.ok ? replace(edit) : refuse(edit, outcome.reason)));
  };
  const tellDropped = (edits: readonly CellText[]) =>
    edits.length > 0 && session.reportUnsaved(`Not saved: ${edits.map(describeText).join(", ")}`);

  // Fast typing can begin before its row has been read. The user then sees the row as it first arrives.
  if (open && !open.seen.states.has(open.id) && tree.handleOf(open.id))
    setOpen({ ...open, seen: cells.snapshot([open.id]) });
  useEffect(() => {
    for (const edit of closed) {
      const contents = edit.error && contentsOf(edit);
      if (!contents || areEqual(contents, edit.contents)) continue;
      replace(edit, ...(edit.contents ? [] : [{ ...edit, contents }]));
      if (edit.contents && isToastOf(edit))
        session.showToast(`The cell has a new value, so ${describeText(edit)} was dropped`);
    }
  });
  const onLeave = useEffectEvent(() => {
    const refused = closed.filter((edit) => edit.error && !(open && edit === closedAt(open)));
    tellDropped(open?.isTyped ? [open, ...refused] : refused);
  });
  useEffect(() => () => void onLeave(), []);

  return {
    open,
    closedAt,
    forgetRefused,
    /** The assets that have unsaved text. They must stay open while they are off the screen. */
    ids: [...closed, ...(open ? [open] : [])].map(({ id }) => id),
    hasUnsavedText: !!open || closed.length > 0,
    /** Opens the editor with the key that was typed, or else with the text that the cell shows. */
    begin({ id, column }: FieldCell, key?: string) {
      const seen = cells.snapshot([id]);
      const earlier = closedAt({ id, column });
      const text = earlier?.text ?? formatValue(valueAt(tree.stateOf(id)?.value, column.path));
      if (key !== undefined) setOpen({ id, column, seen, text: key, isTyped: true });
      else if (seen.states.has(id))
        setOpen({ id, column, seen, text, isTyped: !!earlier?.error, error: earlier?.error });
    },
    change: (text: string) => setOpen((edit) => edit && { ...edit, text, isTyped: true, error: undefined }),
    /** Saves the text, and tells whether the editor has closed. It stays open to show an error or ask a question. */
    confirm(): boolean {
      const refusal = open?.isTyped && errorOf(open);
      if (refusal) setOpen({ ...open, ...refusal });
      else if (open?.isTyped) save(open);
      else setOpen(undefined);
      return !refusal;
    },
    /** Closes the editor for a click on another cell. A click answers no question, so refused text stays refused. */
    leave() {
      if (!open?.isTyped) return setOpen(undefined);
      const error = open.error ?? errorOf(open)?.error;
      if (error === undefined) return save(open);
      const edit = { id: open.id, column: open.column, text: open.text };
      close(edit);
      refuse(edit, error);
    },
    cancel() {
      if (open) forgetRefused([open]);
      setOpen(undefined);
    },
    /** Closes an editor whose cell is no longer in the table. */
    drop() {
      if (open?.isTyped) tellDropped([open]);
      setOpen(undefined);
    },
  };
}

function refusalMessageOf(edit: ClosedEdit): string {
  return `${describeText(edit)} was not saved: ${edit.error}`;
}
