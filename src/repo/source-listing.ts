// Lists the files of every source. A listing holds until a folder or the setup changes, in a later process too.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { inFolder } from "../files/file-system.js";
import type { Glob } from "../files/glob.js";
import type { Recorder } from "../files/recorder.js";
import { isBuildFile } from "../runtime/format/manifest.js";
import { importedSourceWarnings } from "./plugins/imported-sources.js";
import { mayBeEditorSchema } from "./project-file.js";
import { assertOutsideOutput, type Setup } from "./setup.js";

/** What is kept of a listing, as plain data. The catalogs keep the files that it found. */
export interface SourceListing {
  /** The files that the setup was made from. */
  readonly setupReads: readonly string[];
  readonly folders: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Returns each glob's files. A glob may match bake.json, a schema, a plugin or an output, which are left out. */
export function listSources(setup: Setup, recorder: Recorder): [Map<Glob, string[]>, SourceListing] {
  const { file: projectFile, reads, kinds, types, packages, pluginCode, indirectCode } = setup;
  const outs = Array.from(projectFile.outFolders.values(), (out) => inFolder(out, ""));
  const isContent = (file: string) => {
    if (reads.has(file) && !indirectCode.has(file)) return false;
    if (projectFile.generated.includes(file) || mayBeEditorSchema(projectFile, file)) return false;
    const out = outs.find((each) => file.startsWith(each));
    if (out !== undefined && isBuildFile(file.slice(out.length))) return false;
    if (out !== undefined) assertOutsideOutput(projectFile, file);
    return true;
  };
  const diagnostics: Diagnostic[] = [];
  const listed = new Map<Glob, string[]>();
  const [, folders] = recorder.track(() => {
    for (const { type, globs } of kinds.values())
      for (const [index, glob] of globs.entries()) {
        const files = glob.files(recorder, (each) => diagnostics.push(each));
        listed.set(glob, files.filter(isContent));
        const source = pluginCode.size > 0 && types.get(type)?.sources[index];
        if (source) diagnostics.push(...importedSourceWarnings(setup, recorder, source, files));
      }
  });
  const contentFiles = new Set(packages.areDeclared ? [...listed.values()].flat() : []);
  const overlaps = [...contentFiles].flatMap((file) => packages.overlapError(file) ?? []);
  return [listed, { setupReads: [...reads], folders: [...folders], diagnostics: diagnostics.concat(overlaps) }];
}
