// Turns changes of values into text edits of an INI file. The file is never printed again as a whole, so its comments
// and layout stay as they are.

import type { Range } from "../../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { GroupNode, Member, Node, WrittenValue } from "../document.js";
import {
  type EditCandidates,
  type Editor,
  type NewField,
  type NewValue,
  type Scalar,
  scalarTextLike,
  usualGap,
  type ValueChain,
  type WrittenList,
} from "../edit.js";
import { gapOf } from "../lines.js";
import type { ReadOptions } from "../read-options.js";
import { insertNumbered, refillNumbered } from "./edit-numbered.js";
import { hasParents, parentsTexts, replaceParents } from "./edit-parents.js";
import { replaceValue, valueEnd } from "./edit-values.js";
import { IniLines } from "./lines.js";
import {
  type IniStyle,
  type Quoting,
  quoted,
  renderFields,
  renderItem,
  renderScalar,
  renderSection,
} from "./render.js";
import { IniSections } from "./sections.js";

export class IniEditor implements Editor {
  private readonly lines: IniLines;
  private readonly root: GroupNode;
  private readonly quoting: Quoting;
  private readonly sections: IniSections;
  /** This field is cached, since finding it takes a pass over the file. */
  private equals: string | undefined;

  constructor(
    private readonly text: string,
    root: Node | undefined,
    options: ReadOptions,
  ) {
    this.lines = new IniLines(text, root, options);
    this.root = root as GroupNode;
    this.sections = new IniSections(text, this.root, this.lines);
    this.quoting = { escapes: !!options.ini?.escapes, multiline: !!options.ini?.multiline };
  }

  setScalar({ node, splitFrom }: WrittenValue, value: Scalar, before: unknown, spelling?: string): EditCandidates {
    const { quoting } = this;
    // A parent in a header has no quotes, and brackets take their place.
    if (this.sections.isInHeader(node))
      return [`${value}`, `[${value}]`].map((text) => [splice(node.start, node.end, text)]);
    const old = this.text.slice(node.start, valueEnd(node, typeof before === "string"));
    const wasQuoted = node.kind === "text" && !!node.quoted;
    const plain =
      typeof value === "string"
        ? renderScalar(value, { ...quoting, quotesAll: wasQuoted }, splitFrom && ",")
        : (spelling ?? scalarTextLike(value, old));
    const spellings = typeof value === "string" ? [plain, quoted(value, quoting)] : [plain];
    return spellings.map((text) => [replaceValue(this.text, this.lines, node.start, node.start + old.length, text)]);
  }

  rename({ start, end }: Member, name: string): EditCandidates {
    return [[splice(start, end, name)]];
  }

  addField(chain: ValueChain, field: NewField): EditCandidates {
    return this.styles(chain).map((style) => this.add(chain, field, style));
  }

  rewriteField(chain: ValueChain, field: NewField): EditCandidates {
    const { members } = chain.at(-1) as WrittenValue;
    if (members.length === 0) return [];
    const outer = chain.slice(0, -1);
    const refills = this.styles(outer).flatMap((style) =>
      refillNumbered(this.lines, members[0] as Member, field.value, style),
    );
    return [...refills, ...this.rewriteInPlace(outer, members, field), ...this.removeAndAdd(outer, members, field)];
  }

  /** Writes the new value on the field's first line, which keeps that line's comment, and removes its other lines. */
  private rewriteInPlace(outer: ValueChain, members: readonly Member[], field: NewField): EditCandidates {
    const [first, ...others] = members as [Member, ...Member[]];
    const isEntry = first.value.kind === "text" && first.operator !== "unset" && field.value.kind !== "operators";
    return this.styles(outer).flatMap((style) => {
      const { entries, sections } = renderFields([field], style, "", "");
      const [entry, ...more] = entries;
      const fits = more.length === 0 || field.value.kind === "list";
      if (!isEntry || entry === undefined || !fits || sections.length > 0 || field.value.kind === "unset") return [];
      const name = /^[^=]*/.exec(entry)?.[0].trimEnd() ?? "";
      const value = entry.slice(name.length + style.equals.length);
      const brackets = field.isItem && first.isItem ? "[]" : name.slice(field.name.length);
      const sign = this.text.slice(first.end, first.value.start).replace(/\s*\[\]|[+*-](?==)/g, "");
      const key = this.text.slice(this.lines.startOf(first.start), first.end).trimStart();
      const moreLines = more.map((line) => key + line.slice(field.name.length)).join("\n");
      const rest = [
        ...(more.length > 0 ? [this.lines.addAfter(first.start, moreLines)] : []),
        ...this.sections.removal(others),
      ];
      const ends = [false, true].map((isText) => valueEnd(first.value, isText, true));
      return ends.map((end) => [
        splice(first.end, first.value.start, brackets + sign),
        replaceValue(this.text, this.lines, first.value.start, end, value),
        ...rest,
      ]);
    });
  }

  /** Removes all lines of the field, and adds the new value as if it were a new field. */
  private removeAndAdd(outer: ValueChain, members: readonly Member[], field: NewField): EditCandidates {
    return this.styles(outer).map((style) => {
      const removal = this.sections.removal(members);
      // An insertion after a removed line would overlap the removal, so it moves to the removal's start.
      const moved = this.add(outer, field, style).map((edit) => {
        const around = removal.find(({ start, end }) => start < edit.start && edit.start <= end);
        const isFirst = around?.start === 0 && edit.text.startsWith(this.lines.lineEnd);
        if (isFirst) return insertion(0, edit.text.replace(/^[\r\n]+/, "") + this.lines.lineEnd);
        return around ? insertion(around.start, edit.text) : edit;
      });
      return [...moved, ...removal];
    });
  }

  remove({ members }: WrittenValue): EditCandidates {
    return members.length > 0 ? [this.sections.removal(members)] : [];
  }

  insertItem({ chain, items, list }: WrittenList, index: number, item: NewValue): EditCandidates {
    const { text, lines } = this;
    const isAfter = index > 0;
    const near = items[isAfter ? index - 1 : 0] as WrittenValue;
    if (near.isNumbered) {
      const written = {
        items: items.map(({ members }) => members[0] as Member),
        near: this.sections.blockOf(near.members),
      };
      return this.styles(chain).flatMap((style) => insertNumbered(lines, written, index, item, style));
    }
    const { separator = "," } = list;
    const layout = list.layout?.form;
    const [member] = near.members;
    return this.styles(chain).flatMap((style): EditCandidates => {
      if (item.kind === "object") {
        const block = this.sections.blockOf(near.members);
        const header = this.sections.headerOf(this.sections.sectionAt(block.start));
        const written = renderSection(header, item.fields, style).join("\n\n");
        return [
          [isAfter ? lines.addAfter(block.end, `\n${written}`, "") : lines.addBefore(block.start, `${written}\n`)],
        ];
      }
      const written = renderItem(item, style, member?.isItem ? undefined : separator);
      const onLine = items.filter(({ splitFrom }) => splitFrom && splitFrom === near.splitFrom).map(({ node }) => node);
      const gap = gapOf(text, onLine, usualGap(list));
      const inline = [isAfter ? insertion(near.node.end, gap + written) : insertion(near.node.start, written + gap)];
      if (!member) return [inline];
      // A lone `name = a` becomes `name[] = a` if other lists are written with brackets.
      const brackets = layout === "bracketed" && items.length === 1 && !member.isItem && !member.operator ? "[]" : "";
      const key = text.slice(lines.startOf(member.start), member.end).trimStart();
      const head = key + brackets + text.slice(member.end, member.value.start);
      const apart = [
        insertion(member.end, brackets),
        isAfter ? lines.addAfter(member.start, head + written) : lines.addBefore(member.start, head + written),
      ];
      const isJoined = layout && items.length === 1 ? layout === "joined" : onLine.length === items.length;
      return onLine.length > 1 || (isJoined && item.kind === "scalar") ? [inline, apart] : [apart, inline];
    });
  }

  movableRangesOf({ node, members }: WrittenValue): Range[] {
    if (node.kind === "object") {
      const block = this.sections.blockOf(members);
      return [{ start: this.lines.startWithComments(block.start), end: block.end }];
    }
    const [member] = members;
    if (!member || member.value.start !== node.start || !this.lines.isLastOnLine(node.end)) return [node];
    const [, above, after] = this.lines.withComments({ start: this.lines.startOf(node.start), end: node.end });
    return [node, above as Range, after as Range];
  }

  addRecord(after: WrittenValue, name: string | undefined, record?: NewValue): EditCandidates {
    const { text, lines } = this;
    const block = this.sections.blockOf(after.members);
    const own = after.members[0] as Member;
    const header = text.slice(block.start + 1, own.start).trimStart() + (name ?? own.name);
    if (record?.kind === "object") {
      const add = (fields: readonly NewField[], parents?: string) =>
        this.styles([after]).map((style) => [
          lines.addAfter(block.end, `\n${renderSection(header, fields, style, parents).join("\n\n")}`, ""),
        ]);
      const [directive, ...fields] = record.fields;
      const like = directive?.parents && this.root.members.find(hasParents);
      const inHeader = like ? parentsTexts(like, directive.parents).flatMap((parents) => add(fields, parents)) : [];
      return [...inHeader, ...add(record.fields)];
    }
    // Other records may stand between the parts of a repeated section, so each part is copied by itself.
    const isRepeated = after.members.every((member) => member.name === own.name);
    const copies = (isRepeated ? after.members : [own]).map((member) => {
      const { start, end } = isRepeated ? this.sections.linesOf(member) : block;
      return (
        lines.lineEnd.repeat(2) + text.slice(start, member.start) + (name ?? own.name) + text.slice(member.end, end)
      );
    });
    return [[insertion(isRepeated ? this.sections.linesOf(own).end : block.end, copies.join(""))]];
  }

  setHeaderParents(record: WrittenValue, directives: readonly Member[], parents: readonly string[]): EditCandidates {
    const [own = record.members[0], ...others] = record.members.filter(hasParents);
    const like = own && hasParents(own) ? own : directives.length === 0 && this.root.members.find(hasParents);
    if (!own || !like || own.value.kind !== "object") return [];
    const removals = [
      ...others.map((section) => replaceParents(section, "")),
      ...this.sections.removal(directives.filter((member) => !member.isHeaderParent)),
    ];
    return parentsTexts(like, parents).map((written) => [replaceParents(own, written), ...removals]);
  }

  wholeFile(record: NewValue): string[] {
    return this.styles([]).map((style) => {
      const { entries, sections } = renderFields(record.kind === "object" ? record.fields : [], style, "", "");
      return this.lines.indented(
        `${[entries.join("\n"), ...sections].filter((part) => part !== "").join("\n\n")}\n`,
        "",
      );
    });
  }

  /** Returns the styles to try, plainest first. */
  private styles([record]: ValueChain): IniStyle[] {
    this.equals ??= /^[ \t]*[^\s;#[][^=\r\n]*?(?<![\s+*-])( ?= ?)(?=\S)/m.exec(this.text)?.[1] ?? " = ";
    const usual = {
      equals: this.equals,
      hasSections: !record?.members.length,
      quotesAll: false,
      spreadsLists: false,
      ...this.quoting,
    };
    const layouts = [usual, { ...usual, hasSections: !usual.hasSections }];
    return [{}, { quotesAll: true }, { spreadsLists: true, quotesAll: true }].flatMap((more) =>
      layouts.map((style) => ({ ...style, ...more })),
    );
  }

  private add(chain: ValueChain, field: NewField, style: IniStyle): TextEdit[] {
    const { lines } = this;
    const { section, prefix } = this.sections.insertionPointOf(chain);
    const path = section === this.root ? prefix : `${this.sections.headerOf(section)}.${prefix}`;
    const { entries, sections } = renderFields([field], style, prefix, path);
    const edits: TextEdit[] = [];
    const own = section.members.filter(({ value }) => value.kind === "text");
    const last =
      own.findLast(({ name }) => name.startsWith(prefix)) ??
      own.at(-1) ??
      (section === this.root ? undefined : section);
    const first = this.root.members[0];
    if (entries.length > 0 && last) edits.push(lines.addAfter(last.start, entries.join("\n")));
    else if (entries.length > 0 && first) edits.push(insertion(0, lines.indented(`${entries.join("\n")}\n`, "")));
    else if (entries.length > 0) edits.push(this.append(entries.join("\n")));
    if (sections.length === 0) return edits;
    // A section ends where the next begins, so new sections go after all lines of the enclosing record or list item.
    const anchor = chain.findLast((target, i) => i === 0 || this.isItem(target, chain[i - 1]));
    const end = anchor?.members.length ? this.sections.blockOf(anchor.members).end : undefined;
    return [
      ...edits,
      end === undefined
        ? this.append(`\n${sections.join("\n\n")}`)
        : lines.addAfter(end, `\n${sections.join("\n\n")}`, ""),
    ];
  }

  private isItem({ members }: WrittenValue, outer: WrittenValue | undefined): boolean {
    return !!outer?.members.includes(members[0] as Member);
  }

  private append(written: string): TextEdit {
    const end = this.text.trimEnd().length;
    return end === 0 ? insertion(0, this.lines.indented(`${written}\n`, "")) : this.lines.addAfter(end, written, "");
  }
}
