// Writes the hover of a word in a data file: what the schema says, the value after inheritance, and what it names.
import { positionOf } from "../../../diagnostics/diagnostic.js";
import { formatLine } from "../../../diagnostics/print.js";
import type { Project } from "../../../repo/project.js";
import { describeType } from "../../../runtime/format/bytecode/types.js";
import { isMembers } from "../../../runtime/format/data/members.js";
import { describePath, type Path, toPointer, valueAt } from "../../../runtime/format/data/paths.js";
import { Patch } from "../../../schema/bind/patch.js";
import { INVALID } from "../../../schema/path-diagnostic.js";
import { type AssetEntry, addressOf } from "../../find.js";
import { traceForTool } from "../../origins.js";
import { describeField } from "../field-help.js";
import type { Hover } from "../text-service.js";
import type { BoundField } from "./bindings.js";
import { brief, describeOrigin, typeNameOf } from "./descriptions.js";
import { memberOf } from "./schema-targets.js";
import { scriptVariableOf, targetOfWord } from "./targets.js";
import { listedOffers } from "./value-offers.js";
import type { BoundWord, RecordWord } from "./words.js";

type Parts = Hover["parts"];

/** A hover shows this many of an asset's fields. */
const MAX_SHOWN_FIELDS = 8;

export function hoverOfWord(word: RecordWord): Hover | undefined {
  const { project } = word.record;
  const target = targetOfWord(word);
  const ofTarget =
    target?.kind === "asset" ? assetParts(project, target.asset) : target?.kind === "file" ? [code(target.file)] : [];
  const parts = word.kind === "name" || word.kind === "scalar" ? fieldParts(word, ofTarget) : ofTarget;
  return parts.length > 0 ? { range: word.range, parts } : undefined;
}

/** On a reference, its target matters most. */
function fieldParts(word: RecordWord & BoundWord, ofTarget: Parts): Parts {
  const ofSchema = schemaParts(word.record.project, word);
  const isLink = word.kind === "scalar" && ofTarget.length > 0;
  return isLink ? [...ofTarget, ...ofSchema] : [...ofSchema, ...valueParts(word), ...ofTarget];
}

function code(text: string) {
  return { text, isCode: true };
}

function sentences(all: readonly (string | false | undefined)[]): Parts {
  return all.flatMap((text) => (text ? { text } : []));
}

function fieldOf(word: BoundWord): BoundField | undefined {
  return word.kind === "name" ? word.field : word.bound.bindings.fieldOf(word.scalar);
}

export function schemaParts(project: Project, word: BoundWord): Parts {
  const { bound } = word;
  const field = fieldOf(word);
  if (!field) return [];
  const name = describePath([...field.owner.path, field.name]).replace(/\[\d+\]/g, "[]");
  const variable = scriptVariableOf(project, bound, field);
  if (variable) return [code(`${name}: ${describeType(variable.type)}`), ...sentences([variable.comment])];
  const owner = bound.shapeOf(field.owner).object;
  const shape = owner?.member(field.name) ?? field.shape;
  const own = word.kind === "scalar" ? bound.shapeOf(word.scalar) : shape;
  const member = word.kind === "scalar" ? memberOf(word.scalar, own) : undefined;
  const ofMember = member === undefined ? undefined : listedOffers(own).find(({ value }) => value === member)?.help;
  const isItem = word.kind === "scalar" && typeof word.scalar.path.at(-1) === "number";
  return [
    code(`${name}: ${typeNameOf(shape)}`),
    ...sentences([
      ofMember,
      ...new Set([...describeField(shape), ...(isItem ? describeField(own) : [])]),
      owner?.fields.get(field.name)?.required && "It is required.",
      shape.keyword("deprecated") === true && "It is deprecated.",
    ]),
  ];
}

/** Returns the field's value in the asset and who gave it. A column's name belongs to no one record, and has none. */
function valueParts(word: RecordWord & BoundWord): Parts {
  const { bound, record } = word;
  const field = fieldOf(word);
  const outer = field && bound.pathOf(field.owner);
  const isColumn = word.kind === "name" && record.traced.node.kind === "object" && !!record.traced.node.keyName;
  if (!field || !outer || isColumn) return [];
  const path: Path = [...outer, field.name];
  const { asset, project } = record;
  const traced = asset && traceForTool(project, asset);
  const origin = traced?.origins[toPointer(path)];
  const own = bound.valueAt(path);
  if (own === undefined || own === INVALID || own instanceof Patch) return [];
  const value = origin ? valueAt(traced?.value, path) : own;
  const isOnlyWritten = origin?.kind === "own" && origin.file === record.file && !origin.operator && !origin.overrides;
  const history = origin && !isOnlyWritten ? describeOrigin(origin, value, bound.inheritedAt(path)) : [];
  return [code(`= ${brief(value, 400)}`), ...sentences(history)];
}

function assetParts(project: Project, asset: AssetEntry): Parts {
  const { type, entry } = asset;
  const value = project.assets.finishedValue(type, entry);
  const fields = isMembers(value) ? Object.entries(value) : [];
  const lines = fields.slice(0, MAX_SHOWN_FIELDS).map(([name, inner]) => `${name}: ${brief(inner)}`);
  const more = fields.length > MAX_SHOWN_FIELDS ? [`… and ${fields.length - MAX_SHOWN_FIELDS} more`] : [];
  const place = formatLine(positionOf(project.assets.keyRangeOf(type, entry)));
  return [
    code(addressOf(asset)),
    { text: `${entry.isAbstract ? "A template, at" : "At"} ${place}` },
    ...(lines.length > 0 ? [code([...lines, ...more].join("\n"))] : []),
  ];
}
