// Indexes a file's syntax tree for the editor, which is given the nodes of a document and must find their entries.
// They are found by offset, since the binder and plugins make new nodes.
import { type Range, SourceText } from "../../diagnostics/source-text.js";
import type { Node, WrittenValue } from "../document.js";
import { Lines } from "../lines.js";
import { lastStartingBy } from "../sorted-search.js";
import { isCollection, parseDocuments, type YamlCollection, type YamlEntry, type YamlNode } from "./syntax.js";
import { nameInTag } from "./tags.js";

/** An entry, with what is around it. A document has no `container` and no `parent`. */
export interface EntrySite {
  readonly entry: YamlEntry;
  readonly index: number;
  readonly siblings: readonly YamlEntry[];
  readonly container: YamlCollection | undefined;
  /** The site whose value is the container. */
  readonly parent: EntrySite | undefined;
}

export class SyntaxIndex {
  readonly source: SourceText;
  readonly lines: Lines;
  /** Every site of the file, in written order. */
  readonly sites: EntrySite[] = [];
  private readonly byKey = new Map<number, EntrySite>();
  private readonly byRange = new Map<string, EntrySite>();

  constructor(readonly text: string) {
    this.source = new SourceText("", text);
    this.index(parseDocuments(this.source), undefined, undefined);
    this.lines = new Lines(this.withoutHashesInText(), /^#.*/);
  }

  /** Returns the site whose value has this range. The ranges of a tag's name and of a tagged value find it too. */
  ofValue(range: Range): EntrySite | undefined {
    return this.byRange.get(idOf(range));
  }

  /** Returns the site of a scalar, or of the scalar that a text was split from. */
  ofScalar(node: Node): EntrySite | undefined {
    if (node.kind !== "text") return this.ofValue(node);
    return this.sites[lastStartingBy(this.sites, node.start, ({ entry }) => entry.start)];
  }

  /** Returns the site of a field or an item. A field is found by its name, since its node may be an operand. */
  ofWritten({ node, members: [member] }: WrittenValue): EntrySite | undefined {
    return (member && this.byKey.get(member.start)) ?? this.ofValue(node);
  }

  /** Returns the spaces that would bring a line up to the entry's column. */
  indentOf({ start }: YamlEntry): string {
    return " ".repeat(start - this.lines.startOf(start));
  }

  private index(
    siblings: readonly YamlEntry[],
    container: YamlCollection | undefined,
    parent: EntrySite | undefined,
  ): void {
    for (const [index, entry] of siblings.entries()) {
      const site = { entry, index, siblings, container, parent };
      const { key, value } = entry;
      this.sites.push(site);
      if (key) this.byKey.set(key.start, site);
      for (const range of this.rangesOf(value)) this.byRange.set(idOf(range), site);
      if (isCollection(value)) this.index(value.entries, value, site);
    }
  }

  private rangesOf(value: YamlNode): Range[] {
    if (!value.tag) return [value];
    const [start, end] = nameInTag(this.text, value.tag.start, value.tag.end);
    return [value, { start: value.tag.start, end: value.end }, { start, end }];
  }

  /** A line of a long text may start with `#`, and must not be taken for a comment on the entry below it. */
  private withoutHashesInText(): string {
    const { text } = this;
    let [masked, done] = ["", 0];
    for (const { value } of this.sites.map(({ entry }) => entry)) {
      if (value.kind !== "scalar" || !value.text.includes("#")) continue;
      masked += text.slice(done, value.start) + text.slice(value.start, value.end).replace(/(?<=[\r\n]\s*)#/g, "_");
      done = value.end;
    }
    return masked + text.slice(done);
  }
}

function idOf({ start, end }: Range): string {
  return `${start} ${end}`;
}
