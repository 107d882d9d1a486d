// Changes to the values of one record, each by the smallest splice that gives it.

import { isGroup, type WrittenValue } from "../formats/document.js";
import { type Draft, type DraftField, reorder, type Scalar, type Way, type Ways } from "../formats/edit.js";
import { removeSplit } from "../formats/lines.js";
import { spellingAt } from "../formats/spelling.js";
import { isSame } from "../repo/equality.js";
import { isMembers, type Members } from "../runtime/format/data/members.js";
import { childOf, type Path, valueAt } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { narrowedBy, shapeAt } from "../schema/shape/walk.js";
import { Drafter } from "./drafts.js";
import { type Examples, type FieldSlot, rootSlot, slotAt } from "./examples.js";
import type { OpenRecord, Reach } from "./open-record.js";
import { withValue } from "./paths.js";
import { Precedents, scopesAround } from "./precedents.js";
import { Refused } from "./refused.js";
import type { Transaction } from "./transaction.js";

/** Paths are typed, and indexes checked, by the caller. */
export class ValueEditor {
  /** `open` reads the record as it is now. `defaults` is its value with them, before any change. */
  constructor(
    private readonly transaction: Transaction,
    private readonly open: () => OpenRecord,
    private readonly defaults: unknown,
    private readonly otherFiles: Iterable<Examples>,
  ) {}

  /** Undefined drops the field, even if it is inherited. */
  set(path: Path, value: unknown): void {
    const record = this.open();
    const reach = record.reach(path);
    const isWritten = reach.trail.length > path.length;
    const old = valueAt(record.value, path);
    if (value === undefined && record.inheritedAt(path, reach) === undefined) {
      this.revert(path);
      return;
    }
    if (isWritten && !(reach.own instanceof Patch) && isSame(old, value)) return;
    if (isWritten && this.setInParts(record, path, record.inside(reach.own, path).own, value)) return;

    const isScalar = (each: unknown) => each !== undefined && (typeof each !== "object" || each === null);
    const spot = reach.trail.at(-1) as WrittenValue;
    if (isWritten) record.file.refuseDerived(spot);
    const inPlace = isWritten && isScalar(reach.own) && isScalar(value);
    this.write(record, path, value, (drafter, expected) => {
      if (!inPlace) return [];
      const spelling = drafter.spelling(value as Scalar, slotOf(record, expected, path), spellingAt(spot.node, old));
      return record.file.editor.setScalar(spot, value as Scalar, old, spelling);
    });
  }

  revert(path: Path): void {
    const record = this.open();
    const reach = record.reach(path);
    if (reach.trail.length <= path.length) return;
    record.file.refuseDerived(reach.trail.at(-1) as WrittenValue);
    if (reach.trail.at(-1)?.members[0]?.defaultedIn !== undefined)
      throw new Refused("this value is the DOCTYPE's default, so it can be changed and not removed");
    const expected = [withValue(record.value, path, record.inheritedAt(path, reach))];
    const spots = reach.trail.slice(-1);
    for (let depth = path.length - 1; depth > 0 && typeof path[depth - 1] === "string"; depth -= 1) {
      const outer = path.slice(0, depth);
      const { own } = record.reach(outer);
      if (!isMembers(own) || own instanceof Patch || Object.keys(own).length > 1) break;
      // An object that is left with nothing of its own need not be written. In INI, a dotted name's goes with it.
      if (isMembers(record.inheritedAt(outer, reach))) spots.unshift(reach.trail[depth] as WrittenValue);
      else if (record.file.format.rules.nestsAtDots) expected.push(withValue(record.value, outer, undefined));
    }
    const ways = spots.flatMap((spot) => record.file.editor.remove(spot));
    const rewrites = (drafter: Drafter) => this.rewrites(record, drafter, path.slice(0, -1), expected[0], true);
    record.change(
      this.inEachStyle(record, path, () => ways, rewrites),
      path,
      ...expected,
    );
  }

  insert(path: Path, index: number, value: unknown): void {
    this.changeList(
      path,
      (list) => list.toSpliced(index, 0, value),
      (record, { trail, items, offset }, drafter, expected) => {
        if (index < offset) return [];
        const list = drafter.listStyle(valueAt(expected, path) as unknown[], slotOf(record, expected, path));
        const item = drafter.value(value, slotOf(record, expected, [...path, index]));
        return record.file.editor.insertItem({ trail, items, list }, index - offset, item);
      },
    );
  }

  remove(path: Path, index: number): void {
    this.changeList(
      path,
      (list) => list.toSpliced(index, 1),
      (record, { items, offset }) => {
        const item = items[index - offset];
        const inText = items
          .filter(({ splitFrom }) => splitFrom && splitFrom === item?.splitFrom)
          .map(({ node }) => node);
        return !item ? [] : inText.length > 1 ? [[removeSplit(item.node, inText)]] : record.file.editor.remove(item);
      },
    );
  }

  move(path: Path, index: number, to: number): void {
    const moved = <T>(list: readonly T[], by = 0) =>
      list.toSpliced(index - by, 1).toSpliced(to - by, 0, list[index - by] as T);
    this.changeList(path, moved, ({ file }, { items, offset }) =>
      Math.min(index, to) < offset ? [] : reorder(file.editor, file.text, items, moved([...items.keys()], offset)),
    );
  }

  private changeList(
    path: Path,
    change: (list: readonly unknown[]) => unknown[],
    waysFor: (record: OpenRecord, list: WrittenList, drafter: Drafter, expected: unknown) => Ways,
  ): void {
    const record = this.open();
    const list = change((valueAt(record.value, path) ?? valueAt(this.defaults, path) ?? []) as unknown[]);
    const { trail, own } = record.reach(path);
    const inside = trail.length > path.length ? record.inside(own, path) : undefined;
    if (inside) record.file.refuseDerived(trail.at(-1) as WrittenValue);
    const items = Array.isArray(inside?.own)
      ? inside.own.flatMap((_, i) => record.file.sourceMap.get(inside.own, i) ?? [])
      : [];
    this.write(record, path, list, (drafter, expected) =>
      inside && items.length > 0 ? waysFor(record, { trail, items, offset: inside.offset }, drafter, expected) : [],
    );
  }

  /** Changes only the members or items that differ, so that the rest keep their text. False if that cannot be done. */
  private setInParts(record: OpenRecord, path: Path, own: unknown, value: unknown): boolean {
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
      if (!(cause instanceof Refused) || path.length === 0) throw cause;
    }
    rollBack();
    return false;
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

  /** Tries the `fine` ways, and then coarser ones. */
  private write(
    record: OpenRecord,
    path: Path,
    value: unknown,
    fine: (drafter: Drafter, expected: unknown) => Ways,
  ): void {
    const expected = withValue(record.value, path, value, this.defaults);
    const reach = record.reach(path);
    const depth = reach.trail.length - 1;
    const lacksField = depth < path.length && isMembers(reach.own) && !(reach.own instanceof Patch);
    const ways = this.inEachStyle(
      record,
      path,
      (drafter) => fine(drafter, expected),
      (drafter) => (lacksField ? this.additions(record, drafter, reach, path, expected) : []),
      (drafter) => this.rewrites(record, drafter, path.slice(0, depth), expected, lacksField),
    );
    record.change(ways, path, expected);
  }

  /**
   * The ways of each step in the style of the examples, and then plainly, in case that style cannot hold the value.
   * A step is worked out only when those before it have failed, since finding examples may read other files.
   */
  private *inEachStyle(record: OpenRecord, path: Path, ...steps: ((drafter: Drafter) => Ways)[]): Generator<Way> {
    const { format } = record.file;
    const styled = new Drafter(format, new Precedents(scopesAround(record, path), this.otherFiles));
    for (const step of steps) {
      yield* step(styled);
      yield* step(new Drafter(format));
    }
  }

  private additions(record: OpenRecord, drafter: Drafter, reach: Reach, path: Path, expected: unknown): Ways {
    const { trail } = reach;
    // Of an inherited object, only the part that changes is written.
    const fieldFrom = (depth: number): DraftField => {
      const here = path.slice(0, depth + 1);
      const isInherited = depth + 1 < path.length && isMembers(valueAt(record.value, here));
      return this.fieldAt(
        record,
        drafter,
        here,
        expected,
        isInherited ? { kind: "object", fields: [fieldFrom(depth + 1)] } : undefined,
      );
    };
    const field = fieldFrom(trail.length - 1);
    const { node, members } = trail.at(-1) as WrittenValue;
    const written = [node, ...members.map(({ value }) => value)].flatMap((each) => (isGroup(each) ? each.members : []));
    // `speed =` gives no value, and is the place for one.
    const blank = written.find(({ name }) => name.toLowerCase() === field.name.toLowerCase());
    const { editor } = record.file;
    return [
      ...editor.addField(trail, field),
      ...(blank ? editor.rewriteField([...trail, { node: blank.value, members: [blank] }], field) : []),
    ];
  }

  /** The field at `path` written anew, and then each that holds it, out to the first list. */
  private rewrites(record: OpenRecord, drafter: Drafter, path: Path, expected: unknown, onlyInLists: boolean): Ways {
    const firstList = path.findIndex((step) => typeof step === "number");
    const outermost = firstList >= 0 ? firstList : path.length + Number(onlyInLists);
    const ways: Ways = [];
    for (let depth = path.length; depth >= Math.max(1, outermost); depth -= 1) {
      const here = path.slice(0, depth);
      ways.push(
        ...record.file.editor.rewriteField(record.reach(here).trail, this.fieldAt(record, drafter, here, expected)),
      );
    }
    return ways;
  }

  /** An item goes by the name of its list. */
  private fieldAt(record: OpenRecord, drafter: Drafter, path: Path, expected: unknown, given?: Draft): DraftField {
    const inherited = record.inheritedAt(path, record.reach(path));
    const draft = given ?? drafter.value(valueAt(expected, path), slotOf(record, expected, path), inherited);
    const named = path.findLastIndex((step) => typeof step === "string");
    const outer = path.slice(0, Math.max(0, named));
    const name = String(path[named] ?? "item");
    const field = drafter.field(slotOf(record, expected, outer), valueAt(expected, outer), name, draft);
    return { ...field, isItem: named < path.length - 1 };
  }
}

function slotOf({ file }: OpenRecord, value: unknown, path: Path): FieldSlot {
  return slotAt(rootSlot(file.source.type.shape), value, path);
}

interface WrittenList {
  readonly trail: WrittenValue[];
  readonly items: WrittenValue[];
  /** How many inherited items come before them. */
  readonly offset: number;
}
