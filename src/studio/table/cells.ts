// Reads and writes cells by their assets' ids. Typing, paste and Delete all write through here, with a snapshot of what
// the user saw when they began, so that none of them overwrites a change that the user has not seen.

import { splitAddress } from "../../runtime/format/data/address.js";
import { valueAt } from "../../runtime/format/data/paths.js";
import { type Command, type CommandResult, isValueCommand, type ValueCommand } from "../../tree/commands.js";
import { areEqual, type Handle } from "../../tree/handle.js";
import type { ObjectState } from "../../tree/provider.js";
import { Tree } from "../../tree/tree.js";
import { formatValue } from "../grid/text.js";
import type { Session } from "../session/session.js";
import { commandsFor } from "./cell-text.js";
import type { FieldColumn } from "./columns.js";
import { cellKeyOf, type FieldCell } from "./selection.js";

export interface CellText extends FieldCell {
  readonly text: string;
}

/** What an asset itself writes in a cell. An edit overwrites only this, so a change to a parent is no conflict. */
interface OwnValue {
  readonly value: unknown;
  readonly operator: string | undefined;
  readonly file: string | undefined;
}

/** What a write does to each cell, by `cellKeyOf`. It is empty until the write is sent, and after a refusal. */
type Changes = Map<string, { readonly command: ValueCommand; readonly before: OwnValue | undefined }>;

/** What the page showed at one moment. */
export interface Snapshot {
  /** The assets that had been read. An asset with errors has no state. */
  readonly states: ReadonlyMap<string, ObjectState | undefined>;
  /** The page's own writes that were under way. The user knows of them, so their results are no conflict. */
  readonly unfinished: readonly Changes[];
}

const MOST_CELLS_IN_WARNING = 5;

export class Cells {
  private readonly unfinished = new Set<Changes>();
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly tree: Tree,
  ) {}

  snapshot(ids: readonly string[]): Snapshot {
    const read = ids.filter((id) => this.tree.handleOf(id));
    return { states: new Map(read.map((id) => [id, this.tree.stateOf(id)])), unfinished: [...this.unfinished] };
  }

  /** Returns the assets if they have all been read, and no write is under way that could change them. */
  readNow(ids: readonly string[]): Handle[] | undefined {
    const assets = ids.flatMap((id) => this.tree.handleOf(id) ?? []);
    return assets.length === ids.length && this.unfinished.size === 0 ? assets : undefined;
  }

  /** Returns the assets as they are after the writes that are under way. */
  async read(ids: readonly string[]): Promise<Handle[]> {
    await this.lastWrite;
    const tree = await this.treeWith(ids);
    return ids.flatMap((id) => tree.handleOf(id) ?? []);
  }

  /** Tells whether the commands for a cell would overwrite a change that was made after the snapshot. */
  isConflict(seen: Snapshot, cell: FieldCell, commands: readonly Command[], tree = this.tree): boolean {
    if (commands.length === 0 || !seen.states.has(cell.id)) return false;
    const now = ownValueOf(tree.stateOf(cell.id), cell.column);
    if (areEqual(now, ownValueOf(seen.states.get(cell.id), cell.column))) return false;
    const ownChanges = seen.unfinished.flatMap((changes) => changes.get(cellKeyOf(cell)) ?? []);
    return !ownChanges.some(({ command, before }) => {
      if (command.op === "set") return !!now && !now.operator && areEqual(now.value, command.value);
      // Reverting a patch uncovers the value of the file below. It may be typed over, but is not deleted unseen.
      return !now || (now.file !== before?.file && commands.every(({ op }) => op === "set"));
    });
  }

  /** Writes texts into cells as one edit. `isClearing` reverts a cell even if its value is an empty text. */
  write(seen: Snapshot, texts: readonly CellText[], isClearing = false): Promise<CommandResult> {
    const changes: Changes = new Map();
    const [first, ...others] = texts;
    const more = others.length > 0 ? `, and ${others.length} more` : "";
    this.unfinished.add(changes);
    // The edit joins the session's queue at once, so that an undo right after it undoes this edit. Its commands are
    // made when its turn comes, from what the earlier edits have left.
    const send = async () => {
      const outcome = await this.send(seen, texts, isClearing, changes);
      if (!outcome.ok) changes.clear();
      return outcome;
    };
    const written = this.session
      .write("sources", `${first && describeText(first)}${more}`, send)
      .finally(() => this.unfinished.delete(changes));
    this.lastWrite = written;
    return written;
  }

  private async send(
    seen: Snapshot,
    texts: readonly CellText[],
    isClearing: boolean,
    changes: Changes,
  ): Promise<CommandResult> {
    const tree = await this.treeWith(texts.map(({ id }) => id));
    const commands: Command[] = [];
    const expectations: Command[] = [];
    const unchanged: (FieldCell & { value: unknown })[] = [];
    for (const cell of texts) {
      const { id, column, text } = cell;
      const refuse = (reason: string): CommandResult => ({ ok: false, reason: `${nameOf(cell)}: ${reason}` });
      const asset = tree.handleOf(id) as Handle;
      const made = commandsFor(asset, column, text, isClearing);
      const value = valueAt(asset.value, column.path);
      if (typeof made === "string") return refuse(made);
      if (this.isConflict(seen, cell, made, tree))
        return refuse(`the file has just changed this to ${formatValue(value) || "nothing"}`);
      // The page may not have heard of the latest save yet, so the watcher checks the value as well.
      if (made.length > 0) expectations.push({ op: "expect", id, path: column.path, value });
      else if (text !== "") unchanged.push({ id, column, value });
      for (const command of made.filter(isValueCommand))
        changes.set(cellKeyOf(cell), { command, before: ownValueOf(tree.stateOf(id), column) });
      commands.push(...made);
    }
    if (commands.length === 0) return { ok: true, result: [] };
    const outcome = await this.tree.apply([...expectations, ...commands]);
    // The edit is saved by now, so a failure to read its effects must not count as a refusal.
    if (outcome.ok) await this.warnOfInheritedChanges(unchanged).catch(() => {});
    return outcome;
  }

  /**
   * A cell that already had the pasted value goes on inheriting, so the same paste may change it through its parent.
   * This warns of such cells.
   */
  private async warnOfInheritedChanges(cells: readonly (FieldCell & { value: unknown })[]): Promise<void> {
    const tree = await this.treeWith(cells.map(({ id }) => id));
    const changed = cells.filter(
      ({ id, column, value }) => !areEqual(valueAt(tree.stateOf(id)?.value, column.path), value),
    );
    const named = changed.slice(0, MOST_CELLS_IN_WARNING).map(nameOf);
    const more = changed.length > MOST_CELLS_IN_WARNING ? `, and ${changed.length - MOST_CELLS_IN_WARNING} more` : "";
    if (changed.length > 0)
      this.session.showToast(
        `These followed a parent's new value: ${named.join(", ")}${more}. Paste again to override it.`,
        true,
      );
  }

  /**
   * Returns a tree that has these assets open. Those off the screen are read into a tree that is closed at once, so
   * that later changes do not fetch them all again.
   */
  private async treeWith(ids: readonly string[]): Promise<Tree> {
    if (ids.every((id) => this.tree.handleOf(id))) return this.tree;
    const tree = await Tree.over(this.session.providers.sources);
    tree.close();
    await tree.open(...new Set(ids));
    return tree;
  }
}

/** Describes typed text and its cell for a message, such as `Enemy:crab health = 25`. */
export function describeText({ id, column, text }: CellText): string {
  return `${id} ${column.title} = ${text || "nothing"}`;
}

export function ownValueOf(state: ObjectState | undefined, { name, path }: FieldColumn): OwnValue | undefined {
  const origin = state?.origins[name];
  if (origin?.kind !== "own") return undefined;
  const { operator, operand, file } = origin;
  return { value: operator ? operand : valueAt(state?.value, path), operator, file };
}

function nameOf({ id, column }: FieldCell): string {
  return `${splitAddress(id).key} ${column.title}`;
}
