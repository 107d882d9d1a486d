// After validation: adds defaults, warns of undeclared members, and collects links, all by the branches that matched.
// The value is copied where it changes, since it may share parts with a parent.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members, type Path, setMember } from "../../runtime/values.js";
import { INVALID, type Problem, subjectOf } from "../problem.js";
import { requires } from "../shape/object.js";
import { fieldsInSources } from "../validate/explain.js";
import { approximate } from "../validate/keywords.js";
import { isLongNumber } from "../validate/long-numbers.js";
import { unknownField, wrongFormat } from "../validate/messages.js";
import type { Validator } from "../validate/validator.js";
import type { Default } from "./defaults.js";
import type { Rule } from "./rules.js";

/** A value, or a member's name, that names an asset or a file. */
export interface Link {
  readonly path: Path;
  readonly atName: boolean;
  readonly text: string;
  /** The types that the asset may have. */
  readonly targets?: readonly string[];
  /** The folder that the file is below. */
  readonly folder?: string;
  /** The schema's default that gave the value. */
  readonly origin?: Default;
}

/** An object that sets the variables of the script which its sibling `of` names. */
export interface Variables {
  readonly path: Path;
  readonly of: string;
}

export class Finisher {
  readonly variables: Variables[] = [];
  readonly problems: Problem[] = [];
  readonly links: Link[] = [];
  readonly warnings: Diagnostic[] = [];
  private readonly path: (string | number)[] = [];
  private readonly filling: Default[] = [];

  constructor(
    private readonly validator: Validator,
    public hasLongNumbers: boolean,
  ) {}

  finish(value: unknown, written: Rule, atName = false): unknown {
    if (written.isIdle || value === INVALID) return value;
    const matched = written.hasChoices ? written.narrow(this.hasLongNumbers ? approximate(value) : value) : written;
    const rule = matched ?? written;
    if (rule.variablesOf !== undefined) this.variables.push({ path: [...this.path], of: rule.variablesOf });
    if (isMembers(value)) return this.object(value, rule, matched !== undefined);
    if (rule.impliesObject) {
      const message = `${subjectOf(this.path)} is ${quote(value)}, though the schema gives it fields`;
      this.warn({ code: "wrong-type", path: [...this.path], message, hint: 'to refuse this, add "type": "object"' });
    }
    if (Array.isArray(value)) return this.list(value, rule);
    if (value !== null && typeof value !== "boolean") this.scalar(value, rule, atName);
    return value;
  }

  private scalar(value: unknown, { targets, folder, advisedFormat }: Rule, atName: boolean): void {
    if (targets || folder !== undefined) {
      this.links.push({
        path: [...this.path],
        atName,
        text: String(value),
        targets,
        folder,
        origin: this.filling.at(-1),
      });
    }
    if (advisedFormat && typeof value === "string" && !this.validator.acceptsFormat(advisedFormat, value)) {
      this.warn({ ...wrongFormat([...this.path], advisedFormat, value), atName });
    }
  }

  private list(list: unknown[], rule: Rule): unknown[] {
    let finished = list;
    const length = rule.item(rule.tupleLength).isIdle ? Math.min(list.length, rule.tupleLength) : list.length;
    for (let index = 0; index < length; index += 1) {
      const item = this.inside(index, list[index], rule.item(index));
      if (item === list[index]) continue;
      if (finished === list) finished = [...list];
      finished[index] = item;
    }
    return finished;
  }

  private object(object: Members, rule: Rule, isMatched: boolean): Members {
    let finished = object;
    const set = (name: string, member: unknown) => {
      if (finished === object) finished = { ...object };
      setMember(finished, name, member);
    };
    const { names } = rule;
    for (const name in object) {
      const inner = rule.member(name);
      if (!names.isIdle) this.inside(name, name, names, true);
      if (inner === null) {
        if (rule.ignoresOthers && isMatched) this.undeclared(name, rule);
      } else if (!inner.isIdle) {
        const member = this.inside(name, object[name], inner);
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
      set(name, this.inside(name, value, rule.member(name) as Rule));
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

  private inside(step: string | number, value: unknown, rule: Rule, atName = false): unknown {
    this.path.push(step);
    const finished = this.finish(value, rule, atName);
    this.path.pop();
    return finished;
  }
}

function holdsLongNumber(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(holdsLongNumber) : isLongNumber(value);
}
