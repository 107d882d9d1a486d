// Writes the styles of an exported workbook, and says which of them a cell has.
import type { ExportedCell } from "../spreadsheet.js";

const font = (more: string) => `<font>${more}<name val="Calibri"/></font>`;
const italic = (colour: string) => font(`<i/><sz val="11"/><color rgb="FF${colour}"/>`);
/** The first three fonts are those of a value that the asset writes, an inherited one and a default. */
const FONTS = [font('<sz val="11"/>'), italic("2F6DB5"), italic("808080"), font('<b/><sz val="11"/>')];
const FONT_OF_ORIGIN = { inherited: 1, default: 2 };
/** A workbook must start with these two fills, whether it uses them or not. */
const RESERVED_FILLS = ["none", "gray125"].map((type) => `<fill><patternFill patternType="${type}"/></fill>`);
const HEADER_FILL = '<fill><patternFill patternType="solid"><fgColor rgb="FFE7EBF0"/></patternFill></fill>';
/** These are the numbers of two built-in formats. With the second, whatever is typed in a cell stays text. */
const [GENERAL, TEXT] = [0, 49];

const styleXml = (format: number, fontIndex: number, fill = 0) =>
  `<xf numFmtId="${format}" fontId="${fontIndex}" fillId="${fill}" borderId="0" xfId="0" ` +
  'applyNumberFormat="1" applyFont="1" applyFill="1"/>';
const CELL_STYLES = [0, 1, 2].flatMap((fontIndex) => [GENERAL, TEXT].map((format) => styleXml(format, fontIndex)));

export const HEADER_STYLE = CELL_STYLES.length;

export function styleOf(isText: boolean, origin?: ExportedCell["origin"]): number {
  return 2 * (origin ? FONT_OF_ORIGIN[origin] : 0) + Number(isText);
}

/** Returns an element with the `count` of its children, or nothing if it has none. */
export function listXml(name: string, children: readonly string[]): string {
  return children.length > 0 ? `<${name} count="${children.length}">${children.join("")}</${name}>` : "";
}

export const STYLES_CONTENT = [
  listXml("fonts", FONTS),
  listXml("fills", [...RESERVED_FILLS, HEADER_FILL]),
  listXml("borders", ["<border><left/><right/><top/><bottom/><diagonal/></border>"]),
  listXml("cellStyleXfs", ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
  listXml("cellXfs", [...CELL_STYLES, styleXml(TEXT, FONTS.length - 1, RESERVED_FILLS.length)]),
  listXml("cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
].join("");
