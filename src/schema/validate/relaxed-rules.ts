// Finds the rules that a value breaks among those that relax.ts took out of its schema. Each is tested alone, so that
// a rule which is turned off cannot hide one that gives a warning.
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { Path } from "../../runtime/format/data/paths.js";
import {
  itemSchemas,
  memberSchemas,
  ownMemberSchemas,
  reachable,
  requires,
  type SchemaNode,
  sourceNamesOf,
  strictOf,
} from "../node.js";
import { holdsInvalid, INVALID, PATH_OF_NAME, type PathDiagnostic } from "../path-diagnostic.js";
import { brokenContains, brokenRule, missingField, unknownField } from "./messages.js";
import { rulesOf, testOfRule } from "./rules.js";
import type { Validator } from "./validator.js";

export class RelaxedRules {
  /** The tests of the rules that a copy has lost, apart from those on missing fields. */
  private readonly testsOf = oncePer((node: SchemaNode) => {
    const { required: _, dependentRequired: __, ...all } = rulesOf(strictOf(node));
    const kept = rulesOf(node);
    return Object.entries(all)
      .filter(([keyword]) => !(keyword in kept))
      .map(([keyword, rule]) => ({ keyword, test: testOfRule(keyword, rule) }));
  });

  constructor(private readonly validator: Validator) {}

  brokenBy(schemas: readonly SchemaNode[], value: unknown, path: Path): PathDiagnostic[] {
    if (value === INVALID || !schemas.some(({ strict }) => strict)) return [];
    const { validator } = this;
    // Most parts of a value break no rule, and testing a part costs far less than searching it.
    if (schemas.every((schema) => validator.accepts(strictOf(schema), value))) return [];
    const nodes = reachable(schemas, (node) => [
      ...node.allOf,
      ...validator.activeConditionals(node, value),
      ...[node.anyOf, node.oneOf].flatMap((branches) => (branches ? validator.matching(branches, value, 1) : [])),
    ]);
    const own = nodes.flatMap((node) => (node.strict ? this.ownRules(node, value, path) : []));
    return [
      ...(own.length > 0 && holdsInvalid(value) ? [] : own),
      ...(isMembers(value) ? [...missingFields(nodes, value, path), ...this.members(nodes, value, path)] : []),
      ...(Array.isArray(value) ? value : []).flatMap((item, i) =>
        this.brokenBy(itemSchemas(nodes, i), item, [...path, i]),
      ),
    ];
  }

  private ownRules(node: SchemaNode, value: unknown, path: Path): PathDiagnostic[] {
    const strict = strictOf(node);
    const broken = this.testsOf(node).flatMap(({ keyword, test }) =>
      test(value) ? [] : brokenRule(strict, keyword, value, path),
    );
    const { contains } = strict;
    if (!contains || node.contains || !Array.isArray(value)) return broken;
    const found = value.filter((item) => this.validator.accepts(contains, item)).length;
    return broken.concat(brokenContains(strict, found, path) ?? []);
  }

  private members(nodes: readonly SchemaNode[], value: Members, path: Path): PathDiagnostic[] {
    const originals = nodes.map(strictOf);
    const nameSchemas = nodes.flatMap((node) => node.propertyNames ?? []);
    const refuses = (schemas: readonly SchemaNode[]) => schemas.some(({ never }) => never);
    return Object.entries(value).flatMap(([name, member]) => {
      const inner = [...path, name];
      const schemas = memberSchemas(nodes, name);
      const closing = originals.find((node) => refuses(ownMemberSchemas(node, name)));
      const isUnknown = (closing || refuses(memberSchemas(originals, name))) && !refuses(schemas);
      return [
        ...(isUnknown ? [unknownField(inner, sourceNamesOf(closing ? [closing] : nodes).all)] : []),
        ...this.brokenBy(nameSchemas, name, PATH_OF_NAME).map((each) => ({ ...each, path: inner, atName: true })),
        ...this.brokenBy(schemas, member, inner),
      ];
    });
  }
}

function missingFields(nodes: readonly SchemaNode[], value: Members, path: Path): PathDiagnostic[] {
  const has = (name: string) => Object.hasOwn(value, name);
  const missing = (names: readonly string[], neededBy?: string) =>
    names
      .filter((name) => !has(name) && !requires(nodes, name))
      .map((name) => missingField(path, sourceNamesOf(nodes).byField.get(name) ?? name, neededBy));
  return nodes.flatMap(({ strict, keywords }) => {
    const { required = [], dependentRequired = {} } = strict?.keywords ?? {};
    const needs = keywords.dependentRequired ? [] : Object.entries(dependentRequired as Record<string, string[]>);
    return [
      ...missing(required as string[]),
      ...needs.flatMap(([name, needed]) => (has(name) ? missing(needed, name) : [])),
    ];
  });
}
