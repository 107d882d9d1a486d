// Where assets name each other: as parents, and in `x-ref` fields.

import { type Diagnostic, isError, positionOf, type RangeOrFile } from "../diagnostics/diagnostic.js";
import type { RecordEntry, Reference } from "../repo/catalog.js";
import { referenceOf } from "../repo/choose-links.js";
import type { Project } from "../repo/project.js";
import { readText } from "../repo/sources/read-source.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import { isMembers } from "../runtime/format/data/members.js";
import { childOf, type Path } from "../runtime/format/data/paths.js";
import { Patch } from "../schema/bind/patch.js";
import { rangeOfValue, type TracedValue } from "../schema/bind/source-map.js";
import type { Schema } from "../schema/schemas.js";
import type { Shape } from "../schema/shape/shape.js";
import { innerShape } from "../schema/shape/walk.js";
import type { Found } from "./find.js";

export interface Use {
  readonly user: Found;
  /** The types that it may have, and the key. */
  readonly reference: Reference;
  readonly isParent: boolean;
  readonly path: Path;
  readonly place: RangeOrFile;
  /** Undefined in a script, and if a schema's default gives it. It may be in a parent of the user. */
  readonly site: TracedValue | undefined;
  /** The key is the member's name, and not its value. */
  readonly atName: boolean;
}

export function targetOf(project: Project, { reference, isParent }: Use): Found | undefined {
  const type = isParent ? reference[1] : project.assets.links.typeOf(reference);
  const entry = type === undefined ? undefined : project.catalogs.get(type)?.get(reference[0]);
  return entry && { type: type as string, entry };
}

export function usesBy(project: Project, user: Found): Use[] {
  const { type, entry } = user;
  const { assets } = project;
  if (assets.isScript(type)) {
    const keys = assets.scripts?.compile(entry.owner.file)?.keys ?? [];
    return keys.map(({ key, type, range }) => ({
      user,
      reference: [key, type],
      isParent: false,
      path: [],
      place: range,
      site: undefined,
      atName: false,
    }));
  }
  const lineage = assets.lineage(type, true);
  const record = lineage.record(entry);
  const asset = assets.located(type, entry);
  const uses = (record?.parents ?? []).map(({ key, node }): Use => {
    const site = { node, members: [], splitFrom: node.kind === "text" && node.syntax === "item" ? node : undefined };
    return { user, reference: [key, type], isParent: true, path: [], place: node, site, atName: false };
  });
  const add = (reference: Reference, path: Path, site: TracedValue, atName: boolean) => {
    uses.push({ user, reference, isParent: false, path, place: rangeOfValue(site, atName), site, atName });
  };
  for (const link of asset?.checked?.links.filter(({ targets }) => targets) ?? []) {
    const { origin, path, atName } = link;
    if (origin)
      uses.push({
        user,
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
    const { targets, choice } = schema?.namingOf(shape, key) ?? {};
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
          ? schema.fitting(shape, value)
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
  const idOf = ({ place, reference }: Use) => JSON.stringify([positionOf(place), reference]);
  return isPatched ? [...new Map(uses.map((use) => [idOf(use), use])).values()] : uses;
}

/** Every use of a key that could mean this type. */
export function usesOfKey(project: Project, type: string, key: string): Use[] {
  const scripts = project.assets.scripts ? [{ name: SCRIPT_TYPE, schema: undefined }] : [];
  return [...project.setup.types.values(), ...scripts].flatMap(({ name, schema }) => {
    const refers = refersTo(schema, type) || project.assets.isScript(name);
    const mayUse = (entry: RecordEntry) => {
      if (name === type && entry.parents.includes(key)) return true;
      if (!refers) return false;
      if (entry.references.some(([each]) => each === key)) return true;
      return (
        (entry.isAbstract ||
          entry.parents.length > 0 ||
          project.catalogs.get(name)?.claimsOf(entry.key).length !== 1) &&
        mentions(project.assets.lineage(name).record(entry)?.value, key)
      );
    };
    const users = [...(project.catalogs.get(name)?.records() ?? [])].filter(mayUse);
    const uses = users.flatMap((entry) => usesBy(project, { type: name, entry }));
    return uses.filter(({ reference }) => reference[0] === key && reference.includes(type, 1));
  });
}

export function usesOf(project: Project, { type, entry }: Found): Use[] {
  return usesOfKey(project, type, entry.key).filter((use) => targetOf(project, use)?.type === type);
}

function refersTo(schema: Schema | undefined, type: string): boolean {
  return !!schema?.setsVariables || !!schema?.nodes.some((node) => [node.keywords["x-ref"]].flat().includes(type));
}

/** The errors of files that hold the key's text, and cannot be read far enough to tell whether that is a use. */
export function errorsHidingUses(project: Project, { type, entry: { key } }: Found): Diagnostic[] {
  const inScripts = [...(project.assets.scripts?.catalog.entries() ?? [])].flatMap(({ file, diagnostics }) => {
    return diagnostics.some(isError) && readText(file, project.recorder, () => {})?.text.includes(key)
      ? diagnostics.filter(isError)
      : [];
  });
  const inSources = [...project.setup.types.values()].flatMap(({ name, schema }) => {
    if (name !== type && schema && !refersTo(schema, type)) return [];
    return [...(project.catalogs.get(name)?.entries() ?? [])].flatMap((file) => {
      const isHiding =
        !schema || (file.diagnostics.some(isError) && project.assets.lineage(name, true).file(file).hidesKeys);
      if (!isHiding || !readText(file.file, project.recorder, () => {})?.text.includes(key)) return [];
      return (schema ? file.diagnostics : project.setup.diagnostics).filter(isError);
    });
  });
  return [...inSources, ...inScripts];
}

function mentions(value: unknown, key: string): boolean {
  if (value instanceof Patch) return value.steps.some(({ operand }) => mentions(operand, key));
  if (typeof value !== "object" || value === null) return String(value).normalize("NFC") === key;
  return Object.entries(value).some(([name, member]) => name.normalize("NFC") === key || mentions(member, key));
}
