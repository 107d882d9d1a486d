// The list of every asset's key and file, sorted and grouped for the explorer. Sorting a large project is slow, so one
// listing is kept until a key is added, removed or moved.
import { folderOf } from "../../files/file-system.js";
import type { Project } from "../../repo/project.js";
import type { ExplorerRow, Grouping, Page, RowQuery, RowWindow } from "./api.js";

export interface ListedAsset {
  readonly type: string;
  readonly key: string;
  readonly file: string;
  readonly isTemplate: boolean;
  readonly isExternal: true | undefined;
  /** The text that a search looks in: the id and the file, in lower case. */
  readonly text: string;
}

type Groups = ReadonlyMap<string, readonly ListedAsset[]>;

/** In a project with more assets than this, groups start closed. */
const MOST_OPEN = 200;
const MOST_ROWS = 100_000;

const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

export class Listing {
  private readonly all: ListedAsset[];
  private readonly groups = new Map<Grouping, Groups>();
  private readonly keysByFile = new Map<string, string>();
  private readonly fingerprint: unknown[];
  private lastSearch: { by: Grouping; search: string; groups: Groups } | undefined;

  constructor(private readonly project: Project) {
    this.fingerprint = fingerprintOf(project);
    this.all = [...project.catalogs.keys()].sort(inNaturalOrder).flatMap((type) => {
      const catalog = project.catalogs.get(type);
      for (const { file } of catalog?.entries() ?? []) this.keysByFile.set(file, keysIn(project, file));
      return [...(catalog?.keys() ?? [])].sort(inNaturalOrder).flatMap((key) => {
        const entry = catalog?.get(key);
        if (!entry) return [];
        const { file } = entry.owner;
        const isExternal = catalog?.isExternal(key) || undefined;
        return {
          type,
          key,
          file,
          isTemplate: entry.isAbstract,
          isExternal,
          text: searchable(`${type}:${key} ${file}`),
        };
      });
    });
  }

  /**
   * Tells whether the listing still matches the project. `changedPaths` are the paths that have changed since the
   * listing was made or last checked.
   */
  isUpToDate(changedPaths: Iterable<string>): boolean {
    const fingerprint = fingerprintOf(this.project);
    if (fingerprint.length !== this.fingerprint.length || fingerprint.some((part, i) => part !== this.fingerprint[i]))
      return false;
    return [...changedPaths].every((file) => keysIn(this.project, file) === (this.keysByFile.get(file) ?? ""));
  }

  ofType(type: string): readonly ListedAsset[] {
    return this.grouped("type").get(type) ?? [];
  }

  rows(query: RowQuery & RowWindow): Page<ExplorerRow> {
    const items: ExplorerRow[] = [];
    const { offset } = query;
    const end = offset + Math.min(query.count, MOST_ROWS);
    let total = 0;
    for (const { group, members, isOpen } of this.visibleGroups(query)) {
      if (total >= offset && total < end) items.push({ group, count: members.length, isOpen });
      total += 1;
      if (!isOpen) continue;
      const shown = members.slice(Math.max(0, offset - total), Math.max(0, end - total));
      for (const { type, key, isTemplate, isExternal } of shown)
        items.push({ id: `${type}:${key}`, isTemplate, isExternal });
      total += members.length;
    }
    return { total, offset, items };
  }

  reveal(query: RowQuery, type: string, key: string): { group: string; index: number } | undefined {
    let rows = 0;
    for (const { group, members, isOpen } of this.visibleGroups(query)) {
      const at = members.findIndex((each) => each.key === key && each.type === type);
      if (at >= 0) return { group, index: rows + 1 + at };
      rows += 1 + (isOpen ? members.length : 0);
    }
    return undefined;
  }

  private visibleGroups({ by, search, open }: RowQuery) {
    const groups = this.search(by, search);
    const chosen = new Map(open);
    const isOpenByDefault = search.trim() !== "" || groups.size === 1 || this.all.length <= MOST_OPEN;
    return Array.from(groups, ([group, members]) => ({ group, members, isOpen: chosen.get(group) ?? isOpenByDefault }));
  }

  private search(by: Grouping, search: string): Groups {
    if (search.trim() === "") return this.grouped(by);
    const { lastSearch } = this;
    if (lastSearch?.by === by && lastSearch.search === search) return lastSearch.groups;
    // A search that extends the last one can only narrow its result.
    const from = lastSearch?.by === by && search.startsWith(lastSearch.search) ? lastSearch.groups : this.grouped(by);
    const narrowed = Array.from(from, ([group, members]) => [group, matching(members, search)] as const);
    this.lastSearch = { by, search, groups: new Map(narrowed.filter(([, members]) => members.length > 0)) };
    return this.lastSearch.groups;
  }

  private grouped(by: Grouping): Groups {
    const known = this.groups.get(by);
    if (known) return known;
    const { packages } = this.project.setup;
    const groups = new Map<string, ListedAsset[]>();
    for (const each of this.all) {
      const group = by === "type" ? each.type : by === "package" ? packages.of(each.file) : folderOf(each.file);
      if (!groups.get(group)?.push(each)) groups.set(group, [each]);
    }
    const sorted = new Map([...groups].sort(([a], [b]) => inNaturalOrder(a, b)));
    this.groups.set(by, sorted);
    return sorted;
  }
}

export function searchable(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

export function wordsOf(search: string): string[] {
  return searchable(search).split(/\s+/).filter(Boolean);
}

function matching(members: readonly ListedAsset[], search: string): readonly ListedAsset[] {
  return wordsOf(search).reduce((left, word) => left.filter(({ text }) => text.includes(word)), members);
}

/** Lists values that change when the project is set up again, or when a type gains or loses a file. */
function fingerprintOf({ setup, catalogs }: Project): unknown[] {
  return [setup, ...[...catalogs.values()].flatMap((catalog) => [catalog, ...catalog.files.map(({ size }) => size)])];
}

/** Returns the keys of a file's records as one string, for comparing. */
function keysIn({ catalogs }: Project, file: string): string {
  let keys = "";
  for (const [type, catalog] of catalogs)
    for (const files of catalog.files)
      for (const { key, isAbstract } of files?.get(file)?.records ?? []) keys += `${type}:${key}\0${isAbstract}\0`;
  return keys;
}
