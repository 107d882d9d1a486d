// Gives the entries of a PO file the contexts that their texts have after a rename or a migration. It goes by the
// entries and the present texts alone, since a schema's field gets its new name before `bake migrate` runs.
import type { TextEdit } from "../../diagnostics/text-edit.js";
import type { Project } from "../../repo/project.js";
import { fieldOf } from "../../repo/texts/writers.js";
import { groupBy } from "../../runtime/format/data/group-by.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { flatten, keywordOf } from "../../schema/node.js";
import type { Schema } from "../../schema/schemas.js";
import { extractTexts, type ProjectText } from "../extract.js";
import { commentsOf, entryKey, type PoEntry, type PoFile } from "../po/entries.js";
import { bestOf, isDisputed, joinGroup } from "../po/repeats.js";
import { kinshipOf } from "./match.js";

export interface KeyRename {
  readonly type: string;
  readonly from: string;
  readonly to: string;
}

/** Returns the context that an entry should have, or undefined if it keeps its own. */
export type ContextMover = (context: string, source: string) => string | undefined;

/** `project` has the new key already. */
export function moverForRename(project: Project, { type, from, to }: KeyRename): ContextMover {
  const present = new Set(extractTexts(project).map(({ context }) => context));
  const old = `${type}:${from}`;
  // A key may have slashes, so `Unit:orc/chief/name` may be of another asset than `Unit:orc`.
  const isOfLongerKey = (context: string) =>
    slashesIn(`${context}/`).some(
      (index) => index > old.length && project.catalogs.get(type)?.get(context.slice(type.length + 1, index)),
    );
  return (context) => {
    if (present.has(context) || !context.includes(from)) return undefined;
    const isOwn = `${context}/`.startsWith(`${old}/`);
    const moved = isOwn ? `${type}:${to}${context.slice(old.length)}` : context;
    // The key may also name a member of a map, in any asset.
    const choices = [moved, context].flatMap((whole) => [
      whole,
      ...slashesIn(whole)
        .filter((at) => `${whole}/`.startsWith(`/${from}/`, at))
        .map((at) => whole.slice(0, at + 1) + to + whole.slice(at + 1 + from.length)),
    ]);
    return choices.find((each) => present.has(each)) ?? (isOwn && !isOfLongerKey(context) ? moved : undefined);
  };
}

function slashesIn(context: string): number[] {
  return Array.from(context.matchAll(/\//g), ({ index }) => index);
}

/** Follows the former names of fields, and texts that a migration has moved within their record. */
export function moverForMigration(project: Project): ContextMover {
  const texts = extractTexts(project);
  const present = new Set(texts.map(({ context }) => context));
  const byFormerContext = new Map(
    texts.flatMap((text) => formerContextsOf(project, text).map((former) => [former, text.context])),
  );
  const bySource = groupBy(texts, ({ source }) => source);
  return (context, source) => {
    if (present.has(context)) return undefined;
    const inRecord = () => bySource.get(source)?.filter((text) => kinshipOf(text, context) === 2) ?? [];
    const moved = byFormerContext.has(context) ? [] : inRecord();
    return moved.length === 1 ? moved[0]?.context : byFormerContext.get(context);
  };
}

/** `movedFiles` gives the new path of each source that has moved, for the entries' places. */
export function moveContexts(
  file: PoFile,
  move: ContextMover,
  movedFiles: ReadonlyMap<string | undefined, string>,
): TextEdit[] {
  const contexts = new Map<PoEntry, string>();
  for (const entry of file.entries) {
    const context = entry.context === undefined ? undefined : move(entry.context, entry.source);
    if (context !== undefined) contexts.set(entry, context);
  }
  if (contexts.size === 0) return [];
  const groups = groupBy(file.entries, (entry) => entryKey(contexts.get(entry) ?? entry.context, entry.source));
  return [...groups.values()].flatMap((group) => {
    // A moved entry goes before an equal one that an earlier asset of that key has left behind.
    const ordered = group.toSorted((a, b) => Number(contexts.has(b)) - Number(contexts.has(a)));
    const context = contexts.get(ordered[0] as PoEntry);
    if (context === undefined) return [];
    const places = commentsOf(file, bestOf(ordered)).places.map((place) =>
      place.replace(/^.*?(?=(:\d+)?$)/, (path) => movedFiles.get(path) ?? path),
    );
    const isObsolete = group.every((entry) => entry.isObsolete);
    return joinGroup(file, ordered, {
      context,
      places,
      isObsolete,
      ...(isDisputed(group.filter((entry) => contexts.has(entry))) && { isFuzzy: true }),
    });
  });
}

/** Returns the contexts that a text would have had under the former names, from `x-was`, of the fields on its path. */
function formerContextsOf({ setup }: Project, { context, uses: [{ type, text }] }: ProjectText): string[] {
  const schema = setup.types.get(type)?.schema;
  const formerNames = schema && formerNamesIn(schema);
  if (!formerNames?.size) return [];
  let contexts = [context.slice(0, context.length - fieldOf(text.path).length)];
  for (const step of text.path.filter((each) => typeof each === "string"))
    contexts = contexts.flatMap((start) => [step, ...(formerNames.get(step) ?? [])].map((name) => `${start}/${name}`));
  return contexts.slice(1);
}

const formerNamesIn = oncePer(({ nodes }: Schema) => {
  const names = new Map<string, string[]>();
  for (const [name, field] of nodes.flatMap(({ properties }) => [...(properties ?? [])])) {
    const former = keywordOf(flatten([field]), "x-was") as string[] | undefined;
    if (former) names.set(name, [...new Set([...(names.get(name) ?? []), ...former])]);
  }
  return names;
});
