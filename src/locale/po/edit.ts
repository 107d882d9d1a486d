// Changes a PO file through text edits. Whatever an edit does not name keeps its spelling and its wrapping.
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import {
  commentLinesOf,
  keyOf,
  type PoCommentKind,
  type PoComments,
  type PoEntry,
  type PoFile,
  parseComments,
} from "./entries.js";
import { keywordLines } from "./strings.js";

/** The parts of an entry that are to change. A `previous` of null removes the former text. */
export interface PoChange
  extends Partial<Pick<PoEntry, "context" | "source" | "translation" | "isFuzzy" | "isObsolete">>,
    Partial<Pick<PoComments, "remarks" | "help" | "places">> {
  readonly previous?: string | null;
}

export type NewPoEntry = PoChange & { readonly source: string };

const LINE_END = /\r\n?|\n/;
const MARKS = { remarks: "#", help: "#.", places: "#:" } as const;

/**
 * Returns the edits that give a text a finished translation, in the entry with its context. If there is none, it is
 * added with the `help` and `places` of `text`. An empty translation takes the translation away.
 */
export function setTranslation(file: PoFile, text: NewPoEntry, translation: string): TextEdit[] {
  const isKnown = file.entries.some(({ context, source }) => source === text.source && context === text.context);
  return isKnown || translation !== ""
    ? putEntries(file, [{ ...text, translation, isFuzzy: false, previous: null }])
    : [];
}

/** Changes the entry that has each one's context and source text, or adds one. No two may have the same. */
export function putEntries(file: PoFile, wanted: readonly NewPoEntry[]): TextEdit[] {
  const sources = new Set(wanted.map(({ source }) => source));
  const groups = groupBy(
    file.entries.filter(({ source }) => sources.has(source)),
    keyOf,
  );
  const added: NewPoEntry[] = [];
  const edits = wanted.flatMap(({ help, places, ...given }) => {
    const change = {
      ...given,
      translation: withLineBreaksOf(given.source, given.translation ?? ""),
      isObsolete: false,
    };
    const group = groups.get(keyOf({ context: given.context, source: given.source })) ?? [];
    if (group.length === 0) added.push({ ...change, help, places });
    // gettext refuses an obsolete entry beside a live one, so an obsolete one is revived.
    const live = group.filter(({ isObsolete }) => !isObsolete);
    return (live.length > 0 ? live : group.slice(0, 1)).flatMap((entry) => changeEntry(file, entry, change));
  });
  return [...edits, ...appendEntries(file, added)];
}

/** gettext refuses a translation that differs from its source in starting or ending with a line break. */
export function withLineBreaksOf(source: string, translation: string): string {
  if (translation === "") return "";
  let fitted = translation;
  if (source.startsWith("\n") !== fitted.startsWith("\n"))
    fitted = source.startsWith("\n") ? `\n${fitted}` : fitted.replace(/^\n+/, "");
  if (source.endsWith("\n") !== fitted.endsWith("\n"))
    fitted = source.endsWith("\n") ? `${fitted}\n` : fitted.replace(/(?<!\n)\n+$/, "");
  return fitted;
}

/** Returns one edit, or none if the entry is already as the change says. */
export function changeEntry(file: PoFile, entry: PoEntry, change: PoChange): TextEdit[] {
  const written = commentLinesOf(file, entry);
  const comments = changedComments(written, change);
  const differs = (name: "context" | "source" | "translation" | "isObsolete") =>
    (change[name] ?? entry[name]) !== entry[name];
  const changesKeywords = differs("context") || differs("source") || differs("translation") || differs("isObsolete");
  if (!changesKeywords && comments === written) return [];
  const { text } = file.text;
  const linesOf = (start: number, end: number) =>
    text
      .slice(start, end)
      .split(LINE_END)
      .map((line) => line.replace(/^\s*#~ ?/, ""))
      .filter((line) => line.trim() !== "");
  const { context = entry.context, source = entry.source, translation = entry.translation } = change;
  const dropsPlural = !!entry.plural && (differs("source") || differs("translation"));
  const keywords = [
    differs("context") ? keywordLines("msgctxt", context as string) : linesOf(entry.keywordsStart, entry.sourceStart),
    differs("source") || dropsPlural
      ? keywordLines("msgid", source)
      : linesOf(entry.sourceStart, entry.translationStart),
    differs("translation") || dropsPlural
      ? keywordLines("msgstr", translation)
      : linesOf(entry.translationStart, entry.end),
  ];
  const lines = entryLines(comments, keywords.flat(), change.isObsolete ?? entry.isObsolete);
  // A `#~` would also take in an entry that follows on the same line.
  if (/^[ \t]*msg/.test(text.slice(entry.end, entry.end + 80))) lines.push("");
  return [splice(entry.start, entry.end, lines.join(lineEndOf(file)))];
}

/** Removes an entry with the white space before it. */
export function removeEntry({ text: { text } }: PoFile, entry: PoEntry): TextEdit {
  let { start } = entry;
  while (start > 0 && text.charCodeAt(start - 1) <= 32) start -= 1;
  return splice(start, entry.end);
}

/** Adds entries after the last one that is not obsolete. */
export function appendEntries(file: PoFile, added: readonly NewPoEntry[]): TextEdit[] {
  if (added.length === 0) return [];
  const lineEnd = lineEndOf(file);
  const gap = lineEnd + lineEnd;
  const text = added.map((entry) => newEntryText(entry, lineEnd)).join(gap);
  const last = file.entries.findLast(({ isObsolete }) => !isObsolete) ?? file.header;
  return [last ? insertion(last.end, gap + text) : insertion(0, text + (file.text.text === "" ? lineEnd : gap))];
}

export function newEntryText(entry: NewPoEntry, lineEnd: string): string {
  const { context, source, translation = "", isObsolete = false } = entry;
  const comments = changedComments({ remarks: [], help: [], places: [], flags: [], previous: [] }, entry);
  const keywords = [
    ...(context === undefined ? [] : keywordLines("msgctxt", context)),
    ...keywordLines("msgid", source),
    ...keywordLines("msgstr", translation),
  ];
  return entryLines(comments, keywords, isObsolete).join(lineEnd);
}

export function lineEndOf({ text }: PoFile): string {
  return LINE_END.exec(text.text)?.[0] ?? "\n";
}

type CommentLines = Record<PoCommentKind, string[]>;

/** Returns `written` itself if nothing in it changes. */
function changedComments(written: CommentLines, change: PoChange): CommentLines {
  const now = parseComments(written);
  let lines = written;
  for (const kind of ["remarks", "help", "places"] as const) {
    const wanted = change[kind]?.flatMap((comment) => comment.split(LINE_END)).map((line) => line.trimEnd());
    // Translators' tools wrap help and join places, which is no reason to write them again.
    const fold = (all: readonly string[]) => (kind === "remarks" ? all.join("\n") : all.join(" ").replace(/\s+/g, " "));
    if (wanted && fold(wanted) !== fold(now[kind]))
      lines = { ...lines, [kind]: wanted.map((line) => `${MARKS[kind]} ${line}`.trimEnd()) };
  }
  const { isFuzzy, previous } = change;
  if (isFuzzy !== undefined && isFuzzy !== now.flags.includes("fuzzy")) {
    const flags = isFuzzy ? ["fuzzy", ...now.flags] : now.flags.filter((flag) => flag !== "fuzzy");
    lines = { ...lines, flags: flags.length > 0 ? [`#, ${flags.join(", ")}`] : [] };
  }
  if (previous !== undefined && (previous ?? undefined) !== now.previous)
    lines = {
      ...lines,
      previous: previous === null ? [] : keywordLines("msgid", previous).map((line) => `#| ${line}`),
    };
  return lines;
}

function entryLines(comments: CommentLines, keywords: readonly string[], isObsolete: boolean): string[] {
  const previous = comments.previous.map((line) => line.replace(/^#[~\s#]*\|/, isObsolete ? "#~|" : "#|"));
  const { remarks, help, places, flags } = comments;
  return [
    ...remarks,
    ...help,
    ...places,
    ...flags,
    ...previous,
    ...keywords.map((line) => (isObsolete ? `#~ ${line}` : line)),
  ];
}
