// In INI and XML the schema decides what text means, and for a script's variables the script is the schema.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { isUntyped, rulesOf } from "../../formats/document.js";
import type { TypedName } from "../../runtime/format/bytecode/bytecode.js";
import { itemTypeOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import { type Members, setMember } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { Binder } from "../../schema/bind/binder.js";
import type { SourceMap } from "../../schema/bind/source-map.js";
import { onlyMatch } from "../../schema/bind/text.js";
import { Schemas } from "../../schema/schemas.js";
import type { Shape } from "../../schema/shape/shape.js";

const shapes = new Map<Type, Shape>();

function schemaOf(type: Type): object {
  const item = itemTypeOf(type);
  const number = { type: "number" };
  if (item) return { type: "array", items: schemaOf(item) };
  if (widthOf(type) > 1)
    return { type: ["array", "object"], items: number, "x-split": ",", additionalProperties: number };
  return type === "Number" ? number : { type: type === "Bool" ? "boolean" : "string" };
}

function shapeOf(type: Type): Shape {
  const read = () => Buffer.from(JSON.stringify(schemaOf(type)));
  const shape =
    shapes.get(type) ??
    (new Schemas(".", [{ address: "type.json", range: () => "" }], read, () => {}).loaded[0]?.shape as Shape);
  shapes.set(type, shape);
  return shape;
}

/** A copy of `whole` in which the object at `path` is bound again from its text. All keeps its place. */
export function reread(
  whole: unknown,
  path: Path,
  variables: readonly TypedName[],
  sourceMap: SourceMap,
  found: Diagnostic[],
): unknown {
  if (typeof whole !== "object" || whole === null) return whole;
  const [step, ...rest] = path;
  const copy = (Array.isArray(whole) ? [] : {}) as Members;
  for (const written of Object.keys(whole)) {
    const site = sourceMap.get(whole, written);
    const { node } = site ?? {};
    const ignoresCase = node?.kind === "text" ? node.syntax === "entry" : node && rulesOf(node)?.ignoresCase;
    const names = variables.map((each) => each.name);
    const name =
      step === undefined && ignoresCase && !names.includes(written) ? (onlyMatch(written, names) ?? written) : written;
    const type = variables.find((each) => each.name === name)?.type;
    let value = childOf(whole, written);
    if (step !== undefined) value = String(step) === written ? reread(value, rest, variables, sourceMap, found) : value;
    else if (
      type &&
      site &&
      !site.operation &&
      isUntyped(site.node) &&
      (typeof value !== "object" || Array.isArray(value) || itemTypeOf(type))
    )
      value = new Binder({}, (diagnostic) => found.push(diagnostic), sourceMap).member(site.members, shapeOf(type));
    else if (type && widthOf(type) > 1)
      value = reread(
        value,
        [],
        ["x", "y", "z"].map((axis) => ({ name: axis, type: "Number" })),
        sourceMap,
        found,
      );
    if (value === undefined) continue;
    setMember(copy, name, value);
    sourceMap.set(copy, name, site);
  }
  return copy;
}
