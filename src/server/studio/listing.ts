// Every record's name and place, sorted and grouped for the explorer. It outlasts the edits that change no key.
import { folderOf } from "../../files/file-system.js";
import type { Project } from "../../repo/project.js";
import type { Grouping, Page, Row, RowQuery, RowWindow } from "./api.js";

export interface Listed {
  readonly type: string;
  readonly key: string;
  readonly file: string;
  readonly isTemplate: boolean;
  /** What a search looks in. */
  readonly text: string;
}

type Groups = ReadonlyMap<string, readonly Listed[]>;

/** With more, groups start shut. */
const MOST_OPEN = 200;
const MOST_ROWS = 100_000;

const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

export class Listing {
  private readonly all: Listed[];
  private readonly groups = new Map<Grouping, Groups>();
  private readonly keysByFile = new Map<string, string>();
  private readonly outline: unknown[];
  private found: { by: Grouping; search: string; groups: Groups } | undefined;

  constructor(private readonly project: Project) {
    this.outline = outlineOf(project);
    this.all = [...project.catalogs.keys()].sort(inNaturalOrder).flatMap((type) => {
      const catalog = project.catalogs.get(type);
      for (const { file } of catalog?.entries() ?? []) this.keysByFile.set(file, keysIn(project, file));
      return [...(catalog?.keys() ?? [])].sort(inNaturalOrder).flatMap((key) => {
        const entry = catalog?.get(key);
        if (!entry) return [];
        const { file } = entry.owner;
        return { type, key, file, isTemplate: entry.isAbstract, text: searchable(`${type}:${key} ${file}`) };
      });
    });
  }

  /** `touched` are the paths that have changed since it was made, or last asked. */
  holds(touched: Iterable<string>): boolean {
    const outline = outlineOf(this.project);
    if (outline.length !== this.outline.length || outline.some((part, i) => part !== this.outline[i])) return false;
    return [...touched].every((file) => keysIn(this.project, file) === (this.keysByFile.get(file) ?? ""));
  }

  ofType(type: string): readonly Listed[] {
    return this.grouped("type").get(type) ?? [];
  }

  rows(query: RowQuery & RowWindow): Page<Row> {
    const items: Row[] = [];
    const { offset } = query;
    const end = offset + Math.min(query.count, MOST_ROWS);
    let total = 0;
    for (const { group, members, isOpen } of this.shown(query)) {
      if (total >= offset && total < end) items.push({ group, count: members.length, isOpen });
      total += 1;
      if (!isOpen) continue;
      for (const { type, key, isTemplate } of members.slice(Math.max(0, offset - total), Math.max(0, end - total)))
        items.push({ id: `${type}:${key}`, isTemplate });
      total += members.length;
    }
    return { total, offset, items };
  }

  reveal(query: RowQuery, type: string, key: string): { group: string; index: number } | undefined {
    let rows = 0;
    for (const { group, members, isOpen } of this.shown(query)) {
      const at = members.findIndex((each) => each.key === key && each.type === type);
      if (at >= 0) return { group, index: rows + 1 + at };
      rows += 1 + (isOpen ? members.length : 0);
    }
    return undefined;
  }

  private shown({ by, search, open }: RowQuery) {
    const groups = this.search(by, search);
    const chosen = new Map(open);
    const isUsuallyOpen = search.trim() !== "" || groups.size === 1 || this.all.length <= MOST_OPEN;
    return Array.from(groups, ([group, members]) => ({ group, members, isOpen: chosen.get(group) ?? isUsuallyOpen }));
  }

  private search(by: Grouping, search: string): Groups {
    if (search.trim() === "") return this.grouped(by);
    const { found } = this;
    if (found?.by === by && found.search === search) return found.groups;
    // One more letter only narrows the last answer.
    const from = found?.by === by && search.startsWith(found.search) ? found.groups : this.grouped(by);
    const narrowed = Array.from(from, ([group, members]) => [group, matching(members, search)] as const);
    this.found = { by, search, groups: new Map(narrowed.filter(([, members]) => members.length > 0)) };
    return this.found.groups;
  }

  private grouped(by: Grouping): Groups {
    const known = this.groups.get(by);
    if (known) return known;
    const { packages } = this.project.setup;
    const groups = new Map<string, Listed[]>();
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

function matching(members: readonly Listed[], search: string): readonly Listed[] {
  return wordsOf(search).reduce((left, word) => left.filter(({ text }) => text.includes(word)), members);
}

function outlineOf({ setup, catalogs }: Project): unknown[] {
  return [setup, ...[...catalogs.values()].flatMap((catalog) => [catalog, ...catalog.files.map(({ size }) => size)])];
}

function keysIn({ catalogs }: Project, file: string): string {
  let keys = "";
  for (const [type, catalog] of catalogs)
    for (const files of catalog.files)
      for (const { key, isAbstract } of files?.get(file)?.records ?? []) keys += `${type}:${key}\0${isAbstract}\0`;
  return keys;
}
