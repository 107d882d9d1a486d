// Keeps a project's texts up to date for a tool that stays open. Only the texts of the assets that were evaluated again
// are extracted again. The index takes the catalogs' `touchedKeys`, so no build may share its project.
import type { Catalog } from "../repo/catalog.js";
import type { Project } from "../repo/project.js";
import { groupBy } from "../runtime/format/data/group-by.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import { contextOf, type ProjectText, type TextUse, textsOfUses } from "./extract.js";
import { targetTextsOf } from "./target-texts.js";

/** The texts of one context. There are several in a list or a script. */
export interface ContextGroup {
  readonly context: string;
  /** The `Type:key` of the record where the texts were typed. */
  readonly record: string;
  uses: readonly TextUse[];
  texts: readonly ProjectText[];
}

interface IndexedType {
  readonly catalog: Catalog;
  readonly usesByKey: Map<string, readonly TextUse[]>;
  targetUses: readonly TextUse[];
}

export class TextIndex {
  /** The groups in the order of their records. */
  groups: ContextGroup[] = [];
  readonly byContext = new Map<string, ContextGroup>();
  private readonly bySource = new Map<string, Set<ContextGroup>>();
  private readonly types = new Map<string, IndexedType>();

  /** The index holds for as long as the project has the same setup. */
  constructor(private readonly project: Project) {}

  /** Returns the groups that have a text with this wording. */
  withSource(source: string): ReadonlySet<ContextGroup> {
    return this.bySource.get(source) ?? new Set();
  }

  /** Returns the groups whose texts have changed in what a translation depends on. One that is gone has no texts. */
  update(): ContextGroup[] {
    const { dropped, added } = this.takeChanges();
    const contextOfUse = ({ type, entry, text }: TextUse) => contextOf(type, entry.key, text);
    const addedByContext = groupBy(added, contextOfUse);
    const count = this.groups.length;
    const touched = Array.from(new Set([...addedByContext.keys(), ...[...dropped].map(contextOfUse)]), (context) => {
      const fresh = addedByContext.get(context) ?? [];
      const group = this.byContext.get(context) ?? this.addGroup(context, fresh[0] as TextUse);
      group.uses = [...group.uses.filter((use) => !dropped.has(use)), ...fresh].sort(inOrderOfExtraction);
      return group;
    });
    const uses = touched.flatMap((group) => group.uses);
    const texts = groupBy(textsOfUses(this.project, uses), ({ context }) => context);
    const changed = touched.filter((group) => this.setTexts(group, texts.get(group.context) ?? []));
    if (this.groups.length > count || this.byContext.size < count)
      this.groups = this.groups.filter(({ texts }) => texts.length > 0).sort((a, b) => compareUtf8(a.record, b.record));
    return changed;
  }

  private takeChanges(): { dropped: Set<TextUse>; added: TextUse[] } {
    const { project, types } = this;
    const dropped: (readonly TextUse[])[] = [];
    const added: (readonly TextUse[])[] = [];
    for (const [type, catalog] of project.catalogs) {
      const known = types.get(type);
      const indexed: IndexedType = { usesByKey: new Map(), targetUses: [], ...known, catalog };
      const { usesByKey } = indexed;
      const keys = known?.catalog === catalog ? catalog.touchedKeys : new Set([...catalog.keys(), ...usesByKey.keys()]);
      types.set(type, indexed);
      catalog.touchedKeys = new Set();
      if (!keys?.size) continue;
      for (const key of keys) {
        const entry = catalog.get(key);
        const uses = entry?.texts?.map((text) => ({ type, entry, text }));
        dropped.push(usesByKey.get(key) ?? []);
        added.push(uses ?? []);
        if (uses) usesByKey.set(key, uses);
        else usesByKey.delete(key);
      }
      dropped.push(indexed.targetUses);
      indexed.targetUses = targetTextsOf(project, type);
      added.push(indexed.targetUses);
    }
    return { dropped: new Set(dropped.flat()), added: added.flat() };
  }

  private addGroup(context: string, { type, entry, text }: TextUse): ContextGroup {
    const group = { context, record: contextOf(type, entry.key, { ...text, path: [] }), uses: [], texts: [] };
    this.byContext.set(context, group);
    this.groups.push(group);
    return group;
  }

  /** Returns whether the texts differ from those that the group had. */
  private setTexts(group: ContextGroup, texts: readonly ProjectText[]): boolean {
    const { bySource } = this;
    const before = group.texts;
    group.texts = texts;
    if (texts.length === before.length && texts.every((text, i) => areAlike(text, before[i]))) return false;
    for (const { source } of before)
      if (bySource.get(source)?.delete(group) && bySource.get(source)?.size === 0) bySource.delete(source);
    for (const { source } of texts) bySource.set(source, (bySource.get(source) ?? new Set<ContextGroup>()).add(group));
    if (texts.length === 0) this.byContext.delete(group.context);
    return true;
  }
}

function inOrderOfExtraction(a: TextUse, b: TextUse): number {
  return Number(!!a.view) - Number(!!b.view) || compareUtf8(a.entry.key, b.entry.key);
}

function areAlike({ source, kind, maxLength }: ProjectText, other: ProjectText | undefined): boolean {
  return source === other?.source && kind === other.kind && maxLength === other.maxLength;
}
