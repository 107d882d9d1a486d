// One record, open for editing: what it says itself, what it inherits, and where a path leads in its text.
import { quote } from "../diagnostics/phrases.js";
import type { WrittenValue } from "../formats/document.js";
import type { Way } from "../formats/edit.js";
import { areSameRecords, isSame } from "../repo/equality.js";
import { inherit, type Resolved } from "../repo/inherit/lineage.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import type { OpenFile } from "./open-file.js";

/** How far the record's own text goes along a path. */
export interface Reach {
  /** The record, and a spot for each step that is written. */
  readonly trail: WrittenValue[];
  /** What is written at the last of them. */
  readonly own: unknown;
  /** The number of steps after which nothing is inherited, since a list or `replace` comes between. */
  readonly mergesUntil: number;
}

export class OpenRecord {
  readonly record: SourceRecord;
  /** With what it inherits, and without defaults. */
  readonly value: unknown;
  readonly inherited: unknown;

  constructor(
    readonly file: OpenFile,
    private readonly index: number,
    private readonly parents: readonly Resolved[],
  ) {
    this.record = file.records[index] as SourceRecord;
    this.value = inherit(this.record, parents).value;
    this.inherited = inherit({ ...this.record, value: {}, hasPatches: false, isAbstract: true }, parents).value;
  }

  reach(path: Path): Reach {
    const { sourceMap } = this.file;
    const trail: WrittenValue[] = [this.record.site];
    let own = this.record.value;
    let mergesUntil = Number.POSITIVE_INFINITY;
    for (const [depth, step] of path.entries()) {
      const inside = this.inside(own, path.slice(0, depth));
      const at = typeof step === "number" ? step - inside.offset : step;
      const site = sourceMap.get(inside.own, at);
      if (inside.spot && (site || isMembers(inside.own))) {
        trail[depth] = inside.spot;
        own = inside.own;
      }
      if (inside.replaces) mergesUntil = Math.min(mergesUntil, depth);
      if (!site) break;
      trail.push(site);
      own = childOf(inside.own, at);
    }
    return { trail, own, mergesUntil };
  }

  /** What holds a written value's own members or items. `offset` counts the inherited items before them. */
  inside(own: unknown, path: Path): { own: unknown; offset: number; replaces: boolean; spot?: WrittenValue } {
    if (!(own instanceof Patch)) return { own, offset: 0, replaces: Array.isArray(own) };
    const { operator, operand, site } = own.steps.at(-1) ?? {};
    const list = valueAt(this.value, path);
    if (operator === "add" && Array.isArray(operand) && Array.isArray(list)) {
      const added = this.addedBy(own);
      return { own: added, offset: list.length - added.length, replaces: true, spot: site };
    }
    const holdsFields = isMembers(operand) && (operator === undefined || operator === "replace");
    return {
      own: holdsFields ? operand : undefined,
      offset: 0,
      replaces: holdsFields,
      spot: holdsFields ? site : undefined,
    };
  }

  /** The items of the `add` operators that end a patch, as one list. */
  private addedBy({ steps }: Patch): unknown[] {
    const { sourceMap } = this.file;
    const first = steps.findLastIndex(({ operator, operand }) => operator !== "add" || !Array.isArray(operand)) + 1;
    const items: unknown[] = [];
    for (const list of steps.slice(first).map(({ operand }) => operand as unknown[]))
      for (const [i, item] of list.entries()) sourceMap.set(items, items.push(item) - 1, sourceMap.get(list, i));
    return items;
  }

  inheritedAt(path: Path, { mergesUntil }: Reach): unknown {
    return path.length > mergesUntil ? undefined : valueAt(this.inherited, path);
  }

  /** Takes the first way that gives the asset one of the `expected` values, and leaves the file's other records alone. */
  change(ways: Iterable<Way>, path: Path, ...expected: unknown[]): void {
    const { index, file } = this;
    const value = valueAt(expected[0], path);
    const accepts = (records: readonly SourceRecord[]) => {
      const record = records[index];
      if (!record || !areSameRecords(records, file.records.with(index, { ...this.record, value: record.value })))
        return false;
      const resolved = inherit(record, this.parents).value;
      return expected.some((each) => isSame(resolved, each));
    };
    file.change(
      ways,
      accepts,
      `${value === undefined ? "the change" : quote(value)} at ${toPointer(path) || "the top"}`,
      value,
    );
  }
}
