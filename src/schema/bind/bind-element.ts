// Binds an XML element, which the shape may take for an object, a list, a text or a flag.
import { error, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { type GroupNode, isAttribute, isNil } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import type { Binder } from "./binder.js";
import { fieldNameOf, isSentence, markupTakenAsItems, takesAnyText, unusedXsiType } from "./elements.js";
import { Fields } from "./fields.js";
import { itemsOfElement, readsAsList } from "./lists.js";

export function bindElement(binder: Binder, node: GroupNode, shape: Shape): unknown {
  const first = node.members[0];
  if (node.reserved && isNil(node)) return bindNil(binder, node, shape);
  if (node.markup && isSentence(node, shape)) return node.markup.text((tag) => !!binder.options.ignores?.(tag)).text;
  if (shape.list && readsAsList(node, shape)) {
    const stray = node.members.find(isAttribute) ?? (node.text && first);
    if (stray) return binder.reportUnknownField(stray, shape);
    const ambiguity = markupTakenAsItems(node, shape);
    if (ambiguity) binder.report(ambiguity);
    return binder.list(itemsOfElement(node, shape), shape);
  }
  if (first)
    return shape.object || shape.types.length === 0
      ? binder.object(node, shape)
      : binder.reportUnknownField(first, shape);
  if (shape.object) {
    const isNull = shape.nullable && node.text?.text === "null" && !Fields.of(shape.object).text;
    const isScalar = node.text ? shape.types.length > 1 : shape.has("string") || shape.has("boolean");
    if (!isScalar && !isNull) return binder.object(node, shape);
  }
  if (node.text) return binder.text(node.text, shape);
  if (node.blank && takesAnyText(shape)) return binder.text(node.blank, shape);
  // An empty element such as `<flying/>` is a flag.
  if (shape.has("boolean") && (shape.members || !shape.has("string"))) return true;
  return binder.text(
    { kind: "text", source: node.source, start: node.start, end: node.end, text: "", syntax: "content" },
    shape,
  );
}

/** An element with `xsi:nil="true"` is null if the schema allows null, and absent otherwise. */
function bindNil(binder: Binder, node: GroupNode, shape: Shape): unknown {
  const content = node.text ?? node.members.find((member) => !isAttribute(member));
  if (content) return binder.reportInvalid(error("stray-text", content, `<${node.tag}> is nil, so it must be empty`));
  // In `<price unit="gold" xsi:nil="true"/>`, only the text is missing.
  if (node.members.length > 0 && shape.object && Fields.of(shape.object).text) return binder.object(node, shape);
  for (const attribute of node.members) {
    binder.report(
      warning("unknown-field", attribute, `<${node.tag}> is nil, so ${quote(attribute.name)} is not baked`),
    );
  }
  return shape.nullable || shape.types.length === 0 ? null : undefined;
}

/** Moves the reserved attributes that the shape takes as fields, such as `xsi:type`, into the element's members. */
export function withReserved(binder: Binder, node: GroupNode, shape: Shape): GroupNode {
  if (!node.reserved) return node;
  const declaresNil = node.reserved.some((each) => each.standardName === "xsi:nil" && fieldNameOf(each, node, shape));
  if (isNil(node) && !declaresNil && node.members.length === 0) return node;
  const members = [...node.members];
  const reserved = node.reserved.filter((attribute) => {
    const name = fieldNameOf(attribute, node, shape);
    if (name !== undefined) members.unshift({ ...attribute, name });
    else if (attribute.standardName === "xsi:type") binder.report(unusedXsiType(attribute));
    return name === undefined;
  });
  return { ...node, members, reserved };
}
