// Walks the objects of a record, and tells which of them hold a script's variables. Validation finds those too, but only
// in finished assets, and a template or an operator may write one as well.
import type { Project } from "../../../repo/project.js";
import { meaningOf } from "../../../repo/reference-meaning.js";
import { SCRIPT_TYPE } from "../../../runtime/format/bytecode/bytecode.js";
import { type Path, valueAt } from "../../../runtime/format/data/paths.js";
import { Patch } from "../../../schema/bind/patch.js";
import type { Shape } from "../../../schema/shape/shape.js";
import { innerShape, narrowedBy, shapeAt } from "../../../schema/shape/walk.js";

/** `scriptPath` leads to the field that names the script, if the object holds variables. */
type ObjectVisitor = (object: object, shape: Shape, path: Path, scriptPath: Path | undefined) => void;

/** Visits each object in a value, and in the operands of its operators. */
export function visitObjects(value: unknown, shape: Shape, path: Path, visit: ObjectVisitor): void {
  if (value instanceof Patch) {
    for (const { operand, operator } of value.steps) {
      const isItem = shape.list && !Array.isArray(operand) && operator !== undefined;
      visitObjects(operand, isItem ? shape.item(0) : shape, isItem ? [...path, 0] : path, visit);
    }
  } else if (typeof value === "object" && value !== null) {
    const field = narrowedBy(shape, value).keyword("x-variables-of");
    if (!Array.isArray(value))
      visit(value, shape, path, typeof field === "string" ? [...path.slice(0, -1), field] : undefined);
    for (const [name, member] of Object.entries(value)) {
      const step = Array.isArray(value) ? Number(name) : name;
      visitObjects(member, innerShape(shape, value, step), [...path, step], visit);
    }
  }
}

/** Returns the key of the script that a field of a record names, or undefined if the field holds no text. */
export function scriptNamedAt(
  { assets, catalogs }: Project,
  type: string,
  root: unknown,
  path: Path,
): string | undefined {
  const text = valueAt(root, path);
  if (typeof text !== "string") return undefined;
  const { schema, shape } = assets.resolverOf(type).type;
  const { prefixes } = schema?.linkSpecOf(shapeAt(shape, root, path), text) ?? {};
  return meaningOf({ text, targets: [SCRIPT_TYPE], prefixes }, catalogs).key;
}
