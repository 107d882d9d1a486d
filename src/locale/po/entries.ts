// Describes a PO file that has been read. An entry's comments are only parsed on request, since a build needs none.
import type { Range, SourceRange, SourceText } from "../../diagnostics/source-text.js";
import { unescapePo } from "./strings.js";

/** An entry's range goes from its first comment to its last quote. */
export interface PoEntry extends Range {
  /** The `msgctxt`. */
  readonly context: string | undefined;
  /** The `msgid`. */
  readonly source: string;
  /** The `msgstr`. It is empty if the entry has gettext's plural forms, which no text of a project can use. */
  readonly translation: string;
  /** The `msgid_plural`, and each `msgstr[n]`. */
  readonly plural: { readonly source: string; readonly translations: readonly string[] } | undefined;
  readonly isFuzzy: boolean;
  /** The entry is commented out with `#~`. */
  readonly isObsolete: boolean;
  /** These are the offsets of the entry's first keyword, of `msgid`, and of the first `msgstr`. */
  readonly keywordsStart: number;
  readonly sourceStart: number;
  readonly translationStart: number;
}

export interface PoFile {
  readonly text: SourceText;
  /** The entry whose `msgid` is empty. */
  readonly header: PoEntry | undefined;
  /** All other entries in their order, including obsolete and repeated ones. */
  readonly entries: readonly PoEntry[];
  /**
   * The entry that counts for each `entryKey`, which is never an obsolete one. Of repeated entries it is the most
   * finished. If finished ones disagree, it is given as fuzzy, so that neither is used.
   */
  readonly byKey: ReadonlyMap<string, PoEntry>;
}

export interface PoComments {
  /** What translators wrote, after `#`. */
  readonly remarks: readonly string[];
  /** What the extractor wrote, after `#.`. */
  readonly help: readonly string[];
  /** The lines that start with `#:`. */
  readonly places: readonly string[];
  readonly flags: readonly string[];
  /** The `#| msgid`, which is the text that a fuzzy translation was made for. */
  readonly previous: string | undefined;
}

export type PoCommentKind = keyof PoComments;

const KINDS: Readonly<Record<string, PoCommentKind>> = { ".": "help", ":": "places", ",": "flags", "|": "previous" };
const COMMENT_MARK = /^#(?:~\s*#?)?([.:,|]?) ?/;

/** Joins a context and a source text as gettext does. */
export function entryKey(context: string | undefined, source: string): string {
  return context === undefined ? source : `${context}\x04${source}`;
}

export function keyOf({ context, source }: Pick<PoEntry, "context" | "source">): string {
  return entryKey(context, source);
}

/** Returns the range from `msgstr` to its last quote. */
export function translationRange({ text }: PoFile, entry: PoEntry): SourceRange {
  return text.range(entry.translationStart, entry.end);
}

/** Returns the lines of an entry's comments as they are written, by kind. */
export function commentLinesOf({ text }: PoFile, entry: PoEntry): Record<PoCommentKind, string[]> {
  const lines: Record<PoCommentKind, string[]> = { remarks: [], help: [], places: [], flags: [], previous: [] };
  for (const [line] of text.text.slice(entry.start, entry.keywordsStart).matchAll(/#[^\r\n]*/g))
    if (line.trimEnd() !== "#~") lines[KINDS[COMMENT_MARK.exec(line)?.[1] ?? ""] ?? "remarks"].push(line);
  return lines;
}

export function commentsOf(file: PoFile, entry: PoEntry): PoComments {
  return parseComments(commentLinesOf(file, entry));
}

export function parseComments(lines: Record<PoCommentKind, string[]>): PoComments {
  const texts = (kind: PoCommentKind) => lines[kind].map((line) => line.replace(COMMENT_MARK, "").trimEnd());
  const previous = /^\s*msgid\s*((?:".*"\s*)+)/m.exec(texts("previous").join("\n"))?.[1];
  return {
    remarks: texts("remarks"),
    help: texts("help"),
    places: texts("places"),
    flags: texts("flags").flatMap((line) => line.match(/[^,\s][^,]*/g)?.map((flag) => flag.trimEnd()) ?? []),
    previous: previous?.match(/".*"/g)?.reduce((whole, part) => whole + unescapePo(part.slice(1, -1)), ""),
  };
}

/** Returns the value of a field of the header, such as "Language". */
export function headerField({ header }: Pick<PoFile, "header">, name: string): string | undefined {
  return new RegExp(`^${name}:(.*)`, "im").exec(header?.translation ?? "")?.[1]?.trim();
}
