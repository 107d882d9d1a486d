// A file that a plugin imports is part of its code, and so is no source. This file warns where the user seems to have
// meant it as both, since its assets would otherwise be lost without a word.
import { posix } from "node:path";
import { type Diagnostic, warning } from "../../diagnostics/diagnostic.js";
import { inFolder, PROJECT_FILE } from "../../files/file-system.js";
import type { Glob } from "../../files/glob.js";
import type { Recorder } from "../../files/recorder.js";
import type { Setup } from "../setup.js";

/** Returns the warnings for the files that `glob` has matched. */
export function importedSourceWarnings(
  { pluginCode, linkedCode, types }: Setup,
  recorder: Recorder,
  glob: Glob,
  files: readonly string[],
): Diagnostic[] {
  const isData = (file: string) => file.endsWith(".json") && posix.basename(file) !== "package.json";
  const imported = files.filter(
    (file) => pluginCode.has(file) && !linkedCode.has(file) && isData(file) && file !== PROJECT_FILE,
  );
  if (imported.length === 0) return [];
  const modules = [...pluginCode].filter((path) => /\.[cm]?[jt]s$/.test(path) && recorder.digest(path) !== null);
  // A wildcard that takes in a plugin's own folder is likely to match the plugin's tables by accident.
  const isAccident = (file: string) =>
    !glob.names(file) && modules.some((module) => module.startsWith(inFolder(glob.baseOf(file), "")));
  const schemas = new Set([...types.values()].flatMap(({ schema }) => schema?.nodes.map(({ file }) => file) ?? []));
  const hint = "let the plugin read it through its context, or exclude it from the source with `!`";
  return [...new Set(imported)]
    .filter((file) => !schemas.has(file) && !isAccident(file))
    .map((file) => warning("no-records", file, "this file is not baked, since a plugin imports it", hint));
}
