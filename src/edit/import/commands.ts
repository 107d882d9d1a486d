// Finds the fewest commands that give an asset the values of its row. What is equal gets no command, so it stays
// inherited, a default, or the result of an operator.
import { diffArrays } from "diff";
import type { ShownAsset, TabularType } from "../../analysis/export/assets.js";
import { comparisonText, isSame } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { childOf, type Path, valueAt } from "../../runtime/format/data/paths.js";
import { innerShape, narrowedBy, shapeAt } from "../../schema/shape/walk.js";
import type { Edit, ValueCommand } from "../../tree/commands.js";
import { withValue } from "../paths.js";
import type { LayerCommand } from "../value-batch.js";
import { definingLayerOf, layersAt } from "../value-commands.js";
import { type ColumnNode, nodeAt } from "./columns.js";
import { inheritedBy, leanest, withoutDefaults } from "./inherited.js";

/** Two lists that differ in more items than this are compared by index, which takes no search. */
const MAX_LIST_EDITS = 200;

export class AssetEdit {
  readonly commands: LayerCommand[] = [];
  /** The value, without its defaults, that the asset should have after the commands. */
  result: unknown;

  constructor(
    private readonly project: Project,
    private readonly type: TabularType,
    private readonly id: string,
    private readonly asset: ShownAsset,
    private readonly columns: ColumnNode,
  ) {
    this.result = asset.resolved;
  }

  /** Adds the commands that change the value at a path to `wanted`. */
  change(path: Path, wanted: unknown): this {
    const now = valueAt(this.asset.value, path);
    if (now === wanted || isSame(now, wanted)) return this;
    if (wanted === undefined) this.remove(path, !nodeAt(this.columns, path));
    else if (Array.isArray(now) && Array.isArray(wanted)) this.changeList(path, now, wanted);
    else if (isMembers(now) && isMembers(wanted)) this.changeObject(path, now, wanted);
    else this.set(path, wanted);
    return this;
  }

  private changeObject(path: Path, now: Members, wanted: Members): void {
    const shape = shapeAt(this.type.shape, this.asset.value, path);
    const names = [...new Set([...Object.keys(wanted), ...Object.keys(now)])];
    if (!shape.taggedUnion || narrowedBy(shape, now) === narrowedBy(shape, wanted)) {
      for (const name of names) this.change([...path, name], childOf(wanted, name));
      return;
    }
    // The tag decides how the other members are read, so those of the old variant go before it changes.
    const { tag } = shape.taggedUnion;
    const differing = names.filter((name) => {
      const [before, after] = [now, wanted].map((object) => innerShape(shape, object, name));
      const given = valueAt(this.asset.resolved, [...path, name]);
      const value = given === undefined ? after?.keyword("default") : given;
      return name !== tag && !(isSame(value, childOf(wanted, name)) && String(before?.types) === String(after?.types));
    });
    for (const name of differing) this.remove([...path, name], childOf(wanted, name) === undefined);
    this.change([...path, tag], childOf(wanted, tag));
    for (const name of differing)
      if (childOf(wanted, name) !== undefined) this.set([...path, name], childOf(wanted, name));
  }

  private set(path: Path, wanted: unknown): void {
    const value = this.toWrite(path, wanted, (part) => withValue(this.result, path, part, this.asset.value));
    this.add(path, { op: "set", value }, value);
  }

  /** A new object or item is often a copy of cells that show defaults, which it need not write. */
  private toWrite(path: Path, wanted: unknown, assetWith: (part: unknown) => unknown): unknown {
    const { schema, shape } = this.type;
    if (typeof wanted !== "object") return wanted;
    return leanest(schema, wanted, withoutDefaults(wanted, shapeAt(shape, this.asset.value, path)), assetWith);
  }

  /**
   * An emptied cell lets the value be inherited again. A member that is left out of a cell's JSON, a list's item or
   * a new variant is meant to be gone, so it is dropped even if a parent has it.
   */
  private remove(path: Path, dropsInherited: boolean): void {
    if (valueAt(this.asset.resolved, path) === undefined) return;
    if (path.some((step) => typeof step === "number")) {
      this.add(path, { op: "unset" }, undefined);
      return;
    }
    const inherited = valueAt(inheritedBy(this.project, this.type, this.asset.parents), path);
    for (const layer of layersAt(this.project, this.id, path).writing) {
      this.commands.push([{ op: "revert", id: this.id, path }, layer]);
      this.result = withValue(this.result, path, inherited);
    }
    if (inherited !== undefined && dropsInherited) this.add(path, { op: "unset" }, undefined);
  }

  /** Items are changed first, and then removed and added from the end backwards, so that no index has shifted. */
  private changeList(path: Path, now: readonly unknown[], wanted: readonly unknown[]): void {
    const runs = differingRuns(now, wanted);
    for (const { start, removed, added } of runs)
      for (const [i, item] of added.slice(0, removed).entries()) this.change([...path, start + i], item);
    for (const { start, removed, added } of runs.toReversed()) {
      const list = () => (valueAt(this.result, path) ?? now) as unknown[];
      for (let index = start + removed - 1; index >= start + added.length; index -= 1)
        this.add(path, { op: "remove", index }, list().toSpliced(index, 1));
      for (const [i, item] of added.slice(removed).entries()) {
        const index = start + removed + i;
        const listWith = (part: unknown) => list().toSpliced(index, 0, part);
        const assetWith = (part: unknown) => withValue(this.result, path, listWith(part), this.asset.value);
        const value = this.toWrite([...path, index], item, assetWith);
        this.add(path, { op: "insert", index, value }, listWith(value));
      }
    }
  }

  private add(path: Path, edit: Edit, after: unknown): void {
    const command: ValueCommand = { ...edit, id: this.id, path };
    this.commands.push([command, definingLayerOf(this.project, command)]);
    this.result = withValue(this.result, path, after, this.asset.value);
  }
}

/** Returns each run of items that differs: its index in `now`, how many items go, and those that come. */
function differingRuns(now: readonly unknown[], wanted: readonly unknown[]) {
  const [before, after] = [now, wanted].map((list) => list.map((item) => comparisonText(item))) as [string[], string[]];
  const parts = diffArrays(before, after, { maxEditLength: MAX_LIST_EDITS });
  const byIndex = [{ start: 0, removed: now.length, added: [...wanted] }];
  if (!parts) return byIndex;
  const runs: typeof byIndex = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    const last = runs.at(-1);
    const run = last && last.start + last.removed === from ? last : { start: from, removed: 0, added: [] };
    if ((added || removed) && run !== last) runs.push(run);
    if (added) run.added.push(...wanted.slice(to, to + count));
    if (removed) run.removed += count;
    from += added ? 0 : count;
    to += removed ? 0 : count;
  }
  // In `[1, 2, 1]` to `[2, 2, 1]`, the search may remove an item and add another, where changing one is enough.
  const cost = runs.reduce((sum, { removed, added }) => sum + Math.max(removed, added.length), 0);
  return before.length === after.length && before.filter((text, i) => text !== after[i]).length <= cost
    ? byIndex
    : runs;
}
