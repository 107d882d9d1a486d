// Finds the caret, which a format has put in the document, among the names and scalars of a bound text.
import type { Member } from "../../../formats/document.js";
import { CARET } from "../../../formats/typing.js";
import { beforeComment } from "../../../schema/bind/comments.js";
import { type BoundObject, type BoundScalar, scalarIn, textOf } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import { type Word, wordIn } from "./offers.js";

/** Returns the object whose own name has the caret, with that name. */
export function typedName({ bindings }: BoundText): { object: BoundObject; word: Word } | undefined {
  const field = bindings.fields.find(({ name }) => name.includes(CARET));
  const word = field && wordIn(field.name);
  return word && { object: field.owner, word };
}

export function typedScalar({ bindings }: BoundText): { scalar: BoundScalar; word: Word } | undefined {
  const scalar = bindings.scalars.findLast(({ node }) => textOf(node).includes(CARET));
  if (!scalar) return undefined;
  const { node, shape } = scalar;
  const takesText = shape.has("string") || shape.isAny;
  if (node.kind === "text" && !takesText && !beforeComment(node).includes(CARET)) return undefined;
  const isItem = node.kind === "text" && node.syntax === "item";
  const separator = isItem ? (bindings.fieldOf(scalar)?.shape.separator ?? ",") : undefined;
  return { scalar, word: wordIn(textOf(node), separator) as Word };
}

export function hasCaret(member: Member): boolean {
  return member.name.includes(CARET);
}

export function wordOfValue({ value }: Member): Word | undefined {
  const scalar = scalarIn(value);
  return scalar && wordIn(textOf(scalar));
}
