// Finds the shape of a part of a value. The value is needed as well as the path, since a tag decides a union's fields.
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import type { Shape } from "./shape.js";
import { variantOf } from "./tags.js";

/** Returns the variant of a tagged union that the value's tag selects, or else the shape itself. */
export function narrowedBy(shape: Shape, value: unknown): Shape {
  const { taggedUnion: tagging } = shape;
  return (tagging && variantOf(tagging, childOf(value, tagging.tag))) ?? shape;
}

/** Returns the shape of one member or item of a value. */
export function innerShape(shape: Shape, value: unknown, step: string | number): Shape {
  if (typeof step === "number") return shape.item(step);
  return narrowedBy(shape, value).object?.member(step) ?? shape.shapes.any;
}

export function shapeAt(shape: Shape, value: unknown, [step, ...rest]: Path): Shape {
  return step === undefined ? shape : shapeAt(innerShape(shape, value, step), childOf(value, step), rest);
}
