// Packs sheets into a new workbook, with no more parts than Excel needs, for an export or a new source file.
import { escapeCharacters, withAttribute } from "./markup.js";
import { pack, writeZip } from "./zip.js";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA_TYPE = "application/vnd.openxmlformats";

interface NewSheet {
  readonly name: string;
  readonly state?: string;
  /** The XML inside the `worksheet` element. Without it, the sheet is empty. */
  readonly content?: string;
}

/** `styles` is the XML inside the `styleSheet` element. */
export function newWorkbook(sheets: readonly NewSheet[], styles?: string): Uint8Array {
  const listed = sheets.map(({ name, state = "visible" }, i) =>
    withAttribute(`<sheet sheetId="${i + 1}" state="${state}" r:id="rId${i + 1}"/>`, "name", escapeCharacters(name)),
  );
  const workbook = `<bookViews><workbookView/></bookViews><sheets>${listed.join("")}</sheets>`;
  // The sheets come first, so that their relationships have the numbers that the list above gives them.
  const parts = [
    ...sheets.map(({ content = "<sheetData/>" }, i) => ({
      path: `worksheets/sheet${i + 1}.xml`,
      type: "worksheet",
      xml: `<worksheet ${MAIN}>${content}</worksheet>`,
    })),
    ...(styles ? [{ path: "styles.xml", type: "styles", xml: `<styleSheet ${MAIN}>${styles}</styleSheet>` }] : []),
  ];
  const files = [
    ["[Content_Types].xml", contentTypesXml([{ path: "workbook.xml", type: "sheet.main" }, ...parts])],
    ["_rels/.rels", relationshipsXml([{ path: "xl/workbook.xml", type: "officeDocument" }])],
    ["xl/workbook.xml", `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}">${workbook}</workbook>`],
    ["xl/_rels/workbook.xml.rels", relationshipsXml(parts)],
    ...parts.map(({ path, xml }) => [`xl/${path}`, xml]),
  ] as [string, string][];
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  return writeZip(files.map(([path, xml]) => pack(path, Buffer.from(declaration + xml))));
}

interface NewPart {
  readonly path: string;
  readonly type: string;
}

function contentTypesXml(parts: readonly NewPart[]): string {
  const types = [
    `<Default Extension="rels" ContentType="${MEDIA_TYPE}-package.relationships+xml"/>`,
    '<Default Extension="xml" ContentType="application/xml"/>',
    ...parts.map(
      ({ path, type }) =>
        `<Override PartName="/xl/${path}" ContentType="${MEDIA_TYPE}-officedocument.spreadsheetml.${type}+xml"/>`,
    ),
  ];
  return `<Types xmlns="${SCHEMAS}/package/2006/content-types">${types.join("")}</Types>`;
}

function relationshipsXml(parts: readonly NewPart[]): string {
  const listed = parts.map(
    ({ path, type }, i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${listed.join("")}</Relationships>`;
}
