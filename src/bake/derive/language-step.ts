// The derive step that makes each language's packs. Only a project with `languages` loads the code that does the work.
import type { LanguageDeriver, StoredLanguages } from "./languages/deriver.js";
import type { DeriveContext, DeriveResult } from "./step.js";

/** What the step keeps from one build to the next. */
export class LanguageCache {
  deriver: LanguageDeriver | undefined;

  /** `stored` is what `save` gave in an earlier process. */
  constructor(readonly stored?: StoredLanguages) {}

  save(): StoredLanguages | undefined {
    return this.deriver?.save() ?? this.stored;
  }
}

export async function deriveLanguages(context: DeriveContext): Promise<DeriveResult> {
  const { project, languageCache } = context;
  const options = project.setup.file.languages;
  if (!options) return { files: [], diagnostics: [] };
  const { LanguageDeriver } = await import("./languages/deriver.js");
  languageCache.deriver ??= new LanguageDeriver(project, languageCache.stored);
  return languageCache.deriver.derive(context, options);
}
