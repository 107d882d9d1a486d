// Writes and reads the snapshot, in which a workbook remembers what was exported. It holds whole assets by key, and not
// cells by position, so it stays true when rows are sorted and columns are moved.
//
// This is a stored format. Its first row is `gamebake snapshot`, the version and the type's name. Each later row is the
// JSON text `[key, parents, value]`, cut into as many cells as it needs.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Row } from "../../formats/table/grid.js";
import type { RowValues } from "./assets.js";
import { readJson, toSafeJson } from "./cell-values.js";
import { cutText, joinText } from "./long-cells.js";

const TITLE = "gamebake snapshot";
const VERSION = 1;

export type ExportSnapshot = ReadonlyMap<string, RowValues>;

export function writeSnapshot(type: string, snapshot: ExportSnapshot): string[][] {
  const rows = Array.from(snapshot, ([key, { parents, value }]) => cutText(toSafeJson([key, parents, value])));
  return [[TITLE, String(VERSION), type], ...rows];
}

/** Returns undefined after reporting an error. */
export function readSnapshot(
  file: string,
  type: string,
  rows: readonly Row[],
  report: Report,
): ExportSnapshot | undefined {
  const [head = [], ...assets] = rows.map(({ cells }) => Array.from(cells, (cell) => cell?.text ?? ""));
  const [title, version, exported] = head;
  const refuse = (message: string, hint?: string) => void report(error("unreadable", file, message, hint));
  const damaged = () => refuse("this workbook's record of what was exported is damaged", "export it again");
  if (title !== TITLE) return damaged();
  if (version !== String(VERSION)) return refuse("this workbook was exported by a later version of gamebake");
  if (exported !== type) return refuse(`this workbook is an export of ${quote(exported)}, and not of ${quote(type)}`);
  const snapshot = new Map<string, RowValues>();
  for (const cells of assets.filter((each) => each.some((text) => text !== ""))) {
    const read = readJson(joinText(cells) ?? "");
    const [key, parents, value] = Array.isArray(read) ? read : [];
    const hasParents = Array.isArray(parents) && parents.every((name) => typeof name === "string");
    if (typeof key !== "string" || !hasParents || value === undefined) return damaged();
    snapshot.set(key, { parents, value });
  }
  return snapshot;
}
