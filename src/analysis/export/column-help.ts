// Works out what a workbook offers in each column: the schema's help, and a menu of the values that fit.
import { either } from "../../diagnostics/phrases.js";
import { readDecimal } from "../../formats/decimal.js";
import { toJson } from "../../formats/json/write.js";
import type { CellMenu, ExportedColumn } from "../../formats/spreadsheet.js";
import type { Project } from "../../repo/project.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { referencedTypesOf } from "../../schema/node.js";
import { describeTypes } from "../../schema/path-diagnostic.js";
import type { Shape } from "../../schema/shape/shape.js";
import { allows, cellOf } from "./cell-values.js";
import type { ValueColumn } from "./columns.js";

export const KEY_HELP =
  "The asset's key. A row with a new key makes a new asset, and a deleted row deletes nothing.\n" +
  "Blue italics are inherited, and grey italics are defaults. Type over one to change it. Empty a cell to inherit again.";
export const PARENTS_HELP = "The assets or templates that this one inherits from, with commas between. Later ones win.";
const OUTER_HELP = "This shows [], {} or null where the value has nothing to put in its other columns.";

const LIMITS = { minimum: "at least", exclusiveMinimum: "above", maximum: "at most", exclusiveMaximum: "below" };

export function describeColumn(project: Project, { shape, isOuter }: ValueColumn): Omit<ExportedColumn, "header"> {
  if (isOuter) return { isText: true, help: OUTER_HELP };
  // A 64-bit integer that is typed in a column of numbers would lose its last digits.
  const isText = shape.number?.endsWith("64") || !(allows(shape, "number") || allows(shape, "boolean"));
  return { isText, help: helpOf(shape), menu: menuOf(project, shape) };
}

function helpOf(shape: Shape): string | undefined {
  const ui = shape.keyword("x-ui");
  const fallback = shape.keyword("default");
  const limits = Object.entries(shape.alternatives.length === 1 ? LIMITS : {}).flatMap(([keyword, words]) =>
    shape.keyword(keyword) === undefined ? [] : `${words} ${shape.keyword(keyword)}`,
  );
  const facts = [kindOf(shape), isMembers(ui) && ui.unit && `in ${ui.unit}`, ...limits].filter(Boolean).join(", ");
  const lines = [
    shape.keyword("title"),
    shape.keyword("description"),
    facts && `${facts[0]?.toUpperCase()}${facts.slice(1)}.`,
    fallback !== undefined && `The default is ${toJson(fallback, "")}.`,
  ];
  return lines.filter(Boolean).join("\n") || undefined;
}

function kindOf(shape: Shape): string {
  const targets = targetsOf(shape);
  if (targets.length > 0) return `the key of any ${either(targets)}`;
  const types = describeTypes(
    shape.types.map((type) => (type === "number" && isIntegerType(shape.number) ? "integer" : type)),
  );
  const isSplit = shape.types.length === 1 && shape.list && !shape.item(0).object && !shape.item(0).list;
  if (isSplit) return `${types}, with ${JSON.stringify(shape.separator ?? ",")} between its items`;
  return shape.object || shape.list ? `${types}, as JSON` : types;
}

function targetsOf({ alternatives }: Shape): string[] {
  return [...new Set(alternatives.flatMap(({ nodes }) => referencedTypesOf(nodes)))];
}

/** A menu of references is open, since the asset may be a new row, or be named in another way. */
function menuOf(project: Project, shape: Shape): CellMenu | undefined {
  const listed = shape.alternatives.map(
    ({ values, types }) =>
      values ?? (types?.every((type) => type === "boolean" || type === "null") ? constantsOf(types) : undefined),
  );
  const keys = targetsOf(shape).flatMap((type) => project.catalogs.get(type)?.assetKeys() ?? []);
  const asValue = (key: string) => (allows(shape, "string") || !/^-?\d+$/.test(key) ? key : readDecimal(key));
  const values = new Set([...listed.flatMap((each) => each ?? []), ...keys.sort(compareUtf8).map(asValue)]);
  const choices = [...values].flatMap((value) => cellOf(value, shape, true) ?? []);
  const isClosed = listed.every((each) => each !== undefined);
  return choices.length > Number(values.has(null)) ? { choices, isClosed } : undefined;
}

function constantsOf(types: readonly string[]): unknown[] {
  return types.flatMap((type) => (type === "null" ? [null] : [true, false]));
}
