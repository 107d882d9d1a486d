// Explains why a value is invalid, with one diagnostic for each cause. ajv's own errors name every branch that failed,
// so this walks the schema, asks ajv about one rule at a time, and follows only the branch that was meant.
import { note } from "../../diagnostics/diagnostic.js";
import { count, either, quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { childOf, fromPointer, type Path } from "../../runtime/format/data/paths.js";
import { fieldsInSources, itemSchemas, memberSchemas, ownMemberSchemas, reachable, type SchemaNode } from "../node.js";
import {
  holdsInvalid,
  INVALID,
  locationKeyOf,
  onePerLocation,
  PATH_OF_NAME,
  type PathDiagnostic,
  subjectOf,
} from "../path-diagnostic.js";
import type { Shapes } from "../shape/shape.js";
import { brokenRule, missingField, notAllowed, unknownField, wrongType } from "./messages.js";
import type { Validator } from "./validator.js";

export class Explainer {
  constructor(
    private readonly validator: Validator,
    private readonly shapes: Shapes,
  ) {}

  /** Returns the reasons why a value is invalid, or none if it is valid. */
  diagnose(root: SchemaNode, value: unknown): PathDiagnostic[] {
    if (this.validator.accepts(root, value)) return [];
    const ajvError = this.validator.lastError(root);
    const diagnostics = this.explain([root], value, []);
    if (diagnostics.length > 0 || holdsInvalid(value)) return onePerLocation(diagnostics);
    // The walk found no cause, as happens when only ajv knows which members count as evaluated. So ajv's error is used.
    const path = fromPointer(ajvError?.instancePath ?? "");
    const name: unknown = ajvError?.params.unevaluatedProperty;
    if (typeof name === "string") return [unknownField([...path, name], [])];
    return [{ code: "constraint", path, message: `${subjectOf(path)} breaks the schema's "${ajvError?.keyword}"` }];
  }

  private explain(schemas: readonly SchemaNode[], value: unknown, path: Path): PathDiagnostic[] {
    if (value === INVALID || schemas.length === 0) return [];
    const nodes = this.withConditionals(schemas, value);
    if (nodes.some((node) => node.never)) {
      return [{ code: "not-allowed", path, atName: true, message: `${subjectOf(path)} is not allowed here` }];
    }
    const own = nodes.flatMap((node) => {
      const ajvError = this.validator.ownError(node, value);
      return ajvError ? brokenRule(node, ajvError.keyword, value, path) : [];
    });
    const mismatch = own.find((diagnostic) => diagnostic.wanted);
    if (mismatch) return [mismatch];
    return [
      ...(holdsInvalid(value) ? [] : own),
      ...nodes.flatMap((node) => this.choices(node, value, path)),
      ...(isMembers(value) ? this.members(nodes, value, path) : []),
      ...(Array.isArray(value) ? this.items(nodes, value, path) : []),
    ];
  }

  /**
   * Flattens the schemas, with the conditional ones that apply. `if` is not asked about a value with an invalid part.
   */
  private withConditionals(schemas: readonly SchemaNode[], value: unknown): SchemaNode[] {
    return reachable(schemas, (node) => {
      const isCertain = !node.condition || !holdsInvalid(value);
      return isCertain ? [...node.allOf, ...this.validator.activeConditionals(node, value)] : node.allOf;
    });
  }

  private members(nodes: readonly SchemaNode[], value: Members, path: Path): PathDiagnostic[] {
    const lacks = (name: string) => !Object.hasOwn(value, name);
    const fields = fieldsInSources(nodes);
    const diagnostics = Object.entries(value).flatMap(([name, member]) => {
      const inner = [...path, name];
      const schemas = memberSchemas(nodes, name);
      const closing = nodes.find((node) => !node.properties?.has(name) && ownMemberSchemas(node, name)[0]?.never);
      if (closing || (!fields.has(name) && schemas.some((schema) => schema.never))) {
        return unknownField(inner, [...fieldsInSources(closing ? [closing] : nodes).values()]);
      }
      const names = nodes.flatMap((node) => node.propertyNames ?? []);
      const badName = this.explain(names, name, PATH_OF_NAME).map((each) => ({ ...each, path: inner, atName: true }));
      return [...badName, ...this.explain(schemas, member, inner)];
    });

    // A required field that seems to be misspelt gets one error at the misspelling, and none for being missing.
    const undeclared = Object.keys(value).filter((name) => !fields.has(name) && name.length > 2);
    const missing = (name: string, neededBy?: string) => {
      const written = fields.get(name) ?? name;
      const misspelt = undeclared.find((each) => nearestNames(each, [...fields.values(), written])[0] === written);
      return misspelt === undefined
        ? missingField(path, written, neededBy)
        : unknownField([...path, misspelt], [written]);
    };
    for (const { keywords } of nodes) {
      for (const name of (keywords.required ?? []) as string[]) if (lacks(name)) diagnostics.push(missing(name));
      for (const [name, needs] of Object.entries((keywords.dependentRequired ?? {}) as Record<string, string[]>)) {
        if (!lacks(name)) diagnostics.push(...needs.filter(lacks).map((needed) => missing(needed, name)));
      }
    }
    return diagnostics;
  }

  private items(nodes: readonly SchemaNode[], list: readonly unknown[], path: Path): PathDiagnostic[] {
    const diagnostics = list.flatMap((item, index) => this.explain(itemSchemas(nodes, index), item, [...path, index]));
    for (const node of nodes) {
      const { contains } = node;
      if (!contains || holdsInvalid(list)) continue;
      const found = list.filter((item) => this.validator.accepts(contains, item)).length;
      const { minContains = 1, maxContains = list.length } = node.keywords as Record<string, number | undefined>;
      if (found >= minContains && found <= maxContains) continue;
      const amount = found < minContains ? `least ${count(minContains, "item")}` : `most ${count(maxContains, "item")}`;
      const message = `${subjectOf(path)} must have at ${amount} of a certain kind, not ${found}`;
      diagnostics.push({ code: "constraint", path, message, hint: note(contains.rangeOf(), "the schema says which") });
    }
    return diagnostics;
  }

  private choices(node: SchemaNode, value: unknown, path: Path): PathDiagnostic[] {
    const diagnostics: PathDiagnostic[] = [];
    const refuse = (keyword: string, message: string) => {
      if (holdsInvalid(value)) return;
      const hint = note(node.rangeOf(keyword), `see the schema's "${keyword}"`);
      diagnostics.push({ code: "no-match", path, message: `${subjectOf(path)} ${message}`, hint });
    };
    if (node.not && this.validator.accepts(node.not, value)) {
      const { required } = node.not.keywords;
      if (!Array.isArray(required) || node.not.properties) refuse("not", "is of a kind that the schema forbids");
      else refuse("not", `must not have ${either(required.map(quote), "together with")}`);
    }
    for (const branches of [node.anyOf, node.oneOf]) {
      if (!branches) continue;
      const fitting = branches.filter((branch) => this.validator.accepts(branch, value)).length;
      if (fitting === 0) diagnostics.push(...this.closestBranch(branches, value, path));
      else if (fitting > 1 && branches === node.oneOf) refuse("oneOf", `fits ${fitting} forms, and must fit just one`);
    }
    return diagnostics;
  }

  /**
   * Explains a value that fits no branch, by the branch that was most likely meant. Branches of the wrong type are
   * ruled out first, and then those with the wrong tag. Of the rest, the one with the smallest `distance` wins.
   */
  private closestBranch(branches: readonly SchemaNode[], value: unknown, path: Path): PathDiagnostic[] {
    let byBranch = branches.map((branch) => this.explain([branch], value, path));
    // This drops the branches that want another type or constant at a path. If all do, it returns one merged error.
    const ruleOutMismatches = (at: Path, actual: unknown): PathDiagnostic | undefined => {
      const mismatchOf = (diagnostics: PathDiagnostic[]) =>
        diagnostics.find((p) => p.wanted && String(p.path) === String(at));
      const mismatches = byBranch.flatMap((diagnostics) => mismatchOf(diagnostics) ?? []);
      if (mismatches.length === byBranch.length) return noneOf(mismatches, at, actual);
      byBranch = byBranch.filter((diagnostics) => !mismatchOf(diagnostics));
      return undefined;
    };
    const noType = ruleOutMismatches(path, value);
    if (noType) return [noType];

    const shape = this.shapes.of(branches.map((branch) => [branch]));
    const tagging = isMembers(value) ? shape.taggedUnion : undefined;
    if (tagging) {
      const tag = childOf(value, tagging.tag);
      if (tag === INVALID) return [];
      const noTag = tag === undefined ? undefined : ruleOutMismatches([...path, tagging.tag], tag);
      if (noTag) return [noTag];
      if (tag === undefined && tagging.required) {
        const inAll = (diagnostic: PathDiagnostic) =>
          byBranch.every((each) => each.map(locationKeyOf).includes(locationKeyOf(diagnostic)));
        const shared = byBranch[0]?.filter(inAll) ?? [];
        if (shared.length > 0) return shared;
      }
    }
    const lacking = new Set(byBranch.map(([only, ...more]) => (more.length === 0 ? only?.missing : undefined)));
    if (lacking.size > 1 && !lacking.has(undefined)) {
      const message = `${either([...lacking].map(quote))} is missing`;
      return [{ code: "missing-field", path, atName: true, message }];
    }
    return byBranch.reduce((best, each) => (distance(each, path) < distance(best, path) ? each : best));
  }
}

/** Merges the branches' mismatches into one diagnostic that lists all that they would accept. */
function noneOf(mismatches: readonly PathDiagnostic[], path: Path, value: unknown): PathDiagnostic {
  const types = mismatches.flatMap(({ wanted }) => wanted?.types ?? []);
  const values = mismatches.flatMap(({ wanted }) => wanted?.values ?? []);
  return values.length > 0 ? notAllowed(path, values, value, types) : wrongType(path, types, value);
}

/** Measures how far a value is from a branch. An error deep inside counts for less than one in its own fields. */
function distance(diagnostics: readonly PathDiagnostic[], path: Path): number {
  return diagnostics.reduce(
    (sum, { path: at, atName }) => sum + (atName ? 1.5 : 1) / (1 + Math.max(1, at.length - path.length)),
    0,
  );
}
