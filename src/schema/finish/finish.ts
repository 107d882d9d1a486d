// After validation: adds defaults, warns of undeclared members, and collects links, all by the branches that matched.
// The value is copied where it changes, since it may share parts with a parent.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import { fieldsInSources, requires } from "../node.js";
import { INVALID, type Problem, subjectOf } from "../problem.js";
import { approximate } from "../validate/keywords.js";
import { isLongNumber } from "../validate/long-numbers.js";
import { unknownField, wrongFormat } from "../validate/messages.js";
import type { Validator } from "../validate/validator.js";
import { type Naming, namingOf } from "./branch-links.js";
import type { Default } from "./defaults.js";
import type { Rule } from "./rules.js";

/** A value, or a member's name, that names an asset or a file. */
export interface ValueLink extends Naming {
  readonly path: Path;
  readonly atName: boolean;
  readonly text: string;
  /** The schema's default that gave the value. */
  readonly origin?: Default;
}

/** An object that sets the variables of the script which its sibling `of` names. */
export interface Variables {
  readonly path: Path;
  readonly of: string;
}

/** A value's rule in each branch that it matches; undefined where it matches only one. */
type Branches = readonly Rule[] | undefined;

export class Finisher {
  readonly variables: Variables[] = [];
  readonly problems: Problem[] = [];
  readonly links: ValueLink[] = [];
  /** The values that another branch would make links, and that their own branch lists as plain. */
  readonly listed: Path[] = [];
  readonly warnings: Diagnostic[] = [];
  private readonly path: (string | number)[] = [];
  private readonly filling: Default[] = [];

  constructor(
    private readonly validator: Validator,
    public hasLongNumbers: boolean,
  ) {}

  /** `outer` has the value's rule in each branch that an `anyOf` above it matched, if there are several. */
  finish(value: unknown, written: Rule, atName = false, outer?: Branches): unknown {
    if (written.isIdle || value === INVALID) return value;
    const comparable = written.hasChoices && this.hasLongNumbers ? approximate(value) : value;
    const matched = written.hasChoices ? written.narrow(comparable) : written;
    const rule = matched ?? written;
    const branches =
      matched && (outer || rule.hasLinksInAnyOf) ? branchesOf(outer ?? [written], comparable) : undefined;
    if (rule.variablesOf !== undefined) this.variables.push({ path: [...this.path], of: rule.variablesOf });
    if (isMembers(value)) return this.object(value, rule, matched !== undefined, branches);
    if (rule.impliesObject) {
      const message = `${subjectOf(this.path)} is ${quote(value)}, though the schema gives it fields`;
      this.warn({ code: "wrong-type", path: [...this.path], message, hint: 'to refuse this, add "type": "object"' });
    }
    if (Array.isArray(value)) return this.list(value, rule, branches);
    if (value !== null && typeof value !== "boolean") this.scalar(value, rule, atName, branches);
    return value;
  }

  private scalar(value: unknown, rule: Rule, atName: boolean, branches: Branches): void {
    const { advisedFormat } = rule;
    const naming = rule.naming && branches ? namingOf(branches.map(({ nodes }) => nodes)) : rule.naming;
    if (naming) {
      const { targets, folder, choice } = naming;
      const origin = this.filling.at(-1);
      this.links.push({ path: [...this.path], atName, text: String(value), targets, folder, choice, origin });
    } else if (rule.naming && !atName) {
      this.listed.push([...this.path]);
    }
    if (advisedFormat && typeof value === "string" && !this.validator.acceptsFormat(advisedFormat, value)) {
      this.warn({ ...wrongFormat([...this.path], advisedFormat, value), atName });
    }
  }

  private list(list: unknown[], rule: Rule, branches: Branches): unknown[] {
    let finished = list;
    const length = rule.item(rule.tupleLength).isIdle ? Math.min(list.length, rule.tupleLength) : list.length;
    for (let index = 0; index < length; index += 1) {
      const item = this.inside(
        index,
        list[index],
        rule.item(index),
        branches?.map((each) => each.item(index)),
      );
      if (item === list[index]) continue;
      if (finished === list) finished = [...list];
      finished[index] = item;
    }
    return finished;
  }

  private object(object: Members, rule: Rule, isMatched: boolean, branches: Branches): Members {
    let finished = object;
    const set = (name: string, member: unknown) => {
      if (finished === object) finished = { ...object };
      setMember(finished, name, member);
    };
    const { names } = rule;
    const branchesAt = (name: string) => branches?.flatMap((each) => each.member(name) ?? []);
    for (const name in object) {
      const inner = rule.member(name);
      if (!names.isIdle)
        this.inside(
          name,
          name,
          names,
          branches?.map((each) => each.names),
          true,
        );
      if (inner === null) {
        if (rule.ignoresOthers && isMatched) this.undeclared(name, rule);
      } else if (!inner.isIdle) {
        const member = this.inside(name, object[name], inner, branchesAt(name));
        if (member !== object[name]) set(name, member);
      }
    }
    for (const found of rule.defaults) {
      const { name, value, refusal } = found;
      if (Object.hasOwn(object, name) || (found.isRecursive && this.filling.length > 0)) continue;
      if (refusal) {
        this.warnings.push(refusal);
        continue;
      }
      this.hasLongNumbers ||= holdsLongNumber(value);
      this.filling.push(found);
      set(name, this.inside(name, value, rule.member(name) as Rule, branchesAt(name)));
      this.filling.pop();
    }
    return finished;
  }

  private undeclared(name: string, { nodes }: Rule): void {
    if (requires(nodes, name) || nodes.some((node) => node.condition?.if?.properties?.has(name))) return;
    const others = [...fieldsInSources(nodes)].flatMap(([field, written]) => (field === name ? [] : written));
    this.warn(unknownField([...this.path, name], others));
  }

  private warn(problem: Problem): void {
    if (this.filling.length === 0) this.problems.push({ ...problem, isWarning: true });
  }

  private inside(step: string | number, value: unknown, rule: Rule, branches: Branches, atName = false): unknown {
    this.path.push(step);
    const finished = this.finish(value, rule, atName, branches);
    this.path.pop();
    return finished;
  }
}

function branchesOf(rules: readonly Rule[], value: unknown): Branches {
  const branches = new Set(rules.flatMap((rule) => rule.branches(value)));
  return branches.size > 1 ? [...branches] : undefined;
}

function holdsLongNumber(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(holdsLongNumber) : isLongNumber(value);
}
