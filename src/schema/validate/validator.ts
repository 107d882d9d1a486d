// Tells whether a value is valid. Each node gets a test, made of closures, when a value first reaches it. Generating
// code, as ajv does, takes longer than most games' content takes to check, so ajv gets only the schemas that must know
// what their branches evaluated. tests/schema/validator.test.ts holds the two equal.

import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { needsEvaluated, nodesLeadingTo, reachable, type SchemaNode } from "../node.js";
import { ChoiceIndex, MAX_UNINDEXED_BRANCHES } from "./choice-index.js";
import { CompiledValidator } from "./compiled-validator.js";
import { eitherOf, hasMember, isObject, rulesOf, type Test, testOfRule } from "./rules.js";

interface FieldTest {
  readonly test: Test;
  /** The last object or list that passed the test in `acceptsInherited`. */
  lastAccepted: unknown;
}

export class Validator {
  private isInheriting = false;
  private readonly tests = new Map<SchemaNode, Test>();
  /** The nodes that ajv judges: those with `unevaluatedProperties` or `unevaluatedItems` at some depth. */
  private readonly leftToAjv: ReadonlySet<SchemaNode>;
  private ajv: CompiledValidator | undefined;

  constructor(private readonly roots: readonly SchemaNode[]) {
    this.leftToAjv = nodesLeadingTo(roots, needsEvaluated);
  }

  /** The same schemas in ajv, which is started by the first use of this. */
  get compiled(): CompiledValidator {
    this.ajv ??= new CompiledValidator(reachable(this.roots), this);
    return this.ajv;
  }

  accepts(node: SchemaNode, value: unknown): boolean {
    return this.testOf(node)(value);
  }

  /**
   * Like `accepts`, for a value that is merged from its parents' values, none of which may ever be changed. Siblings
   * share most of their objects, so one that a field has just accepted is not tested again.
   */
  acceptsInherited(node: SchemaNode, value: unknown): boolean {
    this.isInheriting = true;
    try {
      return this.accepts(node, value);
    } finally {
      this.isInheriting = false;
    }
  }

  /** Returns the first branches of a choice that accept the value, up to `limit` of them. */
  matching(branches: readonly SchemaNode[], value: unknown, limit = branches.length): SchemaNode[] {
    const isLong = branches.length > MAX_UNINDEXED_BRANCHES;
    const candidates = isLong ? ChoiceIndex.of(branches).candidates(value) : branches;
    const found: SchemaNode[] = [];
    for (let at = 0; at < candidates.length && found.length < limit; at += 1) {
      const branch = candidates[at] as SchemaNode;
      if (this.testOf(branch)(value)) found.push(branch);
    }
    return found;
  }

  /** Returns the branch that a value which fits none was meant for, if the validator has had to work that out. */
  meantBranch(_branches: readonly SchemaNode[], _value: unknown): SchemaNode | undefined {
    return undefined;
  }

  /** Returns those of a node's `then`, `else` and `dependentSchemas` that apply to the value. */
  activeConditionals({ condition, dependentSchemas }: SchemaNode, value: unknown): SchemaNode[] {
    const branch = condition?.if && (this.accepts(condition.if, value) ? condition.met : condition.unmet);
    const active = branch ? [branch] : [];
    if (dependentSchemas && isMembers(value))
      for (const [name, inner] of dependentSchemas) if (hasMember(value, name)) active.push(inner);
    return active;
  }

  private testOf(node: SchemaNode): Test {
    let test = this.tests.get(node);
    if (!test) {
      test = this.leftToAjv.has(node) ? (value) => this.compiled.accepts(node, value) : allOf(this.partsOf(node));
      this.tests.set(node, test);
    }
    return test;
  }

  /** Returns the tests that a value must pass. Those of members and items are made later, so a schema may recur. */
  private partsOf(node: SchemaNode): Test[] {
    if (node.never) return [() => false];
    const { anyOf, oneOf, not, propertyNames, contains } = node;
    const rules = rulesOf(node);
    // The rules come first, so that a missing field rules out a choice's branch before its members are walked.
    const parts = Object.keys(rules).map((keyword) => testOfRule(keyword, rules[keyword]));
    if (node.properties || node.patternProperties || node.additionalProperties) parts.push(this.membersTest(node));
    if (node.prefixItems || node.items) parts.push(this.itemsTest(node));
    for (const inner of node.allOf) parts.push(this.testOf(inner));
    if (anyOf) parts.push(this.anyOfTest(anyOf));
    if (oneOf) parts.push((value) => this.matching(oneOf, value, 2).length === 1);
    if (not) parts.push((value) => !this.accepts(not, value));
    if (node.condition || node.dependentSchemas)
      parts.push((value) => this.activeConditionals(node, value).every((inner) => this.accepts(inner, value)));
    if (propertyNames)
      parts.push((value) => !isObject(value) || Object.keys(value).every((name) => this.accepts(propertyNames, name)));
    if (contains) parts.push(this.containsTest(contains, node.keywords));
    return parts;
  }

  private anyOfTest(branches: readonly SchemaNode[]): Test {
    // A long choice needs its index, and only `matching` can tell which of the relaxed branches counts.
    if (branches.length > MAX_UNINDEXED_BRANCHES || branches.some(({ strict }) => strict))
      return (value) => this.matching(branches, value, 1).length === 1;
    return eitherOf(branches.map((branch) => this.testOf(branch)));
  }

  /** The test walks the value's members, and not the schema's fields, so a field that is never used costs nothing. */
  private membersTest({ properties, patternProperties, additionalProperties }: SchemaNode): Test {
    const fieldTests = new Map<string, FieldTest>();
    const addFieldTest = (name: string) => {
      const field = properties?.get(name);
      return field && fieldTests.set(name, { test: this.testOf(field), lastAccepted: undefined }).get(name);
    };
    return (value) => {
      if (!isObject(value)) return true;
      for (const name in value) {
        const member = value[name];
        const field = fieldTests.get(name) ?? addFieldTest(name);
        if (field !== undefined && member !== undefined) {
          const isShared = typeof member === "object" && this.isInheriting;
          if (!(isShared && member === field.lastAccepted) && !field.test(member)) return false;
          if (isShared) field.lastAccepted = member;
        }
        let isDescribed = field !== undefined;
        if (patternProperties) {
          for (const { regExp, node } of patternProperties) {
            if (!regExp.test(name)) continue;
            if (!this.accepts(node, member)) return false;
            isDescribed = true;
          }
        }
        if (!isDescribed && additionalProperties && !this.accepts(additionalProperties, member)) return false;
      }
      return true;
    };
  }

  private itemsTest({ prefixItems = [], items }: SchemaNode): Test {
    let itemTest: Test | undefined;
    return (value) => {
      if (!Array.isArray(value)) return true;
      let index = 0;
      for (; index < prefixItems.length && index < value.length; index += 1)
        if (!this.accepts(prefixItems[index] as SchemaNode, value[index])) return false;
      if (!items) return true;
      itemTest ??= this.testOf(items);
      for (; index < value.length; index += 1) if (!itemTest(value[index])) return false;
      return true;
    };
  }

  private containsTest(contains: SchemaNode, keywords: Members): Test {
    const { minContains = 1, maxContains = Number.POSITIVE_INFINITY } = keywords as Record<string, number | undefined>;
    return (value) => {
      if (!Array.isArray(value)) return true;
      const found = value.filter((item) => this.accepts(contains, item)).length;
      return found >= minContains && found <= maxContains;
    };
  }
}

/** Joins tests into one. Calls cost less than a loop, and halving the list keeps their depth small. */
function allOf(tests: readonly Test[]): Test {
  const [first = () => true, second, third] = tests;
  if (!second) return first;
  if (!third) return (value) => first(value) && second(value);
  if (tests.length === 3) return (value) => first(value) && second(value) && third(value);
  const half = tests.length >> 1;
  return allOf([allOf(tests.slice(0, half)), allOf(tests.slice(half))]);
}
