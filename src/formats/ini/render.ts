// Writes new values as INI entries and sections, in a given style.
import { holdsSeparator } from "../brackets.js";
import { type NewField, type NewValue, newScalarText, type Scalar, scalarText, usualGap } from "../edit.js";

export interface IniStyle {
  /** The text between a name and its value, such as ` = `. */
  readonly equals: string;
  /** Objects are written as sections, and not as dotted names, unless a field's `form` says otherwise. */
  readonly hasSections: boolean;
  /** Every string is quoted, and not only those that look as if they need it. */
  readonly quotesAll: boolean;
  /** Each item of a list gets a line of its own. */
  readonly spreadsLists: boolean;
  /** The source's `escapes` option. */
  readonly escapes: boolean;
}

export interface IniBlock {
  /** The `name = value` lines, which go in the section that holds the object. */
  readonly entries: string[];
  /** The new sections, each with its header, which go after that section. */
  readonly sections: string[];
}

export function quoted(text: string, escapes: boolean): string {
  return escapes ? JSON.stringify(text) : `"${text.replaceAll('"', '""')}"`;
}

export function renderScalar(
  value: Scalar,
  style: Pick<IniStyle, "quotesAll" | "escapes">,
  separator?: string,
): string {
  if (typeof value !== "string") return scalarText(value);
  const needsQuotes = /^[ \t";#]|[ \t]$|\s[;#]/.test(value) && !/^#\w+$/.test(value);
  const needsQuotesAsItem = separator !== undefined && (value === "" || holdsSeparator(value, separator));
  return style.quotesAll || needsQuotes || needsQuotesAsItem ? quoted(value, style.escapes) : value;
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
    } else if (value.kind === "scalar") {
      entry(prefix + name, renderItem(value, style));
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

export function renderSection(header: string, fields: readonly NewField[], style: IniStyle): string[] {
  const { entries, sections } = renderFields(fields, style, "", `${header}.`);
  return [[`[${header}]`, ...entries].join("\n"), ...sections];
}
