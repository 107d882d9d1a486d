// Gives an asset's links the keys that their texts mean, and puts those keys in the value that is baked. Validation,
// positions and edits go on using the value as it is written.
import { either, quote } from "../diagnostics/phrases.js";
import { type Members, setMember } from "../runtime/format/data/members.js";
import { childOf, type Path, valueAt } from "../runtime/format/data/paths.js";
import type { ValueLink } from "../schema/finish/finish.js";
import type { SchemaCheckResult } from "../schema/schemas.js";
import { mergeRuleOf } from "../schema/shape/merge-rule.js";
import type { Shape } from "../schema/shape/shape.js";
import { shapeAt } from "../schema/shape/walk.js";
import type { Catalog } from "./catalog.js";
import type { InexactReference, ReferenceMeaning } from "./catalog-entries.js";
import { meaningOf, type ReferenceText } from "./reference-meaning.js";

export interface MeantLinks {
  readonly checked: SchemaCheckResult;
  readonly inexactReferences?: readonly InexactReference[];
}

/** Tells whether a text may mean another key, or an external one. The exact key of an asset always means that asset. */
export function isInexact({ text, targets, prefixes }: ReferenceText, catalogs: ReadonlyMap<string, Catalog>): boolean {
  if (!targets || (!prefixes && !targets.some((type) => catalogs.get(type)?.names.rules))) return false;
  return !targets.some((type) => catalogs.get(type)?.get(text.normalize("NFC"))?.isAbstract === false);
}

/** Returns the result with each link's `text` set to the key that is meant. An external key's link has no targets. */
export function withMeantLinks(
  checked: SchemaCheckResult,
  shape: Shape,
  catalogs: ReadonlyMap<string, Catalog>,
): MeantLinks {
  if (!checked.links.some((link) => isInexact(link, catalogs))) return { checked };
  const inexactReferences: InexactReference[] = [];
  const repeats = repeatTest(checked.value, shape);
  const links = checked.links.map((link): ValueLink => {
    if (!isInexact(link, catalogs)) return link;
    const { text, targets, prefixes } = link;
    const meaning = meaningOf(link, catalogs);
    inexactReferences.push({ text, targets, prefixes, meaning });
    if (meaning.addresses) {
      const message = `${quote(text)} could mean ${either(meaning.addresses)}`;
      return { ...link, choice: undefined, error: { code: "unknown-reference", message } };
    }
    // A text that names nothing may be plain data in another branch, and must then stay whole.
    if (meaning.kind === "unknown" && link.choice) return link;
    if (meaning.prefix === "" && meaning.key === text.normalize("NFC")) return withoutExternalTargets(link, meaning);
    if (repeats(link, meaning.key)) {
      const message = `${quote(text)} means ${quote(meaning.key)}, which is here already`;
      return { ...link, choice: undefined, error: { code: "duplicate-key", message } };
    }
    return withoutExternalTargets({ ...link, text: meaning.key, written: { text, prefix: meaning.prefix } }, meaning);
  });
  return { checked: { ...checked, links: withUnmergedItems(checked, links, shape, catalogs) }, inexactReferences };
}

/**
 * Gives an error to each item of a list with `x-merge` that spells an earlier item's key in another way. Merging goes
 * by the text, so the two would be baked side by side. `meant` has a link for each of the `links`.
 */
function withUnmergedItems(
  { value, links }: SchemaCheckResult,
  meant: readonly ValueLink[],
  shape: Shape,
  catalogs: ReadonlyMap<string, Catalog>,
): ValueLink[] {
  const spellings = new Map<string, string>();
  return meant.map((link, i) => {
    const { text, targets, path, atName, origin } = links[i] as ValueLink;
    if (!targets || atName || origin || link.error || typeof path.at(-2) !== "number") return link;
    const list = path.slice(0, -2);
    if (mergeRuleOf(shapeAt(shape, value, list))?.by !== path.at(-1)) return link;
    // No asset settles the letter case of an external key.
    const key = link.targets ? link.text : catalogs.get(targets[0] as string)?.names.fold(link.text);
    const id = JSON.stringify([list, key]);
    const first = spellings.get(id) ?? text;
    spellings.set(id, first);
    if (first === text) return link;
    const message = `${quote(text)} and an earlier item's ${quote(first)} are one key, and merge only if written alike`;
    return { ...link, choice: undefined, error: { code: "duplicate-key", message } };
  });
}

function withoutExternalTargets(link: ValueLink, { kind }: ReferenceMeaning): ValueLink {
  if (kind !== "external") return link;
  if (link.isForScript) {
    const message = `${quote(link.text)} is only in "externalKeys", so no script can read it`;
    return { ...link, choice: undefined, error: { code: "unknown-reference", message } };
  }
  return { ...link, targets: undefined, choice: link.choice && { ...link.choice, mayBePlain: true } };
}

/** Returns a test of whether a link's key is in its map already, or in its list of unique items. */
function repeatTest(value: unknown, shape: Shape): (link: ValueLink, key: string) => boolean {
  const keysByPath = new Map<string, Set<unknown>>();
  return ({ path, atName }, key) => {
    const outer = path.slice(0, -1);
    if (!atName && !(typeof path.at(-1) === "number" && shapeAt(shape, value, outer).keyword("uniqueItems")))
      return false;
    const [id, container] = [JSON.stringify(outer), valueAt(value, outer) as object];
    const keys = keysByPath.get(id) ?? new Set(atName ? Object.keys(container) : Object.values(container));
    keysByPath.set(id, keys);
    return keys.size === keys.add(key).size;
  };
}

/** The keys to write at one place of a value, and below it. */
interface Replacements {
  name?: string;
  value?: string;
  readonly inside: Map<string, Replacements>;
}

/** Returns the value with the meant key in place of each text that differs from it. The value given is not changed. */
export function withMeantKeys(value: unknown, links: readonly ValueLink[]): unknown {
  let root: Replacements | undefined;
  for (const { written, path, atName, text } of links) {
    if (!written) continue;
    root ??= { inside: new Map() };
    replacementsAt(root, path)[atName ? "name" : "value"] = text;
  }
  return replaced(value, root);
}

function replacementsAt(root: Replacements, path: Path): Replacements {
  return path.reduce((outer: Replacements, step) => {
    const inner = outer.inside.get(String(step)) ?? { inside: new Map() };
    outer.inside.set(String(step), inner);
    return inner;
  }, root);
}

function replaced(value: unknown, replacements: Replacements | undefined): unknown {
  if (!replacements) return value;
  if (typeof value !== "object" || value === null) return replacements.value ?? value;
  const copy = (Array.isArray(value) ? [] : {}) as Members;
  for (const step of Object.keys(value)) {
    const inner = replacements.inside.get(step);
    setMember(copy, inner?.name ?? step, replaced(childOf(value, step), inner));
  }
  return copy;
}
