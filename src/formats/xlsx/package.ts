// A workbook is a package: a zip archive of parts, which name each other in relationships. This file opens one, says
// what a file is if it is no workbook, and saves one with some of its parts changed.
import { posix } from "node:path";
import { applyEdits, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import { decodeSource, encodeLike } from "../encoding.js";
import { attributeOf, escapeXml, findElements } from "./markup.js";
import { damaged, SAVE_AS_XLSX, UnreadableWorkbook } from "./refusals.js";
import { encrypted, pack, readZip, unpack, writeZip, type ZipEntry } from "./zip.js";

export interface Relationship {
  readonly id: string | undefined;
  /** The last word of the type's address, such as `worksheet`, which strict and ordinary workbooks share. */
  readonly type: string;
  readonly part: string;
}

/** Both `.xls` files and encrypted workbooks are Microsoft's compound files, which start with these bytes. */
const COMPOUND_FILE = "\xd0\xcf\x11\xe0";
const COMMENT_OR_CDATA = /<!--.*?(?:-->|$)|<!\[CDATA\[(.*?)(?:\]\]>|$)/gs;

export class WorkbookPackage {
  /** The entries, by `keyOf` their names. */
  private readonly entries: Map<string, ZipEntry>;
  private readonly changed = new Map<string, string>();

  constructor(bytes: Uint8Array) {
    refuseOtherFiles(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    this.entries = new Map(readZip(bytes).map((entry) => [keyOf(entry.name), entry]));
  }

  get names(): string[] {
    return Array.from(this.entries.values(), ({ name }) => name);
  }

  has(part: string): boolean {
    return this.entries.has(keyOf(part));
  }

  /** Returns a part's XML, with the changes so far. It has no comments or CDATA, in which a pattern could match. */
  read(part: string): string {
    const entry = this.entries.get(keyOf(part));
    if (!entry) throw damaged(`it lacks the part ${part}`);
    const xml = this.changed.get(keyOf(part)) ?? decodePart(entry);
    return xml.includes("<!") ? xml.replace(COMMENT_OR_CDATA, (_, text = "") => escapeXml(text)) : xml;
  }

  /** Changes a part by the edits that `editsOf` gives for its XML. Without any, the part keeps its bytes. */
  edit(part: string, editsOf: (xml: string) => readonly TextEdit[]): void {
    const xml = this.read(part);
    const edited = applyEdits(xml, editsOf(xml)) as string;
    if (edited !== xml) this.changed.set(keyOf(part), edited);
  }

  /** Returns the relationships of a part, or for the name "" those of the package. */
  relationshipsOf(part: string): Relationship[] {
    const list = relationshipsPartOf(part);
    return (this.has(list) ? findElements(this.read(list), "Relationship") : []).map((element) => {
      const target = attributeOf(element, "Target")?.replaceAll("\\", "/") ?? "";
      return {
        id: attributeOf(element, "Id"),
        type: posix.basename(attributeOf(element, "Type") ?? ""),
        part: posix.resolve("/", posix.dirname(part), target).slice(1),
      };
    });
  }

  /** Returns the parts of one type that a part names, and that the package has. */
  partsOf(owner: string, type: string): string[] {
    return this.relationshipsOf(owner).flatMap((each) => (each.type === type && this.has(each.part) ? each.part : []));
  }

  /** Removes the parts of one type that a part names, with the mentions of them. */
  removePartsOf(owner: string, type: string): void {
    const removeElements = (part: string, name: string, attribute: string, ending: string) =>
      this.edit(part, (xml) =>
        findElements(xml, name)
          .filter((element) => keyOf(attributeOf(element, attribute) ?? "").endsWith(keyOf(ending)))
          .map(({ start, end }) => splice(start, end)),
      );
    for (const part of this.partsOf(owner, type)) {
      this.entries.delete(keyOf(part));
      removeElements(relationshipsPartOf(owner), "Relationship", "Type", `/${type}`);
      removeElements("[Content_Types].xml", "Override", "PartName", part);
    }
  }

  save(): Uint8Array {
    const entries = Array.from(this.entries, ([key, entry]) => {
      const xml = this.changed.get(key);
      return xml === undefined ? entry : pack(entry.name, encodeLike(unpack(entry), xml), entry.time);
    });
    return writeZip(entries);
  }
}

/** Parts' names match in any letter case, and may be escaped as in a URL. Some writers use backslashes. */
function keyOf(part: string): string {
  return unescape(part).replaceAll("\\", "/").replace(/^\//, "").toLowerCase();
}

function relationshipsPartOf(part: string): string {
  return posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
}

function decodePart(entry: ZipEntry): string {
  const refuse = () => {
    throw damaged(`${entry.name} is not in the encoding that it should have`);
  };
  return decodeSource(entry.name, unpack(entry), refuse)?.text ?? refuse();
}

function refuseOtherFiles(bytes: Buffer): void {
  const start = bytes.toString("latin1", 0, 200);
  if (start === "") throw damaged("the file is empty");
  if (start.startsWith(COMPOUND_FILE)) {
    if (bytes.includes("EncryptedPackage", 0, "utf16le") || bytes.includes("EncryptionInfo", 0, "utf16le"))
      throw encrypted();
    throw new UnreadableWorkbook("this is an old .xls workbook, or an encrypted one", SAVE_AS_XLSX);
  }
  if (start.startsWith("PK\x03\x04") || start.startsWith("PK\x05\x06")) return;
  if (start.includes("\0") && !/^(\xff\xfe|\xfe\xff)/.test(start)) throw damaged("it is no zip archive");
  const hint = `if it is CSV, end its name in .csv; or ${SAVE_AS_XLSX}`;
  throw new UnreadableWorkbook("this is a text file, and not an .xlsx workbook", hint);
}
