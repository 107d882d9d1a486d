// Guesses whether a field refers to another type, by comparing the field's values with the keys of each type.
import { count, either, quote } from "../../diagnostics/phrases.js";
import type { SourceRange } from "../../diagnostics/source-text.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import type { InferredSchema } from "./inferred-schema.js";
import { commonest } from "./kinds.js";

export interface TypeKeys {
  readonly keys: ReadonlySet<string>;
  readonly ignoresCase: boolean;
  /** Returns true for a key that the type's `externalKeys` allow. */
  readonly isExternal: ((key: string) => boolean) | undefined;
}

export type KeysByType = ReadonlyMap<string, TypeKeys>;

export interface PossibleKey {
  readonly value: string;
  readonly range: SourceRange;
}

/** How well one type's keys explain a field's distinct values. */
interface Match {
  readonly type: string;
  readonly isNamed: boolean;
  readonly size: number;
  /** The values that are keys only in another letter case. */
  readonly miscased: readonly PossibleKey[];
  /** The number of values that only `externalKeys` allow. */
  readonly external: number;
  readonly unknown: readonly PossibleKey[];
}

/** A field is taken for a reference only if at least this share of its distinct values are keys. */
const MIN_KEY_SHARE = 0.75;
/** Among this many keys, one plain word is likely to be a key by chance. */
const MANY_KEYS = 100;
/**
 * A prefix names a scope, as `core:` does. It is not baked, so `icons/orc` and `name.orc`, which the game needs whole,
 * have none.
 */
const PREFIX = /^[\p{L}\d_.-]+::?(?=[^:/])/u;

const foldedKeys = oncePer(({ keys }: TypeKeys) => new Set(Array.from(keys, (key) => key.toLowerCase())));
const keyCount = oncePer((types: KeysByType) => [...types.values()].reduce((sum, { keys }) => sum + keys.size, 0));

/**
 * Returns `x-ref` if every value is a key. If only most are, it returns a doubt, since the rest would be errors. `name`
 * is that of the field. Without `mayBeNumbers`, a number is never taken for a key.
 */
export function referenceOf(
  values: readonly PossibleKey[],
  name: string,
  types: KeysByType,
  mayBeNumbers: boolean,
): InferredSchema | undefined {
  const byValue = new Map<string, PossibleKey>();
  for (const { value, range } of values)
    if (!byValue.has(value)) byValue.set(value, { value: value.normalize("NFC"), range });
  const written = [...byValue.values()];
  const plain = bestReference(written, name, types, mayBeNumbers);
  const prefix = plain?.["x-ref"] ? undefined : commonest(written.map(({ value }) => PREFIX.exec(value)?.[0]));
  if (prefix === undefined) return plain;
  const bare = written.map(({ value, range }) => ({
    value: value.slice(value.startsWith(prefix) ? prefix.length : 0),
    range,
  }));
  const prefixed = bestReference(bare, name, types, mayBeNumbers, prefix);
  return prefixed?.["x-ref"] ? prefixed : (plain ?? prefixed);
}

function bestReference(
  distinct: readonly PossibleKey[],
  name: string,
  types: KeysByType,
  mayBeNumbers: boolean,
  prefix?: string,
): InferredSchema | undefined {
  const words = ` ${wordsOf(name)} `;
  const mayBeChance =
    distinct.length === 1 && keyCount(types) > MANY_KEYS && /^\p{L}\p{Ll}*$/u.test(distinct[0]?.value ?? "");
  const [best] = [...types]
    .flatMap(([type, known]) => {
      const isNamed = [" ", "s "].some((end) => words.includes(` ${wordsOf(type)}${end}`));
      // A small number is often a key by chance, so a number counts only if the field is named after the type.
      const match = mayBeChance && !isNamed ? undefined : matchOf(distinct, known, isNamed, mayBeNumbers);
      return match ? { type, isNamed, size: known.keys.size, ...match } : [];
    })
    .sort(byFit);
  if (!best) return undefined;
  if (best.miscased.length + best.unknown.length === 0)
    return { "x-ref": best.type, ...(prefix && { "x-ref-prefix": prefix }) };
  // One hint for each of `slot1`, `slot2` and so on would drown the others.
  return /\d$/.test(name) ? undefined : nearReference(best, distinct.length, prefix);
}

function byFit(a: Match, b: Match): number {
  return (
    a.unknown.length - b.unknown.length ||
    a.miscased.length - b.miscased.length ||
    Number(b.isNamed) - Number(a.isNamed) ||
    a.external - b.external ||
    a.size - b.size
  );
}

function matchOf(values: readonly PossibleKey[], known: TypeKeys, isNamed: boolean, mayBeNumbers: boolean) {
  let [external, folded] = [0, 0];
  const [miscased, unknown]: [PossibleKey[], PossibleKey[]] = [[], []];
  for (const written of values) {
    const { value } = written;
    if (!(isNamed && mayBeNumbers) && /^-?\d+$/.test(value)) unknown.push(written);
    else if (known.keys.has(value)) continue;
    else if (known.ignoresCase && foldedKeys(known).has(value.toLowerCase())) folded += 1;
    else if (foldedKeys(known).has(value.toLowerCase())) miscased.push(written);
    else if (known.isExternal?.(value)) external += 1;
    else unknown.push(written);
    if (unknown.length > (1 - MIN_KEY_SHARE) * values.length) return undefined;
  }
  // A pattern such as `*` allows any text, so it takes real keys, or the field's name, to show a reference.
  const needed = isNamed ? 1 : values.length / 2;
  if (external > 0 && values.length - unknown.length - external < needed) return undefined;
  // A word or two that are keys only in another case are more likely a coincidence.
  const isCoincidence = miscased.length + folded === values.length && values.length < 3 && !isNamed;
  return isCoincidence ? undefined : { miscased, unknown, external };
}

function nearReference({ type, miscased, unknown }: Match, total: number, prefix: string | undefined): InferredSchema {
  const listed = (found: readonly PossibleKey[]) => {
    const shown = found.slice(0, 2).map(({ value }) => quote(value));
    return either(found.length > 2 ? [...shown, count(found.length - 2, "other")] : shown, "and");
  };
  const needs = [
    ...(miscased.length > 0 ? [`"ignoreCase" for ${listed(miscased)}`] : []),
    ...(unknown.length > 0 ? [`"externalKeys" for ${listed(unknown)}`] : []),
  ];
  const keywords = `"x-ref": "${type}"${prefix ? `, "x-ref-prefix": ${quote(prefix)}` : ""}`;
  const message = `Probably ${keywords}. That type would need ${needs.join(", and ")}.`;
  const ranges = [...unknown, ...miscased].slice(0, 1).map(({ range }) => range);
  return { doubts: [{ kind: "reference", message, ranges, weight: total - unknown.length }] };
}

function wordsOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}]+/gu, " ")
    .trim()
    .toLowerCase();
}
