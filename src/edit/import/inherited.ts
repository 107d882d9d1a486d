import type { TabularType } from "../../analysis/export/assets.js";
import { isSame } from "../../repo/equality.js";
import { Merger } from "../../repo/inherit/merge.js";
import { inherit } from "../../repo/inherit/resolver.js";
import type { Project } from "../../repo/project.js";
import type { SourceRecord } from "../../repo/sources/read-source.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import type { Schema, SchemaCheckResult } from "../../schema/schemas.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { parentsOf } from "../open-record.js";

/** Returns the value of an asset that has these parents, and writes nothing itself. */
export function inheritedBy(project: Project, { name, schema }: TabularType, parents: readonly string[]): unknown {
  const blank = { value: {}, isAbstract: true, mergeShape: schema.mergeShape };
  return inherit(blank as SourceRecord, parentsOf(project, name, parents)).value;
}

/**
 * Returns what a new asset must write to have its row's values, and the check of the value that it then has. A row is often a copy
 * of another, so what it would inherit or get as a default is left out.
 */
export function newAssetOf({ schema, shape }: TabularType, wanted: unknown, inherited: unknown) {
  const resolve = (own: unknown) => new Merger(() => {}, undefined).merge(inherited, own, false);
  const whole = without(wanted, inherited);
  const own = leanest(schema, whole, withoutDefaults(whole, shape, inherited), resolve);
  return { own, checked: schema.check(resolve(own), true) };
}

/**
 * Returns the `lean` value if that gives the same asset as the `whole` one. It may not, since a default may hold in
 * only one branch of the schema, and does not satisfy `required`.
 */
export function leanest(schema: Schema, whole: unknown, lean: unknown, assetWith: (part: unknown) => unknown): unknown {
  if (isSame(whole, lean)) return whole;
  const [full, least] = [whole, lean].map((part) => schema.check(assetWith(part), true)) as [
    SchemaCheckResult,
    SchemaCheckResult,
  ];
  return least.pathDiagnostics.length <= full.pathDiagnostics.length && isSame(least.value, full.value) ? lean : whole;
}

/** Leaves out each member that equals its default, unless it hides an `inherited` value. */
export function withoutDefaults(value: unknown, shape: Shape, inherited?: unknown): unknown {
  if (Array.isArray(value)) return inherited ? value : value.map((item, i) => withoutDefaults(item, shape.item(i)));
  if (!isMembers(value)) return value;
  const members = Object.entries(value).flatMap(([name, member]) => {
    const [theirs, inner] = [childOf(inherited, name), innerShape(shape, value, name)];
    const isDefault = theirs === undefined && isSame(member, inner.keyword("default"));
    return isDefault ? [] : [[name, withoutDefaults(member, inner, theirs)]];
  });
  return Object.fromEntries(members);
}

function without(wanted: unknown, inherited: unknown): unknown {
  if (!isMembers(wanted)) return wanted;
  const differing = Object.entries(wanted).filter(([name, member]) => !isSame(member, childOf(inherited, name)));
  return Object.fromEntries(differing.map(([name, member]) => [name, without(member, childOf(inherited, name))]));
}
