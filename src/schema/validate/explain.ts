// Explains why a value is invalid, with one diagnostic for each cause. A validator's own errors name every branch that
// failed, so this walks the schema, tests one rule at a time, and follows only the branch that was meant.

import { note } from "../../diagnostics/diagnostic.js";
import { either, quote } from "../../diagnostics/phrases.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { nearestIn } from "../../runtime/format/data/name-index.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { fromPointer, type Path } from "../../runtime/format/data/paths.js";
import { itemSchemas, memberSchemas, ownMemberSchemas, reachable, type SchemaNode, sourceNamesOf } from "../node.js";
import {
  holdsInvalid,
  INVALID,
  onePerLocation,
  PATH_OF_NAME,
  type PathDiagnostic,
  subjectOf,
} from "../path-diagnostic.js";
import type { Shapes } from "../shape/shape.js";
import { ChoiceExplainer } from "./closest-branch.js";
import { brokenContains, brokenRule, missingField, unknownField } from "./messages.js";
import { firstBrokenRule } from "./rules.js";
import type { Validator } from "./validator.js";

export class Explainer {
  private readonly explainerOf = oncePer(
    (branches: readonly SchemaNode[]): ChoiceExplainer =>
      new ChoiceExplainer(branches, this.shapes, (branch, value, path) => this.explain([branch], value, path)),
  );

  constructor(
    private readonly validator: Validator,
    private readonly shapes: Shapes,
  ) {}

  /** Returns the reasons why a value is invalid, or none if it is valid. */
  diagnose(root: SchemaNode, value: unknown): PathDiagnostic[] {
    if (this.validator.accepts(root, value)) return [];
    const diagnostics = this.explain([root], value, []);
    if (diagnostics.length > 0 || holdsInvalid(value)) return onePerLocation(diagnostics);
    // The walk found no cause, as happens when only ajv knows which members count as evaluated. So ajv's error is used.
    const ajvError = this.validator.compiled.firstError(root, value);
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
      const keyword = firstBrokenRule(node, value);
      return keyword ? brokenRule(node, keyword, value, path) : [];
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
    const { byField: fields, all: sourceNames } = sourceNamesOf(nodes);
    const diagnostics = Object.entries(value).flatMap(([name, member]) => {
      const inner = [...path, name];
      const schemas = memberSchemas(nodes, name);
      const closing = nodes.find((node) => !node.properties?.has(name) && ownMemberSchemas(node, name)[0]?.never);
      if (closing || (!fields.has(name) && schemas.some((schema) => schema.never))) {
        return unknownField(inner, closing ? sourceNamesOf([closing]).all : sourceNames);
      }
      const names = nodes.flatMap((node) => node.propertyNames ?? []);
      const badName = this.explain(names, name, PATH_OF_NAME).map((each) => ({ ...each, path: inner, atName: true }));
      return [...badName, ...this.explain(schemas, member, inner)];
    });

    // A required field that seems to be misspelt gets one error at the misspelling, and none for being missing.
    const undeclared = Object.keys(value).filter((name) => !fields.has(name) && name.length > 2);
    const missing = (name: string, neededBy?: string) => {
      const written = fields.get(name) ?? name;
      const misspelt = undeclared.find((each) => nearestIn(each, sourceNames, [written]) === written);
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
      const broken = brokenContains(node, found, path);
      if (broken) diagnostics.push(broken);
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
      const fitting = this.validator.matching(branches, value).length;
      const meant = fitting === 0 && this.validator.meantBranch(branches, value);
      if (meant) diagnostics.push(...this.explain([meant], value, path));
      else if (fitting === 0) diagnostics.push(...this.explainerOf(branches).explain(value, path));
      else if (fitting > 1 && branches === node.oneOf) refuse("oneOf", `fits ${fitting} forms, and must fit just one`);
    }
    return diagnostics;
  }
}
