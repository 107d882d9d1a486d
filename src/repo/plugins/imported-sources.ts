// A file that a plugin imports is part of its code, and so is no source. This file warns where the user seems to have
// meant it as both, since its assets would otherwise be lost without a word.
import { posix } from "node:path";
import { type Diagnostic, warning } from "../../diagnostics/diagnostic.js";
import { inFolder, PROJECT_FILE } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import { adjustWarnings } from "../options/severity.js";
import type { Setup, Source } from "../setup.js";
import { readSource, type SourceRecord } from "../sources/read-source.js";

/** Returns the warnings for the files that the source's glob has matched. */
export function importedSourceWarnings(
  { pluginCode, indirectCode, types }: Setup,
  recorder: Recorder,
  source: Source,
  files: readonly string[],
): readonly Diagnostic[] {
  const isData = (file: string) => file.endsWith(".json") && posix.basename(file) !== "package.json";
  const imported = files.filter(
    (file) => pluginCode.has(file) && !indirectCode.has(file) && isData(file) && file !== PROJECT_FILE,
  );
  if (imported.length === 0) return [];
  const modules = [...pluginCode].filter((path) => /\.[cm]?[jt]s$/.test(path) && recorder.digest(path) !== null);
  const { glob } = source;
  // A wildcard that takes in a plugin's own folder is likely to match the plugin's tables by accident.
  const isAccident = (file: string) =>
    !glob.coversLiterally(file) && modules.some((module) => module.startsWith(inFolder(glob.baseOf(file), "")));
  const schemas = new Set([...types.values()].flatMap(({ schema }) => schema?.nodes.map(({ file }) => file) ?? []));
  const hint = "let the plugin read it through its context, or exclude it from the source with `!`";
  const warnings = [...new Set(imported)]
    .filter((file) => !schemas.has(file) && !isAccident(file) && holdsAssets(source, file, recorder))
    .map((file) => warning("no-records", file, "this file is not baked, since a plugin imports it", hint));
  return adjustWarnings(warnings, source.type.severity);
}

/** Tells a file of assets from a plugin's own table that lies among them, which does not fit their schema. */
function holdsAssets(source: Source, file: string, recorder: Recorder): boolean {
  const { records, diagnostics } = readSource(source, file, recorder);
  const fits = ({ parents, isAbstract, value, hasLongNumbers }: SourceRecord) =>
    parents.length > 0 || isAbstract || source.type.schema?.check(value, hasLongNumbers).pathDiagnostics.length === 0;
  return diagnostics.length === 0 && records.some(fits);
}
