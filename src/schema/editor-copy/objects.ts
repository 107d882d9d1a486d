// Writes the rules of one kind of object in an editors' copy, with its fields under the names that sources use.
import type { Members } from "../../runtime/format/data/members.js";
import { Fields } from "../bind/fields.js";
import { unicodePattern } from "../load/patterns.js";
import { declaredNames, inPlaceSubschemasOf, memberSchemas, reachable, type SchemaNode } from "../node.js";
import type { ObjectShape } from "../shape/object.js";
import type { Shape } from "../shape/shape.js";
import { annotationsOf, anyOf, patternExcept, patternOf, present } from "./keywords.js";

/** A member that a record may have beside its fields, such as a directive. */
export interface ExtraMember {
  readonly name: string;
  readonly schema: Members;
  /** Whether it keeps its meaning even if the schema has a field of its name. */
  readonly hidesField?: boolean;
}

export interface ObjectContext {
  /** Returns the schema of a member, which may be written with operators. */
  member(shape: Shape): Members | false;
  /** Returns the schema of a plain value. */
  item(shape: Shape): Members;
  readonly ignored: string | undefined;
  readonly extras: readonly ExtraMember[];
}

/** `shape` has one alternative. */
export function objectRulesOf(shape: Shape, isWhole: boolean, context: ObjectContext): Members {
  const nodes = shape.alternatives[0]?.nodes ?? [];
  const object = shape.only("object").object as ObjectShape;
  const memberOf = (schemas: readonly SchemaNode[]) => context.member(shape.shapes.of([schemas]));
  const ignored = context.ignored === undefined ? [] : [context.ignored];
  const extras = context.extras.filter(({ name, hidesField }) => hidesField || !Fields.of(object).declares(name));
  const isTaken = (name: string) =>
    extras.some((extra) => extra.name === name) || ignored.some((pattern) => new RegExp(pattern, "u").test(name));

  const properties = new Map<string, unknown>(extras.map(({ name, schema }) => [name, schema]));
  const patterns = new Map<string, unknown>(ignored.map((pattern) => [pattern, true]));
  const fields = namesOfFields(object, nodes, isTaken);
  for (const [field, [current, ...others]] of fields) {
    const schemas = memberSchemas(nodes, field);
    // A field that only a condition declares has no type that always holds.
    const schema = schemas.length > 0 ? memberOf(schemas) : annotationsOf(object.member(field).commonNodes);
    if (current !== undefined) properties.set(current, schema);
    if (others.length > 0) patterns.set(patternOf(others), schema);
  }
  const listed = [...extras.map(({ name }) => name), ...[...fields.values()].flat()];
  for (const { pattern, regExp, node } of nodes.flatMap((each) => each.patternProperties ?? [])) {
    const matching = listed.filter((name) => regExp.test(name));
    const exceptions = matching.length > 0 ? [...ignored, patternOf(matching)] : ignored;
    patterns.set(patternExcept(unicodePattern(pattern), exceptions), memberOf([node]));
  }

  const others = schemasOfOthers(nodes);
  const keys = nodes.flatMap((node) => node.propertyNames ?? []);
  const otherKeys = [...(listed.length > 0 ? [patternOf(listed)] : []), ...ignored].map((pattern) => ({ pattern }));
  return present({
    properties: properties.size > 0 ? Object.fromEntries(properties) : undefined,
    patternProperties: patterns.size > 0 ? Object.fromEntries(patterns) : undefined,
    additionalProperties: others.length > 0 ? memberOf(others) : undefined,
    propertyNames: keys.length > 0 ? anyOf([context.item(shape.shapes.of([keys])), ...otherKeys]) : undefined,
    ...(isWhole && requirementsOf(nodes, fields)),
  });
}

/** Returns the names under which each field may be written, with the one to suggest first. */
function namesOfFields(object: ObjectShape, nodes: readonly SchemaNode[], isTaken: (name: string) => boolean) {
  const fields = Fields.of(object);
  // `unevaluatedProperties` lets a member pass that another branch declares, if the value fits that branch too.
  const isClosedLate = nodes.some((node) => node.unevaluatedProperties);
  const declaring = isClosedLate ? reachable(nodes, inPlaceSubschemasOf) : [...nodes, ...object.conditional];
  const namesOf = (name: string) => {
    const { sourceName = name, formerNames = [] } = object.fields.get(name) ?? {};
    const means = (written: string) => (fields.exactly(written)?.name ?? written) === name && !isTaken(written);
    return [...new Set([sourceName, name, ...formerNames])].filter(means);
  };
  return new Map(declaredNames(declaring).map((name) => [name, namesOf(name)]));
}

/** Returns the schemas that a member must meet if no name or pattern takes it. */
function schemasOfOthers(nodes: readonly SchemaNode[]): SchemaNode[] {
  const additional = nodes.flatMap((node) => node.additionalProperties ?? []);
  if (additional.length > 0) return additional;
  const mayTakeAny = (outer: SchemaNode) =>
    reachable([outer], inPlaceSubschemasOf).some(
      (node) =>
        node.additionalProperties ||
        (node !== outer && node.unevaluatedProperties && !node.unevaluatedProperties.never) ||
        (node.patternProperties && !nodes.includes(node)),
    );
  return nodes.flatMap((node) => (node.unevaluatedProperties && !mayTakeAny(node) ? node.unevaluatedProperties : []));
}

/** A field with several names is required under any one of them. */
function requirementsOf(nodes: readonly SchemaNode[], fields: ReadonlyMap<string, readonly string[]>): Members {
  const required = new Set(nodes.flatMap(({ keywords }) => (keywords.required as string[] | undefined) ?? []));
  const spellings = Array.from(required, (name) => fields.get(name) ?? [name]);
  const plain = spellings.filter((names) => names.length === 1).flat();
  const renamed = spellings
    .filter((names) => names.length > 1)
    .map((names) => anyOf(names.map((name) => ({ required: [name] }))));
  return { required: plain.length > 0 ? plain : undefined, allOf: renamed.length > 0 ? renamed : undefined };
}
