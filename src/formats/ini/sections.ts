// Finds the sections and lines that hold an INI file's members, so that the editor can add to them and remove them.
import type { Range } from "../../diagnostics/source-text.js";
import { splice, type TextEdit } from "../../diagnostics/text-edit.js";
import type { GroupNode, Member, WrittenValue } from "../document.js";
import type { ValueChain } from "../edit.js";
import { removeSplitItem } from "../lines.js";
import { lastStartingBy } from "../sorted-search.js";
import { splitText } from "../split-text.js";
import type { IniLines } from "./lines.js";

/** Says where and how new fields of an object are written. */
interface InsertionPoint {
  /** The section that the fields go in, or the root. */
  readonly section: GroupNode;
  /** The dotted prefix, such as `stats.`, that leads from that section to the object. */
  readonly prefix: string;
}

export class IniSections {
  /** The headers are cached, since finding them takes a pass over the file. */
  private headers: Member[] | undefined;

  constructor(
    private readonly text: string,
    private readonly root: GroupNode,
    private readonly lines: IniLines,
  ) {}

  /**
   * Returns where the object at the end of the chain takes new fields: in its own section if it has one, else beside
   * its dotted names, and else where its parent takes them.
   */
  insertionPointOf(chain: ValueChain): InsertionPoint {
    const { members } = chain.at(-1) as WrittenValue;
    if (members.length === 0) return { section: this.root, prefix: "" };
    const sections = members.map((member) => ({ member, section: this.sectionAt(member.start) }));
    const onHeader = ({ member }: (typeof sections)[number]) => this.isInHeader(member);
    const own = sections.findLast((each) => onHeader(each) && this.text.slice(each.member.end).trimStart()[0] === "]");
    if (own) return { section: own.section, prefix: "" };
    const dotted = sections.findLast((each) => !onHeader(each) && each.member.operator !== "unset");
    if (dotted)
      return {
        section: dotted.section,
        prefix: `${this.text.slice(this.lines.startOf(dotted.member.start), dotted.member.end).trimStart()}.`,
      };
    const outer = chain.length > 1 ? this.insertionPointOf(chain.slice(0, -1)) : { section: this.root, prefix: "" };
    return { ...outer, prefix: `${outer.prefix}${members[0]?.name}.` };
  }

  /** Returns the section that holds the offset `at`, or the root if `at` is before the first header. */
  sectionAt(at: number): GroupNode {
    return (this.headerAt(at)?.value as GroupNode | undefined) ?? this.root;
  }

  headerOf(section: GroupNode): string {
    return section === this.root ? "" : (this.headerAt(section.start)?.name ?? "");
  }

  private headerAt(at: number): Member | undefined {
    this.headers ??= this.root.members.filter(({ value }) => value.kind === "object");
    return this.headers[lastStartingBy(this.headers, at, ({ value }) => value.start)];
  }

  /** Returns the range of the whole section for a header, or of the line for an entry. */
  linesOf(member: Member): Range {
    const { start } = member;
    if (this.isInHeader(member)) return this.sectionAt(start);
    return { start: this.lines.startOf(start), end: this.lines.endOf(start) };
  }

  isInHeader({ start }: Range): boolean {
    const section = this.sectionAt(start);
    return section !== this.root && this.lines.startOf(start) <= section.start;
  }

  /** Returns the range from the first of the members to the last, in whole lines and sections. */
  blockOf(members: readonly Member[]): Range {
    return { start: this.linesOf(members[0] as Member).start, end: this.linesOf(members.at(-1) as Member).end };
  }

  removal(members: readonly Member[]): TextEdit[] {
    const { lines, text } = this;
    const removals = members.map((member) => {
      const range = this.linesOf(member);
      // One `$unset = a, b` line can list several names, and then only this name is removed.
      const listed =
        member.operator === "unset"
          ? this.sectionAt(member.start).members.find(({ start }) => start >= range.start)?.value
          : undefined;
      const names = listed?.kind === "text" ? splitText(listed, ",") : [];
      if (names.length > 1) return removeSplitItem(member, names);
      const edit = lines.removeLines(range);
      const above = lines.startOf(edit.start);
      const followsBlank = text[range.start] === "[" && above > 0 && text.slice(above, edit.start).trim() === "";
      return followsBlank ? splice(lines.endOfPrevious(above), edit.end) : edit;
    });
    return lines.mergeRemovals(removals);
  }
}
