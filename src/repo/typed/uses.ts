// Finds where a record names other assets: as its parents, and in `x-ref` fields.
import { positionOf } from "../../diagnostics/diagnostic.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { Patch } from "../../schema/bind/patch.js";
import { rangeOfValue, type TracedValue } from "../../schema/bind/source-map.js";
import type { Schema } from "../../schema/schemas.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import type { KeyUse } from "../asset-kind.js";
import type { Assets } from "../assets.js";
import type { Catalog, RecordEntry, Reference } from "../catalog.js";
import { referenceOf } from "../choose-links.js";
import type { Lineage } from "../inherit/lineage.js";

export function keysUsedBy(assets: Assets, type: string, entry: RecordEntry): KeyUse[] {
  const lineage = assets.lineage(type, true);
  const record = lineage.record(entry);
  const asset = assets.located(type, entry);
  const uses = (record?.parents ?? []).map(({ key, node }): KeyUse => {
    const site = { node, members: [], splitFrom: node.kind === "text" && node.syntax === "item" ? node : undefined };
    return { reference: [key, type], isParent: true, path: [], place: node, site, atName: false };
  });
  const add = (reference: Reference, path: Path, site: TracedValue, atName: boolean) => {
    uses.push({ reference, isParent: false, path, place: rangeOfValue(site, atName), site, atName });
  };
  for (const link of asset?.checked?.links.filter(({ targets }) => targets) ?? []) {
    const { origin, path, atName } = link;
    if (origin)
      uses.push({
        reference: referenceOf(link),
        isParent: false,
        path,
        place: origin.node.rangeOf("default"),
        site: undefined,
        atName,
      });
    else
      add(
        referenceOf(link),
        path,
        assets.sourceMap.along(asset?.value, path).at(-1) ?? (record?.site as TracedValue),
        atName,
      );
  }

  const { schema } = lineage.type;
  const addIfKey = (key: unknown, shape: Shape, path: Path, site: TracedValue, atName: boolean) => {
    const { targets, choice } = schema?.linkSpecOf(shape, key) ?? {};
    const reference: Reference = [String(key).normalize("NFC"), ...(targets ?? [])];
    if (targets && (!choice || assets.links.typeOf(reference))) add(reference, path, site, atName);
  };

  // Validation finds an asset's references. It never sees a template, or what an operator or an overlay takes away.
  const walk = (own: unknown, shape: Shape, path: Path, site: TracedValue, isSeen: boolean, whole: unknown) => {
    if (own instanceof Patch) {
      for (const { operator, operand, site: at } of own.steps) {
        const inner = shape.list && !Array.isArray(operand) && operator !== undefined ? shape.item(0) : shape;
        if (operator !== "unset") walk(operand, inner, path, at, isSeen && operator !== "remove", whole);
      }
    } else if (typeof own === "object" && own !== null) {
      const value = isMembers(whole) ? whole : own;
      // Only a finished value tells its branch, since an heir may complete a template in any way.
      const fitting =
        asset?.checked && schema && value === whole && !record?.hasPatchesInLists
          ? schema.narrowToValue(shape, value)
          : shape;
      const nameSchemas = fitting.alternatives.map(({ nodes }) => nodes.flatMap((node) => node.propertyNames ?? []));
      const ofNames = isMembers(own) && shape.shapes.of(nameSchemas);
      for (const [name, member] of Object.entries(own)) {
        const step = Array.isArray(own) ? Number(name) : name;
        const at = assets.sourceMap.get(own, step) ?? site;
        if (ofNames && (!isSeen || childOf(whole, name) === undefined))
          addIfKey(name, ofNames, [...path, step], at, true);
        walk(
          member,
          innerShape(fitting, value, step),
          [...path, step],
          at,
          isSeen,
          Array.isArray(own) ? member : childOf(whole, step),
        );
      }
    } else if (!isSeen && ["string", "number", "bigint"].includes(typeof own)) {
      addIfKey(own, shape, path, site, false);
    }
  };
  const isPatched = lineage.layersOf(entry).length > 0;
  if (record) walk(record.value, lineage.type.shape, [], record.site, !!asset?.checked && !isPatched, asset?.value);
  const idOf = ({ place, reference }: KeyUse) => JSON.stringify([positionOf(place), reference]);
  return isPatched ? [...new Map(uses.map((use) => [idOf(use), use])).values()] : uses;
}

export function possibleUsers(lineage: Lineage, catalog: Catalog, type: string, key: string): RecordEntry[] {
  const refers = refersTo(lineage.type.schema, type);
  return [...catalog.records()].filter((entry) => {
    if (lineage.type.name === type && entry.parents.includes(key)) return true;
    if (!refers) return false;
    if (entry.references.some(([each]) => each === key)) return true;
    // The catalog has the references of finished assets only. A template's, and those that an operator or an overlay takes away, are in the text alone.
    const mayHaveMore = entry.isAbstract || entry.parents.length > 0 || catalog.claimsOf(entry.key).length !== 1;
    return mayHaveMore && mentions(lineage.record(entry)?.value, key);
  });
}

export function refersTo(schema: Schema | undefined, type: string): boolean {
  return !!schema?.setsVariables || !!schema?.nodes.some((node) => [node.keywords["x-ref"]].flat().includes(type));
}

function mentions(value: unknown, key: string): boolean {
  if (value instanceof Patch) return value.steps.some(({ operand }) => mentions(operand, key));
  if (typeof value !== "object" || value === null) return String(value).normalize("NFC") === key;
  return Object.entries(value).some(([name, member]) => name.normalize("NFC") === key || mentions(member, key));
}
