// Infers the schemas of a field's scalar values. The texts are first read as the type that fits them all, and then each
// type among the values gets a schema.
import { asTyped, type LiteralNode, type TextNode } from "../../formats/document.js";
import { beforeComment } from "../bind/comments.js";
import { asTextNode } from "../bind/plain-scalars.js";
import { schemasOfDates } from "./cells.js";
import { type Doubt, withDoubt } from "./doubts.js";
import type { FieldContext } from "./field-context.js";
import type { InferredSchema } from "./inferred-schema.js";
import { areFew } from "./outliers.js";
import { isProse } from "./prose.js";
import { type KeysByType, referenceOf } from "./references.js";
import { isNull, type Sample } from "./samples.js";
import { areBooleans, bareText, enumOf, judgeComments, readAsNumbers, schemaOfNumbers } from "./scalars.js";

import { isPlural } from "./wrappers.js";

/** An element with such a name holds text, and is no flag. */
const TEXT_NAME = /^(name|title|text|desc|description|label|caption|message|comment|note|hint|tooltip)$/i;

interface ScalarSample {
  readonly value: LiteralNode["value"];
  readonly sample: Sample;
}

/** Returns one schema for each type that the values have. The caller joins the schemas in a union. */
export function inferScalars(
  literals: readonly Sample<LiteralNode>[],
  texts: readonly Sample<TextNode>[],
  context: FieldContext,
  keys: KeysByType,
): InferredSchema[] {
  const isEmptyElement = ({ node }: Sample<TextNode>) => node.syntax === "content" && node.text === "" && !node.quoted;
  if (texts.length > 0 && texts.every(isEmptyElement) && literals.every(isNull))
    return [emptyElements(texts, context), ...(literals.length > 0 ? [{ type: "null" }] : [])];
  const date = texts.find(({ node }) => node.stored === "date");
  if (date) {
    const dates = schemasOfDates(texts.map(({ node }) => node));
    const rest = texts.filter(({ node }) => node.stored !== "date");
    if (rest.length + literals.length === 0) return dates;
    const message = "Read as a date among other values. A spreadsheet may have made it from text such as 1/2.";
    const doubt: Doubt = { kind: "reading", message, ranges: [date.node] };
    return [...dates.map((each) => withDoubt(each, doubt)), ...inferScalars(literals, rest, context, keys)];
  }
  const { values, doubt } = readScalars(literals, texts, context);
  const schemas = schemasOf(values, context, keys);
  if (schemas[0] && doubt) schemas[0] = withDoubt(schemas[0], doubt);
  return schemas;
}

/**
 * Guesses what an element that is always empty would hold. A flag is written `<flying/>`, while an end tag leaves room
 * for content.
 */
function emptyElements(texts: readonly Sample<TextNode>[], { name, isItem, isEntry }: FieldContext): InferredSchema {
  const { node, record } = texts[0] as Sample<TextNode>;
  const hasEndTag = texts.some(({ node: { source, end } }) => source.text.endsWith(`</${name}>`, end));
  const guess = (schema: InferredSchema, reading: string) =>
    withDoubt(schema, {
      kind: "empty",
      message: `Always empty, and read as ${reading}.`,
      ranges: [node],
      weight: Number(schema.type === "boolean"),
    });
  if (
    !isItem &&
    !isEntry &&
    (record.wrappers.has(name) || (isPlural(name) && (hasEndTag || record.wrappers.usesItemTag)))
  )
    return guess({ type: "array", items: {} }, "an empty list");
  if (hasEndTag || TEXT_NAME.test(name)) return guess({ type: "string" }, "empty text");
  return guess({ type: "boolean" }, "a flag that is true");
}

/** Returns the literals' values and the texts read as numbers, booleans or strings, with any doubt about comments. */
function readScalars(
  literals: readonly Sample<LiteralNode>[],
  texts: readonly Sample<TextNode>[],
  context: FieldContext,
): { values: ScalarSample[]; doubt: Doubt | undefined } {
  const { name } = context;
  const values: ScalarSample[] = readLiterals(literals, context);
  const hasNoLiteral = literals.every(isNull);
  const written = texts.filter(({ node }) => node.text !== "" || node.quoted);
  // `cost=;none yet` gives no value if the field turns out to hold numbers or booleans.
  const filled = written.filter(({ node }) => !node.commentMarkers || beforeComment(node) !== "");
  const nodes = filled.map(({ node }) => node);
  const comments = judgeComments(nodes);
  // A key must print back as typed to be a number. An empty item cannot be absent, so only a string can hold it.
  const keepsKeys = !context.isKey || nodes.every((node) => /^(0|-?[1-9]\d*)$/.test(bareText(node)));
  const mayConvert =
    keepsKeys && comments.areComments && filled.length > 0 && (filled.length === texts.length || !context.isItem);
  const numbers = mayConvert ? readAsNumbers(nodes, name) : undefined;
  if (numbers) for (const [i, value] of numbers.entries()) values.push({ value, sample: filled[i] as Sample });
  else if (mayConvert && areBooleans(nodes)) values.push({ value: true, sample: filled[0] as Sample });
  else if (written.length > 0 || hasNoLiteral || context.isItem) {
    // The items of a line such as `hp,10` each keep their own type.
    const isNumber = ({ node }: Sample<TextNode>) =>
      !node.quoted && String(Number(node.text)) === node.text && /^-?[\d.]{1,15}$/.test(node.text);
    const isMixed =
      context.isSplit &&
      texts.filter(isNumber).length >= texts.length / 4 &&
      texts.some(({ node }) => /^\p{L}/u.test(node.text));
    for (const each of texts)
      values.push({
        value: isMixed && isNumber(each) ? Number(each.node.text) : each.node.text,
        sample: each,
      });
  }
  return { values, doubt: comments.doubt };
}

/** Returns the literals' values. Plain scalars are read by the rules for text, so `007` stays and `yes` is true. */
function readLiterals(literals: readonly Sample<LiteralNode>[], { name, isKey }: FieldContext): ScalarSample[] {
  const filled = literals.filter((sample) => !isNull(sample)).map(({ node }) => node);
  const numeric = filled.filter(
    ({ plain, value }) => plain && (typeof value === "number" || typeof value === "bigint"),
  );
  const hasTextKey = isKey && filled.some((node) => !/^(0|-?[1-9]\d*)$/.test(String(asTyped(node))));
  // A few words such as `790` or `true` among many others are text too.
  const others = filled.filter(({ value }) => typeof value !== "string");
  const areTexts = hasTextKey || areFew(others.length, filled.length);
  const numbers = areTexts ? undefined : readAsNumbers(numeric.map(asTextNode), name);
  const areFlags = !isKey && filled.every(({ plain }) => plain) && areBooleans(filled.map(asTextNode));
  const values = new Map<LiteralNode, LiteralNode["value"]>(
    numeric.map((node, i) => [node, numbers?.[i] ?? asTyped(node)]),
  );
  for (const node of areFlags || areTexts ? filled : []) values.set(node, areFlags || asTyped(node));
  return literals.map((sample) => ({ value: values.get(sample.node) ?? sample.node.value, sample }));
}

function schemasOf(values: readonly ScalarSample[], context: FieldContext, keys: KeysByType): InferredSchema[] {
  const { name } = context;
  const ofType = (...types: string[]) => values.filter(({ value }) => types.includes(typeof value));
  const referenceIn = (found: readonly ScalarSample[]) => {
    // A field that mostly repeats its own record's key, as a display name does, is no reference.
    const isOwnKey = ({ value, sample }: ScalarSample) =>
      `:${String(value).toLowerCase()}`.endsWith(`:${sample.record.key.toLowerCase()}`);
    if (found.filter(isOwnKey).length > 0.6 * found.length) return undefined;
    const written = found.map(({ value, sample }) => ({ value: String(value), range: sample.node }));
    // The numbers in a map such as `items` are amounts, whatever the map is called.
    return referenceOf(written, name, keys, !context.isEntry);
  };
  const schemas: InferredSchema[] = [];
  const [strings, numeric] = [ofType("string"), ofType("number", "bigint")];
  const isSole = (found: readonly ScalarSample[]) =>
    found.length === values.filter(({ value }) => value !== null).length;
  if (strings.length > 0) {
    const reference = isSole(strings) ? referenceIn(strings) : undefined;
    const isPlain = isSole(strings) && !reference;
    const texts = strings.map(({ value }) => String(value));
    const members = isPlain ? enumOf(texts, name) : undefined;
    const isText = isPlain && !context.isKey && isProse(texts, name, (i) => strings[i]?.sample.node.source.text ?? "");
    schemas.push(
      members ? { enum: members } : { type: "string", ...reference, ...(isText && { "x-translate": true }) },
    );
  }
  if (numeric.length > 0 || context.isScaled) {
    const all = numeric.map(({ value }) => value as number | bigint).concat(context.isScaled ? [0.5] : []);
    const schema = schemaOfNumbers(all, context.isInLongList) ?? { type: "number" };
    schemas.push({ ...schema, ...(schema.type === "integer" && isSole(numeric) && referenceIn(numeric)) });
  }
  if (ofType("boolean").length > 0) schemas.push({ type: "boolean" });
  if (values.some(({ value }) => value === null)) schemas.push({ type: "null" });
  return schemas;
}
