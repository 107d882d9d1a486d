// Drafts as XML.
import { holdsSeparator } from "../brackets.js";
import { type Draft, type DraftField, draftText, usualGap } from "../edit.js";
import { asStandardName, XSI_NAMESPACE } from "./attributes.js";

export interface XmlStyle {
  /** Plain values are attributes, unless the schema or their drafts say otherwise. */
  readonly prefersAttributes: boolean;
  /** Lists are wrapper elements, and not repeated ones, whatever their drafts say. */
  readonly wrapsLists: boolean;
  readonly quote: string;
  readonly step: string;
  /** The end of an empty element's tag: `/>`, with or without a space before it. */
  readonly emptyEnd: string;
  /** The prefix that the root element declares for `xsi:` attributes, if it declares one. */
  readonly xsiPrefix: string | undefined;
  /** Null is an element with `xsi:nil`, and not the text `null`. */
  readonly usesNil: boolean;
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

/** Line ends are escaped too, so that indenting the element cannot change its text. */
export function escapeContent(text: string): string {
  return text.replace(/[&<\r\n]|(?<=\]\])>|^[ \t]|[ \t]$/g, reference);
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

/** An attribute as text. One of XML Schema's takes the file's prefix, or else declares its own. */
export function attributeText(name: string, value: string, { quote, xsiPrefix }: XmlStyle): string {
  const assignment = `=${quote}${escapeAttribute(value, quote)}${quote}`;
  if (!name.startsWith("xsi:")) return name + assignment;
  if (xsiPrefix !== undefined) return xsiPrefix + name.slice("xsi".length) + assignment;
  return `${name}${assignment} xmlns:xsi=${quote}${XSI_NAMESPACE}${quote}`;
}

function isWrittenAsNil(draft: Draft, style: XmlStyle): boolean {
  return style.usesNil && draft.kind === "scalar" && draft.value === null;
}

/** Undefined unless it is a plain value, or a list that one text can hold. */
export function asText(draft: Draft, inAttribute: boolean): string | undefined {
  if (draft.kind === "scalar") return draftText(draft);
  if (draft.kind !== "list" || !draft.items.every((item) => item.kind === "scalar")) return undefined;
  const separator = draft.separator ?? (inAttribute ? "," : undefined);
  const texts = draft.items.map(draftText);
  if (!separator || texts.some((text) => holdsSeparator(text, separator))) return undefined;
  return texts.join(usualGap(draft));
}

/** The text of an element that holds the whole draft. A list that is laid out as elements has none. */
function asContent(draft: Draft): string | undefined {
  return hasItemElements(draft) ? undefined : asText(draft, false);
}

export function hasItemElements(draft: Draft): boolean {
  return draft.kind === "list" && !!draft.layout && draft.layout.form !== "joined";
}

/** Undefined if the field is no attribute in this style. */
export function renderAttribute({ name, value, xml, form }: DraftField, style: XmlStyle): string | undefined {
  const wanted = asStandardName(name) ? "attribute" : (xml ?? (isWrittenAsNil(value, style) ? "element" : form));
  const isWanted = wanted ? wanted === "attribute" : style.prefersAttributes && !style.wrapsLists;
  const text = isWanted ? asText(value, true) : undefined;
  return text === undefined ? undefined : attributeText(name, text, style);
}

/** The elements of one field, with `\n` between lines. */
export function renderElements({ name, value, xml }: DraftField, style: XmlStyle): string[] {
  if (value.kind !== "list" || asContent(value) !== undefined) return [renderElement(name, value, style)];
  const isWrapped =
    xml === undefined && (style.wrapsLists || value.layout?.form === "wrapped" || value.items.length === 0);
  return isWrapped ? [renderElement(name, value, style)] : value.items.map((item) => renderElement(name, item, style));
}

export function renderElement(name: string, draft: Draft, style: XmlStyle): string {
  if (draft.kind === "unset") return `<${name} op=${style.quote}unset${style.quote}${style.emptyEnd}`;
  if (isWrittenAsNil(draft, style)) return `<${name} ${attributeText("xsi:nil", "true", style)}${style.emptyEnd}`;
  const fields = draft.kind === "object" ? draft.fields : [];
  const own = (xml: DraftField["xml"]) => {
    const field = fields.find((each) => each.xml === xml);
    return field && asText(field.value, false);
  };
  const tag = own("tag") ?? name;
  const text = escapeContent(asContent(draft) ?? own("text") ?? "");
  const rest = fields.filter(({ xml }) => xml !== "tag" && xml !== "text");
  const attributes = rest.map((field) => renderAttribute(field, style));
  const list = draft.kind === "list" && asContent(draft) === undefined ? draft : undefined;
  const items = list?.items.map((item) => renderElement(list.layout?.itemTag ?? "item", item, style)) ?? [];
  const children = [
    ...items,
    ...rest.filter((_, i) => attributes[i] === undefined).flatMap((field) => renderElements(field, style)),
  ];
  const head = [tag, ...attributes.filter((each) => each !== undefined)].join(" ");
  if (children.length === 0) return text === "" ? `<${head}${style.emptyEnd}` : `<${head}>${text}</${tag}>`;
  if (list?.layout?.isInline && !children.some((child) => child.includes("\n")))
    return `<${head}>${children.join("")}</${tag}>`;
  return `<${head}>${text}${`\n${children.join("\n")}`.replaceAll("\n", `\n${style.step}`)}\n</${tag}>`;
}
