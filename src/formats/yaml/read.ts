// Reads YAML as a document. Aliases and merge keys become copies of what they name, a game's own tag becomes the
// member `$tag`, and a plain scalar keeps its text for the binder.
import { type Diagnostic, error, type Report, warning } from "../../diagnostics/diagnostic.js";
import type { Range, SourceText } from "../../diagnostics/source-text.js";
import { type GroupNode, type LiteralNode, type Member, type Node, repeatedName } from "../document.js";
import type { Scalar } from "../edit.js";
import { catchParseError } from "../parse-error.js";
import { Copier, checkExpansion } from "./copies.js";
import { coreValue } from "./core-schema.js";
import { YAML_RULES } from "./rules.js";
import {
  isEmpty,
  nameOf,
  parseDocuments,
  type YamlCollection,
  type YamlEntry,
  type YamlNode,
  type YamlScalar,
} from "./syntax.js";
import { nameInTag, type StandardType, standardTypeOf, TAG_MEMBER, VALUE_MEMBER } from "./tags.js";

const COLOUR = /[ \t]+(#(?:[\da-f]{3,4}){1,2})(?!\S)(?![ \t]+[^\s#])/iy;
const NO_BREAK_INDENT = /^[\u00a0\u3000\ufeff]/;

/** An empty file is an object with no members, and a file of several documents is a list of them. */
export function readYaml(source: SourceText, report: Report, parsed = source.text): Node | undefined {
  return catchParseError(report, (): Node => {
    const documents = parseDocuments(source, parsed);
    if (parsed.includes("*")) checkExpansion(source, documents);
    const reader = new DocumentReader(source, report);
    const items = documents.map(({ value }) => reader.node(value, documents.length > 1 ? 1 : 0));
    if (items.length > 1) return { kind: "list", source, start: 0, end: parsed.length, items, holdsDocuments: true };
    return items[0] ?? { kind: "object", rules: YAML_RULES, source, start: 0, end: 0, members: [] };
  });
}

export function isMergeKey({ key }: YamlEntry): boolean {
  return key?.kind === "scalar" && key.style === "plain" && key.text === "<<";
}

class DocumentReader {
  private readonly copier = new Copier();
  private readonly anchored = new Map<YamlNode, Node>();

  constructor(
    private readonly source: SourceText,
    private readonly report: Report,
  ) {}

  /** `depth` is the number of collections around the node. */
  node(written: YamlNode, depth: number): Node {
    if (written.kind === "alias") return this.copier.copy(this.original(written.target, depth), written, depth);
    const bare = written.kind === "scalar" ? this.scalar(written) : this.collection(written, depth);
    const node = written.tag ? this.withTag(bare, written, written.tag) : bare;
    if (written.anchor) this.anchored.set(written, node);
    return node;
  }

  /** An anchor on a key has no node yet, since keys are no values. */
  private original(target: YamlNode, depth: number): Node {
    return this.anchored.get(target) ?? this.node(target, depth);
  }

  private scalar({ start, end, style, text }: YamlScalar): LiteralNode {
    const plain = style === "plain" ? text : undefined;
    return {
      kind: "literal",
      source: this.source,
      start,
      end,
      value: style === "plain" ? coreValue(text) : text,
      plain,
    };
  }

  private collection({ kind, start, end, entries, isFlow }: YamlCollection, depth: number): Node {
    const { source } = this;
    if (kind === "sequence") {
      const items = entries.map(({ value }) => this.node(value, depth + 1));
      return { kind: "list", source, start, end, items, layout: isFlow ? "joined" : "repeated" };
    }
    const members = entries.some(isMergeKey)
      ? this.mergedMembers(entries, depth + 1)
      : entries.map((entry) => this.member(entry, depth + 1));
    return { kind: "object", rules: YAML_RULES, source, start, end, members };
  }

  private member(entry: YamlEntry, depth: number): Member {
    const { source } = this;
    const key = entry.key as YamlNode;
    const { start, end } = key;
    if (isEmpty(entry.value)) this.warnOfLostColour(entry.end);
    const name = nameOf(entry) as string;
    if (key.tag && !standardTypeOf(key, source.text)) this.refuse(key.tag, "a name cannot have a tag");
    if (isEmpty(key)) this.refuse(key, "a name is missing before the colon");
    if (source.text.charCodeAt(start) > 0x7f && NO_BREAK_INDENT.test(name))
      this.refuse(key, "this name starts with an invisible character; indent with plain spaces, or quote the name");
    return { source, start, end, name, value: this.node(entry.value, depth) };
  }

  /** In `colour: #ff8800`, YAML sees a comment and no value. */
  private warnOfLostColour(at: number): void {
    COLOUR.lastIndex = at;
    const colour = COLOUR.exec(this.source.text)?.[1];
    if (!colour) return;
    const range = this.source.range(COLOUR.lastIndex - colour.length, COLOUR.lastIndex);
    const hint = { message: "for a value, put it in quotes", wrong: colour, right: `"${colour}"`, isEscaped: true };
    this.report(warning("ambiguous-text", range, "this # starts a comment, so the field is empty", hint));
  }

  /** A mapping's own members win over merged ones, and an earlier mapping of the merge key's list wins over a later. */
  private mergedMembers(entries: readonly YamlEntry[], depth: number): Member[] {
    const members: Member[] = [];
    const merged = new Map<string, Member[]>();
    let position = 0;
    let mergeKey: Member | undefined;
    for (const entry of entries) {
      if (!isMergeKey(entry)) {
        members.push(this.member(entry, depth));
        continue;
      }
      const { value } = entry;
      const key = { ...this.source.range(entry.start, entry.afterSign - 1), name: "<<" } as Member;
      if (mergeKey) this.report(withMergeHint(repeatedName(key, mergeKey)));
      mergeKey = key;
      position = members.length;
      const parts = value.kind === "sequence" && !value.anchor ? value.entries.map((each) => each.value) : [value];
      for (const object of parts.flatMap((part) => this.mappingsIn(part, depth - 1))) {
        const taken = new Set(object.members.flatMap(({ name }) => (merged.has(name) ? name : [])));
        for (const member of object.members.filter(({ name, isTag }) => !isTag && !taken.has(name)))
          merged.set(member.name, [...(merged.get(member.name) ?? []), member]);
      }
    }
    const own = members.map((member) => ({ ...member, hides: merged.get(member.name)?.[0] }));
    for (const { name } of own) merged.delete(name);
    return [...own.slice(0, position), ...[...merged.values()].flat(), ...own.slice(position)];
  }

  private mappingsIn(written: YamlNode, depth: number): GroupNode[] {
    const node = this.node(written, depth);
    const parts = node.kind === "list" ? node.items : [node];
    if (parts.every((part) => part.kind === "object")) return parts as GroupNode[];
    this.refuse(written, "a merge key takes a mapping, or a list of mappings");
    return [];
  }

  private withTag(bare: Node, written: YamlNode, tag: Range): Node {
    const { source } = this;
    const type = standardTypeOf(written, source.text);
    if (type) return this.asStandardType(bare, written, type, tag);
    const [start, end] = nameInTag(source.text, tag.start, tag.end);
    const name: Node = { kind: "literal", source, start, end, value: source.text.slice(start, end) };
    const members: Member[] = [{ ...source.range(tag.start, tag.end), name: TAG_MEMBER, value: name, isTag: true }];
    const value = { ...source.range(bare.start, bare.end), name: VALUE_MEMBER, value: bare };
    const rest = bare.kind === "object" ? bare.members : isEmpty(written) ? [] : [value];
    return {
      kind: "object",
      rules: YAML_RULES,
      source,
      start: tag.start,
      end: bare.end,
      members: members.concat(rest),
    };
  }

  private asStandardType(bare: Node, written: YamlNode, type: StandardType, tag: Range): Node {
    const { source, start, end } = bare;
    if (type === written.kind) return bare;
    if (isEmpty(written) && type === "sequence") return { kind: "list", source, start, end, items: [] };
    if (isEmpty(written) && type === "mapping")
      return { kind: "object", rules: YAML_RULES, source, start, end, members: [] };
    const value = written.kind !== "scalar" ? undefined : type === "string" ? written.text : coreValue(written.text);
    if (value !== undefined && hasType(value, type)) return { kind: "literal", source, start, end, value };
    this.refuse(tag, `this tag is for ${type === "null" ? type : `${type}s`}, and its value is not one`);
    return bare;
  }

  private refuse({ start, end }: Range, message: string): void {
    this.report(error("syntax", this.source.range(start, end), message));
  }
}

function hasType(value: Scalar, type: StandardType): boolean {
  if (typeof value === "bigint" || Number.isInteger(value)) return type === "integer" || type === "number";
  return type === (value === null ? "null" : typeof value);
}

/** YAML's readers disagree on which of two merge keys wins. */
function withMergeHint(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, notes: [...diagnostic.notes, { message: "to merge several, write <<: [*first, *second]" }] };
}
