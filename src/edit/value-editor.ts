// A `ValueEditor` changes the values of one record with the smallest text edit that works. It tries to change a value
// where it is written, then to add the field, and then to rewrite ever larger parts of the record.
import { splice } from "../diagnostics/text-edit.js";
import { isGroup, type WrittenValue } from "../formats/document.js";
import {
  type EditCandidate,
  type EditCandidates,
  type NewField,
  type NewValue,
  removeItem,
  reorder,
  type Scalar,
} from "../formats/edit.js";
import { spellingAt } from "../formats/spelling.js";
import { isSame } from "../repo/equality.js";
import { isMembers, type Members } from "../runtime/format/data/members.js";
import { childOf, type Path, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { narrowedBy, shapeAt } from "../schema/shape/walk.js";
import { Drafter } from "./drafts.js";
import { EditError } from "./edit-error.js";
import { ExampleFinder, scopesAround } from "./example-finder.js";
import { type Examples, rootField, type SchemaField, schemaFieldAt } from "./examples.js";
import { type OpenRecord, PlannedChange, type WrittenPath } from "./open-record.js";
import { withValue } from "./paths.js";
import { changesBetween, replaceScalars } from "./scalar-runs.js";
import type { Transaction } from "./transaction.js";

/** The caller passes paths through `typedPath`, and indexes through `checkedIndex`. */
export class ValueEditor {
  /** `open` reads the record as it is now. `defaults` is its value with the default that the edit changes, if any. */
  constructor(
    private readonly transaction: Transaction,
    protected readonly open: () => OpenRecord,
    protected readonly defaults: unknown,
    private readonly otherFiles: Iterable<Examples>,
  ) {}

  /** Sets the value at a path. A value of undefined drops the field, even if the field is inherited. */
  set(path: Path, value: unknown): void {
    const record = this.open();
    const followed = record.follow(path);
    const isWritten = followed.chain.length > path.length;
    const old = valueAt(record.value, path);
    if (value === undefined && record.inheritedAt(path, followed) === undefined) {
      this.revert(path);
      return;
    }
    if (isWritten && !(followed.own instanceof Patch) && isSame(old, value)) return;
    if (isWritten && this.setInParts(record, path, record.inside(followed.own, path).own, value)) return;

    const isScalar = (each: unknown) => each !== undefined && (typeof each !== "object" || each === null);
    const written = followed.chain.at(-1) as WrittenValue;
    if (isWritten) record.file.refuseDerived(written);
    const inPlace = isWritten && isScalar(followed.own) && isScalar(value);
    this.write(record, path, value, (drafter, expected) => {
      if (!inPlace) return [];
      const spelling = drafter.spelling(
        value as Scalar,
        schemaFieldOf(record, expected, path),
        spellingAt(written.node, old),
      );
      return record.file.editor.setScalar(written, value as Scalar, old, spelling);
    });
  }

  /** Removes the record's own value at a path, so that an inherited value or a default shows again. */
  revert(path: Path): void {
    const record = this.open();
    const followed = record.follow(path);
    if (followed.chain.length <= path.length) return;
    record.file.refuseDerived(followed.chain.at(-1) as WrittenValue);
    if (followed.chain.at(-1)?.members[0]?.defaultedIn !== undefined)
      throw new EditError("this value is the DOCTYPE's default, so it can be changed and not removed");
    const expected = [withValue(record.value, path, record.inheritedAt(path, followed))];
    const hidden = followed.chain.at(-1)?.members[0]?.hides;
    if (hidden) expected.push(record.valueIfItHad(path, hidden));
    const removable = followed.chain.slice(-1);
    for (let depth = path.length - 1; depth > 0 && typeof path[depth - 1] === "string"; depth -= 1) {
      const outer = path.slice(0, depth);
      const { own } = record.follow(outer);
      if (!isMembers(own) || own instanceof Patch || Object.keys(own).length > 1) break;
      // An object that is left empty need not be written. In INI, an object of dotted names vanishes with its last one.
      if (isMembers(record.inheritedAt(outer, followed))) removable.unshift(followed.chain[depth] as WrittenValue);
      else if (record.file.format.rules.nestsAtDots) expected.push(withValue(record.value, outer, undefined));
    }
    const candidates = removable.flatMap((written) => {
      const all = written.overridden?.length
        ? [{ ...written, members: [...written.overridden, ...written.members] }]
        : [];
      return [...all, written].flatMap((each) => record.file.editor.remove(each));
    });
    const rewrites = (drafter: Drafter) => this.rewrites(record, drafter, path.slice(0, -1), expected[0], true);
    record.change(
      this.inEachStyle(record, path, () => candidates, rewrites),
      path,
      ...expected,
    );
  }

  /** Tells whether the record itself writes the value at a path. */
  writes(path: Path): boolean {
    return this.open().follow(path).chain.length > path.length;
  }

  /** Tells whether an item meets an inherited one, to which it can be reverted. Only `x-merge` makes items meet. */
  inheritsItem(_path: Path): boolean {
    return false;
  }

  insert(path: Path, index: number, value: unknown): void {
    this.changeList(
      path,
      (list) => list.toSpliced(index, 0, value),
      (record, { chain, items, offset }, drafter, expected) => {
        if (index < offset) return [];
        const list = drafter.listStyle(valueAt(expected, path) as unknown[], schemaFieldOf(record, expected, path));
        const item = drafter.value(value, schemaFieldOf(record, expected, [...path, index]));
        return record.file.editor.insertItem({ chain, items, list }, index - offset, item);
      },
    );
  }

  remove(path: Path, index: number): void {
    this.changeList(
      path,
      (list) => list.toSpliced(index, 1),
      ({ file }, list) => removeItem(file.editor, list, index - list.offset),
    );
  }

  move(path: Path, index: number, to: number): void {
    const moved = <T>(list: readonly T[], by = 0) =>
      list.toSpliced(index - by, 1).toSpliced(to - by, 0, list[index - by] as T);
    this.changeList(path, moved, ({ file }, list) => {
      const { items, offset } = list;
      return Math.min(index, to) < offset
        ? []
        : reorder(file.editor, file.text, list, moved([...items.keys()], offset));
    });
  }

  protected changeList(
    path: Path,
    change: (list: readonly unknown[]) => unknown[],
    candidatesFor: (record: OpenRecord, list: WrittenList, drafter: Drafter, expected: unknown) => EditCandidates,
  ): void {
    const record = this.open();
    const list = change((valueAt(record.value, path) ?? valueAt(this.defaults, path) ?? []) as unknown[]);
    const { chain, own } = record.follow(path);
    const inside = chain.length > path.length ? record.inside(own, path) : undefined;
    if (inside) record.file.refuseDerived(chain.at(-1) as WrittenValue);
    const items = Array.isArray(inside?.own)
      ? inside.own.flatMap((_, i) => record.file.sourceMap.get(inside.own, i) ?? [])
      : [];
    this.write(record, path, list, (drafter, expected) =>
      inside && items.length > 0
        ? candidatesFor(record, { chain, items, offset: inside.offset }, drafter, expected)
        : [],
    );
  }

  /** Changes only the members or items that differ, so that the rest keep their text. Returns whether that worked. */
  private setInParts(record: OpenRecord, path: Path, own: unknown, value: unknown): boolean {
    if (this.setScalars(record, path, value)) return true;
    const old = valueAt(record.value, path);
    const shape = shapeAt(record.file.source.type.shape, record.value, path);
    const rollBack = this.transaction.savepoint(record.file.file);
    try {
      if (isMembers(own) && isMembers(value) && narrowedBy(shape, old) === narrowedBy(shape, value))
        this.setMembers(path, old as Members, value);
      else if (Array.isArray(own) && Array.isArray(value) && own.length === (old as unknown[]).length)
        this.setItems(path, own, value);
      else return false;
      if (isSame(valueAt(this.open().value, path), value)) return true;
    } catch (cause) {
      if (cause instanceof PlannedChange) cause.isPartial = true;
      if (!(cause instanceof EditError) || path.length === 0) throw cause;
    }
    rollBack();
    return false;
  }

  /** Sets a value that differs only in several scalars, a run of them at a time. Returns whether that worked. */
  private setScalars(record: OpenRecord, path: Path, value: unknown): boolean {
    if (record.sharesFile || record.record.hasPatches) return false;
    const changes = changesBetween(path, valueAt(record.value, path), value);
    if (changes.length < 2 || changes.some((each) => typeof each.value === "object")) return false;
    const rollBack = this.transaction.savepoint(record.file.file);
    for (let done = 0; done < changes.length; ) {
      const written = replaceScalars(this.open, changes.slice(done));
      if (written === 0) {
        rollBack();
        return false;
      }
      done += written;
    }
    return true;
  }

  private setMembers(path: Path, old: Members, value: Members): void {
    for (const name of new Set([...Object.keys(value), ...Object.keys(old)])) {
      if (!isSame(childOf(old, name), childOf(value, name))) this.set([...path, name], childOf(value, name));
    }
  }

  private setItems(path: Path, old: readonly unknown[], list: readonly unknown[]): void {
    let tail = 0;
    while (tail < Math.min(old.length, list.length) && isSame(old.at(-1 - tail), list.at(-1 - tail))) tail += 1;
    const shared = Math.min(old.length, list.length) - tail;
    for (let i = 0; i < shared; i += 1) if (!isSame(old[i], list[i])) this.set([...path, i], list[i]);
    for (let i = shared; i < list.length - tail; i += 1) this.insert(path, i, list[i]);
    for (let i = shared; i < old.length - tail; i += 1) this.remove(path, shared);
  }

  /** Tries the `preferred` candidates, then adding the field, and then rewriting the values that hold it. */
  private write(
    record: OpenRecord,
    path: Path,
    value: unknown,
    preferred: (drafter: Drafter, expected: unknown) => EditCandidates,
  ): void {
    const expected = withValue(record.value, path, value, this.defaults);
    const followed = record.follow(path);
    const depth = followed.chain.length - 1;
    const lacksField = depth < path.length && isMembers(followed.own) && !(followed.own instanceof Patch);
    const candidates = this.inEachStyle(
      record,
      path,
      (drafter) => preferred(drafter, expected),
      (drafter) => (lacksField ? this.additions(record, drafter, followed, path, expected) : []),
      (drafter) => this.rewrites(record, drafter, path.slice(0, depth), expected, lacksField),
      (drafter) => this.wholeRewrites(record, drafter, expected),
    );
    record.change(candidates, path, expected);
  }

  /**
   * Yields the candidates of each step in the style of the examples, and then plainly, in case that style cannot hold the
   * value. A step is worked out only when those before it have failed, since finding examples may read other files.
   */
  protected *inEachStyle(
    record: OpenRecord,
    path: Path,
    ...steps: ((drafter: Drafter) => EditCandidates)[]
  ): Generator<EditCandidate> {
    const { format } = record.file;
    const styled = new Drafter(format, new ExampleFinder(scopesAround(record, path), this.otherFiles));
    for (const step of steps) {
      yield* step(styled);
      yield* step(new Drafter(format));
    }
  }

  /** Returns the candidates to add a field that the record does not write yet. `given` is its value's draft. */
  protected additions(
    record: OpenRecord,
    drafter: Drafter,
    followed: WrittenPath,
    path: Path,
    expected: unknown,
    given?: NewValue,
  ): EditCandidates {
    const { chain } = followed;
    // An object merges with the one it inherits, so only the member that changes is written.
    const fieldFrom = (depth: number): NewField => {
      const here = path.slice(0, depth + 1);
      const isInherited = depth + 1 < path.length && isMembers(valueAt(record.value, here));
      return this.fieldAt(
        record,
        drafter,
        here,
        expected,
        isInherited ? { kind: "object", fields: [fieldFrom(depth + 1)] } : given,
      );
    };
    const field = fieldFrom(chain.length - 1);
    const { node, members } = chain.at(-1) as WrittenValue;
    const siblings = [node, ...members.map(({ value }) => value)].flatMap((each) =>
      isGroup(each) ? each.members : [],
    );
    // A blank field such as `speed =` has no value, and can be filled in.
    const blank = siblings.find(({ name }) => name.toLowerCase() === field.name.toLowerCase());
    const { editor } = record.file;
    return [
      ...editor.addField(chain, field),
      ...(blank ? editor.rewriteField([...chain, { node: blank.value, members: [blank] }], field) : []),
    ];
  }

  /**
   * Returns the candidates to rewrite the field at `path`, and then each value that holds it, out to the outermost
   * list.
   */
  private rewrites(
    record: OpenRecord,
    drafter: Drafter,
    path: Path,
    expected: unknown,
    onlyInLists: boolean,
  ): EditCandidates {
    const firstList = path.findIndex((step) => typeof step === "number");
    const outermost = firstList >= 0 ? firstList : path.length + Number(onlyInLists);
    const candidates: EditCandidates = [];
    for (let depth = path.length; depth >= Math.max(1, outermost); depth -= 1) {
      const here = path.slice(0, depth);
      candidates.push(
        ...record.file.editor.rewriteField(record.follow(here).chain, this.fieldAt(record, drafter, here, expected)),
      );
    }
    return candidates;
  }

  /** Returns the candidates to write the whole record anew, if it is or becomes a list or a plain value. */
  private wholeRewrites(record: OpenRecord, drafter: Drafter, expected: unknown): EditCandidates {
    if (isMembers(record.value) && isMembers(expected)) return [];
    const { editor, source, format, read } = record.file;
    const { traced } = record.record;
    if (!format.rules.isTyped) return [];
    const field = this.fieldAt(record, drafter, [], expected);
    if (source.steps.length > 0) return editor.rewriteField([traced], field);
    const { start, end } = traced.node;
    return editor.wholeFile(field.value, read.root).map((text) => [splice(start, end, text.trim())]);
  }

  /** Drafts the field at `path`. An item of a list takes the list's name. */
  protected fieldAt(record: OpenRecord, drafter: Drafter, path: Path, expected: unknown, given?: NewValue): NewField {
    const inherited = record.inheritedAt(path, record.follow(path));
    const draft = given ?? drafter.value(valueAt(expected, path), schemaFieldOf(record, expected, path), inherited);
    const named = path.findLastIndex((step) => typeof step === "string");
    const outer = path.slice(0, Math.max(0, named));
    const name = String(path[named] ?? "item");
    const field = drafter.field(schemaFieldOf(record, expected, outer), valueAt(expected, outer), name, draft);
    return { ...field, isItem: named < path.length - 1 };
  }
}

function schemaFieldOf({ file }: OpenRecord, value: unknown, path: Path): SchemaField {
  return schemaFieldAt(rootField(file.source.type.shape), value, path);
}

interface WrittenList {
  readonly chain: WrittenValue[];
  readonly items: WrittenValue[];
  /** The number of inherited items that come before the written ones. */
  readonly offset: number;
}
