// Writes and reads the two cells of a row that are no part of the asset's value: its key, and its parents.
import { isShortInteger } from "../../formats/retyping.js";
import type { NewCell } from "../../formats/table/grid.js";
import { asKey } from "../../repo/sources/directives.js";
import type { Shape, Shapes } from "../../schema/shape/shape.js";
import { cellOf, readCell, UnreadableCell } from "./cell-values.js";

export class KeyCells {
  private readonly text: Shape;
  private readonly list: Shape;

  constructor(shapes: Shapes) {
    const shapeOf = (type: "string" | "array") =>
      shapes.ofAlternatives([{ nodes: [], types: [type], whole: false, values: undefined }]);
    [this.text, this.list] = [shapeOf("string"), shapeOf("array")];
  }

  /** A key such as 12 is a number in a workbook, so that it sorts as one. */
  ofKey(key: string, isWorkbook: boolean): NewCell {
    return isShortInteger(key) ? { text: key, stored: "number" } : (cellOf(key, this.text, isWorkbook) as NewCell);
  }

  readKey(text: string): string | undefined {
    return (readCell(text, this.text) as string | undefined)?.normalize("NFC");
  }

  ofParents(parents: readonly string[], isWorkbook: boolean): NewCell | undefined {
    const names = parents.map((name) => (isShortInteger(name) ? Number(name) : name));
    return names.length > 0 ? cellOf(names, this.list, isWorkbook) : undefined;
  }

  readParents(text: string): string[] | UnreadableCell {
    const read = readCell(text, this.list) ?? [];
    if (read instanceof UnreadableCell) return read;
    const keys = [read].flat().map(asKey);
    return keys.every((key) => key !== undefined) ? keys : new UnreadableCell("must be a key, or a list of keys");
  }
}
