// Writes small workbooks as Excel does, with shared strings and styles, and takes workbooks apart. It shares no code
// with the reader.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

export const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";
const CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml";

const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const lettersOf = (column) =>
  (column < 26 ? "" : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

/** Returns a part of relationships, from pairs of a type and a target. Their ids are r0, r1 and so on. */
export function relationships(pairs) {
  const each = pairs.map(
    ([type, target], i) => `<Relationship Id="r${i}" Type="${OFFICE}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${PACKAGE}/relationships">${each.join("")}</Relationships>`;
}

/**
 * Returns a workbook's bytes. `sheets` maps each name to its rows, or to `{ rows, state, merged, after }`, where
 * `after` is XML to follow the rows. A cell is a string, a number, a boolean, undefined, or `{ value, formula, format,
 * error }`, in which `format` is a code or a built-in id, and `formula` is its text or its whole element. `inWorkbook`
 * is XML to follow the list of sheets, and `parts` adds or replaces whole parts.
 */
export function workbook(sheets, { date1904 = false, inWorkbook = "", parts = {} } = {}) {
  const [strings, formats] = [new Map(), new Map([[0, 0]])];
  const indexIn = (map, item) => map.get(item) ?? map.set(item, map.size).get(item);
  const cellXml = (cell, name) => {
    const { value, formula, format, error } = typeof cell === "object" ? cell : { value: cell };
    const isShared = typeof value === "string" && formula === undefined;
    const type = error ? "e" : isShared ? "s" : { string: "str", boolean: "b" }[typeof value];
    const stored = error ?? (isShared ? indexIn(strings, value) : typeof value === "boolean" ? Number(value) : value);
    const f = formula === undefined ? "" : formula.startsWith("<") ? formula : `<f>${escaped(formula)}</f>`;
    const v = stored === undefined ? "" : `<v>${escaped(String(stored))}</v>`;
    const style = format === undefined ? "" : ` s="${indexIn(formats, format)}"`;
    return `<c r="${name}"${style}${type ? ` t="${type}"` : ""}>${f}${v}</c>`;
  };
  const rowXml = (cells, i) => {
    const written = cells.flatMap((cell, at) => (cell === undefined ? [] : cellXml(cell, lettersOf(at) + (i + 1))));
    return written.length > 0 ? `<row r="${i + 1}">${written.join("")}</row>` : "";
  };
  const all = Object.entries(sheets).map(([name, sheet], i) => {
    const { rows, state = "visible", merged = [], after = "" } = Array.isArray(sheet) ? { rows: sheet } : sheet;
    const merges = merged.map((ref) => `<mergeCell ref="${ref}"/>`).join("");
    const width = rows.reduce((most, cells) => Math.max(most, cells.length), 1);
    const xml =
      `<worksheet xmlns="${MAIN}" xmlns:r="${OFFICE}">` +
      `<dimension ref="A1:${lettersOf(width - 1)}${rows.length || 1}"/>` +
      `<sheetData>${rows.map(rowXml).join("")}</sheetData>` +
      `${merges && `<mergeCells count="${merged.length}">${merges}</mergeCells>`}${after}</worksheet>`;
    const listed = `<sheet name="${escaped(name)}" sheetId="${i + 1}" state="${state}" r:id="r${i}"/>`;
    return { type: "worksheet", target: `worksheets/sheet${i + 1}.xml`, xml, listed };
  });
  const related = [
    ...all,
    { type: "sharedStrings", target: "sharedStrings.xml", xml: stringsXml([...strings.keys()]) },
    { type: "styles", target: "styles.xml", xml: stylesXml([...formats.keys()]) },
  ];
  const typed = [{ type: "sheet.main", target: "workbook.xml" }, ...related].map(
    ({ type, target }) => `<Override PartName="/xl/${target}" ContentType="${CONTENT}.${type}+xml"/>`,
  );
  return zipped({
    "[Content_Types].xml":
      `<Types xmlns="${PACKAGE}/content-types">` +
      `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
      `<Default Extension="xml" ContentType="application/xml"/>${typed.join("")}</Types>`,
    "_rels/.rels": relationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml":
      `<workbook xmlns="${MAIN}" xmlns:r="${OFFICE}"><workbookPr date1904="${Number(date1904)}"/>` +
      `<sheets>${all.map(({ listed }) => listed).join("")}</sheets>${inWorkbook}</workbook>`,
    "xl/_rels/workbook.xml.rels": relationships(related.map(({ type, target }) => [type, target])),
    ...Object.fromEntries(related.map(({ target, xml }) => [`xl/${target}`, xml])),
    ...parts,
  });
}

function stringsXml(strings) {
  const coded = (letter) => `_x${letter.charCodeAt(0).toString(16).padStart(4, "0")}_`;
  const items = strings.map((text) => {
    const content = escaped(text.replace(/_(?=x[\da-f]{4})|[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/giu, coded));
    return `<si><t${text === text.trim() ? "" : ' xml:space="preserve"'}>${content}</t></si>`;
  });
  return `<sst xmlns="${MAIN}">${items.join("")}</sst>`;
}

function stylesXml(formats) {
  const idOf = (format, i) => (typeof format === "number" ? format : 164 + i);
  const codes = formats.flatMap((format, i) =>
    typeof format === "number" ? [] : `<numFmt numFmtId="${idOf(format, i)}" formatCode="${escaped(format)}"/>`,
  );
  const styles = formats.map((format, i) => `<xf numFmtId="${idOf(format, i)}" xfId="0" applyNumberFormat="1"/>`);
  return (
    `<styleSheet xmlns="${MAIN}"><numFmts>${codes.join("")}</numFmts><fonts><font/></fonts><fills><fill/></fills>` +
    `<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>${styles.join("")}</cellXfs></styleSheet>`
  );
}

/** Zips parts, which are text or bytes. A part that is undefined is left out. */
export function zipped(parts) {
  const entries = Object.entries(parts).flatMap(([name, content]) =>
    content === undefined ? [] : [[name, typeof content === "string" ? strToU8(content) : content]],
  );
  return zipSync(Object.fromEntries(entries), { level: 1, mtime: new Date(2020, 0, 1) });
}

/** Returns the text of each of a workbook's parts. */
export function partsOf(bytes) {
  return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, content]) => [name, strFromU8(content)]));
}
