// Writes new values as XML attributes and elements, in a given style, and escapes their text.

import { holdsSeparator } from "../brackets.js";
import { asStandardName } from "../document.js";
import { type NewField, type NewValue, newScalarText, usualGap } from "../edit.js";
import { XSI_NAMESPACE } from "./attributes.js";
import { isStyleTag } from "./markup.js";

export interface XmlStyle {
  /** Scalars are written as attributes, unless the schema or a field's `form` says otherwise. */
  readonly prefersAttributes: boolean;
  /** Every list is written as a wrapper element, and not as repeated elements, whatever its layout says. */
  readonly wrapsLists: boolean;
  readonly quote: string;
  readonly step: string;
  /** The end of an empty element's tag: `/>`, with or without a space before it. */
  readonly emptyEnd: string;
  /** The prefix that the root element declares for `xsi:` attributes, if it declares one. */
  readonly xsiPrefix: string | undefined;
  /** Null is written as an element with `xsi:nil`, and not as the text `null`. */
  readonly usesNil: boolean;
  /** Tags in a string are written as markup, and are not escaped. */
  readonly keepsTags: boolean;
}

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

function reference(letter: string): string {
  return ENTITIES[letter] ?? `&#${letter.charCodeAt(0)};`;
}

export function escapeAttribute(text: string, quote: string): string {
  return text.replace(quote === '"' ? /[&<"\t\r\n]/g : /[&<'\t\r\n]/g, reference);
}

/** Escapes an element's text. Line ends are escaped too, so that indenting the element cannot change the text. */
export function escapeContent(text: string): string {
  return text.replace(/[&<\r\n]|(?<=\]\])>|^[ \t]|[ \t]$/g, reference);
}

/** Escapes the white space at the ends of an element's text, which a reader would otherwise trim. */
export function escapeOuterSpace(text: string): string {
  return text.replace(/^[ \t\r\n]|[ \t\r\n]$/g, reference);
}

/** Escapes a sentence with markup. Its tags stay tags, but `<Esc>` is text, since nothing closes it. */
export function escapeAroundTags(text: string): string {
  const parts = /<(\/?)([\p{L}_][^\s<>/]*)[^<>]*>|[&<]/gu;
  const markup = new Set<number>();
  const open: { name: string; index: number }[] = [];
  for (const { 0: part, 1: slash, 2: name, index } of text.matchAll(parts)) {
    if (name === undefined) continue;
    const opener = slash ? open.findLastIndex((tag) => tag.name === name) : -1;
    if (part.endsWith("/>")) markup.add(index);
    else if (!slash) open.push({ name, index });
    else if (opener >= 0) markup.add(index).add(open.splice(opener)[0]?.index as number);
  }
  return text.replace(parts, (part, _slash, _name, index: number) =>
    part.replace(markup.has(index) ? /&/g : /[&<]/g, reference),
  );
}

/**
 * Returns `name="value"`. An `xsi:` attribute gets the file's prefix, or declares the namespace if the file has none.
 */
export function attributeText(name: string, value: string, { quote, xsiPrefix }: XmlStyle): string {
  const assignment = `=${quote}${escapeAttribute(value, quote)}${quote}`;
  if (!name.startsWith("xsi:")) return name + assignment;
  if (xsiPrefix !== undefined) return xsiPrefix + name.slice("xsi".length) + assignment;
  return `${name}${assignment} xmlns:xsi=${quote}${XSI_NAMESPACE}${quote}`;
}

function isWrittenAsNil(newValue: NewValue, style: XmlStyle): boolean {
  return style.usesNil && newValue.kind === "scalar" && newValue.value === null;
}

/** Returns a scalar, or a list that one text can hold, as unescaped text. Any other value gives undefined. */
export function asText(newValue: NewValue, inAttribute: boolean): string | undefined {
  if (newValue.kind === "scalar") return newScalarText(newValue);
  if (newValue.kind !== "list" || !newValue.items.every((item) => item.kind === "scalar")) return undefined;
  const separator = newValue.separator ?? (inAttribute ? "," : undefined);
  const texts = newValue.items.map(newScalarText);
  if (!separator || texts.some((text) => holdsSeparator(text, separator))) return undefined;
  return texts.join(usualGap(newValue));
}

/** Returns the text of an element that holds the whole value, or undefined if the value needs child elements. */
function asContent(newValue: NewValue): string | undefined {
  return hasItemElements(newValue) ? undefined : asText(newValue, false);
}

export function hasItemElements(newValue: NewValue): boolean {
  return newValue.kind === "list" && !!newValue.layout && newValue.layout.form !== "joined";
}

/** Returns the field as an attribute, or undefined if this style does not write it as one. */
export function renderAttribute({ name, value, xml, form }: NewField, style: XmlStyle): string | undefined {
  const wanted = asStandardName(name) ? "attribute" : (xml ?? (isWrittenAsNil(value, style) ? "element" : form));
  const isWanted = wanted ? wanted === "attribute" : style.prefersAttributes && !style.wrapsLists;
  const text = isWanted ? asText(value, true) : undefined;
  return text === undefined ? undefined : attributeText(name, text, style);
}

/** Returns the elements that write one field, with `\n` between the lines of each. */
export function renderElements({ name, value, xml }: NewField, style: XmlStyle): string[] {
  if (value.kind === "operators") {
    return value.steps.flatMap(({ operator, value: operand }) =>
      // A second `replace` would drop the item before it. Later items are plain, which a list with `x-merge` appends.
      renderElements({ name, value: operand, xml }, style).map((element, i) =>
        i > 0 && operator === "replace"
          ? element
          : element.replace(/^<[^\s/>]+/, `$& ${attributeText("op", operator, style)}`),
      ),
    );
  }
  if (value.kind !== "list" || asContent(value) !== undefined) return [renderElement(name, value, style)];
  const isWrapped =
    xml === undefined && (style.wrapsLists || value.layout?.form === "wrapped" || value.items.length === 0);
  return isWrapped ? [renderElement(name, value, style)] : value.items.map((item) => renderElement(name, item, style));
}

export function renderElement(name: string, newValue: NewValue, style: XmlStyle): string {
  if (newValue.kind === "unset") return `<${name} op=${style.quote}unset${style.quote}${style.emptyEnd}`;
  if (isWrittenAsNil(newValue, style)) return `<${name} ${attributeText("xsi:nil", "true", style)}${style.emptyEnd}`;
  const fields = newValue.kind === "object" ? newValue.fields : [];
  const own = (xml: NewField["xml"]) => {
    const field = fields.find((each) => each.xml === xml);
    return field && asText(field.value, false);
  };
  const tag = own("tag") ?? name;
  const content = asContent(newValue) ?? own("text") ?? "";
  const text = style.keepsTags && content.includes("<") ? escapeAroundTags(content) : escapeContent(content);
  const rest = fields.filter(({ xml }) => xml !== "tag" && xml !== "text");
  const attributes = rest.map((field) => renderAttribute(field, style));
  const list = newValue.kind === "list" && asContent(newValue) === undefined ? newValue : undefined;
  const items = list?.items.map((item) => renderElement(list.layout?.itemTag ?? "item", item, style)) ?? [];
  const children = [
    ...items,
    ...rest.filter((_, i) => attributes[i] === undefined).flatMap((field) => renderElements(field, style)),
  ];
  const head = [tag, ...attributes.filter((each) => each !== undefined)].join(" ");
  if (children.length === 0) return text === "" ? `<${head}${style.emptyEnd}` : `<${head}>${text}</${tag}>`;
  // On one line, a lone `<b>` item could as well be markup, and would be warned of.
  const mayBeMarkup = children.length === 1 && isStyleTag(list?.layout?.itemTag);
  if (list?.layout?.isInline && !mayBeMarkup && !children.some((child) => child.includes("\n")))
    return `<${head}>${children.join("")}</${tag}>`;
  return `<${head}>${text}${`\n${children.join("\n")}`.replaceAll("\n", `\n${style.step}`)}\n</${tag}>`;
}
