// Finds a type's records by the names that other records write: aliases, keys in another letter case, and keys that
// exist elsewhere. This is the one place that decides which record a parent's name means.
import { nameMatcher } from "../formats/name-matcher.js";

/** The options of a type that let a name be other than the exact key of one of its records. */
export interface KeyRules {
  readonly ignoreCase?: boolean | undefined;
  readonly externalKeys?: readonly string[] | undefined;
}

interface NamedRecord {
  readonly key: string;
  readonly alias: string | undefined;
  readonly parents: readonly string[];
}

/** What the names must know of the catalog that holds the records. */
export interface RecordIndex<T> {
  get(key: string): T | undefined;
  /** Returns the record that this one patches or repeats, or else this one. */
  baseOf(record: T): T;
  readonly external: { has(record: T): boolean } | undefined;
}

const ALIAS_MARK = "@";
const NONE: readonly never[] = [];

/** Returns the key of a template that has only an alias. The mark keeps it apart from a key of that name. */
export function keyOfAlias(alias: string): string {
  return ALIAS_MARK + alias;
}

/** Returns the alias in a name that a person gave for such a template, with or without the mark. */
export function aliasOfKey(key: string): string {
  return key.startsWith(ALIAS_MARK) ? key.slice(ALIAS_MARK.length) : key;
}

export function hasOnlyAlias({ key, alias }: Pick<NamedRecord, "key" | "alias">): boolean {
  return alias !== undefined && key === keyOfAlias(alias);
}

export class RecordNames<T extends NamedRecord> {
  private readonly byAlias = new Map<string, T[]>();
  /** The next two maps are keyed by folded names, and stay empty unless the type ignores case. */
  private readonly byFoldedAlias = new Map<string, Set<T>>();
  private readonly byFoldedKey = new Map<string, Set<T>>();
  /** The records that have parents, by each parent's folded name. */
  private readonly children = new Map<string, Set<T>>();
  private readonly matchesPattern: ((name: string) => boolean) | undefined;

  constructor(
    readonly rules: KeyRules | undefined,
    private readonly records: RecordIndex<T>,
    private readonly inSourceOrder: (a: T, b: T) => number,
  ) {
    this.matchesPattern = nameMatcher(rules?.externalKeys?.map((pattern) => this.fold(pattern.normalize("NFC"))));
  }

  /** Returns the text that all spellings of a name share. */
  fold(name: string): string {
    return this.rules?.ignoreCase ? name.toLowerCase() : name;
  }

  /** Returns every record with exactly that alias, in the order of the sources. `aliased` tells which one counts. */
  withAlias(alias: string | undefined): readonly T[] {
    return (alias !== undefined && this.byAlias.get(alias)) || NONE;
  }

  /**
   * Returns the record that an alias means: the project's first, or else the external sources' last. An external record
   * keeps its alias when another takes only its key, so that the replacement can extend it.
   */
  aliased(alias: string | undefined): T | undefined {
    const { records } = this;
    const all = this.withAlias(alias);
    const isExternal = (record: T) => records.external?.has(record);
    const found = all.find((each) => !isExternal(records.baseOf(each))) ?? all.findLast(isExternal) ?? all[0];
    return found && records.baseOf(found);
  }

  /** Returns the records whose aliases start with a text, in any letter case. */
  aliasedStartingWith(start: string): T[] {
    const folded = start.toLowerCase();
    const aliases = [...this.byAlias.keys()].filter((alias) => alias.toLowerCase().startsWith(folded));
    return aliases.flatMap((alias) => this.aliased(alias) ?? []);
  }

  /** Returns the name by which a child extends the record: its alias, unless another record has taken that. */
  nameAsParent(record: T): string {
    return record.alias !== undefined && this.aliased(record.alias) === record ? record.alias : record.key;
  }

  /** Returns the record that a person means in an address: the one with that key, or else with that alias. */
  addressed(name: string): T | undefined {
    return this.records.get(name) ?? this.aliased(name);
  }

  /** Returns the records whose keys match in any letter case, sorted by key. There are none unless case is ignored. */
  inAnyCase(key: string): readonly T[] {
    return this.distinct(this.byFoldedKey.get(this.fold(key)));
  }

  matchesExternalKeys(name: string): boolean {
    return this.matchesPattern?.(this.fold(name)) ?? false;
  }

  /** Returns the record that a parent's name means, or undefined if it could mean none or several. */
  parent(name: string): T | undefined {
    const exact = this.aliased(name) ?? this.records.get(name);
    if (exact) return exact;
    const [only, other] = this.inexactParents(name);
    return other ? undefined : only;
  }

  /** Returns the records that a parent's name could mean if no alias or key is exactly that name. */
  inexactParents(name: string): readonly T[] {
    const matching = this.byFoldedAlias.get(this.fold(name));
    if (!matching) return this.inAnyCase(name);
    const aliases = [...new Set(Array.from(matching, ({ alias }) => alias))].sort();
    return [...new Set(aliases.flatMap((alias) => this.aliased(alias) ?? []))];
  }

  /** Tells whether a parent's name is taken as an alias, and not as a key. */
  isAlias(name: string): boolean {
    return this.byAlias.has(name) || (!this.records.get(name) && this.byFoldedAlias.has(this.fold(name)));
  }

  /** Tells whether a parent's name means a record that is not in the project, and so gives no values. */
  isExternalParent(name: string): boolean {
    return this.matchesExternalKeys(name) && !this.parent(name) && this.inexactParents(name).length === 0;
  }

  /** Returns the parents that are in the project, in the order written. */
  parentsOf({ parents }: Pick<NamedRecord, "parents">): T[] {
    return parents.flatMap((name) => this.parent(name) ?? []);
  }

  childrenOf(record: T): T[] {
    const names = record.alias === undefined ? [record.key] : [record.key, record.alias];
    const candidates = new Set(names.flatMap((name) => [...this.childrenNaming(name)]));
    return [...candidates].filter(({ parents }) => parents.some((name) => this.parent(name) === record));
  }

  /** Returns the records whose parents may change when a record with this key or alias comes, goes or changes. */
  childrenNaming(name: string): Iterable<T> {
    return this.children.get(this.fold(name)) ?? NONE;
  }

  /** Tells whether some record may name this one as a parent. */
  mayHaveChildren({ key, alias }: T): boolean {
    return this.children.has(this.fold(key)) || (alias !== undefined && this.children.has(this.fold(alias)));
  }

  add(record: T): void {
    this.index(record, addTo);
    if (record.alias === undefined) return;
    const records = this.byAlias.get(record.alias) ?? [];
    records.splice(records.findLastIndex((each) => this.inSourceOrder(each, record) <= 0) + 1, 0, record);
    this.byAlias.set(record.alias, records);
  }

  remove(record: T): void {
    this.index(record, removeFrom);
    if (record.alias === undefined) return;
    const others = this.withAlias(record.alias).filter((each) => each !== record);
    if (others.length > 0) this.byAlias.set(record.alias, others);
    else this.byAlias.delete(record.alias);
  }

  private index(record: T, change: typeof addTo): void {
    for (const parent of record.parents) change(this.children, this.fold(parent), record);
    if (!this.rules?.ignoreCase) return;
    change(this.byFoldedKey, this.fold(record.key), record);
    if (record.alias !== undefined) change(this.byFoldedAlias, this.fold(record.alias), record);
  }

  /** Returns the first record with each of these records' keys, so that a layer counts as the record it patches. */
  private distinct(records: ReadonlySet<T> | undefined): readonly T[] {
    if (!records) return NONE;
    return [...new Set(Array.from(records, ({ key }) => key))].sort().flatMap((key) => this.records.get(key) ?? []);
  }
}

function addTo<T>(groups: Map<string, Set<T>>, name: string, member: T): void {
  if (!groups.get(name)?.add(member)) groups.set(name, new Set([member]));
}

function removeFrom<T>(groups: Map<string, Set<T>>, name: string, member: T): void {
  const group = groups.get(name);
  if (group?.delete(member) && group.size === 0) groups.delete(name);
}
