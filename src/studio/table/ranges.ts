// Copies, pastes and clears the selected range. Each gesture turns the range into ids at once, so it reaches the rows
// that were shown at that moment, however long the reading and saving take.
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { Handle } from "../../tree/handle.js";
import type { Tree } from "../../tree/tree.js";
import { valueToCopy } from "./cell-text.js";
import type { Cells, CellText, Snapshot } from "./cells.js";
import { fromClipboard, toClipboard } from "./clipboard.js";
import type { FieldColumn } from "./columns.js";
import type { CellRange, FieldCell } from "./selection.js";

const MOST_ROWS = 10_000;
const TOO_MANY_ROWS = `at most ${MOST_ROWS.toLocaleString("en")} rows can be copied or changed at once`;

interface Table {
  readonly element: RefObject<HTMLElement | null>;
  readonly tree: Tree;
  readonly cells: Cells;
  readonly ids: readonly string[];
  readonly visibleIds: readonly string[];
  readonly columns: readonly FieldColumn[];
  readonly range: CellRange | undefined;
  onWritten(written: readonly FieldCell[]): void;
}

/** Handles copy and paste while `element` has the focus. `error` says why the last gesture did nothing. */
export function useRanges({ element, tree, cells, ids, visibleIds, columns, range, onWritten }: Table) {
  const [error, setError] = useState<{ text: string; ids?: readonly string[] }>();
  const copying = useRef<Promise<string>>(undefined);
  const latestOnWritten = useRef(onWritten);
  latestOnWritten.current = onWritten;

  const write = async (seen: Snapshot, to: CellRange, given: string[][], isClearing = false) => {
    const texts = layOut(given, to, ids, columns, isClearing);
    if (typeof texts === "string") return setError({ text: `Nothing was changed: ${texts}` });
    setError(undefined);
    const outcome = await cells.write(seen, texts, isClearing);
    if (outcome.ok) latestOnWritten.current(texts);
    else setError({ text: `Nothing was changed: ${outcome.reason}`, ids: texts.map(({ id }) => id) });
  };
  const copy = ({ top, bottom, left, right }: CellRange, clipboard: DataTransfer) => {
    if (bottom - top >= MOST_ROWS) return setError({ text: `Nothing was copied: ${TOO_MANY_ROWS}` });
    const copiedIds = ids.slice(top, bottom + 1);
    const textOf = (assets: readonly Handle[]) =>
      toClipboard(assets.map((asset) => columns.slice(left, right + 1).map((column) => valueToCopy(asset, column))));
    const assets = cells.readNow(copiedIds);
    setError(undefined);
    // An earlier copy that ended late would overwrite this one, so this one then takes the slow way too.
    if (assets && !copying.current) return clipboard.setData("text/plain", textOf(assets));
    const text = cells.read(copiedIds).then(textOf);
    const blob = text.then((copied) => new Blob([copied], { type: "text/plain" }));
    copying.current = text;
    Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])])
      .catch(({ message }: Error) => copying.current === text && setError({ text: `Nothing was copied: ${message}` }))
      .finally(() => {
        if (copying.current === text) copying.current = undefined;
      });
  };
  const paste = (to: CellRange, clipboard: DataTransfer) => {
    const seen = cells.snapshot(visibleIds);
    const pasteText = (text: string) => write(seen, to, fromClipboard(text));
    // While a copy is being fetched, the clipboard still has older text. A copy that fails reports that itself.
    if (copying.current) copying.current.then(pasteText, () => {});
    else if (clipboard.types.includes("text/plain")) void pasteText(clipboard.getData("text/plain"));
    else setError({ text: "There is no text to paste." });
  };
  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (document.activeElement !== element.current || !range || !event.clipboardData) return;
    event.preventDefault();
    (event.type === "copy" ? copy : paste)(range, event.clipboardData);
  });
  // Outside a text field, a browser may send these events to the body instead of the focused element.
  useEffect(() => {
    const listener = (event: ClipboardEvent) => onClipboard(event);
    document.addEventListener("copy", listener);
    document.addEventListener("paste", listener);
    return () => {
      document.removeEventListener("copy", listener);
      document.removeEventListener("paste", listener);
    };
  }, []);
  // A refusal is out of date once one of its assets changes.
  useEffect(
    () => tree.onChange((changed) => changed.some((id) => error?.ids?.includes(id)) && setError(undefined)),
    [tree, error],
  );

  return {
    error: error?.text,
    showError: (text: string | undefined) => setError(text === undefined ? undefined : { text }),
    clear: () => range && void write(cells.snapshot(visibleIds), range, [[""]], true),
  };
}

/**
 * Gives each text its cell, or returns the reason why the texts do not fit. A single text fills the range, and several
 * start at its top left corner. Keys are only compared.
 */
function layOut(
  given: readonly (readonly string[])[],
  { top, bottom, left, right }: CellRange,
  ids: readonly string[],
  columns: readonly FieldColumn[],
  isClearing: boolean,
): CellText[] | string {
  const only = given.length === 1 && given[0]?.length === 1 ? given[0][0] : undefined;
  const count = only === undefined ? given.length : bottom - top + 1;
  if (count > MOST_ROWS) return TOO_MANY_ROWS;
  if (top + count > ids.length) return `there are ${count} rows to paste, and only ${ids.length - top} from here on`;
  const fill = only === undefined ? undefined : Array<string>(right - left + 1).fill(only);
  const texts: CellText[] = [];
  for (const [i, id] of ids.slice(top, top + count).entries()) {
    const { key } = splitAddress(id);
    for (const [j, text] of (fill ?? given[i] ?? []).entries()) {
      const column = columns[left + j];
      if (!column) return "there are more columns to paste than from here on";
      if (left + j > 0) texts.push({ id, column, text });
      else if (text !== key && !isClearing) return `the row of "${text}" would land on "${key}"; sort both sides alike`;
    }
  }
  return texts;
}
