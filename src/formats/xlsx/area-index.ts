// Finds the areas of a sheet that hold a cell, without trying them all. A sheet may have a formula in every row, and an
// edit may make each of them stale in turn.
import { type CellArea, cellArea, enclosing, overlap } from "./areas.js";

interface IndexedArea<T> {
  readonly area: CellArea;
  readonly items: T[];
}

interface Block<T> {
  /** An area around all of the block's, which rules most cells out at once. */
  bounds: CellArea;
  areas: IndexedArea<T>[];
}

/** The sheet is divided into blocks whose sides are powers of two. `blocks` has those that some area touches. */
interface Division<T> {
  readonly rowBits: number;
  readonly columnBits: number;
  readonly blocks: Map<number, Block<T>>;
}

/** An area is listed in the smallest blocks that are as large as it is, and so in at most four of them. */
export class AreaIndex<T> {
  private readonly byName = new Map<string, IndexedArea<T>>();
  private readonly divisions: Division<T>[] = [];

  add(area: CellArea, item: T): void {
    const { top, left, bottom, right } = area;
    const name = `${top} ${left} ${bottom} ${right}`;
    if (this.byName.get(name)?.items.push(item)) return;
    const indexed = { area, items: [item] };
    this.byName.set(name, indexed);
    const division = this.divisionOf(32 - Math.clz32(bottom - top), 32 - Math.clz32(right - left));
    const corners = [top, bottom].flatMap((row) => [left, right].map((column) => keyOf(division, row, column)));
    for (const key of new Set(corners)) {
      const block = division.blocks.get(key) ?? { bounds: area, areas: [] };
      block.bounds = enclosing(block.bounds, area);
      block.areas.push(indexed);
      division.blocks.set(key, block);
    }
  }

  /** Returns the items of the areas that hold a cell, and removes them. */
  take(row: number, column: number): T[] {
    const cell = cellArea(row, column);
    const taken: T[][] = [];
    for (const division of this.divisions) {
      const block = division.blocks.get(keyOf(division, row, column));
      if (!block || !overlap(block.bounds, cell)) continue;
      for (const { area, items } of block.areas) if (overlap(area, cell)) taken.push(items.splice(0));
      block.areas = block.areas.filter(({ items }) => items.length > 0);
      if (block.areas.length > 0) block.bounds = block.areas.map(({ area }) => area).reduce(enclosing);
    }
    return taken.flat();
  }

  private divisionOf(rowBits: number, columnBits: number): Division<T> {
    const known = this.divisions.find((each) => each.rowBits === rowBits && each.columnBits === columnBits);
    if (!known) this.divisions.push({ rowBits, columnBits, blocks: new Map() });
    return known ?? (this.divisions.at(-1) as Division<T>);
  }
}

function keyOf({ rowBits, columnBits }: Division<unknown>, row: number, column: number): number {
  return (column >> columnBits) * 2 ** 22 + (row >> rowBits);
}
