// Reads each sheet of a table for `init`. Its rows cannot be put together as records until the key's column is known,
// so unlike in other files, the key is chosen here.
import { type Diagnostic, error, isError, type Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Format } from "../../formats/format.js";
import { findConflicts } from "../../formats/read.js";
import type { TableOptions } from "../../formats/read-options.js";
import { columnOf } from "../../formats/table/columns.js";
import type { Cell, Grid, Sheet } from "../../formats/table/grid.js";
import { guessOptions, type SheetGuess } from "../../formats/table/guess.js";
import { filledCell, isComment, isFilled } from "../../formats/table/header.js";
import { readTables, type TableDocument } from "../../formats/table/read.js";
import { maxBy } from "./collect.js";
import { areMostlyDistinct, couldBeKey, keyNameScore } from "./keys.js";

/** One sheet, with the options under which it was read. */
export interface SheetReading extends Pick<SheetGuess, "options" | "nameless"> {
  readonly document: TableDocument;
  readonly name: string | undefined;
  /** The number of the file's sheets that a source takes if it names none. */
  readonly sheetCount: number;
  readonly key: string;
  /** The columns' names, in lower case. */
  readonly columns: readonly string[];
}

/** Reports an error for each sheet that holds rows and gives no reading, or else for the file. */
export function readSheets(source: SourceText, format: Format, report: Report): SheetReading[] {
  const diagnostics: Diagnostic[] = [];
  const grid = format.readGrid?.(source, (each) => diagnostics.push(each), {});
  const [fault] = [...findConflicts(source, diagnostics.some(isError)), ...diagnostics].filter(isError);
  if (fault) report(fault);
  if (fault || !grid) return [];
  const sheets = grid.sheets.filter(
    ({ isHidden, rows }) => !isHidden && rows.some(({ cells }) => cells.some(isFilled)),
  );
  return sheets.flatMap((sheet) => {
    const reading = readSheet(source, grid, sheet, report);
    return reading ? { ...reading, name: sheet.name, sheetCount: sheets.length } : [];
  });
}

function readSheet(source: SourceText, grid: Grid, sheet: Sheet, report: Report) {
  const guess = guessOptions(grid, sheet);
  if (!guess || guess.rows.length === 0) return undefined;
  const table: TableOptions = Object.fromEntries(
    Object.entries(guess.options).map(([name, each]) => [name, each?.value]),
  );
  const key = chooseKey(guess, table);
  if (key === undefined) {
    const where = sheet.name === undefined ? "" : ` of the sheet ${quote(sheet.name)}`;
    report(error("missing-key", guess.header.cells.find(isFilled) as Cell, `no column tells the rows${where} apart`));
    return undefined;
  }
  // In a text file, a row that is longer than the header has more likely lost a pair of quotes than gained a note.
  const isLonger =
    sheet.name === undefined &&
    guess.rows.some(({ cells }) => cells.findLastIndex(isFilled) >= guess.header.cells.length);
  const nameless = isLonger ? undefined : guess.nameless;
  const errors: Diagnostic[] = [];
  const options = { key, table, ignore: nameless && [""] };
  const document = readTables(
    { ...grid, sheets: [sheet] },
    source,
    (each) => isError(each) && errors.push(each),
    options,
  );
  if (errors[0]) report(errors[0]);
  const columns = document.tables[0]?.columns.map(({ name }) => name.toLowerCase()) ?? [];
  return errors[0] ? undefined : { document, key, columns, options: guess.options, nameless };
}

/**
 * Returns the name of the likeliest column whose values differ. It may have empty cells, for rows that add to the record
 * above, only if its name or its place speaks for it.
 */
function chooseKey({ header, rows }: SheetGuess, table: TableOptions): string | undefined {
  const named = header.cells.flatMap((cell, index) =>
    isFilled(cell) && !isComment(cell, table) ? columnOf(index, cell) : [],
  );
  const plain = named.filter(
    ({ name }) => !/^\$|[.[]|=$/.test(name) && named.filter((each) => each.name === name).length === 1,
  );
  const candidates = plain.flatMap(({ index, name }, place) => {
    const cells = rows.map((row) => filledCell(row, index));
    const values = cells.flatMap((cell) => (cell && !cell.isMerged ? cell.text : []));
    const byName = keyNameScore(name.replaceAll(" ", "_"));
    const isFull = cells.every((cell) => cell);
    const mayLead = place === 0 || byName >= 4;
    const isPossible = cells[0] && (isFull || mayLead) && values.every(couldBeKey);
    // An `id` that repeats by a slip or two is still the key, and the build will point at those.
    const isDistinct = areMostlyDistinct(values) || (byName >= 4 && new Set(values).size >= 0.9 * values.length);
    const isLikely = byName > 0 || place === 0 || values.every((value) => /^\p{L}[\p{L}\d_-]*$/u.test(value));
    return isPossible && isDistinct && isLikely
      ? { name, score: byName + (place === 0 ? 2 : 0) + Number(isFull) / 4 }
      : [];
  });
  return (candidates.find(({ name }) => keyNameScore(name) >= 4) ?? maxBy(candidates, ({ score }) => score))?.name;
}
