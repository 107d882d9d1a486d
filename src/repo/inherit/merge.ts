// Merges a record over what it inherits, and runs its operators. The inputs are never changed, since many children
// share one parent.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { Patch, type PatchStep } from "../../schema/bind/patch.js";
import { rangeOfValue, type SourceMap, type TracedValue } from "../../schema/bind/source-map.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { type MergeRule, mergeRuleOf } from "../../schema/shape/merge-rule.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { canonicalText } from "../../schema/validate/keywords.js";
import { isLongNumber } from "../../schema/validate/long-numbers.js";
import { calculate } from "./arithmetic.js";
import { identitiesOf, matchItems, removalTextsOf, setIdentities } from "./list-items.js";

/** A value, with where it was written if that is known. */
interface MergedValue {
  readonly value: unknown;
  readonly traced: TracedValue | undefined;
}

/** Hears the value that each step of a patch leaves. */
export type StepListener = (step: PatchStep, result: unknown) => void;

function isObject(value: unknown): value is Members {
  return isMembers(value) && !(value instanceof Patch);
}

/** Tells whether a written value adds to what is inherited, and does not replace it. */
function merges(value: unknown, shape: Shape | undefined): boolean {
  return Array.isArray(value) ? !!mergeRuleOf(shape) : isObject(value);
}

/** The lists that hold an operator's lone item. Each is made once, so that the item keeps its identity. */
const loneItems = oncePer(({ operand }: PatchStep) => [operand]);

export class Merger {
  hasLongNumbers = false;
  /**
   * True if an operator found nothing to act on. In a template the operator waits, since a child may list an earlier
   * parent that has the value.
   */
  hasWaitingPatches = false;

  /** `shape` is that of the values to merge, and is needed only if some list in them has `x-merge`. */
  constructor(
    private readonly report: Report,
    private readonly sourceMap: SourceMap | undefined,
    private readonly shape?: Shape,
    private readonly onStep?: StepListener,
  ) {}

  /**
   * Merges objects field by field and lists by their `x-merge`, and lets any other value replace `base`. `hasPatches`
   * says whether `own` may hold operators.
   */
  merge(base: unknown, own: unknown, hasPatches: boolean): unknown {
    return this.mergeAs(this.shape, base, own, hasPatches);
  }

  /** Merges the value of one field, which may be a patch. */
  mergeField(base: unknown, own: unknown): unknown {
    if (!(own instanceof Patch)) return this.merge(base, own, true);
    return this.run({ value: base, traced: undefined }, own, this.shape).value;
  }

  private mergeAs(shape: Shape | undefined, base: unknown, own: unknown, hasPatches: boolean): unknown {
    if (shape && Array.isArray(own) && mergeRuleOf(shape)) {
      if (Array.isArray(base)) return this.mergeLists(shape, base, own, hasPatches);
      // The items may be only parts, which alone would give false errors.
      if (base === INVALID) return INVALID;
    }
    if (!isObject(own) || (!isObject(base) && !hasPatches)) return own;
    const inherited = isObject(base) ? base : {};
    const merged = this.copy(inherited);
    const tagged = shape?.taggedUnion && !Object.hasOwn(own, shape.taggedUnion.tag) ? inherited : own;
    for (const name in own) {
      const before = Object.hasOwn(inherited, name) ? inherited[name] : undefined;
      const member = own[name];
      if (typeof member !== "object" && !this.sourceMap) {
        setMember(merged, name, member);
        continue;
      }
      const traced = this.sourceMap?.get(own, name);
      const inner = shape && innerShape(shape, tagged, name);
      const isPatched = member instanceof Patch || (before instanceof Patch && merges(member, inner));
      const after = isPatched
        ? this.apply({ value: before, traced: this.sourceMap?.get(inherited, name) }, member, traced, inner)
        : { value: this.mergeAs(inner, before, member, hasPatches), traced };
      if (after.value === undefined) delete merged[name];
      else setMember(merged, name, after.value);
      this.sourceMap?.set(merged, name, after.traced);
    }
    return merged;
  }

  /** Merges each item into the inherited one that it matches, and appends the others. */
  private mergeLists(shape: Shape, base: readonly unknown[], own: readonly unknown[], hasPatches: boolean): unknown[] {
    const matches = matchItems(base, own, (mergeRuleOf(shape) as MergeRule).by);
    // An item that arrives through two parents counts once.
    const inherited = new Set(identitiesOf(base));
    const added = identitiesOf(own).flatMap((item, i) => (matches[i] === undefined && !inherited.has(item) ? i : []));
    const merged = this.join([
      [base, [...base.keys()]],
      [own, added],
    ]);
    for (const [index, at] of matches.entries()) {
      if (at === undefined) continue;
      merged[at] = this.mergeAs(shape.item(at), base[at], own[index], hasPatches);
      this.sourceMap?.set(merged, at, this.sourceMap.get(own, index));
    }
    return merged;
  }

  /** Returns the object without one field. */
  without(object: unknown, name: string | undefined): unknown {
    return name !== undefined && isObject(object) && Object.hasOwn(object, name) ? this.copy(object, name) : object;
  }

  /** Runs every operator that is still waiting, since an asset has no parent left to give it a value. */
  runWaiting(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    let result = value as Members;
    for (const step in value) {
      const inner = (value as Members)[step];
      if (typeof inner !== "object") continue;
      const current = inner instanceof Patch ? this.run({ value: undefined, traced: undefined }, inner) : undefined;
      const after = this.runWaiting(current ? current.value : inner);
      if (after === inner) continue;
      if (result === value)
        result = (Array.isArray(value) ? this.join([[value, [...value.keys()]]]) : this.copy(result)) as Members;
      if (after === undefined) delete result[step];
      else setMember(result, step, after);
      this.sourceMap?.set(result, step, current?.traced);
    }
    return result;
  }

  /** Applies a member to the inherited value, or leaves its operators waiting if there is no value yet. */
  private apply(before: MergedValue, member: unknown, traced: TracedValue | undefined, shape?: Shape): MergedValue {
    const patch =
      member instanceof Patch
        ? member
        : new Patch([{ operator: undefined, operand: member, traced: traced as TracedValue }], false);
    const waiting = before.value instanceof Patch ? before.value.steps : undefined;
    const first = patch.steps[0];
    const needsValue = first?.operator || (waiting && merges(first?.operand, shape));
    if (needsValue && (waiting || before.value === undefined)) {
      this.hasWaitingPatches = true;
      // An operator that arrives through two parents counts once.
      return { value: new Patch([...new Set([...(waiting ?? []), ...patch.steps])], patch.isInteger), traced };
    }
    return this.run(before, patch, shape);
  }

  private run(before: MergedValue, { steps, isInteger }: Patch, shape?: Shape): MergedValue {
    return steps.reduce((current, step) => {
      const after = this.step(current, step, isInteger, shape);
      this.onStep?.(step, after.value);
      return after;
    }, before);
  }

  private reportNothingInherited({ operator, traced }: PatchStep): typeof INVALID {
    const message = `no ${quote(traced.members[0]?.name)} is inherited for "${operator}" to act on`;
    const hint = operator === "unset" ? undefined : "give it a plain value, or a parent that has one";
    // In a table the operator is in the header, and only the cell shows which record is meant.
    const atName = !traced.members[0]?.place;
    this.report(error("bad-operator", rangeOfValue(traced, atName), message, hint));
    return INVALID;
  }

  private step(before: MergedValue, step: PatchStep, isInteger: boolean, shape?: Shape): MergedValue {
    const { operator, operand } = step;
    if (!operator) return { value: this.mergeAs(shape, before.value, operand, true), traced: step.traced };
    const traced = this.sourceMap
      ? { ...step.traced, operation: { operator, operand, before: before.traced } }
      : step.traced;
    if (before.value === undefined) {
      if (!traced.members[0]?.isLenient) return { value: this.reportNothingInherited(step), traced };
      return {
        value: operator === "add" || operator === "replace" ? this.mergeAs(shape, undefined, operand, true) : undefined,
        traced,
      };
    }
    if (operator === "unset") return { value: undefined, traced };
    if (operator === "replace") return { value: this.mergeAs(shape, undefined, operand, true), traced };
    if (before.value === INVALID || operand === INVALID) return { value: INVALID, traced };
    return { value: this.operate(before.value, step, isInteger, shape), traced };
  }

  private operate(value: unknown, step: PatchStep, isInteger: boolean, shape?: Shape): unknown {
    const { operator, operand, traced } = step;
    if (Array.isArray(value) && operator !== "mul") {
      const items = Array.isArray(operand) ? operand : shape ? loneItems(step) : [operand];
      if (items !== operand) this.sourceMap?.set(items, 0, traced);

      if (operator === "add" && shape && mergeRuleOf(shape)) return this.mergeLists(shape, value, items, true);
      if (operator === "add" && !this.sourceMap) return value.concat(items);
      if (operator === "add") return this.join([value, items].map((list) => [list, [...list.keys()]]));
      return this.remove(value, items, traced, mergeRuleOf(shape)?.by);
    }
    const result =
      operator === "remove" ? undefined : calculate(operator === "add" ? "add" : "mul", value, operand, isInteger);
    this.hasLongNumbers ||= isLongNumber(result);
    if (result !== undefined) return result;
    const wants = { add: "a number and a number, or a list", mul: "a number and a number", remove: "a list" };
    const message = `"${operator}" needs ${wants[operator as keyof typeof wants]}, and has ${quote(value)} and ${quote(operand)}`;
    const hint = operator === "remove" && typeof value === "number" ? "to subtract, add a negative number" : undefined;
    this.report(error("bad-operator", rangeOfValue(traced), message, hint));
    return INVALID;
  }

  private remove(list: readonly unknown[], items: readonly unknown[], traced: TracedValue, by?: string): unknown[] {
    const texts = items.length === 0 ? [] : list.map((item) => removalTextsOf(item, by));
    const unwanted = items.map(canonicalText);
    if (items.length > 0 && !traced.members[0]?.isLenient && !list.includes(INVALID))
      this.reportAbsent(items, unwanted, new Set(texts.flat()), traced);
    const removed = new Set(unwanted);
    const isRemoved = (text: string) => removed.has(text);
    return this.join([[list, [...list.keys()].filter((index) => !texts[index]?.some(isRemoved))]]);
  }

  /** Warns of each item to remove whose text is not `present` in the inherited list. */
  private reportAbsent(
    items: readonly unknown[],
    texts: readonly string[],
    present: ReadonlySet<string>,
    traced: TracedValue,
  ): void {
    for (const [index, item] of items.entries()) {
      if (item === INVALID || present.has(texts[index] as string)) continue;
      const range = rangeOfValue(this.sourceMap?.get(items, index) ?? traced);
      this.report(
        warning(
          "nothing-removed",
          range,
          `the inherited list has no ${quote(item).replace(/^an? /, "such ")} to remove`,
        ),
      );
    }
  }

  /** Makes one list of the chosen items of several lists. The items keep their source map entries and identities. */
  private join(parts: readonly (readonly [readonly unknown[], readonly number[]])[]): unknown[] {
    const joined: unknown[] = [];
    for (const [list, indexes] of parts) {
      for (const index of indexes) {
        this.sourceMap?.set(joined, joined.length, this.sourceMap.get(list, index));
        joined.push(list[index]);
      }
    }
    if (this.shape)
      setIdentities(
        joined,
        parts.flatMap(([list, indexes]) => indexes.map((i) => identitiesOf(list)[i] as object)),
      );
    return joined;
  }

  private copy(object: Members, except?: string): Members {
    const copy = { ...object };
    if (except !== undefined) delete copy[except];
    if (this.sourceMap) for (const name in copy) this.sourceMap.set(copy, name, this.sourceMap.get(object, name));
    return copy;
  }
}
