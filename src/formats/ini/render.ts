// Drafts as INI lines.
import { holdsSeparator } from "../brackets.js";
import { type Draft, type DraftField, draftText, type Scalar, scalarText, usualGap } from "../edit.js";

export interface IniStyle {
  /** What stands between a name and its value. */
  readonly equals: string;
  /** Objects are sections, and not dotted names, unless their drafts say which. */
  readonly hasSections: boolean;
  /** Every string is quoted, and not only those that look as if they need it. */
  readonly quotesAll: boolean;
  /** Each item of a list has a line. */
  readonly spreadsLists: boolean;
  /** The source's `escapes` option. */
  readonly escapes: boolean;
}

export interface IniBlock {
  /** They go in the section that holds the object. */
  readonly entries: string[];
  /** They go after it, each with its header. */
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
  const isAwkward = /^[ \t";#]|[ \t]$|\s[;#]/.test(value) && !/^#\w+$/.test(value);
  const isAwkwardItem = separator !== undefined && (value === "" || holdsSeparator(value, separator));
  return style.quotesAll || isAwkward || isAwkwardItem ? quoted(value, style.escapes) : value;
}

/** A plain value, or a row of them. */
export function renderItem(item: Draft, style: IniStyle, separator?: string): string {
  if (item.kind !== "scalar") return renderItems(item, style) ?? "";
  return typeof item.value === "string" ? renderScalar(item.value, style, separator) : draftText(item);
}

/** Undefined unless the items are plain values. */
export function renderItems(list: Draft, style: IniStyle): string | undefined {
  if (list.kind !== "list" || !list.items.every((item) => item.kind === "scalar")) return undefined;
  return list.items.map((item) => renderItem(item, style, list.separator ?? ",")).join(usualGap(list));
}

/** `prefix` leads to the fields from the section that they are written in, and `path` from the top of the file. */
export function renderFields(fields: readonly DraftField[], style: IniStyle, prefix: string, path: string): IniBlock {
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

export function renderSection(header: string, fields: readonly DraftField[], style: IniStyle): string[] {
  const { entries, sections } = renderFields(fields, style, "", `${header}.`);
  return [[`[${header}]`, ...entries].join("\n"), ...sections];
}
