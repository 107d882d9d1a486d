// Merges a record over what it inherits, and runs its operators. The inputs are never changed, since many children
// share one parent.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import { Patch, type PatchStep } from "../../schema/bind/patch.js";
import { rangeOfValue, type SourceMap, type TracedValue } from "../../schema/bind/source-map.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { canonicalText } from "../../schema/validate/keywords.js";
import { isLongNumber } from "../../schema/validate/long-numbers.js";
import { calculate } from "./arithmetic.js";

/** A value, with where it was written if that is known. */
interface MergedValue {
  readonly value: unknown;
  readonly traced: TracedValue | undefined;
}

function isObject(value: unknown): value is Members {
  return isMembers(value) && !(value instanceof Patch);
}

export class Merger {
  hasLongNumbers = false;
  /**
   * True if an operator found nothing to act on. In a template the operator waits, since a child may list an earlier
   * parent that has the value.
   */
  hasWaitingPatches = false;

  constructor(
    private readonly report: Report,
    private readonly sourceMap: SourceMap | undefined,
  ) {}

  /**
   * Merges objects field by field, and lets any other value replace `base`. `hasPatches` says whether `own` may hold
   * operators.
   */
  merge(base: unknown, own: unknown, hasPatches: boolean): unknown {
    if (!isObject(own) || (!isObject(base) && !hasPatches)) return own;
    const inherited = isObject(base) ? base : {};
    const merged = this.copy(inherited);
    for (const name in own) {
      const before = Object.hasOwn(inherited, name) ? inherited[name] : undefined;
      const member = own[name];
      if (typeof member !== "object" && !this.sourceMap) {
        setMember(merged, name, member);
        continue;
      }
      const traced = this.sourceMap?.get(own, name);
      const isPatched = member instanceof Patch || (before instanceof Patch && isObject(member));
      const after = isPatched
        ? this.apply({ value: before, traced: this.sourceMap?.get(inherited, name) }, member, traced)
        : { value: this.merge(before, member, hasPatches), traced };
      if (after.value === undefined) delete merged[name];
      else setMember(merged, name, after.value);
      this.sourceMap?.set(merged, name, after.traced);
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
    for (const [step, inner] of Object.entries(value)) {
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
  private apply(before: MergedValue, member: unknown, traced: TracedValue | undefined): MergedValue {
    const patch =
      member instanceof Patch
        ? member
        : new Patch([{ operator: undefined, operand: member, traced: traced as TracedValue }], false);
    const waiting = before.value instanceof Patch ? before.value.steps : undefined;
    const [first] = patch.steps;
    if (first && (waiting ? first.operator || isObject(first.operand) : first.operator && before.value === undefined)) {
      this.hasWaitingPatches = true;
      // An operator that arrives through two parents counts once.
      return { value: new Patch([...new Set([...(waiting ?? []), ...patch.steps])], patch.isInteger), traced };
    }
    return this.run(before, patch);
  }

  private run(before: MergedValue, { steps, isInteger }: Patch): MergedValue {
    return steps.reduce((current, step) => this.step(current, step, isInteger), before);
  }

  private reportNothingInherited({ operator, traced }: PatchStep): typeof INVALID {
    const message = `no ${quote(traced.members[0]?.name)} is inherited for "${operator}" to act on`;
    const hint = operator === "unset" ? undefined : "give it a plain value, or a parent that has one";
    this.report(error("bad-operator", rangeOfValue(traced, true), message, hint));
    return INVALID;
  }

  private step(before: MergedValue, step: PatchStep, isInteger: boolean): MergedValue {
    const { operator, operand } = step;
    if (!operator) return { value: this.merge(before.value, operand, true), traced: step.traced };
    const traced = this.sourceMap
      ? { ...step.traced, operation: { operator, operand, before: before.traced } }
      : step.traced;
    if (before.value === undefined) {
      if (!traced.members[0]?.isLenient) return { value: this.reportNothingInherited(step), traced };
      return {
        value: operator === "add" || operator === "replace" ? this.merge(undefined, operand, true) : undefined,
        traced,
      };
    }
    if (operator === "unset") return { value: undefined, traced };
    if (operator === "replace") return { value: this.merge(undefined, operand, true), traced };
    if (before.value === INVALID || operand === INVALID) return { value: INVALID, traced };
    return { value: this.operate(before.value, step, isInteger), traced };
  }

  private operate(value: unknown, { operator, operand, traced }: PatchStep, isInteger: boolean): unknown {
    if (Array.isArray(value) && operator !== "mul") {
      const items = Array.isArray(operand) ? operand : [operand];
      if (items !== operand) this.sourceMap?.set(items, 0, traced);

      if (operator === "add" && !this.sourceMap) return value.concat(items);
      if (operator === "add") return this.join([value, items].map((list) => [list, [...list.keys()]]));
      return this.remove(value, items, traced);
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

  private remove(list: readonly unknown[], items: readonly unknown[], traced: TracedValue): unknown[] {
    const present = list.map(canonicalText);
    const unwanted = items.map(canonicalText);
    for (const [index, item] of traced.members[0]?.isLenient ? [] : items.entries()) {
      if (item === INVALID || present.includes(unwanted[index] as string) || list.includes(INVALID)) continue;
      const range = rangeOfValue(this.sourceMap?.get(items, index) ?? traced);
      this.report(
        warning(
          "nothing-removed",
          range,
          `the inherited list has no ${quote(item).replace(/^an? /, "such ")} to remove`,
        ),
      );
    }
    return this.join([[list, [...list.keys()].filter((index) => !unwanted.includes(present[index] as string))]]);
  }

  /** Makes one list of the chosen items of several lists. The items keep their source map entries. */
  private join(parts: readonly (readonly [readonly unknown[], readonly number[]])[]): unknown[] {
    const joined: unknown[] = [];
    for (const [list, indexes] of parts) {
      for (const index of indexes) {
        this.sourceMap?.set(joined, joined.length, this.sourceMap.get(list, index));
        joined.push(list[index]);
      }
    }
    return joined;
  }

  private copy(object: Members, except?: string): Members {
    const copy = { ...object };
    if (except !== undefined) delete copy[except];
    if (this.sourceMap) for (const name in copy) this.sourceMap.set(copy, name, this.sourceMap.get(object, name));
    return copy;
  }
}
