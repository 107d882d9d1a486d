// Copying, pasting and clearing a range of cells, which may reach far past the rows on the screen.

import { splitAddress } from "../../runtime/format/data/address.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import type { TableQuery } from "../../server/studio/api.js";
import type { Command, CommandResult } from "../../tree/commands.js";
import { areEqual, type Handle, handleAt } from "../../tree/handle.js";
import { Tree } from "../../tree/tree.js";
import { jsonOf, type ParsedInput, read, readAs, textOf } from "../grid/text.js";
import { lockOf } from "../grid/widgets.js";
import type { Session } from "../session/session.js";
import { toClipboard } from "./clipboard.js";
import type { Column } from "./columns.js";

/** Column 0 has the keys. */
export interface CellRange {
  readonly top: number;
  readonly left: number;
  readonly rows: number;
  readonly columns: number;
}

interface Kept {
  readonly id: string;
  readonly column: Column;
  readonly value: unknown;
}

const MOST_ROWS = 10_000;
const MOST_NAMED = 5;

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
      return needsQuotes(value, handleAt(asset, path)) ? jsonOf(value) : value;
    };
    return toClipboard(assets.map((asset) => Array.from({ length: columns }, (_, i) => cellOf(asset, left + i))));
  }

  /** One text fills the range, and more start at its corner. Either all is written, or nothing. */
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
    const leftAlone: Kept[] = [];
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
        else if (text !== "") leftAlone.push({ id: asset.name, column, value });
        commands.push(...made);
      }
    }
    if (commands.length === 0) return { ok: true };
    const outcome = await this.session.apply("sources", [...expected, ...commands]);
    if (outcome.ok && leftAlone.length > 0) await this.tellOfHeirs(leftAlone);
    return outcome;
  }

  /** An equal cell is left to inherit, so it may not stay as it was pasted. */
  private async tellOfHeirs(cells: readonly Kept[]): Promise<void> {
    const ids = [...new Set(cells.map(({ id }) => id))];
    const now = new Map((await this.open(ids)).map(({ name, value }) => [name, value]));
    const heirs = cells.filter(({ id, column, value }) => !areEqual(valueAt(now.get(id), column.path), value));
    const named = heirs.slice(0, MOST_NAMED).map(({ id, column }) => `${splitAddress(id).key} ${column.title}`);
    const more = heirs.length > MOST_NAMED ? `, and ${heirs.length - MOST_NAMED} more` : "";
    if (heirs.length > 0)
      this.session.tell(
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

  /** In a tree of their own, which nothing keeps up to date. */
  private async open(ids: readonly string[]): Promise<Handle[]> {
    const tree = await Tree.over(this.session.providers.sources);
    tree.close();
    return tree.open(...ids);
  }
}

/** A cell that would stay as it is gets no command, so that what is inherited stays so. A text says why it cannot be. */
export function commandsFor(asset: Handle, { path }: Column, text: string, isClearing = false): Command[] | string {
  const handle = handleAt(asset, path);
  if (asset.value === undefined) return "the asset has errors";
  if (textOf(handle?.value) === text && !isClearing) return [];
  const holder = handle ?? handleAt(asset, path.slice(0, -1));
  if (!holder) return "the asset has no such place";
  const reading = readCell(text, handle);
  if ("fault" in reading) return reading.fault;
  if (areEqual(reading.value, handle?.value)) return [];
  if (reading.value === undefined && handle?.origin?.kind !== "own") return [];
  const edit =
    reading.value === undefined ? ({ op: "revert" } as const) : ({ op: "set", value: reading.value } as const);
  return (handle && lockOf(handle)) ?? [{ ...edit, id: asset.name, path }];
}

function readCell(text: string, handle: Handle | undefined): ParsedInput {
  if (text === "") return { value: undefined };
  const literal = readAs(text, { kind: "any" });
  const value = "value" in literal ? literal.value : undefined;
  const isLiteral = value === null ? takesMoreThanText(handle) : needsQuotes(value, handle);
  return isLiteral || !handle ? literal : read(text, handle);
}

function takesMoreThanText(handle: Handle | undefined): boolean {
  return !handle || ["any", "union"].includes(handle.type.kind) || handle.place.nullSlot !== undefined;
}

/** The text "12" or "null", where it would be taken for the number or for null. */
function needsQuotes(value: unknown, handle: Handle | undefined): boolean {
  if (typeof value !== "string" || !takesMoreThanText(handle)) return false;
  return handle?.type.kind === "string" ? value === "null" : !areEqual(readAs(value, { kind: "any" }), { value });
}

function refusal(reason: string): CommandResult {
  return { ok: false, reason };
}
