// Lists the translatable texts of a project, each once for the place where it was typed. The catalogs hold the texts,
// so this reads no file until a text's place or help is asked for.
import type { RangeOrFile } from "../diagnostics/diagnostic.js";
import type { Assets } from "../repo/assets.js";
import type { Catalog } from "../repo/catalog.js";
import type { AssetText, RecordEntry } from "../repo/catalog-entries.js";
import type { Project } from "../repo/project.js";
import { fieldOf } from "../repo/texts/writers.js";
import { compareUtf8 } from "../runtime/format/data/utf8.js";
import { MAIN_PACKAGE } from "../runtime/format/manifest.js";
import { targetTextsOf } from "./target-texts.js";
import { TextDetails } from "./text-details.js";

/** A text in one asset. An inherited text has a use in each heir. */
export interface TextUse {
  readonly type: string;
  readonly entry: RecordEntry;
  readonly text: AssetText;
  /** The assets as a target has them, if this use is in that target alone. */
  readonly view?: Assets;
}

/** One entry of a PO file. No two have the same `context` and `source`. */
export interface ProjectText {
  /** The `msgctxt`: `Type:key/field`, `Script:key`, or for a schema's default the key `*`. */
  readonly context: string;
  /** The `msgid`, which is never empty. */
  readonly source: string;
  readonly kind: "plain" | "icu";
  /** The least `maxLength` among the uses. */
  readonly maxLength: number | undefined;
  /** The package of the file in which the text was typed. A schema's default is in the main one. */
  readonly package: string;
  readonly uses: readonly [TextUse, ...TextUse[]];
  /** Returns where the text was typed. This reads its file, so it is much slower than the other members. */
  place(): RangeOrFile;
  /** Returns the schema's description of the field. This too reads the file. */
  help(): string | undefined;
}

/** The key in the context of a schema's default, which is typed in no record. */
export const DEFAULT_KEY = "*";

export function contextOf(type: string, key: string, { path, writer, isDefault }: AssetText): string {
  return `${type}:${isDefault ? DEFAULT_KEY : (writer?.[0] ?? key)}${fieldOf(path)}`;
}

/** Returns the texts of a type's assets, in key order. */
function usesIn(type: string, catalog: Catalog): TextUse[] {
  const entries = [...catalog.records()].filter((entry) => entry.texts && catalog.get(entry.key) === entry);
  entries.sort((a, b) => compareUtf8(a.key, b.key));
  return entries.flatMap((entry) => (entry.texts ?? []).map((text) => ({ type, entry, text })));
}

/**
 * Returns the texts of an updated project, by type and then by the key of their first use. There are none if the
 * project has no `languages`. An asset with errors may lack its texts, so a caller that drops translations must check
 * the project's diagnostics first.
 */
export function extractTexts(project: Project): ProjectText[] {
  const { setup, catalogs } = project;
  const types = setup.file.languages ? [...setup.kinds.keys()] : [];
  const usesOf = (type: string) => usesIn(type, catalogs.get(type) as Catalog).concat(targetTextsOf(project, type));
  return textsOfUses(project, types.flatMap(usesOf));
}

/** Joins the uses that have one context and one wording. Those in a target alone must come after the others. */
export function textsOfUses(project: Project, uses: readonly TextUse[]): ProjectText[] {
  const details = new TextDetails(project);
  const texts = new Map<string, Extracted>();
  for (const use of uses) {
    const { type, entry, text, view } = use;
    const context = contextOf(type, entry.key, text);
    const id = `${context}\0${text.source}`;
    if (view ? texts.has(id) : texts.get(id)?.uses.push(use)) continue;
    const name = text.isDefault ? MAIN_PACKAGE : project.setup.packages.of(text.writer?.[1] ?? entry.owner.file);
    texts.set(id, new Extracted(context, text.source, name, [use], details));
  }
  return [...texts.values()];
}

class Extracted implements ProjectText {
  readonly package: string;

  constructor(
    readonly context: string,
    readonly source: string,
    packageName: string,
    readonly uses: [TextUse, ...TextUse[]],
    private readonly details: TextDetails,
  ) {
    this.package = packageName;
  }

  get kind(): ProjectText["kind"] {
    return this.uses.some(({ text }) => text.isMessage) ? "icu" : "plain";
  }

  get maxLength(): number | undefined {
    const least = this.uses.reduce((limit, { text }) => Math.min(limit, text.maxLength ?? limit), Infinity);
    return least === Infinity ? undefined : least;
  }

  place(): RangeOrFile {
    return this.details.placeOf(this.uses[0]);
  }

  help(): string | undefined {
    return this.details.helpOf(this.uses[0]);
  }
}
