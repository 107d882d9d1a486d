// Finishing is the walk over a value after validation. It adds defaults, warns of undeclared members and collects
// links, all by the branches that the value matched. ajv cannot add the defaults, since it fills those of the wrong
// branch. The value is copied where it changes, since it may share parts with its parent's value.

import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import { requires, sourceNamesOf, strictOf } from "../node.js";
import { INVALID, type PathDiagnostic, subjectOf } from "../path-diagnostic.js";
import { approximate } from "../validate/keywords.js";
import { isLongNumber } from "../validate/long-numbers.js";
import { unknownField, wrongFormat } from "../validate/messages.js";
import { type LinkSpec, linkSpecOf } from "./branch-links.js";
import type { FieldDefault } from "./defaults.js";
import type { FinishPlan } from "./plans.js";

/** A value, or a member's name, that names an asset or a file. */
export interface ValueLink extends LinkSpec {
  readonly path: Path;
  readonly atName: boolean;
  readonly text: string;
  /** The schema's default that gave the value, if no source did. */
  readonly origin?: FieldDefault;
  /** The text as it is written, once `text` has been replaced by the different key that it means. */
  readonly written?: { readonly text: string; readonly prefix: string };
  /** Why the text cannot be replaced by one key, though it matches an asset. */
  readonly error?: { readonly code: "unknown-reference" | "duplicate-key"; readonly message: string };
  /** True if the value sets a script's variable, so that the asset must be in the build. */
  readonly isForScript?: boolean;
}

/** An object that sets a script's variables, as `x-variables-of` marks it. */
export interface ScriptVariablesField {
  readonly path: Path;
  /** The sibling field that names the script. */
  readonly scriptField: string;
}

/** A value's plan in each branch that it matches, or undefined if it matches only one. */
type Branches = readonly FinishPlan[] | undefined;

/** Finishes one value, and keeps what it found on the way. */
export class Finisher {
  readonly variables: ScriptVariablesField[] = [];
  readonly pathDiagnostics: PathDiagnostic[] = [];
  readonly links: ValueLink[] = [];
  /** The paths of values that one branch lists as plain constants, though another branch would make them links. */
  readonly plainConstantPaths: Path[] = [];
  readonly schemaWarnings: Diagnostic[] = [];
  private readonly path: (string | number)[] = [];
  /** The defaults that the walk is inside at the moment, outermost first. */
  private readonly filling: FieldDefault[] = [];

  constructor(public hasLongNumbers: boolean) {}

  /**
   * Returns the finished value. If the value is inside an `anyOf` of which several branches matched, `outer` has its
   * plan in each of them.
   */
  finish(value: unknown, declared: FinishPlan, atName = false, outer?: Branches): unknown {
    if (declared.skips(value) || value === INVALID) return value;
    const comparable = declared.hasChoices && this.hasLongNumbers ? approximate(value) : value;
    const matched = declared.hasChoices ? declared.narrow(comparable) : declared;
    const plan = matched ?? declared;
    const branches =
      matched && (outer || plan.hasLinksInAnyOf) ? branchesOf(outer ?? [declared], comparable) : undefined;
    if (plan.variablesOf !== undefined) this.variables.push({ path: [...this.path], scriptField: plan.variablesOf });
    if (isMembers(value)) return this.object(value, plan, matched !== undefined, branches);
    if (plan.impliesObject) {
      const message = `${subjectOf(this.path)} is ${quote(value)}, though the schema gives it fields`;
      this.warn({ code: "wrong-type", path: [...this.path], message, hint: 'to refuse this, add "type": "object"' });
    }
    if (Array.isArray(value)) return this.list(value, plan, branches);
    if (value !== null && typeof value !== "boolean") this.scalar(value, plan, atName, branches);
    return value;
  }

  private scalar(value: unknown, plan: FinishPlan, atName: boolean, branches: Branches): void {
    const { advisedFormat } = plan;
    const linkSpec = plan.linkSpec && branches ? linkSpecOf(branches.map(({ nodes }) => nodes)) : plan.linkSpec;
    if (linkSpec) {
      const { targets, prefixes, folder, processings, choice } = linkSpec;
      const origin = this.filling.at(-1);
      const path = [...this.path];
      this.links.push({ path, atName, text: String(value), targets, prefixes, folder, processings, choice, origin });
    } else if (plan.linkSpec && !atName) {
      this.plainConstantPaths.push([...this.path]);
    }
    if (advisedFormat && !advisedFormat.test(value)) {
      this.warn({ ...wrongFormat([...this.path], advisedFormat.name, value), atName });
    }
  }

  private list(list: unknown[], plan: FinishPlan, branches: Branches): unknown[] {
    let finished = list;
    // A long list of items that need no finishing is not walked at all.
    const length = plan.item(plan.tupleLength).hasNoWork ? Math.min(list.length, plan.tupleLength) : list.length;
    for (let index = 0; index < length; index += 1) {
      const item = this.finishChild(
        index,
        list[index],
        plan.item(index),
        branches?.map((each) => each.item(index)),
      );
      if (item === list[index]) continue;
      if (finished === list) finished = [...list];
      finished[index] = item;
    }
    return finished;
  }

  private object(object: Members, plan: FinishPlan, isMatched: boolean, branches: Branches): Members {
    let finished = object;
    const { names } = plan;
    const checksNames = !names.skips("");
    for (const name in object) {
      const inner = plan.member(name);
      const written = object[name];
      if (checksNames)
        this.finishChild(
          name,
          name,
          names,
          branches?.map((each) => each.names),
          true,
        );
      if (inner === null) {
        if (plan.ignoresOthers && isMatched) this.warnOfUndeclared(name, plan);
      } else if (!inner.skips(written)) {
        const member = this.finishChild(name, written, inner, branches && branchesAt(branches, name));
        if (member === written) continue;
        if (finished === object) finished = { ...object };
        setMember(finished, name, member);
      }
    }
    for (const found of plan.defaults) {
      const { name, value, rejection } = found;
      if (Object.hasOwn(object, name) || (found.isRecursive && this.filling.length > 0)) continue;
      if (rejection) {
        this.schemaWarnings.push(rejection);
        continue;
      }
      this.hasLongNumbers ||= holdsLongNumber(value);
      this.filling.push(found);
      const inner = plan.member(name) as FinishPlan;
      const member = inner.skips(value)
        ? value
        : this.finishChild(name, value, inner, branches && branchesAt(branches, name));
      if (finished === object) finished = { ...object };
      setMember(finished, name, member);
      this.filling.pop();
    }
    return finished;
  }

  private warnOfUndeclared(name: string, { nodes }: FinishPlan): void {
    const isRequired = requires(nodes.map(strictOf), name);
    if (isRequired || nodes.some((node) => node.condition?.if?.properties?.has(name))) return;
    const { byField, all } = sourceNamesOf(nodes);
    const others = byField.has(name) ? [...byField].flatMap(([field, each]) => (field === name ? [] : each)) : all;
    this.warn(unknownField([...this.path, name], others));
  }

  /** Records a warning, unless the value came from a default, in which case no source has it to point at. */
  private warn(diagnostic: PathDiagnostic): void {
    if (this.filling.length === 0) this.pathDiagnostics.push({ ...diagnostic, isWarning: true });
  }

  private finishChild(
    step: string | number,
    value: unknown,
    plan: FinishPlan,
    branches: Branches,
    atName = false,
  ): unknown {
    this.path.push(step);
    const finished = this.finish(value, plan, atName, branches);
    this.path.pop();
    return finished;
  }
}

function branchesOf(plans: readonly FinishPlan[], value: unknown): Branches {
  const branches = new Set(plans.flatMap((plan) => plan.branches(value)));
  return branches.size > 1 ? [...branches] : undefined;
}

function branchesAt(branches: readonly FinishPlan[], name: string): Branches {
  return branches.flatMap((each) => each.member(name) ?? []);
}

function holdsLongNumber(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(holdsLongNumber) : isLongNumber(value);
}
