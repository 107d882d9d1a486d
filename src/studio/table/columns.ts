// Turns a type's fields into the table's columns. Each field of a nested object gets a column of its own.
import { useMemo, useState } from "react";
import { toPointer, valueAt } from "../../runtime/format/data/paths.js";
import type { Model } from "../../runtime/format/model.js";
import type { StudioModule } from "../../server/studio/api.js";
import type { Handle } from "../../tree/handle.js";
import { childSlotTypes, propertyTypeOf, type SlotType, slotTypeOfAsset } from "../../tree/types.js";
import { moduleFor } from "../modules/load.js";

export interface FieldColumn {
  /** The path as a JSON pointer. Unlike the title, it is unique even if a field's name has a dot. */
  readonly name: string;
  readonly path: readonly string[];
  readonly title: string;
  readonly width: number;
  readonly isNumber: boolean;
  readonly description: string | undefined;
}

/** The first column, which shows each asset's key. Its name is no pointer, so no field can have it. */
export const KEY_COLUMN: FieldColumn = {
  name: "key",
  path: [],
  title: "key",
  width: 180,
  isNumber: false,
  description: undefined,
};

const MAX_DEPTH = 4;
const MANY_COLUMNS = 40;
const MOST_COLUMNS = 2000;

/**
 * Returns the columns that match `filter`. The first assets to be shown serve as samples, and the columns then stay
 * fixed while the user scrolls. If there are many columns, those that the samples fill come first.
 */
export function useColumns(
  model: Model | undefined,
  type: string,
  assets: readonly (Handle | undefined)[],
  filter: string,
  modules: readonly StudioModule[],
): FieldColumn[] {
  const [samples, setSamples] = useState<readonly unknown[]>();
  if (!samples && assets.length > 0 && assets.every((asset) => asset)) setSamples(assets.map((asset) => asset?.value));
  return useMemo(() => {
    const words = filter
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const all = model && samples ? columnsOf(model, type, samples, modules) : [];
    const isEmpty = ({ path }: FieldColumn) =>
      Number(all.length > MANY_COLUMNS && !samples?.some((sample) => valueAt(sample, path) !== undefined));
    return all
      .filter(({ title }) => words.length === 0 || words.some((word) => title.toLowerCase().includes(word)))
      .sort((a, b) => isEmpty(a) - isEmpty(b));
  }, [model, type, samples, filter, modules]);
}

/** A map's keys are not part of its type, so the columns of a map are taken from the samples. */
function columnsOf(
  model: Model,
  type: string,
  samples: readonly unknown[],
  modules: readonly StudioModule[],
): FieldColumn[] {
  const columns: FieldColumn[] = [];
  const visit = (
    slotType: SlotType,
    path: readonly string[],
    values: readonly unknown[],
    enclosingTypes: readonly unknown[],
  ) => {
    const { kind } = propertyTypeOf(model, slotType);
    if (slotType.attributes?.["x-method"] === true || columns.length >= MOST_COLUMNS) return;
    // A project's widget edits an object whole, so such an object has one cell.
    const hasWidget = path.length > 0 && moduleFor(modules, "widget", slotType.attributes ?? {});
    const isExpanded =
      !hasWidget &&
      (kind === "object" || kind === "map") &&
      path.length < MAX_DEPTH &&
      !enclosingTypes.includes(slotType.type);
    const members = Object.assign({}, ...values.filter((value) => typeof value === "object"));
    const inner = isExpanded ? childSlotTypes(model, slotType, Object.keys(members).length <= 24 ? members : {}) : [];
    for (const [name, each] of inner)
      visit(
        each,
        [...path, String(name)],
        values.map((value) => Object(value)[name]),
        [...enclosingTypes, slotType.type],
      );
    if (inner.length > 0) return;
    const title = path.join(".") || "value";
    const isNumber = kind === "number" || (kind === "any" && values.some((value) => typeof value === "number"));
    const leastWidth = isNumber || kind === "boolean" ? 84 : kind === "enum" ? 110 : 170;
    const { description } = slotType.attributes ?? {};
    columns.push({
      name: toPointer(path),
      path,
      title,
      isNumber,
      width: Math.max(leastWidth, Math.min(title.length * 7.5 + 36, 280)),
      description: description?.toString(),
    });
  };
  visit(slotTypeOfAsset(model, type), [], samples, []);
  return columns;
}
