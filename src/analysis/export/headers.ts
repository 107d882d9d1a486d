// Names a column after the path of its values, as in `drops[0].item`, and finds the path again. A name that could be
// misread is written `["a.b"]`, which means exactly that member.
import { mayBeRetyped } from "../../formats/retyping.js";
import { nearestIn } from "../../runtime/format/data/name-index.js";
import type { Path } from "../../runtime/format/data/paths.js";
import { Fields } from "../../schema/bind/fields.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { allows, toSafeJson, unquoted } from "./cell-values.js";
import type { ValueColumn } from "./columns.js";
import { splitPartHeader } from "./long-cells.js";

/** The column of keys, if no field holds them. */
export const KEY_HEADER = "$key";
export const PARENTS_HEADER = "$extends";
/** The column of whole assets, if they are no objects or have too many members. */
export const WHOLE_HEADER = "$value";
/** An import skips a column whose header starts with this, so that designers can keep notes and sums. */
export const COMMENT_MARK = "#";

/** This follows the name of a value that is spread over columns, to head the column for its `null`, `{}` or `[]`. */
const OUTER_MARK = " (empty)";
const STEP = /\[(\d{1,6})\]|\[("(?:[^"\\]|\\.)*")\]|(?:^|\.)([^.[]+)/gy;

export function keyHeaderOf(root: Shape, keyField: string | undefined): string {
  return keyField === undefined ? KEY_HEADER : headerOf(root, [keyField]);
}

export function headerOf(root: Shape, path: Path, isOuter = false): string {
  let [header, shape] = ["", root];
  for (const step of path) {
    const plain = typeof step === "string" ? plainNameOf(shape, step) : undefined;
    if (plain === undefined || (header === "" && mayBeRetyped(plain))) header += `[${toSafeJson(step)}]`;
    else header += header === "" ? plain : `.${plain}`;
    shape = columnShapeOf(shape, step);
  }
  return `${header || WHOLE_HEADER}${isOuter ? OUTER_MARK : ""}`;
}

/**
 * Returns the shape by which the cells of a member or an item are read. In a choice with no tag, a branch that does not
 * describe a member may allow any value for it.
 */
export function columnShapeOf(outer: Shape, step: string | number): Shape {
  const { object, taggedUnion, shapes } = outer;
  const isChoice = typeof step === "string" && object && !taggedUnion && outer.only("object").alternatives.length > 1;
  const isLoose = isChoice && (object.fields.get(step)?.loose ?? object.rest?.shape.isAny);
  return isLoose ? shapes.any : innerShape(outer, undefined, step);
}

/** Returns the name by which a header can mean a member with no quotes, if there is one. */
export function plainNameOf(shape: Shape, member: string): string | undefined {
  const isPlain = (name: string) =>
    /^[^$#"]/.test(name) &&
    !/[.[\]\p{C}\p{Zl}\p{Zp}]/u.test(name) &&
    name === name.trim() &&
    !name.endsWith(OUTER_MARK) &&
    splitPartHeader(name).part === 0;
  const names = [shape.object?.fields.get(member)?.sourceName ?? member, member];
  return names.find((name) => isPlain(name) && memberCalled(shape, name) === member);
}

/** An undeclared name is a member only of a map, so that a misspelt header is not taken for a new field. */
function memberCalled({ object }: Shape, name: string): string | undefined {
  if (!object) return name;
  return Fields.of(object).inAnyCase(name)?.name ?? (object.isMap ? name : undefined);
}

/** A header's meaning, or else the name in it that is unknown, with the one that was probably meant. */
export type ParsedHeader =
  ValueColumn | { readonly path?: undefined; readonly wrong: string; readonly right?: string | undefined };

export function parseHeader(root: Shape, whole: string): ParsedHeader {
  const isOuter = whole.endsWith(OUTER_MARK);
  const header = isOuter ? whole.slice(0, -OUTER_MARK.length) : whole;
  if (header.toLowerCase() === WHOLE_HEADER) return { path: [], shape: root, isOuter };
  const steps = [...header.matchAll(STEP)];
  if (steps.map(([text]) => text).join("") !== header) return { wrong: header };
  const path: (string | number)[] = [];
  let shape = root;
  for (const { 0: text, 1: index, 2: quoted, 3: name, index: at } of steps) {
    if (index === undefined && !allows(shape, "object")) {
      const rest = header.slice(at).replace(/^(?![.[])/, ".");
      return { wrong: header, right: shape.list && `${header.slice(0, at)}[0]${rest}` };
    }
    if (index !== undefined && !allows(shape, "array")) return { wrong: text };
    const step = index ? Number(index) : quoted ? unquoted(quoted) : memberCalled(shape, (name as string).trim());
    if (step === undefined) {
      const known = Array.from(shape.object?.fields.values() ?? [], ({ sourceName }) => sourceName);
      return { wrong: name ?? text, right: nearestIn(name ?? text, known) };
    }
    path.push(step);
    shape = columnShapeOf(shape, step);
  }
  return { path, shape, isOuter };
}
