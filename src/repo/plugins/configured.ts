// Loads the importers, transforms and checks that bake.json names, and finds the code of its processors.
import type { Report } from "../../diagnostics/diagnostic.js";
import { projectPath } from "../../files/file-system.js";
import type { Recorder } from "../../files/recorder.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { ProjectFile } from "../project-file.js";
import type { Setup } from "../setup.js";
import type { Check, Importer, Transform } from "./api.js";
import { findPluginCode, type PluginCode } from "./code.js";
import { Plugin } from "./plugin.js";
import { declareProcessors } from "./processors.js";

export interface ConfiguredPlugins {
  /** Each importer with its extension in lower case, the longest extension first. */
  readonly importers: readonly (readonly [string, Plugin<Importer>])[];
  /** The transforms, by their paths as bake.json writes them. */
  readonly transforms: ReadonlyMap<string | undefined, Plugin<Transform>>;
  readonly checks: readonly Plugin<Check>[];
  /** All the importers, transforms and checks together. */
  readonly plugins: Setup["plugins"];
  readonly pluginCode: Setup["pluginCode"];
  readonly indirectCode: Setup["indirectCode"];
  readonly processors: Setup["processors"];
}

/** Loads the plugins, and adds the paths of their modules to `reads`. */
export async function loadPlugins(
  root: string,
  file: ProjectFile,
  recorder: Recorder,
  reads: Set<string>,
  report: Report,
): Promise<ConfiguredPlugins> {
  const pluginCode = new Set<string>();
  const indirectCode = new Set<string>();
  const findCode = (written: string): [string, PluginCode] => {
    const path = projectPath(root, written);
    const [parts, read] = recorder.track(() => findPluginCode(root, path, recorder, [...file.outFolders.values()]));
    for (const each of read) {
      if (!parts.indirectFiles.has(each)) indirectCode.delete(each);
      else if (!reads.has(each)) indirectCode.add(each);
      for (const paths of [reads, pluginCode]) paths.add(each);
    }
    return [path, parts];
  };
  const load = async <Main extends Importer | Transform | Check>(written: string, ...at: Path) => {
    const [path, parts] = findCode(written);
    const range = () => file.rangeOf(...at);
    const plugin = await Plugin.load<Main>(root, path, parts, recorder, range, { mayUseThread: true });
    if (plugin.loadError) report(plugin.loadError);
    return plugin;
  };

  const importers: [string, Plugin<Importer>][] = [];
  for (const [extension, module] of Object.entries(file.importers).sort(([a], [b]) => b.length - a.length)) {
    importers.push([extension.toLowerCase(), await load(module, "importers", extension)]);
  }
  const transforms = new Map<string | undefined, Plugin<Transform>>();
  for (const [type, { sources = [] }] of Object.entries(file.types)) {
    for (const [index, source] of sources.entries()) {
      const module = typeof source === "string" ? undefined : source.transform;
      if (module && !transforms.has(module))
        transforms.set(module, await load(module, "types", type, "sources", index, "transform"));
    }
  }
  const checks: Plugin<Check>[] = [];
  for (const [index, module] of file.checks.entries()) checks.push(await load(module, "checks", index));
  const plugins = [...importers.map(([, plugin]) => plugin), ...transforms.values(), ...checks];
  const processors = declareProcessors(file, findCode, report);
  return { importers, transforms, checks, plugins, pluginCode, indirectCode, processors };
}
