// Copies, pastes and clears a range of cells. The range may reach far past the rows on the screen, so its assets are
// fetched here.

import { splitAddress } from "../../runtime/format/data/address.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import type { TableQuery } from "../../server/studio/api.js";
import type { Command, CommandResult } from "../../tree/commands.js";
import { areEqual, type Handle, handleAt } from "../../tree/handle.js";
import { Tree } from "../../tree/tree.js";
import { formatJson, formatValue, type ParsedInput, parseAs, parseInput } from "../grid/text.js";
import { readOnlyReasonOf } from "../grid/widgets.js";
import type { Session } from "../session/session.js";
import { toClipboard } from "./clipboard.js";
import type { Column } from "./columns.js";

/** A rectangle of cells. Column 0 holds the keys, so column 1 is the first field. */
export interface CellRange {
  readonly top: number;
  readonly left: number;
  readonly rows: number;
  readonly columns: number;
}

/** A pasted cell that got no command, since it already had the pasted value. */
interface UnchangedCell {
  readonly id: string;
  readonly column: Column;
  readonly value: unknown;
}

const MOST_ROWS = 10_000;
const MOST_CELLS_IN_WARNING = 5;

export class Cells {
  constructor(
    private readonly session: Session,
    private readonly query: TableQuery,
    private readonly columns: readonly Column[],
  ) {}

  async copy({ top, left, rows, columns }: CellRange): Promise<string> {
    const assets = await this.assets(top, rows);
    const cellOf = (asset: Handle, column: number) => {
      if (column === 0) return splitAddress(asset.name).key;
      const path = this.columns[column - 1]?.path ?? [];
      const value = valueAt(asset.value, path);
      return needsQuotes(value, handleAt(asset, path)) ? formatJson(value) : value;
    };
    return toClipboard(assets.map((asset) => Array.from({ length: columns }, (_, i) => cellOf(asset, left + i))));
  }

  /** Writes texts into cells as one edit. A single text fills the range, and several start at its top left corner. */
  async write(range: CellRange, given: readonly (readonly string[])[], isClearing = false): Promise<CommandResult> {
    const [[only] = []] = given;
    const isFill = given.length === 1 && given[0]?.length === 1;
    const texts = isFill
      ? Array.from({ length: range.rows }, () => Array<string>(range.columns).fill(only ?? ""))
      : given;
    const assets = await this.assets(range.top, texts.length);
    if (assets.length < texts.length)
      return refusal(`there are ${texts.length} rows to paste, and only ${assets.length} from here on`);
    const commands: Command[] = [];
    const expected: Command[] = [];
    const unchanged: UnchangedCell[] = [];
    for (const [i, asset] of assets.entries()) {
      for (const [j, text] of (texts[i] ?? []).entries()) {
        const { key } = splitAddress(asset.name);
        const column = this.columns[range.left + j - 1];
        if (range.left + j === 0 && (text === key || isClearing)) continue;
        if (range.left + j === 0) return refusal(`the row of "${text}" would land on "${key}"; sort both sides alike`);
        if (!column) return refusal("there are more columns to paste than from here on");
        const made = commandsFor(asset, column, text, isClearing);
        if (typeof made === "string") return refusal(`${key}, ${column.title}: ${made}`);
        const value = valueAt(asset.value, column.path);
        if (made.length > 0) expected.push({ op: "expect", id: asset.name, path: column.path, value });
        else if (text !== "") unchanged.push({ id: asset.name, column, value });
        commands.push(...made);
      }
    }
    if (commands.length === 0) return { ok: true };
    const outcome = await this.session.apply("sources", [...expected, ...commands]);
    if (outcome.ok && unchanged.length > 0) await this.warnOfInheritedChanges(unchanged);
    return outcome;
  }

  /**
   * A cell that already had the pasted value goes on inheriting, so the same paste may change it through its parent.
   * This warns of such cells.
   */
  private async warnOfInheritedChanges(cells: readonly UnchangedCell[]): Promise<void> {
    const ids = [...new Set(cells.map(({ id }) => id))];
    const now = new Map((await this.open(ids)).map(({ name, value }) => [name, value]));
    const changed = cells.filter(({ id, column, value }) => !areEqual(valueAt(now.get(id), column.path), value));
    const named = changed
      .slice(0, MOST_CELLS_IN_WARNING)
      .map(({ id, column }) => `${splitAddress(id).key} ${column.title}`);
    const more = changed.length > MOST_CELLS_IN_WARNING ? `, and ${changed.length - MOST_CELLS_IN_WARNING} more` : "";
    if (changed.length > 0)
      this.session.showToast(
        `These followed a parent's new value: ${named.join(", ")}${more}. Paste again to override it.`,
        true,
      );
  }

  private async assets(offset: number, count: number): Promise<Handle[]> {
    if (count > MOST_ROWS)
      throw new RangeError(`at most ${MOST_ROWS.toLocaleString("en")} rows can be copied or changed at once`);
    const { items } = await this.session.ask("table", { ...this.query, offset, count });
    return this.open(items);
  }

  /** Reads assets once, into a tree that is closed at once so that later changes do not fetch them all again. */
  private async open(ids: readonly string[]): Promise<Handle[]> {
    const tree = await Tree.over(this.session.providers.sources);
    tree.close();
    return tree.open(...ids);
  }
}

/**
 * Returns the commands that put `text` into a cell, or a string with the reason why it cannot be put there. A cell that
 * would stay as it is gets no command, so that an inherited value stays inherited.
 */
export function commandsFor(asset: Handle, { path }: Column, text: string, isClearing = false): Command[] | string {
  const handle = handleAt(asset, path);
  if (asset.value === undefined) return "the asset has errors";
  if (formatValue(handle?.value) === text && !isClearing) return [];
  const holder = handle ?? handleAt(asset, path.slice(0, -1));
  if (!holder) return "the asset has no such place";
  const parsed = parseCell(text, handle);
  if ("error" in parsed) return parsed.error;
  if (areEqual(parsed.value, handle?.value)) return [];
  if (parsed.value === undefined && handle?.origin?.kind !== "own") return [];
  const edit = parsed.value === undefined ? ({ op: "revert" } as const) : ({ op: "set", value: parsed.value } as const);
  return (handle && readOnlyReasonOf(handle)) ?? [{ ...edit, id: asset.name, path }];
}

function parseCell(text: string, handle: Handle | undefined): ParsedInput {
  if (text === "") return { value: undefined };
  const literal = parseAs(text, { kind: "any" });
  const value = "value" in literal ? literal.value : undefined;
  const isLiteral = value === null ? takesMoreThanText(handle) : needsQuotes(value, handle);
  return isLiteral || !handle ? literal : parseInput(text, handle);
}

function takesMoreThanText(handle: Handle | undefined): boolean {
  return !handle || ["any", "union"].includes(handle.type.kind) || handle.slotType.nullSlot !== undefined;
}

/** Tells whether a string, such as "12" or "null", would be taken for another type if it were pasted without quotes. */
function needsQuotes(value: unknown, handle: Handle | undefined): boolean {
  if (typeof value !== "string" || !takesMoreThanText(handle)) return false;
  return handle?.type.kind === "string" ? value === "null" : !areEqual(parseAs(value, { kind: "any" }), { value });
}

function refusal(reason: string): CommandResult {
  return { ok: false, reason };
}
