// Runs inheritance backwards: given the value that an asset should have, this file works out the least that its record
// must write. Commands count the items of the merged list, while the record writes only those that it changes or adds.
import { isSame } from "../../repo/equality.js";
import { matchItems, matchKeyOf, removalTextsOf } from "../../repo/inherit/list-items.js";
import { Merger } from "../../repo/inherit/merge.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { Patch } from "../../schema/bind/patch.js";
import type { TracedValue } from "../../schema/bind/source-map.js";
import { mergeRuleOf } from "../../schema/shape/merge-rule.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { canonicalText } from "../../schema/validate/keywords.js";
import { newPatch, partsOf } from "./list-parts.js";

/** One value of an asset before an edit: as it is inherited, as the record writes it, and as the two merge. */
export interface LayeredValue {
  readonly shape: Shape;
  readonly inherited: unknown;
  readonly own: unknown;
  readonly merged: unknown;
}

/** The value that a command names. `set` writes it whole even if it is inherited so, and `revert` writes none. */
export interface NamedValue {
  readonly op: "set" | "revert";
  readonly path: Path;
}

function isObject(value: unknown): value is Members {
  return isMembers(value) && !(value instanceof Patch);
}

/** Returns a member of the value, or the item that has this index in the merged list. */
export function innerValue(outer: LayeredValue, step: string | number): LayeredValue {
  const [shape, merged] = [innerShape(outer.shape, outer.merged, step), childOf(outer.merged, step)];
  if (typeof step === "number") return itemsOf(outer)[step] ?? { shape, inherited: undefined, own: undefined, merged };
  if (outer.own instanceof Patch) return { shape, inherited: undefined, own: merged, merged };
  return { shape, inherited: childOf(outer.inherited, step), own: childOf(outer.own, step), merged };
}

/** Returns the items of the merged list. One that meets no inherited item counts as written the way it is merged. */
function itemsOf({ shape, inherited, own, merged }: LayeredValue): LayeredValue[] {
  const rule = mergeRuleOf(shape);
  const { replaces, removed, added } = partsOf(own);
  const meets = Array.isArray(inherited) && !replaces && (rule || own === undefined);
  const gone = new Set(removed.flat().map(canonicalText));
  const kept = meets ? inherited.filter((item) => !removalTextsOf(item, rule?.by).some((text) => gone.has(text))) : [];
  const written = added.flat();
  const changes = new Map(matchItems(kept, written, rule?.by).map((at, i) => [at, written[i]]));
  return (Array.isArray(merged) ? merged : []).map((item, i) => ({
    shape: shape.item(i),
    inherited: kept[i],
    own: i < kept.length ? changes.get(i) : item,
    merged: item,
  }));
}

export class OwnValues {
  constructor(private readonly record: TracedValue) {}

  /** Returns what the record must write for the value to become `wanted`, or undefined if it need write nothing. */
  giving(wanted: unknown, value: LayeredValue, named?: NamedValue): unknown {
    const { shape, inherited, own, merged } = value;
    const isNamed = named?.path.length === 0;
    if (isNamed && named.op === "revert") return undefined;
    if (!named && isSame(merged, wanted)) return own;
    if (inherited === undefined) return wanted;
    if (wanted === undefined) return newPatch(this.record, ["unset", true]);
    if (isObject(inherited) && isObject(wanted))
      return own instanceof Patch ? newPatch(this.record, ["replace", wanted]) : this.object(wanted, value, named);
    if (!Array.isArray(inherited) || !Array.isArray(wanted)) return wanted;
    if (!mergeRuleOf(shape)) {
      const stillAdds = own instanceof Patch && !isNamed && isSame(wanted.slice(0, inherited.length), inherited);
      return stillAdds ? newPatch(this.record, ["add", wanted.slice(inherited.length)]) : wanted;
    }
    if (!isNamed && !partsOf(own).replaces)
      for (const each of this.lists(wanted, value, named)) if (gives(each, value, wanted)) return each;
    return newPatch(this.record, ["replace", wanted]);
  }

  /** The record's members keep their order. An object that is left with none is not written. */
  private object(wanted: Members, value: LayeredValue, named: NamedValue | undefined): Members | undefined {
    const names = new Set(
      [value.own, wanted, value.merged].flatMap((each) => (isObject(each) ? Object.keys(each) : [])),
    );
    const members = [...names].flatMap((name) => {
      const own = this.giving(childOf(wanted, name), innerValue(value, name), below(named, name));
      return own === undefined ? [] : [[name, own] as const];
    });
    return members.length > 0 ? Object.fromEntries(members) : undefined;
  }

  /** Returns the ways to write a list that keep what it inherits, the nearest to its present text first. */
  private lists(wanted: readonly unknown[], value: LayeredValue, named: NamedValue | undefined): unknown[] {
    const { by } = mergeRuleOf(value.shape) ?? {};
    const identify = (item: unknown) => matchKeyOf(item, by) ?? `=${canonicalText(item)}`;
    const asNamed = (item: unknown) => (by && matchKeyOf(item, by) ? { [by]: childOf(item, by) } : item);
    const before = itemsOf(value);
    const changes: ItemChange[] = [];
    const dropped: unknown[] = [];
    // Inherited items keep their order and come first, so those that do not start `wanted` have to be removed.
    for (const item of before.filter(({ inherited }) => inherited !== undefined)) {
      const at = changes.length;
      if (at < wanted.length && identify(item.inherited) === identify(wanted[at])) {
        const own = matchKeyOf(item.inherited, by) && this.giving(wanted[at], item, below(named, at));
        const isKept =
          own !== undefined && (own === item.own || Object.keys(own as Members).some((name) => name !== by));
        const key = asNamed(item.inherited);
        changes.push({ key, old: item.own, own: isKept ? { ...(key as Members), ...(own as Members) } : undefined });
      } else dropped.push(item.inherited);
    }
    const appended = wanted.slice(changes.length);
    const droppedKeys = new Set(dropped.map(identify));
    if (appended.some((item) => droppedKeys.has(identify(item)))) return [];

    const parts = partsOf(value.own);
    const removed = [
      ...parts.removed.flat(),
      ...new Map(dropped.map((item) => [identify(item), asNamed(item)])).values(),
    ];
    // Of items with one key, a later one is reached only by naming those before it too.
    const lastChanged = new Map(changes.flatMap(({ key, own }, i) => (own ? [[identify(key), i]] : [])));
    for (const item of appended) if (matchKeyOf(item, by)) lastChanged.set(identify(item), changes.length);
    const inOrder = changes.flatMap(
      ({ key, own }, i) => own ?? (i < (lastChanged.get(identify(key)) ?? 0) ? [key] : []),
    );
    return [inWrittenOrder(parts.added.flat(), before, changes, appended), [...inOrder, ...appended]].map((items) => {
      if (removed.length === 0) return items.length > 0 ? items : undefined;
      return newPatch(this.record, ["remove", removed], ...(items.length > 0 ? [["add", items] as const] : []));
    });
  }
}

/** What a record writes of an inherited item, before an edit and after it. `key` is the part that names the item. */
interface ItemChange {
  readonly key: unknown;
  readonly old: unknown;
  readonly own: Members | undefined;
}

/** Lists the record's items so that those which stay keep their places. New changes to inherited items come last. */
function inWrittenOrder(
  written: readonly unknown[],
  before: readonly LayeredValue[],
  changes: readonly ItemChange[],
  appended: readonly unknown[],
): unknown[] {
  const changing = new Set(before.flatMap(({ inherited, own }) => (inherited === undefined ? [] : [own])));
  const successors = new Map(changes.map(({ old, own }) => [old, own]));
  const old = written.filter((item) => !changing.has(item));
  const growth = appended.length - old.length;
  const same = old.findIndex((item, i) => !isSame(item, appended[i]));
  const items: unknown[] = [];
  let [seen, taken] = [0, 0];
  for (const item of written) {
    if (!changing.has(item)) seen += 1;
    const upTo = same >= 0 && seen > same ? seen + growth : seen;
    while (taken < Math.min(upTo, appended.length)) items.push(appended[taken++]);
    if (changing.has(item) && successors.get(item)) items.push(successors.get(item));
  }
  return [...items, ...appended.slice(taken), ...changes.flatMap(({ old, own }) => (own && !old ? [own] : []))];
}

function below(named: NamedValue | undefined, step: string | number): NamedValue | undefined {
  return named?.path[0] === step ? { op: named.op, path: named.path.slice(1) } : undefined;
}

function gives(own: unknown, { shape, inherited }: LayeredValue, wanted: unknown): boolean {
  const merger = new Merger(() => {}, undefined, shape);
  return isSame(own === undefined ? inherited : merger.mergeField(inherited, own), wanted);
}
