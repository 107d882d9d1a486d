// Copies the values that aliases and merge keys stand for. A copy keeps the ranges at which the value is typed, and has
// a number of its own, by which an edit tells it from the original.
import { error } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { GroupNode, Member, Node } from "../document.js";
import { MAX_ALIASED_VALUES, MAX_ENTITY_EXPANSION, MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import type { YamlAlias, YamlEntry, YamlNode } from "./syntax.js";

/** Throws a `ParseError` if the aliases would add more than the limits allow. Nothing is copied to find that out. */
export function checkExpansion(source: SourceText, documents: readonly YamlEntry[]): void {
  type Size = { values: number; characters: number };
  const sizes = new Map<YamlNode, Size>();
  const added: Size = { values: 0, characters: 0 };
  const add = (sum: Size, { values, characters }: Size) => {
    sum.values += values;
    sum.characters += characters;
  };
  const sizeOf = (node: YamlNode): Size => {
    if (node.kind === "alias") {
      const size = sizes.get(node.target) as Size;
      add(added, size);
      if (added.values <= MAX_ALIASED_VALUES && added.characters <= MAX_ENTITY_EXPANSION) return size;
      const [limit, unit] =
        added.values > MAX_ALIASED_VALUES ? [MAX_ALIASED_VALUES, "values"] : [MAX_ENTITY_EXPANSION, "characters"];
      const message = `aliases add more than ${limit.toLocaleString("en")} ${unit} to this file`;
      throw new ParseError(error("too-large", source.range(node.start, node.end), message));
    }
    const text = node.kind === "scalar" ? node.text.length : 0;
    const size = { values: 1, characters: text + (node.tag ? node.tag.end - node.tag.start : 0) };
    for (const { key, value } of node.kind === "scalar" ? [] : node.entries) {
      if (key) size.characters += sizeOf(key).characters;
      add(size, sizeOf(value));
    }
    if (node.anchor) sizes.set(node, size);
    return size;
  };
  for (const { value } of documents) sizeOf(value);
}

/** The copies are written out member by member, since spreading them would take several times as long. */
export class Copier {
  private count = 0;

  /** `depth` is the number of collections around the copy. */
  copy(node: Node, alias: YamlAlias, depth: number): Node {
    const { source, start, end } = node;
    const [copyId, aliasAt] = [this.count++, alias.start];
    if (node.kind === "literal")
      return { kind: "literal", source, start, end, value: node.value, plain: node.plain, copyId, aliasAt };
    if (depth >= MAX_NESTING) throw new ParseError(tooDeep(source.range(alias.start, alias.end)));
    if (node.kind === "list") {
      const items = node.items.map((item) => this.copy(item, alias, depth + 1));
      return { kind: "list", source, start, end, items, layout: node.layout, copyId, aliasAt };
    }
    const members = (node as GroupNode).members.map((member) => this.member(member, alias, depth + 1));
    return { kind: "object", rules: (node as GroupNode).rules, source, start, end, members, copyId, aliasAt };
  }

  private member(
    { source, start, end, name, value: original, isTag, hides }: Member,
    alias: YamlAlias,
    depth: number,
  ): Member {
    const value = this.copy(original, alias, depth);
    return { source, start, end, name, value, isTag, hides, copyId: value.copyId, aliasAt: alias.start };
  }
}
