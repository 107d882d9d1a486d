import type { TabularType } from "../../analysis/export/assets.js";
import { isSame } from "../../repo/equality.js";
import { Merger } from "../../repo/inherit/merge.js";
import { inherit } from "../../repo/inherit/resolver.js";
import type { Project } from "../../repo/project.js";
import type { SourceRecord } from "../../repo/sources/read-source.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import type { SchemaCheckResult } from "../../schema/schemas.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { parentsOf } from "../open-record.js";

/** Returns the value of an asset that has these parents, and writes nothing itself. */
export function inheritedBy(project: Project, { name, schema }: TabularType, parents: readonly string[]): unknown {
  const blank = { value: {}, isAbstract: true, mergeShape: schema.mergeShape };
  return inherit(blank as SourceRecord, parentsOf(project, name, parents)).value;
}

/**
 * Returns what a new asset must write to have its row's values, and the value that it then has. A row is often a copy
 * of another, so what it would inherit or get as a default is left out.
 */
export function newAssetOf({ schema, shape }: TabularType, wanted: unknown, inherited: unknown) {
  const [whole, least] = [false, true].map((dropsDefaults) => {
    const own = without(wanted, inherited, shape, dropsDefaults);
    const result = new Merger(() => {}, undefined).merge(inherited, own, false);
    return { own, result, checked: schema.check(result, true) };
  }) as [NewAsset, NewAsset];
  // A default may hold in only one branch of the schema, and does not satisfy `required`.
  const isAlike = least.checked.pathDiagnostics.length <= whole.checked.pathDiagnostics.length;
  return isAlike && isSame(least.checked.value, whole.checked.value) ? least : whole;
}

interface NewAsset {
  readonly own: unknown;
  readonly result: unknown;
  readonly checked: SchemaCheckResult;
}

function without(wanted: unknown, inherited: unknown, shape: Shape, dropsDefaults: boolean): unknown {
  if (!isMembers(wanted)) return wanted;
  const members = Object.entries(wanted).flatMap(([name, member]) => {
    const [theirs, inner] = [childOf(inherited, name), innerShape(shape, wanted, name)];
    if (isSame(member, theirs === undefined && dropsDefaults ? inner.keyword("default") : theirs)) return [];
    return [[name, without(member, theirs, inner, dropsDefaults)]];
  });
  return Object.fromEntries(members);
}
