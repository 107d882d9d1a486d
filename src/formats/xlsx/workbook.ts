// Reads what a workbook's sheets have in common: their list, the shared strings, the styles and the calendar. The
// strings and styles are unpacked only when a cell needs one.
import { attributeOf, findElement, findElements, isFlagSet, unescapeCharacters, unescapeXml } from "./markup.js";
import { type NumberFormat, readNumberFormats } from "./number-formats.js";
import { WorkbookPackage } from "./package.js";
import { damaged, SAVE_AS_XLSX, UnreadableWorkbook } from "./refusals.js";

/** A sheet of cells. Sheets that are only a chart, a dialog or macros are left out. */
export interface SheetPart {
  readonly name: string;
  readonly part: string;
  readonly isHidden: boolean;
}

/** Most strings are one run of text with nothing to unescape or trim. */
const PLAIN_STRING = /^<t>([^\s<&_](?:[^<&_\r]*[^\s<&_])?)<\/t>$/;

export class Workbook {
  readonly parts: WorkbookPackage;
  /** The part that lists the sheets, which is usually `xl/workbook.xml`. */
  readonly mainPart: string;
  readonly sheets: readonly SheetPart[];
  /** True if dates count from 1904, as in old workbooks from a Mac. */
  readonly isFrom1904: boolean;
  private strings: SharedStrings | undefined;
  private formats: readonly NumberFormat[] | undefined;

  constructor(bytes: Uint8Array) {
    this.parts = new WorkbookPackage(bytes);
    this.mainPart = mainPartOf(this.parts);
    const xml = this.parts.read(this.mainPart);
    if (!findElement(xml, "workbook")) throw notXlsx("another kind of Office document");
    const relationships = new Map(this.parts.relationshipsOf(this.mainPart).map((each) => [each.id, each]));
    this.sheets = findElements(xml, "sheet").flatMap((element) => {
      const name = unescapeCharacters(attributeOf(element, "name") ?? "");
      const isHidden = (attributeOf(element, "state") ?? "visible") !== "visible";
      const id = attributeOf(element, "[\\w.-]+:id");
      const { type, part = "" } = relationships.get(id) ?? {};
      // Excel leaves a hidden sheet with no part in the place of an old module of macros.
      if (!type && (id || !isHidden)) throw damaged(`the sheet ${name} has no part`);
      return type === "worksheet" ? { name, part, isHidden } : [];
    });
    this.isFrom1904 = isFlagSet(findElement(xml, "workbookPr"), "date1904");
  }

  sharedString(index: number): string | undefined {
    this.strings ??= new SharedStrings(this.readRelated("sharedStrings"));
    return this.strings.at(index);
  }

  /** Returns how a style shows numbers. `style` is a cell's `s`. */
  numberFormat(style: number): NumberFormat | undefined {
    this.formats ??= readNumberFormats(this.readRelated("styles"));
    return this.formats[style];
  }

  /** Excel takes a workbook for damaged if this list names a cell with no formula, and makes it anew if it is gone. */
  dropCalculationOrder(): void {
    this.parts.removePartsOf(this.mainPart, "calcChain");
  }

  private readRelated(type: string): string {
    const related = this.parts.relationshipsOf(this.mainPart).find((each) => each.type === type);
    return related ? this.parts.read(related.part) : "";
  }
}

/** The strings are only located at first, so that those of unread sheets are never decoded. */
class SharedStrings {
  private readonly starts: number[] = [];
  private readonly decoded: (string | undefined)[];
  private readonly keepsSpaces: boolean;

  constructor(private readonly xml: string) {
    for (const { index } of xml.matchAll(/<(?:[\w.-]+:)?si[\s/>]/g)) this.starts.push(index);
    this.decoded = new Array(this.starts.length);
    this.keepsSpaces = keepsAllSpaces(xml);
  }

  at(index: number): string | undefined {
    const start = this.starts[index];
    if (start === undefined) return undefined;
    this.decoded[index] ??= stringOf(findElement(this.xml, "si", start)?.content ?? "", this.keepsSpaces);
    return this.decoded[index];
  }
}

/** Tells whether a part's root element has `xml:space="preserve"`, which holds for all text inside it. */
export function keepsAllSpaces(xml: string): boolean {
  return attributeOf({ startTag: /<[^?][^>]*>/.exec(xml)?.[0] ?? "" }, "xml:space") === "preserve";
}

/** Returns the text of a shared or an inline string: that of its runs, without the phonetic guides of Japanese. */
export function stringOf(content: string, keepsSpaces: boolean): string {
  const plain = PLAIN_STRING.exec(content)?.[1];
  if (plain !== undefined) return plain;
  const runs = findElements(content, "t|rPh").map((run) => {
    if (run.name !== "t") return "";
    const isKept = keepsSpaces || attributeOf(run, "xml:space") === "preserve";
    return unescapeXml(isKept ? run.content : run.content.replace(/^[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+$/g, ""));
  });
  return runs.map(unescapeCharacters).join("");
}

function mainPartOf(parts: WorkbookPackage): string {
  const main = parts.relationshipsOf("").find(({ type }) => type === "officeDocument")?.part;
  if (main?.endsWith(".bin")) throw notXlsx("a binary workbook (.xlsb)");
  if (main !== undefined) return main;
  if (parts.has("content.xml")) throw notXlsx("an OpenDocument file (.ods)");
  throw parts.has("xl/workbook.xml") ? damaged("it lacks the part _rels/.rels") : notXlsx("some other zip archive");
}

function notXlsx(what: string): UnreadableWorkbook {
  return new UnreadableWorkbook(`this is ${what}, and not an .xlsx workbook`, SAVE_AS_XLSX);
}
