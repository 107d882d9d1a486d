// Writes new values as INI entries and sections, in a given style.
import { holdsSeparator } from "../brackets.js";
import {
  byName,
  type NewField,
  type NewOperators,
  type NewValue,
  newScalarText,
  type Scalar,
  scalarText,
  usualGap,
} from "../edit.js";
import { nthItemNumber } from "../item-numbers.js";
import { BREAK_IN_VALUE } from "./lines.js";

/** The source's options that decide how text is quoted. */
export interface Quoting {
  readonly escapes: boolean;
  readonly multiline: boolean;
}

export interface IniStyle extends Quoting {
  /** The text between a name and its value, such as ` = `. */
  readonly equals: string;
  /** Objects are written as sections, and not as dotted names, unless a field's `form` says otherwise. */
  readonly hasSections: boolean;
  /** Every string is quoted, and not only those that look as if they need it. */
  readonly quotesAll: boolean;
  /** Each item of a list gets a line of its own. */
  readonly spreadsLists: boolean;
}

export interface IniBlock {
  /** The `name = value` lines, which go in the section that holds the object. */
  readonly entries: string[];
  /** The new sections, each with its header, which go after that section. */
  readonly sections: string[];
}

export function quoted(text: string, { escapes, multiline }: Quoting): string {
  if (escapes) return JSON.stringify(text);
  if (!multiline) return `"${text.replaceAll('"', '""')}"`;
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", BREAK_IN_VALUE)}"`;
}

export function renderScalar(value: Scalar, style: Quoting & Pick<IniStyle, "quotesAll">, separator?: string): string {
  if (typeof value !== "string") return scalarText(value);
  const needsQuotes = /^[ \t";#]|[ \t]$|\s[;#]/.test(value) && !/^#\w+$/.test(value);
  const needsQuotesAsItem = separator !== undefined && (value === "" || holdsSeparator(value, separator));
  // A value in brackets is its own quoting, and the game would read it as a string if it were put in quotes.
  const isEnclosed = style.multiline && /^[\w.]*[([{].*[)\]}]$/s.test(value);
  if (style.quotesAll || needsQuotesAsItem || (needsQuotes && !isEnclosed)) return quoted(value, style);
  return style.multiline ? value.replaceAll("\n", BREAK_IN_VALUE) : value;
}

/** Returns the text of one item, which is a scalar or an inner list of scalars. */
export function renderItem(item: NewValue, style: IniStyle, separator?: string): string {
  if (item.kind !== "scalar") return renderItems(item, style) ?? "";
  return typeof item.value === "string" ? renderScalar(item.value, style, separator) : newScalarText(item);
}

/** Returns a list of scalars as one text. Any other value gives undefined. */
export function renderItems(list: NewValue, style: IniStyle): string | undefined {
  if (list.kind !== "list" || !list.items.every((item) => item.kind === "scalar")) return undefined;
  return list.items.map((item) => renderItem(item, style, list.separator ?? ",")).join(usualGap(list));
}

/**
 * `prefix` is the dotted path to the fields from the section that they are written in, and `path` from the file's top.
 */
export function renderFields(fields: readonly NewField[], style: IniStyle, prefix: string, path: string): IniBlock {
  const block: IniBlock = { entries: [], sections: [] };
  const entry = (name: string, text: string) => block.entries.push(`${name}${style.equals}${text}`.trimEnd());
  for (const { name, value, form } of fields) {
    const layout = value.kind === "list" ? value.layout?.form : undefined;
    const isSpread = style.spreadsLists || layout === "repeated" || layout === "bracketed";
    const isDotted = form ? form === "dotted" : !style.hasSections;
    const items = value.kind === "list" ? value.items : [];
    const line = renderItems(value, style);
    if (value.kind === "unset") {
      entry(`${prefix}$unset`, name);
    } else if (value.kind === "operators") {
      const inner = value.steps.map((step) => renderStep({ name, form }, step, style, prefix, path));
      block.entries.push(...inner.flatMap(({ entries }) => entries));
      block.sections.push(...inner.flatMap(({ sections }) => sections));
    } else if (value.kind === "scalar") {
      entry(prefix + name, renderItem(value, style));
    } else if (value.kind === "list" && layout === "numbered") {
      const first = value.layout?.firstNumber ?? "0";
      const entries = items.map((item, i) => `${nthItemNumber(first, i)}${style.equals}${renderItem(item, style)}`);
      block.sections.push([`[${path}${name}]`, ...entries].join("\n"));
    } else if (line !== undefined && (!isSpread || items.length === 0)) {
      entry(prefix + name, line);
    } else if (value.kind === "object" && isDotted && value.fields.length > 0) {
      const inner = renderFields(value.fields, style, `${prefix}${name}.`, `${path}${name}.`);
      block.entries.push(...inner.entries);
      block.sections.push(...inner.sections);
    } else {
      for (const item of value.kind === "list" ? items : [value]) {
        if (item.kind === "object") block.sections.push(...renderSection(path + name, item.fields, style));
        else if (value.kind === "list" && layout === "repeated" && !style.spreadsLists)
          entry(prefix + name, renderItem(item, style, value.separator ?? ","));
        else entry(`${prefix}${name}[]`, renderItem(item, style));
      }
    }
  }
  return block;
}

const SIGNS = { add: "+=", mul: "*=", remove: "-=" };

/** A section has no sign. With `x-merge` it needs none to be added, and one field names an item to remove. */
function renderStep(
  field: Omit<NewField, "value">,
  { operator, value }: NewOperators["steps"][number],
  style: IniStyle,
  prefix: string,
  path: string,
): IniBlock {
  if (operator === "replace")
    return renderFields(
      [
        { ...field, value: { kind: "unset" } },
        { ...field, value },
      ],
      style,
      prefix,
      path,
    );
  const operand = operator === "remove" && value.kind === "list" ? byName(value) : value;
  const signed = { ...style, equals: style.equals.replace("=", SIGNS[operator]) };
  const isText = operand.kind === "scalar" || renderItems(operand, style) !== undefined;
  return renderFields([{ ...field, value: operand }], isText ? signed : style, prefix, path);
}

/** `parents` is the text after the header's bracket, such as `:[A]`. */
export function renderSection(header: string, fields: readonly NewField[], style: IniStyle, parents = ""): string[] {
  const { entries, sections } = renderFields(fields, style, "", `${header}.`);
  return [[`[${header}]${parents}`, ...entries].join("\n"), ...sections];
}
