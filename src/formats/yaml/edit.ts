// Turns changes of values into text edits of a YAML file. It finds the entry that a change is for, and leaves the text
// to `EntryEdits` and the values that aliases share to `AliasedEdits`.
import type { Range } from "../../diagnostics/source-text.js";
import { insertion, splice } from "../../diagnostics/text-edit.js";
import type { Member, Node, WrittenValue } from "../document.js";
import {
  type EditCandidates,
  type Editor,
  type NewField,
  type NewValue,
  newScalarText,
  type Scalar,
  usualGap,
  type ValueChain,
  type WrittenItems,
  type WrittenList,
} from "../edit.js";
import { removeSplitItem } from "../lines.js";
import { AliasedEdits } from "./aliased-edits.js";
import { EntryEdits } from "./entry-edits.js";
import { asSplitText, copyOf, scalarLike } from "./imitate.js";
import { asNewValue, type CopyPlace, outermostCopy, withField, withItem } from "./overrides.js";
import { outerStart, type YamlNode } from "./syntax.js";
import { type EntrySite, SyntaxIndex } from "./syntax-index.js";
import { canBeTag, standardTypeOf, TAG_MEMBER } from "./tags.js";

interface ParsedFile {
  readonly syntax: SyntaxIndex;
  readonly edits: EntryEdits;
  readonly aliased: AliasedEdits;
}

export class YamlEditor implements Editor {
  private parsed: ParsedFile | undefined;

  /** With `local`, this editor changes values where they are typed, and shares that one's syntax tree. */
  constructor(
    private readonly text: string,
    private readonly root: Node | undefined,
    private readonly local?: YamlEditor,
  ) {}

  get refusal(): string | undefined {
    return this.parsed?.aliased.refusal;
  }

  get atOriginals(): Editor | undefined {
    return this.text.includes("*") ? new YamlEditor(this.text, this.root, this) : undefined;
  }

  setScalar({ node }: WrittenValue, value: Scalar, before: unknown, spelling?: string): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const old = this.text.slice(node.start, node.end);
    const scalar = scalarLike(old, value, before, spelling);
    const place = this.placeOf(node);
    if (place) return node.kind === "text" ? [] : aliased.override(place, () => scalar);
    const site = syntax.ofScalar(node);
    if (!site) return [];
    const { tag } = site.entry.value;
    if (tag && node.start < tag.end) {
      const mayChange = canBeTag(value) && (this.local || aliased.mayChangeInside(site));
      return mayChange ? [[splice(node.start, node.end, value)]] : [];
    }
    if (!this.mayChange(site)) return [];
    if (node.kind === "text") return [[splice(node.start, node.end, newScalarText(scalar))]];
    // A standard tag, such as `!!str`, may not suit the new value.
    const untagged = standardTypeOf(site.entry.value, this.text) ? edits.replace(site, scalar) : [];
    return [...edits.setScalar(site, scalar), ...untagged];
  }

  rename(member: Member, name: string): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const place =
      member.copyId === undefined ? undefined : this.placeOfEntry({ node: member.value, members: [member] });
    if (place)
      return this.inParent(place, (outer) => withField(outer, place.index, 1, { name, value: asNewValue(place.node) }));
    const site = member.isTag ? undefined : syntax.ofWritten({ node: member.value, members: [member] });
    const key = site?.entry.key;
    if (!site || key?.start !== member.start || !this.mayChange(site, [key])) return [];
    if (!this.local && !aliased.mayChangeInside(site.parent, name)) return [];
    return [[splice(key.start, key.end, edits.renderers[0].key(name, !!site.container?.isFlow, key))]];
  }

  addField(chain: ValueChain, field: NewField): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const { node } = chain.at(-1) as WrittenValue;
    const added = (old: NewValue) => withField(old, Number.POSITIVE_INFINITY, 0, field);
    const place = this.placeOf(node);
    if (place) return aliased.override(place, added);
    const site = syntax.ofValue(node);
    if (!site) return syntax.sites.length === 0 ? this.fillFile({ kind: "object", fields: [field] }) : [];
    if (!aliased.mayChangeInside(site, field.name)) return [];
    const { value } = site.entry;
    if (value.kind !== "mapping") return this.mayChange(site) ? edits.replace(site, added(asNewValue(node))) : [];
    const tag = field.name === TAG_MEMBER && field.value.kind === "scalar" ? field.value.value : undefined;
    const member = edits.insert(site, value.entries.length, field.name, field.value);
    return canBeTag(tag) ? [edits.addTag(site, tag), ...member] : member;
  }

  rewriteField(chain: ValueChain, { value }: NewField): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const target = chain.at(-1) as WrittenValue;
    const values = [...asSplitText(target.node, value), value];
    const place = this.placeOfEntry(target);
    if (place) return values.flatMap((each) => aliased.override(place, () => each));
    const site = isPartOfTag(target) ? undefined : syntax.ofWritten(target);
    return site && this.mayChange(site) ? values.flatMap((each) => edits.replace(site, each)) : [];
  }

  remove(target: WrittenValue): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const place = this.placeOfEntry(target);
    const site = place ? aliased.siteOfAlias(place) : syntax.ofWritten(target);
    if (place && !site) {
      const without = place.member ? withField : withItem;
      return this.inParent(place, (outer) => without(outer, place.index, 1));
    }
    if (!site) return [];
    if (target.members[0]?.isTag) return aliased.mayChangeInside(site) ? [edits.removeTag(site)] : [];
    if (!this.mayChange(site, [site.entry.key, site.entry.value])) return [];
    const { start, end } = site.entry.value;
    return [isPartOfTag(target) ? [splice(start, end, "{}")] : edits.remove(site)];
  }

  removeItem({ items }: WrittenItems, index: number): EditCandidates {
    const item = items[index] as WrittenValue;
    if (item.node.kind !== "text") return this.remove(item);
    // A text that an alias shares has no range to cut, and the whole list is then written again.
    const all = items.flatMap((each) => this.movableRangesOf(each));
    return all.length > 1 ? [[removeSplitItem(item.node, all)]] : [];
  }

  insertItem({ items, list }: WrittenList, index: number, item: NewValue): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const first = items[0] as WrittenValue;
    if (first.node.kind === "text") return this.insertInText(items, index, item, usualGap(list));
    const place = this.placeOf(first.node);
    if (place?.parent && outermostCopy(place) !== place)
      return aliased.override(place.parent, (old) => withItem(old, index, 0, item));
    const sequence = (place ? aliased.siteOfAlias(place) : syntax.ofValue(first.node))?.parent;
    if (sequence?.entry.value.kind !== "sequence" || !aliased.mayChangeInside(sequence)) return [];
    return edits.insert(sequence, index, undefined, item, list.gap);
  }

  movableRangesOf({ node }: WrittenValue): Range[] {
    const { syntax, edits, aliased } = this.file;
    const place = this.placeOf(node);
    const site = place ? aliased.siteOfAlias(place) : syntax.ofScalar(node);
    if (node.kind === "text") return site && !place && aliased.mayChange(site) ? [node] : [];
    return site && aliased.mayChangeInside(site.parent) ? edits.movableRangesOf(site) : [];
  }

  addRecord(after: WrittenValue, name: string | undefined, record?: NewValue): EditCandidates {
    const { syntax, edits, aliased } = this.file;
    const place = this.placeOfEntry(after);
    const site = place ? aliased.siteOfAlias(place) : syntax.ofWritten(after);
    if (!site || !aliased.mayChangeInside(site.parent, name)) return [];
    const { entry, container, parent, index } = site;
    if (!container || !parent) {
      const texts = edits.renderers.map((each) =>
        record ? each.document(record, entry.value) : copyOf(syntax, site, outerStart(entry.value)),
      );
      return texts.map((text) => edits.addDocument(site, text));
    }
    const label = entry.key && name;
    if (record) return edits.insert(parent, index + 1, label, record);
    const head = label === undefined ? "" : edits.renderers[0].key(label, container.isFlow, entry.key);
    return [edits.insertText(container, index + 1, head + copyOf(syntax, site, entry.key?.end ?? entry.start))];
  }

  wholeFile(record: NewValue): string[] {
    const { syntax, edits } = this.file;
    const first = syntax.sites[0]?.entry;
    const marker = first && first.afterSign > first.start ? "---\n" : "";
    return edits.renderers.map((each) =>
      syntax.lines.indented(`${marker}${each.document(record, first?.value)}\n`, ""),
    );
  }

  /** The file is parsed on first use, since an edit opens many files only to look at their values. */
  private get file(): ParsedFile {
    if (this.local) return this.local.file;
    if (!this.parsed) {
      const syntax = new SyntaxIndex(this.text);
      const edits = new EntryEdits(syntax);
      this.parsed = { syntax, edits, aliased: new AliasedEdits(syntax, edits, this.root) };
    }
    return this.parsed;
  }

  private placeOf(node: Node): CopyPlace | undefined {
    return this.local ? undefined : this.file.aliased.placeOf(node);
  }

  private placeOfEntry(target: WrittenValue): CopyPlace | undefined {
    return this.local ? undefined : this.file.aliased.placeOfEntry(target);
  }

  private mayChange(site: EntrySite, parts?: readonly (YamlNode | undefined)[]): boolean {
    return !!this.local || this.file.aliased.mayChange(site, parts);
  }

  /** Changes the copy that holds a place. A merged member has no such copy. */
  private inParent(place: CopyPlace, change: (outer: NewValue) => NewValue): EditCandidates {
    const { aliased } = this.file;
    const isMerged = outermostCopy(place) === place;
    return isMerged ? aliased.refuseMerged(place) : aliased.override(place.parent as CopyPlace, change);
  }

  /** Inserts an item into a plain scalar that the schema's `x-split` makes a list. */
  private insertInText(items: readonly WrittenValue[], index: number, item: NewValue, gap: string): EditCandidates {
    const neighbour = (items[index - 1] ?? items[index]) as WrittenValue;
    const [range] = this.movableRangesOf(neighbour);
    if (!range || item.kind !== "scalar") return [];
    return [
      [index > 0 ? insertion(range.end, gap + newScalarText(item)) : insertion(range.start, newScalarText(item) + gap)],
    ];
  }

  /** Writes the first document of a file that has only comments, or nothing. */
  private fillFile(value: NewValue): EditCandidates {
    const { syntax, edits } = this.file;
    const lead = /[^\r\n]$/.test(this.text) ? "\n" : "";
    return edits.renderers.map((each) => [
      insertion(this.text.length, syntax.lines.indented(`${lead}${each.document(value, undefined)}\n`, "")),
    ]);
  }
}

/** Tells whether the value is the `$tag` or the `$value` of a tagged node, which are no entries. */
function isPartOfTag({ members: [member] }: WrittenValue): boolean {
  return !!member && (!!member.isTag || (member.start === member.value.start && member.end === member.value.end));
}
