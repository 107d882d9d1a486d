// Makes the text edits that replace, add and remove the entries of a YAML file. Nothing here knows of aliases: the
// editor has already chosen an entry that may be changed.
import type { Range } from "../../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { CommaLists } from "../comma-lists.js";
import type { EditCandidates, NewScalar, NewValue } from "../edit.js";
import type { Lines } from "../lines.js";
import { Renderer } from "./render.js";
import { showsStyle, styleOf } from "./style.js";
import {
  isCollection,
  isEmpty,
  nameOf,
  outerStart,
  skipGap,
  type YamlCollection,
  type YamlEntry,
  type YamlNode,
} from "./syntax.js";
import type { EntrySite, SyntaxIndex } from "./syntax-index.js";

export class EntryEdits {
  /** The first renderer writes block scalars, and the second quotes every text that cannot be plain. */
  readonly renderers: readonly [Renderer, Renderer];
  private readonly text: string;
  private readonly lines: Lines;
  private readonly flow: CommaLists;

  constructor(private readonly syntax: SyntaxIndex) {
    const { text, lines } = syntax;
    const style = styleOf(syntax);
    this.text = text;
    this.lines = lines;
    this.flow = new CommaLists(text, lines, skipGap);
    this.renderers = [new Renderer(text, style, true), new Renderer(text, style, false)];
  }

  /** Replaces a scalar's own text, and keeps its anchor and its tag. */
  setScalar({ entry, container }: EntrySite, scalar: NewScalar): EditCandidates {
    const { value } = entry;
    return this.renderers.map((renderer) => {
      const written = renderer.scalar(scalar, value, !!container?.isFlow);
      if (isEmpty(value)) return this.replaceFrom(value.start, entry, `${this.missingColon(entry)} ${written}`);
      return this.replaceFrom(value.start, entry, written);
    });
  }

  /** Replaces an entry's whole value, apart from its anchor. */
  replace(site: EntrySite, value: NewValue, given?: YamlNode): EditCandidates {
    const { entry, container } = site;
    const old = entry.value;
    const name = nameOf(entry);
    const anchor = old.anchor ? this.text.slice(old.anchor.start, old.anchor.end) : "";
    return this.renderers.map((renderer) => {
      const like = given ?? (showsStyle(old) || name === undefined ? old : renderer.exampleOf(name));
      if (container && !container.isFlow)
        return this.replaceFrom(entry.afterSign, entry, renderer.afterSign(value, like, !entry.key, anchor));
      const isInline = container || !this.lines.isFirstOnLine(outerStart(old));
      const written = isInline ? renderer.flow(value, like) : this.lines.indented(renderer.document(value, like), "");
      const lead = isEmpty(old) && !old.tag && !anchor ? `${this.missingColon(entry)} ` : anchor && `${anchor} `;
      return [splice(outerStart(old), old.end, lead + written)];
    });
  }

  /** Adds an entry to the collection that is the site's value. */
  insert(site: EntrySite, index: number, name: string | undefined, value: NewValue, gap?: string): EditCandidates {
    const collection = site.entry.value as YamlCollection;
    const { entries, isFlow } = collection;
    const neighbour = entries[index - 1] ?? entries[index];
    if (!neighbour) {
      const fields = name === undefined ? undefined : [{ name, value }];
      return this.fill(site, fields ? { kind: "object", fields } : { kind: "list", items: [value] });
    }
    return this.renderers.map((renderer) => {
      // The entries of a map are alike, and the fields of an object are not.
      const isAlike = name === undefined || (value.kind === "object" && neighbour.value.kind === "mapping");
      const like =
        (name === undefined ? undefined : renderer.exampleOf(name)) ?? (isAlike ? neighbour.value : undefined);
      return this.insertText(collection, index, renderer.entry(name, value, like, isFlow, neighbour.key), gap);
    });
  }

  /** Adds an entry whose text has `\n` for line ends, and is indented as if it started in the first column. */
  insertText(collection: YamlCollection, index: number, written: string, gap?: string): TextEdit[] {
    const { lines } = this;
    const { entries } = collection;
    const [previous, next] = [entries[index - 1], entries[index]];
    const like = previous ?? (next as YamlEntry);
    const indent = this.syntax.indentOf(like);
    if (collection.isFlow) {
      const edits = this.flow.insert(entries, index, lines.indented(written, indent), gap);
      const isBarePair = collection.start === entries[0]?.start;
      return isBarePair ? [insertion(collection.start, "{"), ...edits, insertion(collection.end, "}")] : edits;
    }
    const blank = this.areApart(entries, index) ? "\n" : "";
    if (previous) return [lines.addAfter(previous.end, blank + written, indent)];
    if (lines.isFirstOnLine(like.start)) return [lines.addBefore(like.start, written + blank)];
    return [insertion(like.start, lines.indented(`${written}\n`, indent))];
  }

  /** Returns the edits that add a document after the site's. */
  addDocument({ entry }: EntrySite, written: string): TextEdit[] {
    return [this.lines.addAfter(entry.end, `---\n${written}`, "")];
  }

  /** A tag goes on the line of its mapping's key or dash, and a mapping that starts there moves to the next. */
  addTag({ entry, container }: EntrySite, name: string): TextEdit[] {
    const { lines } = this;
    const { isFlow, start, entries } = entry.value as YamlCollection;
    if (isFlow) return [insertion(start, `!${name} `)];
    if (container && lines.isFirstOnLine(start)) return [insertion(entry.afterSign, ` !${name}`)];
    return [insertion(start, `!${name}${lines.lineEnd}${this.syntax.indentOf(entries[0] as YamlEntry)}`)];
  }

  removeTag({ entry }: EntrySite): TextEdit[] {
    const tag = entry.value.tag as Range;
    if (isEmpty(entry.value)) return [splice(tag.start, tag.end, "{}")];
    if (this.lines.isAlone(tag)) return [this.lines.removeLines(tag)];
    return [this.text[tag.end] === " " ? splice(tag.start, tag.end + 1) : splice(tag.start - 1, tag.end)];
  }

  remove(site: EntrySite): TextEdit[] {
    const { lines, text } = this;
    const { entry, index, siblings, container, parent } = site;
    if (container?.isFlow) return this.flow.remove(siblings, index);
    const isWholeFile = !parent?.container && parent?.siblings.length === 1 && container?.kind === "mapping";
    if (container && parent && siblings.length === 1 && (!isWholeFile || container.tag || container.anchor))
      return this.empty(parent, container);
    const next = siblings[index + 1];
    if (next && !lines.isFirstOnLine(entry.start)) {
      // The entry shares its line with a dash. The next entry moves up, unless a comment stands between them.
      const hasComment = text.slice(lines.endOf(entry.end), next.start).includes("#");
      return [hasComment ? splice(entry.start - 1, lines.endOf(entry.end)) : splice(entry.start, next.start)];
    }
    const [above, below] = [lines.endOfPrevious(lines.startOf(entry.start)), lines.endOf(entry.end)];
    const blankAbove = index > 0 && lines.startOf(above) === above;
    const blankBelow = next && /^(\r\n|\n|\r){2}$/.test(text.slice(below, lines.startWithComments(next.start)));
    if (blankAbove && (blankBelow || !next)) return [lines.removeLines({ start: above, end: entry.end })];
    const end = index === 0 && blankBelow ? lines.endOfPrevious(lines.startWithComments(next.start)) : entry.end;
    return [lines.removeLines({ start: entry.start, end })];
  }

  movableRangesOf({ entry, container }: EntrySite): Range[] {
    return container?.isFlow ? this.flow.movableRangesOf(entry) : this.lines.withComments(entry);
  }

  /** Leaves `{}` or `[]` for a collection that loses its last entry, since no entries at all would mean null. */
  private empty({ entry, container }: EntrySite, { kind, start, end, anchor, tag }: YamlCollection): TextEdit[] {
    const { lines } = this;
    const brackets = kind === "mapping" ? "{}" : "[]";
    const head = Math.max(entry.afterSign, anchor?.end ?? 0, tag?.end ?? 0);
    if (!container || lines.endOf(head) > start) return [splice(start, end, brackets)];
    return [insertion(head, ` ${brackets}`), lines.removeLines({ start, end })];
  }

  /** Gives an empty collection its first entry. It keeps its tag, and becomes a block unless its examples are not. */
  private fill(site: EntrySite, value: NewValue): EditCandidates {
    const { entry, container } = site;
    const old = entry.value;
    const name = nameOf(entry);
    const neighbour = site.siblings.find((each) => isCollection(each.value) && showsStyle(each.value))?.value;
    return this.renderers.map((renderer) => {
      const like = name === undefined ? neighbour : renderer.exampleOf(name);
      if (!container || container.isFlow) return [splice(old.start, old.end, renderer.flow(value, like))];
      const properties = this.text.slice(outerStart(old), old.start).trim();
      return this.replaceFrom(entry.afterSign, entry, renderer.afterSign(value, like, !entry.key, properties));
    });
  }

  /**
   * Replaces an entry's text from an offset on. The first line of `written` goes at that offset and the others below,
   * so that a comment on the entry's first line stays there.
   */
  private replaceFrom(start: number, entry: YamlEntry, written: string): TextEdit[] {
    const { lines, text } = this;
    const { value } = entry;
    const [first = "", ...others] = written.split("\n");
    const rest = lines.indented(others.map((line) => `\n${line}`).join(""), this.syntax.indentOf(entry));
    const isBlock = value.kind === "scalar" && value.style === "block";
    const startsBelow = lines.endOf(start) < value.start;
    if (!isBlock && !startsBelow) {
      const edit = splice(start, value.end, first);
      return rest === "" ? [edit] : [edit, insertion(lines.endOf(value.end), rest)];
    }
    const head = text.slice(start, lines.endOf(start)).replace(/\s+#.*|\s+$/, "");
    return [splice(start, start + head.length, first), splice(lines.endOf(start), lines.endOf(value.end), rest)];
  }

  /** The member in `{a}` has no colon. */
  private missingColon({ key, afterSign }: YamlEntry): string {
    return key?.end === afterSign ? ":" : "";
  }

  /** Tells whether the entries near an index have blank lines between them, as records often do. */
  private areApart(entries: readonly YamlEntry[], index: number): boolean {
    const at = Math.max(1, Math.min(index, entries.length) - 1);
    const [before, after] = [entries[at - 1], entries[at]];
    const isBlock = ({ value }: YamlEntry) => isCollection(value) && !value.isFlow;
    return (
      !!before &&
      !!after &&
      isBlock(after) &&
      /(\r\n|\n|\r(?!\n))[ \t]*[\r\n]/.test(this.text.slice(before.end, after.start))
    );
  }
}
