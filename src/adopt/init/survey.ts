// Looks at every file below the project's folder. Each one is content, one of the game's own JSON Schemas, or left out
// for a reason.
import { isAscii, isUtf8 } from "node:buffer";
import { posix } from "node:path";
import type { Position } from "../../diagnostics/diagnostic.js";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { Glob } from "../../files/glob.js";
import type { Recorder } from "../../files/recorder.js";
import { isGroup, type Node } from "../../formats/document.js";
import type { Format } from "../../formats/format.js";
import { conversionHintFor, FORMATS, formatOf } from "../../formats/registry.js";
import { readText } from "../../repo/sources/read-source.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { guessCodePages } from "./code-pages.js";
import { commonest } from "./collect.js";
import {
  extensionOf,
  isJsonSchema,
  isNamedAsDocument,
  isToolSettings,
  toolFolders,
  whyNotContent,
} from "./not-content.js";
import { type NeededOption, readWithFewestOptions } from "./read-options.js";
import { readSheets, type SheetReading } from "./read-tables.js";

export interface ContentFile {
  readonly path: string;
  readonly format: Format;
  readonly document: Node;
  /** The code page, if the file is not UTF-8 and does not name its own. */
  readonly encoding: string | undefined;
  /** True if the file reads the same in any code page. */
  readonly isAscii: boolean;
  /** True if no other file that could be content is in its folder. */
  readonly isAlone: boolean;
  readonly needs: readonly NeededOption[];
  /** The errors of the lines that are skipped. */
  readonly skipped: readonly Diagnostic[];
  /** A table is listed once for each of its sheets, and `document` has the records of this one. */
  readonly sheet?: SheetReading;
}

export interface LeftOutFile {
  readonly path: string;
  readonly reason: string;
  /** Where the file cannot be read, if that is the reason. */
  readonly position?: Position;
  /** True if the file may hold content, so that the folder is no place for the starter project. */
  readonly mayBeContent: boolean;
}

export interface Survey {
  readonly paths: readonly string[];
  readonly files: ContentFile[];
  readonly schemas: string[];
  readonly leftOut: LeftOutFile[];
}

/** How many files of an unknown extension are looked at to find its format. */
const FILES_TO_RECOGNISE = 50;

export function surveyFolder(root: string, recorder: Recorder): Survey {
  const unlisted: Diagnostic[] = [];
  const paths = new Glob(root, ["**/*"]).files(recorder, (each) => unlisted.push(each)).sort();
  const survey: Survey = { paths, files: [], schemas: [], leftOut: unlisted.map(unreadable) };
  const folders = toolFolders(paths);
  const candidates = paths.filter((path) => {
    const reason = whyNotContent(path, folders);
    if (reason) survey.leftOut.push({ path, reason, mayBeContent: false });
    return !reason;
  });

  const formats = new Map<string, Format>();
  for (const [extension, same] of groupBy(candidates, extensionOf)) {
    const format = extension === "" ? undefined : (formatOf(`.${extension}`) ?? recogniseFormat(same, recorder));
    for (const path of same) {
      if (format) formats.set(path, format);
      else survey.leftOut.push(inOtherFormat(path));
    }
  }
  const codePages = guessCodePages(filesInCodePages(formats.keys(), recorder));
  const byFolder = groupBy(formats.keys(), (path) => posix.dirname(path));
  for (const path of candidates) {
    const format = formats.get(path);
    const isAlone = byFolder.get(posix.dirname(path))?.length === 1;
    if (format) readInto(survey, { path, format, encoding: codePages.get(path), isAlone }, recorder);
  }
  return survey;
}

/** Returns the format that most of the files look like. They have one extension, which names no format. */
function recogniseFormat(paths: readonly string[], recorder: Recorder): Format | undefined {
  const step = Math.ceil(paths.length / FILES_TO_RECOGNISE);
  const texts = paths
    .filter((path, i) => i % step === 0 && !isNamedAsDocument(path))
    .map((path) => readText(path, recorder, () => {})?.text ?? "");
  return commonest(texts.map((text) => FORMATS.findLast((format) => format.recognises(text))));
}

function inOtherFormat(path: string): LeftOutFile {
  if (isNamedAsDocument(path)) return { path, reason: "a document", mayBeContent: false };
  // Tiled's tile sets share their extension with TypeScript.
  if (extensionOf(path) === "tsx") return { path, reason: "code", mayBeContent: false };
  const conversion = conversionHintFor(path);
  if (conversion) return { path, reason: `in a format that bake cannot read; ${conversion}`, mayBeContent: true };
  return { path, reason: "in no format that bake reads without an importer", mayBeContent: extensionOf(path) !== "" };
}

function filesInCodePages(paths: Iterable<string>, recorder: Recorder): Map<string, Uint8Array> {
  const found = new Map<string, Uint8Array>();
  for (const path of paths) {
    let isGuessed = false;
    const text = readText(path, recorder, ({ code }) => (isGuessed ||= code === "encoding"));
    const bytes = text && isGuessed ? recorder.read(path) : undefined;
    if (bytes && !isUtf8(bytes)) found.set(path, bytes);
  }
  return found;
}

function readInto(
  survey: Survey,
  file: Pick<ContentFile, "path" | "format" | "encoding" | "isAlone">,
  recorder: Recorder,
) {
  const { path, format, encoding } = file;
  const leaveOut = (reason: string, mayBeContent: boolean) => survey.leftOut.push({ path, reason, mayBeContent });
  const diagnostics: Diagnostic[] = [];
  const text = readText(path, recorder, (each) => diagnostics.push(each), { encoding, isWhole: true });
  if (!text) return survey.leftOut.push(unreadable(diagnostics.find(isError) as Diagnostic));
  const isAsciiOnly = isAscii(recorder.read(path) as Uint8Array);
  if (format.isTable) {
    const before = survey.leftOut.length;
    const sheets = readSheets(text, format, (each) => survey.leftOut.push(unreadable(each)));
    for (const sheet of sheets)
      survey.files.push({ ...file, document: sheet.document, isAscii: isAsciiOnly, needs: [], skipped: [], sheet });
    return sheets.length > 0 || survey.leftOut.length > before || leaveOut("a table with no rows", true);
  }
  const reading = readWithFewestOptions(text, format);
  const isMeantAsContent = formatOf(path) || format.recognises(text.text);
  if (!reading.document) return survey.leftOut.push(isMeantAsContent ? unreadable(reading.error) : inOtherFormat(path));
  if (!isMeantAsContent && isNamedAsDocument(path)) return survey.leftOut.push(inOtherFormat(path));
  const { document, needs, skipped } = reading;
  const isEmpty = isGroup(document) && document.members.length === 0;
  if (isEmpty && skipped[0]) return survey.leftOut.push(unreadable(skipped[0]));
  // A file that has no document may as well be meant for a list of records as for one asset.
  const hasNoDocument = isEmpty && document.rules.hasDocuments && document.end === 0;
  if (hasNoDocument || (isEmpty && !formatOf(path) && document.kind !== "element")) return leaveOut("empty", false);
  if (isToolSettings(path, document)) return leaveOut("a tool's settings", false);
  if (isJsonSchema(path, document)) return survey.schemas.push(path);
  return survey.files.push({ ...file, document, isAscii: isAsciiOnly, needs, skipped });
}

function unreadable(error: Diagnostic): LeftOutFile {
  return { path: error.file, reason: error.message, position: error, mayBeContent: true };
}
