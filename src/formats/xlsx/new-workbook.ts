// Makes a workbook of empty sheets, with no more parts than Excel needs, for a new source file.
import { escapeCharacters, withAttribute } from "./markup.js";
import { pack, writeZip } from "./zip.js";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = "application/vnd.openxmlformats";

export function emptyWorkbook(sheetNames: readonly string[]): Uint8Array {
  const sheets = sheetNames.map((_, i) => `worksheets/sheet${i + 1}.xml`);
  const listed = sheetNames.map((name, i) =>
    withAttribute(`<sheet sheetId="${i + 1}" r:id="rId${i + 1}"/>`, "name", escapeCharacters(name)),
  );
  const typeOf = (part: string, type: string) =>
    `<Override PartName="/xl/${part}" ContentType="${CONTENT}-officedocument.spreadsheetml.${type}+xml"/>`;
  const types = [typeOf("workbook.xml", "sheet.main"), ...sheets.map((part) => typeOf(part, "worksheet"))];
  const parts = {
    "[Content_Types].xml":
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
      `<Default Extension="rels" ContentType="${CONTENT}-package.relationships+xml"/>${types.join("")}</Types>`,
    "_rels/.rels": relationshipsXml("officeDocument", ["xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationshipsXml("worksheet", sheets),
    ...Object.fromEntries(sheets.map((part) => [`xl/${part}`, `<worksheet xmlns="${MAIN}"><sheetData/></worksheet>`])),
  };
  return writeZip(Object.entries(parts).map(([name, xml]) => pack(name, Buffer.from(xml))));
}

function relationshipsXml(type: string, targets: readonly string[]): string {
  const each = targets.map(
    (to, i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONSHIPS}/${type}" Target="${to}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join("")}</Relationships>`;
}
