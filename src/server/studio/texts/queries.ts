// Answers the studio's queries about texts, and makes its edits of translations. Nothing is read until the first query.
import { positionOf } from "../../../diagnostics/diagnostic.js";
import { languagesOf } from "../../../edit/translations/files.js";
import { problemOfDraft, type TranslateCommand, translate } from "../../../edit/translations/translate.js";
import type { EditFunction } from "../../../edit/workspace.js";
import { contextOf, type ProjectText } from "../../../locale/extract.js";
import type { ContextGroup } from "../../../locale/text-index.js";
import type { Project } from "../../../repo/project.js";
import type { Setup } from "../../../repo/setup.js";
import { fieldOf } from "../../../repo/texts/writers.js";
import { splitAddress } from "../../../runtime/format/data/address.js";
import { type Path, toPointer } from "../../../runtime/format/data/paths.js";
import { questFinderOf } from "../diagnostics.js";
import type { TextQueries, TextRow, TranslationCell } from "./api.js";
import { TextListing } from "./listing.js";
import { ProjectTranslations } from "./translations.js";

export class StudioTexts {
  private known: { setup: Setup; translations: ProjectTranslations; listing: TextListing } | undefined;
  /** The translations that were last asked for. The fields of one long list each need those of the whole list. */
  private cells: ReadonlyMap<ProjectText, TranslationCell[]> | undefined;

  constructor(private readonly project: Project) {}

  readonly queries: TextQueries = {
    fieldText: ({ id, path, source }) => {
      for (const context of contextsOfField(this.project, id, path, source)) {
        const { group, text } = this.find(context, source);
        if (group && text) return this.rowsOf([group], [text])[0];
      }
      return undefined;
    },
    texts: ({ offset, count, ...filter }) => {
      const { listed, counts, isPartial } = this.current().listing.list(filter);
      const page = listed.slice(offset, offset + count);
      const texts = page.map(([group, i]) => group.texts[i] as ProjectText);
      const items = this.rowsOf([...new Set(page.map(([group]) => group))], texts);
      return { total: listed.length, offset, items, counts, isPartial };
    },
    translationProblem: (draft) => {
      const { text } = this.find(draft.context, draft.source);
      return text && problemOfDraft(text, draft);
    },
  };

  editOf(command: TranslateCommand): EditFunction {
    return (project, transaction) => translate(project, transaction, this.current().translations.index, command);
  }

  private current(): { translations: ProjectTranslations; listing: TextListing } {
    const { project } = this;
    if (this.known?.setup !== project.setup) {
      const translations = new ProjectTranslations(project, languagesOf(project));
      this.known = { setup: project.setup, translations, listing: new TextListing(translations) };
    }
    const changed = this.known.translations.update();
    this.known.listing.forget(changed);
    if (changed.length > 0) this.cells = undefined;
    return this.known;
  }

  private find(context: string, source: string) {
    const group = this.current().translations.index.byContext.get(context);
    return { group, text: group?.texts.find((each) => each.source === source) };
  }

  /** `groups` are those of the texts. */
  private rowsOf(groups: readonly ContextGroup[], texts: readonly ProjectText[]): TextRow[] {
    if (!texts.every((text) => this.cells?.has(text))) this.cells = this.known?.translations.cellsOf(groups);
    const questAt = questFinderOf(this.project);
    return texts.map((text) => {
      const { context, source } = text;
      return { context, source, ...linkOf(text, questAt), translations: this.cells?.get(text) ?? [] };
    });
  }
}

/** Returns the contexts that a field's text may have. A template keeps no texts, so its ancestors are tried. */
function contextsOfField({ catalogs }: Project, id: string, path: Path, source: string): string[] {
  const { type, key = "" } = splitAddress(id);
  const names = catalogs.get(type)?.names;
  const entry = names?.addressed(key);
  if (!names || !entry) return [];
  if (entry.texts) {
    const pointer = toPointer(path);
    const text = entry.texts.find(
      (each) => each.source === source && [each.path, each.writtenPath ?? []].map(toPointer).includes(pointer),
    );
    return text ? [contextOf(type, entry.key, text)] : [];
  }
  const lineage = new Set([entry]);
  for (const each of lineage) for (const parent of names.parentsOf(each).toReversed()) lineage.add(parent);
  return Array.from(lineage, (each) => `${type}:${each.key}${fieldOf(path)}`);
}

function linkOf(
  own: ProjectText,
  questAt: ReturnType<typeof questFinderOf>,
): Pick<TextRow, "id" | "pointer" | "line" | "quest"> {
  const { type, entry, text } = own.uses.find((use) => !use.text.writer) ?? own.uses[0];
  const id = `${type}:${text.writer?.[0] ?? entry.key}`;
  if (!text.range) return { id, pointer: toPointer(text.writtenPath ?? text.path) };
  const position = positionOf(own.place());
  return { id, line: position.line, quest: questAt(position) };
}
