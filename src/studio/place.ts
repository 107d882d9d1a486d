// Names the place of a value or a diagnostic, as the command line does: by its line, or in a workbook by its cell.
import type { Origin } from "../runtime/format/data/origin.js";

export function placeOf({ file, line, sheet, cell }: Pick<Origin, "file" | "line" | "sheet" | "cell">): string {
  if (sheet === undefined) return `${file}:${line}`;
  return `${file} ${/^\p{L}[\p{L}\d_]*$/u.test(sheet) ? sheet : `'${sheet.replaceAll("'", "''")}'`}!${cell}`;
}
