// Answers the queries of the studio's page, which api.ts declares, from a project that could be read.

import { findRecord } from "../../analysis/find.js";
import { targetOf, usesBy } from "../../analysis/uses.js";
import type { Disk } from "../../files/disk.js";
import type { Project } from "../../repo/project.js";
import { outlineOf } from "../../repo/scripts/outlines.js";
import { factsOf } from "../../repo/scripts/scripts.js";
import { SCRIPT_TYPE, sectorOf } from "../../runtime/format/bytecode/bytecode.js";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { AssetUses, StudioApi, TypeSummary, UseRow } from "./api.js";
import { excerptOf, linkedPath, listLinkableFiles } from "./files.js";
import { Listing, searchable, wordsOf } from "./listing.js";
import { tableQueryOf } from "./table.js";

const MOST_KEYS = 100;
const MOST_USERS = 200;

export type StudioQueries = Omit<StudioApi, "summary">;

export function queriesOf(project: Project, disk: Disk): StudioQueries {
  const changedPaths = new Set<string>();
  let cachedListing: Listing | undefined;
  project.recorder.listeners.add((path) => changedPaths.add(path));
  const listing = () => {
    if (!cachedListing?.isUpToDate(changedPaths)) cachedListing = new Listing(project);
    changedPaths.clear();
    return cachedListing;
  };
  return {
    rows: (query) => listing().rows(query),
    reveal(query) {
      const { type, key = "" } = splitAddress(query.id);
      return listing().reveal(query, type, key);
    },
    table: tableQueryOf(project, listing),
    about(id) {
      const { type, key = "" } = splitAddress(id);
      const entry = project.catalogs.get(type)?.get(key);
      if (!entry) return undefined;
      const { file } = entry.owner;
      return { file, package: project.setup.packages.of(file), parents: entry.parents, isTemplate: entry.isAbstract };
    },
    links: (id) => linksOf(project, id),
    keys({ types, search, templates }) {
      const words = wordsOf(search);
      const keys: string[] = [];
      for (const { key, isTemplate } of types.flatMap((type) => listing().ofType(type))) {
        if ((templates || !isTemplate) && words.every((word) => searchable(key).includes(word))) keys.push(key);
        if (keys.length >= MOST_KEYS) break;
      }
      return [...new Set(keys)];
    },
    resolve({ types, key }) {
      const type = project.assets.links.typeOf([key.normalize("NFC"), ...types]);
      return type && `${type}:${key}`;
    },
    files: ({ folder, search }) => listLinkableFiles(project, disk, folder, search),
    fileVersion({ folder, name }) {
      const path = linkedPath(project, folder, name);
      return (path && project.recorder.digest(path)) ?? undefined;
    },
    variables(script) {
      const owner = project.assets.scripts && project.catalogs.get(SCRIPT_TYPE)?.get(script)?.owner;
      return owner ? factsOf(owner).declarations.variables.map(({ name, type }) => ({ name, type })) : [];
    },
    quests: () =>
      (project.assets.scripts?.quests ?? []).map(
        ({ name, script, description, isOff, file, line, lastLine, needs }) => ({
          ...{ name, description, isOff, file, line, lastLine },
          sector: sectorOf(script),
          needs: needs.map((need) => ({ name: need.name, isPlain: need.isPlain })),
        }),
      ),
    outline: (subject) => project.assets.scripts && outlineOf(project.assets.scripts, subject),
    excerpt: (query) => excerptOf(project, disk, query),
  };
}

export function typeSummariesOf({ setup, catalogs }: Project): TypeSummary[] {
  return Array.from(setup.types.values(), ({ name, sources }) => ({
    name,
    count: catalogs.get(name)?.assetCount ?? 0,
    hasSources: sources.length > 0,
    keyField: sources.every(({ options }) => options.key === sources[0]?.options.key)
      ? sources[0]?.options.key
      : undefined,
  }));
}

/**
 * Lists what an asset uses, and what uses it. Users are found in the catalogs alone, so no file is read for them. A
 * reference that is written in a template counts for the assets that inherit it.
 */
function linksOf(project: Project, id: string): AssetUses {
  const found = findRecord(project, id);
  const { key } = found.entry;
  const uses = usesBy(project, found).flatMap((use) => {
    const target = targetOf(project, use);
    return target ? { id: `${target.type}:${target.entry.key}`, isParent: use.isParent } : [];
  });
  const usedBy: UseRow[] = [];
  for (const [type, catalog] of project.catalogs) {
    for (const entry of catalog.records()) {
      const isParent = type === found.type && entry.parents.includes(key);
      const refersToAsset = entry.references.some(
        (each) => each[0] === key && project.assets.links.typeOf(each) === found.type,
      );
      if (isParent || refersToAsset) usedBy.push({ id: `${type}:${entry.key}`, isParent });
    }
  }
  const distinct = (links: readonly UseRow[]) =>
    [...new Map(links.map((link) => [JSON.stringify(link), link])).values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  const users = distinct(usedBy);
  return { uses: distinct(uses), usedBy: users.slice(0, MOST_USERS), users: users.length };
}
