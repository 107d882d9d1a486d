// Finds the character that divides a CSV file's cells. Excel writes `;` in countries that have a decimal comma.
import type { SourceText } from "../../diagnostics/source-text.js";
import type { ReadOptions } from "../read-options.js";
import { isSameName } from "../table/columns.js";
import type { Row } from "../table/grid.js";
import { isComment, isFilled, SAMPLED_ROWS } from "../table/header.js";
import { RowScanner } from "./scan.js";

/** Where two do equally well, the earlier wins, since it is the less likely to be part of a name. */
const SEPARATORS = ["\t", ";", ",", "|"];
/** A spreadsheet that takes the line for a row saves it in quotes, or with empty cells after it. */
const SEP_LINE = /^("?)sep=([^\r\n"])\1[,;\t |]*(?:\r\n?|\n|$)/i;

export interface Separation {
  readonly separator: string;
  /** The offset of the first row, which is after the `sep=` line if there is one. */
  readonly start: number;
}

/** `usual` is the separator for a file that nothing divides, and the only one that is tried if it is a tab. */
export function findSeparator(source: SourceText, options: ReadOptions, usual: string): Separation {
  const line = SEP_LINE.exec(source.text);
  if (line) return { separator: line[2] as string, start: line[0].length };
  const stated = options.table?.separator;
  if (stated !== undefined) return { separator: stated, start: 0 };
  let best = { separator: usual, score: [0] };
  for (const separator of usual === "\t" ? [] : SEPARATORS) {
    const score = scoreOf(new RowScanner(source, 0, separator, () => {}).rows(SAMPLED_ROWS), options);
    const difference = score.map((part, i) => part - (best.score[i] ?? 0)).find((part) => part !== 0) ?? 0;
    if (difference > 0) best = { separator, score };
  }
  return { separator: best.separator, start: 0 };
}

/**
 * Says how well a separator cut these rows, by measures in falling order of weight. A header is only known once the
 * cells are, so without a key or a row's number to go by, the right separator is the one that leaves the fewest rows
 * undivided. Divided rows are not counted, since a wrong separator misses quotes and makes a row of each line in a cell.
 */
function scoreOf(all: readonly Row[], { key, table = {} }: ReadOptions): number[] {
  const isDivided = ({ cells }: Row) => cells.length > 1;
  const rows = all.filter(
    ({ number, cells }) =>
      number === table.header || (number > (table.header ?? 0) && !isComment(cells.find(isFilled), table)),
  );
  const header = key === undefined ? undefined : rows.find((row) => isDivided(row) && holds(row, key));
  const divided = rows.filter(isDivided);
  const [first] = divided;
  // In a table of one column, a few cells may hold any sign.
  const isOneColumn = first !== rows[0] && (table.header !== undefined || 2 * divided.length < rows.length);
  if (!first || (!header && (isOneColumn || (key !== undefined && rows.some((row) => holds(row, key)))))) return [0];
  const { length } = (header ?? (divided.at(-1) as Row)).cells;
  const uneven = divided.filter(({ cells }) => cells.length !== length);
  return [header ? 2 : 1, divided.length - rows.length, -uneven.length, length];
}

function holds({ cells }: Row, name: string): boolean {
  return cells.some((cell) => cell && isSameName(cell.text, name));
}
