// Describes the project's types to the script compiler, by mapping the shapes of schemas to script types.

import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { ANY, contentPathOf, contentType, listOf, type Type } from "../../runtime/format/bytecode/types.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { branchReferenceOf } from "../../schema/shape/references.js";
import type { Shape } from "../../schema/shape/shape.js";
import type { ContentField, ContentTypes } from "../../script/symbol-index.js";
import type { Setup } from "../setup.js";

/** `ITEM` and `MAP_VALUE` are the steps in a type's path that lead to any item of a list, and any value of a map. */
const ITEM = "[]";
const MAP_VALUE = "{}";
const ANYTHING: ContentField = { type: ANY, targets: [] };
/** The deepest nesting of lists that gets a type. A schema may make a list its own item, so there must be a limit. */
const MAX_LIST_DEPTH = 8;

const membersOf = oncePer(({ members = [], formerMembers }: Shape) => [
  ...members.map((name) => [name, name] as const),
  ...formerMembers,
]);

/** The current name for each former name of a field, unless a field has that name now. */
const renamedFieldsOf = oncePer(({ object }: Shape) => {
  const pairs = [...(object?.fields.values() ?? [])].flatMap(({ name, formerNames }) =>
    formerNames.map((former) => [former, name] as const),
  );
  return new Map(pairs.filter(([former]) => !object?.fields.has(former)).reverse());
});

/** Returns the shape of an asset or of an object inside one, or undefined for any other type. */
export function shapeOfType({ types }: Setup, type: Type): Shape | undefined {
  const [name = "", ...steps] = contentPathOf(type);
  return steps.reduce(shapeAtStep, types.get(name)?.shape);
}

export function contentTypesOf(setup: Setup): ContentTypes {
  const { types, scripts, target: build } = setup;
  const fieldAt = (shape: Shape, path: readonly string[], lists = 0): ContentField => {
    const targets = [shape.keyword("x-ref") ?? []].flat() as string[];
    const [target, ...others] = targets;
    const [kind, ...otherKinds] = shape.types;
    const inBranch = branchReferenceOf(shape);
    // A reference in one branch of a union has no static type, since it reads as an asset and the other branches do
    // not. The exception is a script's key among other strings, since all of those read as text.
    if (inBranch && (String(inBranch.types) !== SCRIPT_TYPE || !scripts || String(shape.types) !== "string"))
      return ANYTHING;
    if (target !== undefined && kind !== "array" && kind !== "object") {
      if (others.length > 0) return { type: ANY, targets };
      return scripts && target === SCRIPT_TYPE
        ? { type: "String", targets: [] }
        : { type: contentType(target), targets };
    }
    if (kind === undefined || otherKinds.length > 0 || lists > MAX_LIST_DEPTH) return ANYTHING;
    if (kind === "object") return { type: contentType(...(path as [string, ...string[]])), targets: [] };
    if (shape.members) return { type: "String", targets: [], members: membersOf(shape) };
    if (kind !== "array")
      return { type: { number: "Number", boolean: "Bool", string: "String" }[kind as "number"], targets: [] };
    const { items = [], rest } = shape.list ?? {};
    const [first = ANYTHING, ...later] = [...items, ...(rest && !rest.isAny ? [rest] : [])].map((item) =>
      fieldAt(item, [...path, ITEM], lists + 1),
    );
    const isUniform = later.every((each) => JSON.stringify(each) === JSON.stringify(first) && !each.type.includes("/"));
    return isUniform ? { ...first, type: listOf(first.type) } : { type: listOf(ANY), targets: [] };
  };
  // Describing a field visits each branch of its schema, and an enum with labels has a branch for each member.
  const fieldsByPath = new Map<string, ContentField>();
  const cachedFieldAt = (shape: Shape, path: readonly string[]): ContentField => {
    const id = JSON.stringify(path);
    const field = fieldsByPath.get(id) ?? fieldAt(shape, path);
    fieldsByPath.set(id, field);
    return field;
  };

  return {
    names: [...types.keys()],
    field(owner, written) {
      const path = contentPathOf(owner);
      const shape = shapeOfType(setup, owner);
      const currentName = shape && written !== undefined ? renamedFieldsOf(shape).get(written) : undefined;
      const name = currentName ?? written;
      if (!shape || shape.isAny) return ANYTHING;
      const step = name !== undefined && shape.object?.fields.has(name) ? name : MAP_VALUE;
      const inner = shapeAtStep(shape, step);
      // A name that is computed at run time may be that of a declared field as well as a key of the map.
      const isMixed = name === undefined && inner && (shape.object?.fields.size ?? 0) > 0;
      const strippedBy = name !== undefined && build?.stripper.stripsMember(shape, name) ? build.name : undefined;
      return isMixed ? ANYTHING : inner && { ...cachedFieldAt(inner, [...path, step]), currentName, strippedBy };
    },
    fieldNames: (owner) => shapeOfType(setup, owner)?.object?.fields ?? [],
  };
}

function shapeAtStep(shape: Shape | undefined, step: string): Shape | undefined {
  if (step === ITEM && shape?.list) return shape.item(0);
  const object = shape?.object;
  return object?.fields.get(step)?.shape ?? (step === MAP_VALUE && object?.isMap ? object.rest?.shape : undefined);
}
