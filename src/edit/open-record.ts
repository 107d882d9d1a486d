// An `OpenRecord` is one record that is being edited. It knows which values the record writes itself, which it
// inherits, and where a path leads in its text.

import { quote } from "../diagnostics/phrases.js";
import type { Member, Node, WrittenValue } from "../formats/document.js";
import type { EditCandidate } from "../formats/edit.js";
import { areSameRecords, isSame } from "../repo/equality.js";
import { inherit, type ResolvedRecord } from "../repo/inherit/resolver.js";
import type { Project } from "../repo/project.js";
import type { SourceRecord } from "../repo/sources/read-source.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path, toPointer, valueAt } from "../runtime/format/data/paths.js";
import { Binder } from "../schema/bind/binder.js";
import { Patch } from "../schema/bind/patch.js";
import { shapeAt } from "../schema/shape/walk.js";
import { EditError } from "./edit-error.js";
import { whyRetyped } from "./misreadings.js";
import type { OpenFile } from "./open-file.js";
import { withValue } from "./paths.js";

/** The part of a path that the record's own text has. The rest of the path is inherited or absent. */
export interface WrittenPath {
  /** The chain starts with the record, and has one more entry for each step of the path that is written. */
  readonly chain: WrittenValue[];
  /** The value that is written at the chain's end. */
  readonly own: unknown;
  /** The number of steps after which nothing is inherited, since a list or `replace` comes between. */
  readonly mergesUntil: number;
}

/** The members or items that a record itself writes for one value. */
interface OwnContents {
  /** The object or list that holds them. This is undefined for an operator that has neither, such as `mul`. */
  readonly own: unknown;
  /** The number of inherited items that come before the record's own. */
  readonly offset: number;
  /** The contents do not merge with inherited members. */
  readonly replaces: boolean;
  /** Where the operand is written, if the contents are an operator's. */
  readonly written?: WrittenValue;
}

/** A record whose file is shared throws this in place of changing the text, so that many can be written at once. */
export class PlannedChange {
  /** The change is one of several that a command makes, so the command must be run again after it. */
  isPartial = false;

  constructor(
    readonly candidates: Iterable<EditCandidate>,
    readonly accepts: (record: SourceRecord | undefined) => boolean,
  ) {}
}

export class OpenRecord {
  readonly record: SourceRecord;
  /** The record's value with what it inherits, and without the schema's defaults. */
  readonly value: unknown;
  /** The value that the record would have if it wrote nothing itself. */
  readonly inherited: unknown;

  constructor(
    readonly file: OpenFile,
    private readonly index: number,
    private readonly parents: readonly ResolvedRecord[],
    readonly sharesFile = false,
  ) {
    this.record = file.records[index] as SourceRecord;
    this.value = inherit(this.record, parents).value;
    this.inherited = inherit({ ...this.record, value: {}, hasPatches: false, isAbstract: true }, parents).value;
  }

  /** Returns the value that the record would have, with what it inherits, if it wrote `own` at a path. */
  valueIfItWrote(path: Path, own: unknown): unknown {
    return inherit({ ...this.record, value: withValue(this.record.value, path, own), hasPatches: true }, this.parents)
      .value;
  }

  /** Returns the value that the record would have if the field at a path were written by this member. */
  valueIfItHad(path: Path, member: Member): unknown {
    const { binding, type } = this.file.source;
    const holder: Node = { ...member, kind: "object", rules: this.file.format.rules, members: [member] };
    const bound = new Binder(binding, () => {}).value(holder, shapeAt(type.shape, this.value, path.slice(0, -1)));
    return this.valueIfItWrote(path, childOf(bound, path.at(-1) as string));
  }

  /** Follows a path through the record's own text, as far as that text goes. */
  follow(path: Path): WrittenPath {
    const { sourceMap } = this.file;
    const chain: WrittenValue[] = [this.record.traced];
    let own = this.record.value;
    let mergesUntil = Number.POSITIVE_INFINITY;
    for (const [depth, step] of path.entries()) {
      const inside = this.inside(own, path.slice(0, depth));
      const at = typeof step === "number" ? step - inside.offset : step;
      const child = sourceMap.get(inside.own, at);
      if (inside.written && (child || isMembers(inside.own))) {
        chain[depth] = inside.written;
        own = inside.own;
      }
      if (inside.replaces) mergesUntil = Math.min(mergesUntil, depth);
      if (!child) break;
      chain.push(child);
      own = childOf(inside.own, at);
    }
    return { chain, own, mergesUntil };
  }

  /** Returns the members or items of a written value, looking inside an operator such as `add` or `replace`. */
  inside(own: unknown, path: Path): OwnContents {
    if (!(own instanceof Patch)) return { own, offset: 0, replaces: Array.isArray(own) };
    const { operator, operand, traced } = own.steps.at(-1) ?? {};
    const list = valueAt(this.value, path);
    if (operator === "add" && Array.isArray(operand) && Array.isArray(list)) {
      const added = this.addedBy(own);
      return { own: added, offset: list.length - added.length, replaces: true, written: traced };
    }
    const holdsFields = isMembers(operand) && (operator === undefined || operator === "replace");
    return {
      own: holdsFields ? operand : undefined,
      offset: 0,
      replaces: holdsFields,
      written: holdsFields ? traced : undefined,
    };
  }

  /** Returns the items of the `add` operators that end a patch, as one list. */
  private addedBy({ steps }: Patch): unknown[] {
    const { sourceMap } = this.file;
    const first = steps.findLastIndex(({ operator, operand }) => operator !== "add" || !Array.isArray(operand)) + 1;
    const items: unknown[] = [];
    for (const list of steps.slice(first).map(({ operand }) => operand as unknown[]))
      for (const [i, item] of list.entries()) sourceMap.set(items, items.push(item) - 1, sourceMap.get(list, i));
    return items;
  }

  inheritedAt(path: Path, { mergesUntil }: WrittenPath): unknown {
    return path.length > mergesUntil ? undefined : valueAt(this.inherited, path);
  }

  /**
   * Applies the first way that gives the asset one of the `expected` values, and leaves the file's other records alone.
   */
  change(candidates: Iterable<EditCandidate>, path: Path, ...expected: unknown[]): void {
    const { index, file } = this;
    const value = valueAt(expected[0], path);
    let readBack: unknown;
    const isExpected = (record: SourceRecord | undefined) => {
      if (!record || !areSameRecords([record], [{ ...this.record, value: record.value }])) return false;
      const resolved = inherit(record, this.parents).value;
      readBack ??= resolved;
      return expected.some((each) => isSame(resolved, each));
    };
    if (this.sharesFile) throw new PlannedChange(candidates, isExpected);
    const accepts = (records: readonly SourceRecord[]) =>
      isExpected(records[index]) && areSameRecords(records.toSpliced(index, 1), file.records.toSpliced(index, 1));
    file.change(
      candidates,
      accepts,
      `${value === undefined ? "the change" : quote(value)} at ${toPointer(path) || "the top"}`,
      value,
      () => whyRetyped(value, valueAt(readBack, path)),
    );
  }
}

/** Resolves the parents that have these names, apart from external keys. Refuses if one is missing or has errors. */
export function parentsOf(project: Project, type: string, keys: readonly string[]): ResolvedRecord[] {
  const names = project.catalogs.get(type)?.names;
  return keys.flatMap((key) => {
    if (names?.isExternalParent(key)) return [];
    const entry = names?.parent(key);
    const parent = entry && project.assets.resolverOf(type).resolve(entry);
    if (!parent) throw new EditError(`the parent ${quote(key)} ${entry ? "has errors" : "does not exist"}`);
    return parent;
  });
}
