// Finds the assets, and the declarations in scripts, whose names match what a person has typed. Only the catalogs are
// searched, and a file is read only when a match is asked for its range.
import type { RangeOrFile } from "../diagnostics/diagnostic.js";
import type { Project } from "../repo/project.js";
import { factsOf, type Scripts } from "../repo/scripts/scripts.js";
import { allMembers } from "../script/syntax/tree.js";
import { KINDS_OF_MEMBERS } from "./text/scripts/symbols.js";
import type { NameKind } from "./text/text-service.js";

export interface NameMatch {
  readonly name: string;
  readonly kind: NameKind;
  /** The asset's type, or the key of the script that has the declaration. */
  readonly container: string;
  /** 0 for the very name, 1 if it starts with the query, 2 if it holds it, and 3 if it holds its letters in order. */
  readonly rank: number;
  range(): RangeOrFile;
}

const RANKS = 4;

/** Returns at most `limit` matches, the best first. Letter case does not count, and `Type:key` searches one type. */
export function searchNames(project: Project, query: string, limit: number): NameMatch[] {
  if (!project.isPrepared) return [];
  const byRank = Array.from({ length: RANKS }, (): NameMatch[] => []);
  const [prefix = "", ...rest] = query.trim().split(":");
  const only = rest.length > 0 && project.catalogs.has(prefix) ? prefix : undefined;
  const rankOf = ranker(only === undefined ? query.trim() : rest.join(":"));
  const isWanted = (rank: number) => (byRank[rank]?.length ?? limit) < limit;

  for (const [type, catalog] of project.catalogs) {
    if (only !== undefined && type !== only) continue;
    for (const name of catalog.keys()) {
      const rank = rankOf(name);
      const entry = isWanted(rank) && catalog.get(name);
      if (!entry) continue;
      const range = () => project.assets.keyRangeOf(type, entry);
      byRank[rank]?.push({ name, kind: entry.isAbstract ? "template" : "asset", container: type, rank, range });
    }
  }
  const { scripts } = project.assets;
  for (const each of scripts && only === undefined ? declaredNames(scripts) : []) {
    const rank = rankOf(each.name);
    if (isWanted(rank)) byRank[rank]?.push({ ...each, rank });
  }
  return byRank.flat().slice(0, limit);
}

/** Returns a function that gives a name's rank, which is `RANKS` if the name does not match. */
function ranker(query: string): (name: string) => number {
  const wanted = query.normalize("NFC").toLowerCase();
  return (name) => {
    const folded = name.toLowerCase();
    let after = 0;
    for (let i = 0; i < wanted.length; i += 1) {
      after = folded.indexOf(wanted.charAt(i), after) + 1;
      if (after === 0) return RANKS;
    }
    if (folded.startsWith(wanted)) return folded.length === wanted.length ? 0 : 1;
    return folded.includes(wanted) ? 2 : 3;
  };
}

function* declaredNames(scripts: Scripts): Generator<Omit<NameMatch, "rank">> {
  for (const entry of scripts.catalog.entries()) {
    const { bindings, quests, functions, variables } = factsOf(entry).declarations;
    const named = (name: string, kind: NameKind) => ({
      name,
      kind,
      container: entry.records[0]?.key ?? "",
      range: () => rangeOfDeclaration(scripts, entry.file, name, kind),
    });
    for (const { binding } of bindings) yield named(binding.name, KINDS_OF_MEMBERS[binding.kind]);
    for (const { name } of quests) yield named(name, "quest");
    for (const name of new Set(functions.map(({ name }) => name))) yield named(name, "function");
    for (const { name } of variables) yield named(name, "variable");
  }
}

function rangeOfDeclaration(scripts: Scripts, file: string, name: string, kind: NameKind): RangeOrFile {
  const { tree } = scripts.parse(file);
  // A member at the top level comes before one of the same name in a state.
  const members = tree ? [...tree.members, ...allMembers(tree.members)] : [];
  const member = members.find(
    (each) => each.kind !== "when" && each.name.text === name && KINDS_OF_MEMBERS[each.kind] === kind,
  );
  return tree && member ? tree.source.range(member.name.start, member.name.end) : file;
}
