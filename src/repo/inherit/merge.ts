// Lays a record over what it inherits. Nothing is changed in place, since parents are shared.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import { Patch, type PatchStep } from "../../schema/bind/patch.js";
import { rangeOfValue, type SourceMap, type TracedValue } from "../../schema/bind/source-map.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { canonicalText } from "../../schema/validate/keywords.js";
import { isLongNumber } from "../../schema/validate/long-numbers.js";
import { calculate } from "./arithmetic.js";

interface Placed {
  readonly value: unknown;
  readonly site: TracedValue | undefined;
}

function isObject(value: unknown): value is Members {
  return isMembers(value) && !(value instanceof Patch);
}

export class Merger {
  hasLongNumbers = false;
  /** An operator found nothing to act on. In a template it waits, since an earlier parent may have the value. */
  hasWaitingPatches = false;

  constructor(
    private readonly report: Report,
    private readonly sourceMap: SourceMap | undefined,
  ) {}

  /** Objects merge field by field, and all else replaces. `hasPatches` says whether `own` may hold operators. */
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
      const site = this.sourceMap?.get(own, name);
      const isPatched = member instanceof Patch || (before instanceof Patch && isObject(member));
      const after = isPatched
        ? this.apply({ value: before, site: this.sourceMap?.get(inherited, name) }, member, site)
        : { value: this.merge(before, member, hasPatches), site };
      if (after.value === undefined) delete merged[name];
      else setMember(merged, name, after.value);
      this.sourceMap?.set(merged, name, after.site);
    }
    return merged;
  }

  /** The object without one field. */
  without(object: unknown, name: string | undefined): unknown {
    return name !== undefined && isObject(object) && Object.hasOwn(object, name) ? this.copy(object, name) : object;
  }

  /** Runs every operator that is still waiting, since an asset has no parent left to give it a value. */
  settle(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    let settled = value as Members;
    for (const [step, inner] of Object.entries(value)) {
      const placed = inner instanceof Patch ? this.run({ value: undefined, site: undefined }, inner) : undefined;
      const after = this.settle(placed ? placed.value : inner);
      if (after === inner) continue;
      if (settled === value)
        settled = (Array.isArray(value) ? this.join([[value, [...value.keys()]]]) : this.copy(settled)) as Members;
      if (after === undefined) delete settled[step];
      else setMember(settled, step, after);
      this.sourceMap?.set(settled, step, placed?.site);
    }
    return settled;
  }

  private apply(before: Placed, member: unknown, site: TracedValue | undefined): Placed {
    const patch =
      member instanceof Patch
        ? member
        : new Patch([{ operator: undefined, operand: member, site: site as TracedValue }], false);
    const waiting = before.value instanceof Patch ? before.value.steps : undefined;
    const [first] = patch.steps;
    if (first && (waiting ? first.operator || isObject(first.operand) : first.operator && before.value === undefined)) {
      this.hasWaitingPatches = true;
      // An operator that arrives through two parents counts once.
      return { value: new Patch([...new Set([...(waiting ?? []), ...patch.steps])], patch.isWhole), site };
    }
    return this.run(before, patch);
  }

  private run(before: Placed, { steps, isWhole }: Patch): Placed {
    return steps.reduce((placed, step) => this.step(placed, step, isWhole), before);
  }

  private refuseUnmet({ operator, site }: PatchStep): typeof INVALID {
    const message = `no ${quote(site.members[0]?.name)} is inherited for "${operator}" to act on`;
    const hint = operator === "unset" ? undefined : "give it a plain value, or a parent that has one";
    this.report(error("bad-operator", rangeOfValue(site, true), message, hint));
    return INVALID;
  }

  private step(before: Placed, step: PatchStep, isWhole: boolean): Placed {
    const { operator, operand } = step;
    if (!operator) return { value: this.merge(before.value, operand, true), site: step.site };
    const site = this.sourceMap ? { ...step.site, operation: { operator, operand, before: before.site } } : step.site;
    if (before.value === undefined) {
      if (!site.members[0]?.isLenient) return { value: this.refuseUnmet(step), site };
      return {
        value: operator === "add" || operator === "replace" ? this.merge(undefined, operand, true) : undefined,
        site,
      };
    }
    if (operator === "unset") return { value: undefined, site };
    if (operator === "replace") return { value: this.merge(undefined, operand, true), site };
    if (before.value === INVALID || operand === INVALID) return { value: INVALID, site };
    return { value: this.operate(before.value, step, isWhole), site };
  }

  private operate(value: unknown, { operator, operand, site }: PatchStep, isWhole: boolean): unknown {
    if (Array.isArray(value) && operator !== "mul") {
      const items = Array.isArray(operand) ? operand : [operand];
      if (items !== operand) this.sourceMap?.set(items, 0, site);

      if (operator === "add" && !this.sourceMap) return value.concat(items);
      if (operator === "add") return this.join([value, items].map((list) => [list, [...list.keys()]]));
      return this.remove(value, items, site);
    }
    const result =
      operator === "remove" ? undefined : calculate(operator === "add" ? "add" : "mul", value, operand, isWhole);
    this.hasLongNumbers ||= isLongNumber(result);
    if (result !== undefined) return result;
    const wants = { add: "a number and a number, or a list", mul: "a number and a number", remove: "a list" };
    const message = `"${operator}" needs ${wants[operator as keyof typeof wants]}, and has ${quote(value)} and ${quote(operand)}`;
    const hint = operator === "remove" && typeof value === "number" ? "to subtract, add a negative number" : undefined;
    this.report(error("bad-operator", rangeOfValue(site), message, hint));
    return INVALID;
  }

  private remove(list: readonly unknown[], items: readonly unknown[], site: TracedValue): unknown[] {
    const present = list.map(canonicalText);
    const unwanted = items.map(canonicalText);
    for (const [index, item] of site.members[0]?.isLenient ? [] : items.entries()) {
      if (item === INVALID || present.includes(unwanted[index] as string) || list.includes(INVALID)) continue;
      const range = rangeOfValue(this.sourceMap?.get(items, index) ?? site);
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

  /** The items at some indexes of some lists, each keeping its place. */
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
