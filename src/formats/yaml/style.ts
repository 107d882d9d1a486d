// Finds the habits of a YAML file, so that new text can follow them.

import type { QuoteMark } from "./strings.js";
import { isCollection, nameOf, type YamlNode } from "./syntax.js";
import type { SyntaxIndex } from "./syntax-index.js";

export interface YamlStyle {
  /** The indentation of a mapping below its key. */
  readonly step: string;
  /** The indentation of a sequence below its key, which may be none. */
  readonly sequenceStep: string;
  readonly quoteMark: QuoteMark;
  /** The space inside the braces of `{ a: 1 }`, if there is one. */
  readonly bracePadding: string;
  /** For each name, the first value that the file gives it and that is not empty. */
  readonly examples: ReadonlyMap<string, YamlNode>;
}

export function styleOf(syntax: SyntaxIndex): YamlStyle {
  const { text, sites } = syntax;
  const steps: { mapping?: string; sequence?: string } = {};
  const examples = new Map<string, YamlNode>();
  let bracePadding: string | undefined;
  let leadOfSingleQuotes = 0;
  for (const { entry } of sites) {
    const { value } = entry;
    const name = nameOf(entry);
    if (name !== undefined && !examples.has(name) && showsStyle(value)) examples.set(name, value);
    if (value.kind === "scalar" && value.style === "quoted") leadOfSingleQuotes += text[value.start] === "'" ? 1 : -1;
    const first = isCollection(value) ? value.entries[0] : undefined;
    if (!first || !isCollection(value)) continue;
    if (text[value.start] === "{") bracePadding ??= text[value.start + 1] === " " ? " " : "";
    if (!value.isFlow && entry.key) steps[value.kind] ??= syntax.indentOf(first).slice(syntax.indentOf(entry).length);
  }
  const step = steps.mapping || "  ";
  return {
    step,
    sequenceStep: steps.sequence ?? step,
    quoteMark: leadOfSingleQuotes > 0 ? "'" : '"',
    bracePadding: bracePadding ?? "",
    examples,
  };
}

/** An empty collection is always in brackets, so it says nothing of how a full one would be written. */
export function showsStyle(node: YamlNode): boolean {
  return isCollection(node) ? node.entries.length > 0 : node.kind === "scalar" && node.text !== "";
}
