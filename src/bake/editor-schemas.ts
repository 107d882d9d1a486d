// Decides which editors' copies of the schemas a build writes into the folder of `generate.schemas`, and their names.
import { error } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { inFolder } from "../files/file-system.js";
import { toReadableJson } from "../formats/json/write.js";
import { namePattern } from "../formats/name-matcher.js";
import { EDITOR_SCHEMA_SUFFIX } from "../repo/project-file.js";
import type { DeclaredType, Setup, Source } from "../repo/setup.js";
import { oncePer } from "../runtime/format/data/once-per.js";
import { editorCopyOf } from "../schema/editor-copy/copy.js";
import { editorSchemaMark } from "./out-folder.js";

export interface EditorSchemas {
  readonly folder: string;
  /** The text of each copy, by its path. */
  readonly texts: ReadonlyMap<string, string>;
}

/** The setup must name a folder. Throws a `Failure` if a copy would replace a schema that the build reads. */
export const editorSchemasOf = oncePer(({ file, types, reads }: Setup): EditorSchemas => {
  const folder = file.editorSchemas as string;
  const texts = new Map([...types.values()].flatMap((type) => copiesOf(type, folder)));
  const input = [...texts.keys()].find((path) => reads.has(path));
  if (input === undefined) return { folder, texts };
  const message = `an editors' copy would replace the schema ${input}`;
  const hint = "give the copies a folder of their own";
  throw new Failure(message, [error("bad-project", file.rangeOf("generate", "schemas"), message, hint)]);
});

/** A type has a copy for one record, and one for each way in which its sources find records in a file. */
function copiesOf({ name: type, schema, sources: all }: DeclaredType, folder: string): [string, string][] {
  // The schema describes what a transform returns, and says nothing of what it is given.
  const sources = all.filter(({ transform }) => !transform);
  if (!schema || sources.length === 0) return [];
  const copy = (suffix: string, chosen: readonly Source[], layout?: Source): [string, string] => {
    const name = asFileName(type) + suffix + EDITOR_SCHEMA_SUFFIX;
    const options = chosen.map((source) => source.options);
    const request = {
      root: schema.root,
      sources: options,
      ignored: namePattern(options.flatMap(({ ignore }) => ignore ?? [])),
      isAlwaysPartial: all.some((source) => source.options.overlay) || options.some(({ external }) => external),
      steps: layout?.steps ?? [],
      where: layout?.options.where,
    };
    const comment = `${editorSchemaMark(name)} Change ${schema.root.file} instead.`;
    return [inFolder(folder, name), `${toReadableJson(editorCopyOf(request, comment))}\n`];
  };
  const layouts = new Map<string, Source[]>();
  for (const source of sources.filter(({ steps, options }) => steps.length > 0 || options.where)) {
    const key = JSON.stringify([source.steps, source.options.where]);
    layouts.set(key, [...(layouts.get(key) ?? []), source]);
  }
  const files = [...layouts.values()].map((alike, i) => copy(`.file${i === 0 ? "" : i + 1}`, alike, alike[0]));
  return [copy("", sources), ...files];
}

/** A type's name may hold what a file's name or a URI cannot. */
function asFileName(type: string): string {
  return type.replace(/[^\p{L}\p{N}_-]/gu, (character) => `+${character.codePointAt(0)?.toString(16)}+`);
}
