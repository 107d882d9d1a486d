// Answers the queries of the studio's page, which api.ts declares, from a project that could be read.

import { findRecord } from "../../analysis/find.js";
import { mayBeSaved } from "../../edit/redirects.js";
import type { Disk } from "../../files/disk.js";
import type { FileEntry } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import { meaningOf } from "../../repo/reference-meaning.js";
import { outlineOf } from "../../repo/scripts/outlines.js";
import { factsOf } from "../../repo/scripts/scripts.js";
import type { Source } from "../../repo/setup.js";
import { formatOfFile } from "../../repo/sources/source-of-file.js";
import { SCRIPT_TYPE, sectorOf } from "../../runtime/format/bytecode/bytecode.js";
import { splitAddress } from "../../runtime/format/data/address.js";
import type { StudioApi, TextQueries, TypeOverview } from "./api.js";
import { excerptOf, findLinkedFile, listLinkableFiles } from "./files.js";
import { linksOf } from "./links.js";
import { Listing, searchable, wordsOf } from "./listing.js";
import { tableQueryOf } from "./table.js";

/** A picker shows 100 choices. It is sent one more, so that it can tell when there are others. */
const MOST_CHOICES = 101;

export type StudioQueries = Omit<StudioApi, "summary" | keyof TextQueries>;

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
      const catalog = project.catalogs.get(type);
      const entry = catalog?.names.addressed(key);
      if (!catalog || !entry) return undefined;
      return {
        file: entry.owner.file,
        package: project.setup.packages.of(catalog.packageFileOf(entry)),
        parents: entry.parents,
        parentKeys: entry.parents.map((name) => catalog.names.parent(name)?.key ?? null),
        isTemplate: entry.isAbstract,
        isExternal: catalog.isExternal(entry.key) || undefined,
      };
    },
    links: (id) => linksOf(project, id),
    keys({ types, search, templates }) {
      const words = wordsOf(search);
      const keys = new Set<string>();
      for (const { type, key, isTemplate } of types.flatMap((each) => listing().ofType(each))) {
        // Templates are asked for to choose a parent, which is named by its alias if it has one.
        const catalog = templates ? project.catalogs.get(type) : undefined;
        const entry = catalog?.get(key);
        const name = (entry && catalog?.names.nameAsParent(entry)) ?? key;
        const texts = searchable(name === key ? key : `${name} ${key}`);
        if ((templates || !isTemplate) && words.every((word) => texts.includes(word))) keys.add(name);
        if (keys.size >= MOST_CHOICES) break;
      }
      return [...keys];
    },
    resolve({ types, key: text, prefixes: allowed = [], isParent }) {
      if (isParent) {
        const parent = project.catalogs.get(types[0] ?? "")?.names.parent(text.normalize("NFC"));
        return parent && `${types[0]}:${parent.key}`;
      }
      const prefixes = allowed.map((prefix) => ({ text: prefix, targets: types }));
      const { key } = meaningOf({ text, targets: types, prefixes }, project.catalogs);
      const type = project.assets.links.typeOf([key, ...types]);
      return type && `${type}:${key}`;
    },
    files: ({ folder, search }) => listLinkableFiles(project, disk, folder, search, MOST_CHOICES),
    fileVersion: (query) => findLinkedFile(project, disk, query)?.digest,
    mayBeSaved: (id) => mayBeSaved(project, findRecord(project, id)),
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

export function typeOverviewsOf(project: Project): TypeOverview[] {
  const { setup, catalogs } = project;
  return Array.from(setup.types.values(), ({ name, sources }) => ({
    name,
    count: catalogs.get(name)?.assetCount ?? 0,
    hasSources: sources.some(({ options }) => !options.external),
    keyField: sharedKeyField(project, name, sources),
  }));
}

/** A table has to be read to tell its key's field, and its entry is replaced whenever it changes. */
const keyFieldsOfTables = new WeakMap<FileEntry, string | undefined>();

/** Returns the field that holds the key in all of a type's sources, going by the first file of each that has records. */
function sharedKeyField({ assets, catalogs }: Project, type: string, sources: readonly Source[]): string | undefined {
  const fields = sources.map((source) => {
    for (const entry of catalogs.get(type)?.filesOf(source.index).values() ?? []) {
      const [record] = entry.records;
      if (!record) continue;
      if (!formatOfFile(source, entry.file)?.isTable) break;
      if (!keyFieldsOfTables.has(entry)) keyFieldsOfTables.set(entry, assets.resolverOf(type).record(record)?.keyField);
      return keyFieldsOfTables.get(entry);
    }
    return source.options.key;
  });
  return fields.every((field) => field === fields[0]) ? fields[0] : undefined;
}
