// The content's types, as scripts see them.
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { ANY, contentPathOf, contentType, listOf } from "../../runtime/format/bytecode/types.js";
import { branchReferenceOf } from "../../schema/shape/references.js";
import type { Shape } from "../../schema/shape/shape.js";
import type { ContentField, ContentTypes } from "../../script/symbol-index.js";
import type { Setup } from "../setup.js";

const ITEM = "[]";
const MAP_VALUE = "{}";
const ANYTHING: ContentField = { type: ANY, targets: [] };
/** A list may be a list of itself. */
const MOST_LISTS = 8;

export function contentTypesOf({ types, scripts, target: build }: Setup): ContentTypes {
  const shapeOf = ([name, ...steps]: readonly string[]) => steps.reduce(inside, types.get(name as string)?.shape);

  const fieldAt = (shape: Shape, path: readonly string[], lists = 0): ContentField => {
    const targets = [shape.keyword("x-ref") ?? []].flat() as string[];
    const [target, ...others] = targets;
    const [kind, ...otherKinds] = shape.types;
    const inBranch = branchReferenceOf(shape);
    // A script's key is text, as the other values are. Any other key reads as an asset, so only the value can tell.
    if (inBranch && (String(inBranch.types) !== SCRIPT_TYPE || !scripts || String(shape.types) !== "string"))
      return ANYTHING;
    if (target !== undefined && kind !== "array" && kind !== "object") {
      if (others.length > 0) return { type: ANY, targets };
      return scripts && target === SCRIPT_TYPE
        ? { type: "String", targets: [] }
        : { type: contentType(target), targets };
    }
    if (kind === undefined || otherKinds.length > 0 || lists > MOST_LISTS) return ANYTHING;
    if (kind === "object") return { type: contentType(...(path as [string, ...string[]])), targets: [] };
    if (shape.members)
      return {
        type: "String",
        targets: [],
        members: [...shape.members.map((name) => [name, name] as const), ...shape.formerMembers],
      };
    if (kind !== "array")
      return { type: { number: "Number", boolean: "Bool", string: "String" }[kind as "number"], targets: [] };
    const { items = [], rest } = shape.list ?? {};
    const [first = ANYTHING, ...later] = [...items, ...(rest && !rest.isAny ? [rest] : [])].map((item) =>
      fieldAt(item, [...path, ITEM], lists + 1),
    );
    const isUniform = later.every((each) => JSON.stringify(each) === JSON.stringify(first) && !each.type.includes("/"));
    return isUniform ? { ...first, type: listOf(first.type) } : { type: listOf(ANY), targets: [] };
  };

  return {
    names: [...types.keys()],
    field(owner, written) {
      const path = contentPathOf(owner);
      const shape = shapeOf(path);
      const fields = [...(shape?.object?.fields.values() ?? [])];
      const now = fields.some((each) => each.name === written)
        ? undefined
        : fields.find(({ formerNames }) => formerNames.includes(written as string))?.name;
      const name = now ?? written;
      if (!shape || shape.isAny) return ANYTHING;
      const step = name !== undefined && shape.object?.fields.has(name) ? name : MAP_VALUE;
      const inner = inside(shape, step);
      // A name that is worked out may be that of a declared field too.
      const isMixed = name === undefined && inner && (shape.object?.fields.size ?? 0) > 0;
      const strippedBy = name !== undefined && build?.stripper.stripsMember(shape, name) ? build.name : undefined;
      return isMixed ? ANYTHING : inner && { ...fieldAt(inner, [...path, step]), currentName: now, strippedBy };
    },
    fieldNames: (owner) => [...(shapeOf(contentPathOf(owner))?.object?.fields.keys() ?? [])],
  };
}

function inside(shape: Shape | undefined, step: string): Shape | undefined {
  if (step === ITEM && shape?.list) return shape.item(0);
  const object = shape?.object;
  return object?.fields.get(step)?.shape ?? (step === MAP_VALUE && object?.isMap ? object.rest?.shape : undefined);
}
