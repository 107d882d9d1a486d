// Picks the records of a source with `listedIn`: the sections that an index section names, as `[Vehicles]` does with
// `0=TANK`. The sections that those inherit from come too, as templates.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { GroupNode, Member, Node, TextNode, WrittenValue } from "../../formats/document.js";
import { beforeComment } from "../../schema/bind/comments.js";
import { isSection } from "../../schema/bind/dotted-names.js";
import { misplacedParent } from "../../schema/bind/members.js";
import type { TracedValue } from "../../schema/bind/source-map.js";
import type { Source } from "../setup.js";
import { takeDirectives } from "./directives.js";

export interface SelectedRecord extends TracedValue {
  /** With `listedIn`, the index's entries that name the record. A record with none is only there as a parent. */
  readonly listings?: readonly WrittenValue[];
}

/** Returns the headers of the index section, which may be written several times. */
export function indexSections(root: Node | undefined, listedIn: string): Member[] {
  const members = root && isSection(root) ? root.members : [];
  return members.filter(({ name, value }) => isSection(value) && name.toLowerCase() === listedIn.toLowerCase());
}

/** Returns the name of the index that lists a source's records, if it has one. */
export function indexNameOf({ options: { listedIn } }: Source): string | undefined {
  return typeof listedIn === "string" ? listedIn : undefined;
}

/** Returns the sections that are none of the indexes, and that none of them lists. Each name starts with `!`. */
export function unlistedRecords(
  root: Node,
  records: readonly TracedValue[],
  indexes: readonly string[],
  source: Source,
) {
  const sections = new SectionsByName(records);
  const names = indexes.map((name) => name.slice(1));
  const headers = new Set(names.flatMap((name) => indexSections(root, name)));
  const listed = new Set(names.flatMap((name) => [...findListings(root, sections, name, source, () => {}).keys()]));
  return records.filter((record) => !listed.has(record) && !headers.has(record.members[0] as Member));
}

/** `records` has every member of the file. `isWanted` applies a source's other filters. */
export function listedRecords(
  root: Node,
  records: readonly TracedValue[],
  source: Source,
  isWanted: (record: TracedValue, source: Source) => boolean,
  report: Report,
): SelectedRecord[] {
  const { file } = root.source;
  const sections = new SectionsByName(records);
  // Several sources of a type may read one file, each by its own index, and only one of them may take a section.
  const sharing = source.type.sources.filter(
    (each) => each === source || (indexNameOf(each) !== undefined && each.glob.covers(file)),
  );
  const listed = sharing.map((each) => {
    const listings = findListings(
      root,
      sections,
      indexNameOf(each) as string,
      each,
      each === source ? report : () => {},
    );
    return { by: each, listings: new Map([...listings].filter(([record]) => isWanted(record, each))) };
  });
  const taken = new Set(listed.flatMap(({ listings }) => [...listings.keys()]));
  for (const { by, listings } of listed) {
    for (const { node } of listings.keys()) {
      const { parents } = takeDirectives(node, by, () => {});
      for (const parent of parents.flatMap(({ key }) => sections.get(key))) {
        if (!taken.has(parent)) listings.set(parent, []);
        taken.add(parent);
      }
    }
  }
  const own = listed[sharing.indexOf(source)]?.listings;
  return records.flatMap((record) => (own?.has(record) ? { ...record, listings: own.get(record) } : []));
}

function findListings(root: Node, sections: SectionsByName, listedIn: string, { binding }: Source, report: Report) {
  const index = indexSections(root, listedIn);
  if (index.length === 0) {
    const message = `this file has no section [${listedIn}], so nothing in it is listed`;
    const hint = `add the section, or leave the file out of the source that has "listedIn"`;
    report(warning("no-records", root.source.file, message, hint));
  }
  const listings = new Map<TracedValue, WrittenValue[]>();
  for (const entry of index.flatMap(({ value }) => (value as GroupNode).members)) {
    const { value, operator } = entry;
    if (entry.isHeaderParent) report(misplacedParent(entry));
    else if (operator && operator !== "add") report(error("bad-operator", entry, "an index can only add sections"));
    else if (value.kind === "text" && !binding.ignores?.(entry.name)) {
      const node = sections.get(value.text).length > 0 ? value : withoutComment(value);
      const found = sections.get(node.text);
      if (found.length === 0 && node.text !== "" && !binding.ignores?.(node.text)) {
        const message = `${quote(node.text)} is listed, and this file has no such section`;
        report(warning("no-records", node, message, `add [${node.text}], or remove this line`));
      }
      const listing = { node, members: [entry] };
      for (const record of found) if (!listings.get(record)?.push(listing)) listings.set(record, [listing]);
    }
  }
  return listings;
}

/** After a section's name, as after a number, a comment needs no space before it: `0=TANK;heavy`. */
function withoutComment(node: TextNode): TextNode {
  const text = node.quoted ? node.text : beforeComment(node).trimEnd();
  return text === node.text ? node : { ...node, text, end: node.start + text.length };
}

class SectionsByName {
  private readonly exact = new Map<string, TracedValue[]>();
  /** Each name by its lower case. The value is undefined if several names differ only in case. */
  private readonly folded = new Map<string, string | undefined>();

  constructor(records: readonly TracedValue[]) {
    for (const record of records) {
      const name = record.members[0]?.name.normalize("NFC");
      if (name === undefined || !isSection(record.node) || this.exact.get(name)?.push(record)) continue;
      this.exact.set(name, [record]);
      this.folded.set(name.toLowerCase(), this.folded.has(name.toLowerCase()) ? undefined : name);
    }
  }

  /** Returns the sections with this name, or with the only name that differs from it in letter case alone. */
  get(written: string): readonly TracedValue[] {
    const name = written.normalize("NFC");
    return this.exact.get(name) ?? this.exact.get(this.folded.get(name.toLowerCase()) ?? name) ?? [];
  }
}
