// Runs the `checks` of bake.json. A check's result is kept until one of the types that it read changes.

import { type Diagnostic, error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Recorder } from "../../files/recorder.js";
import { mapLeaves } from "../../runtime/format/data/members.js";
import { fromPointer } from "../../runtime/format/data/paths.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { type Assets, rangeAtPath } from "../assets.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry } from "../catalog-entries.js";
import type { Setup } from "../setup.js";
import type { Check, CheckContext } from "./api.js";
import type { Plugin } from "./plugin.js";
import { PluginReader } from "./reader.js";

interface CheckResult {
  readonly diagnostics: readonly Diagnostic[];
  /** The types whose assets or keys the check read. */
  readonly types: ReadonlySet<string>;
}

export class Checks {
  private readonly results = new Map<Plugin<Check>, CheckResult>();

  constructor(
    private readonly setup: Setup,
    private readonly catalogs: ReadonlyMap<string, Catalog>,
    private readonly recorder: Recorder,
  ) {}

  forget(changedTypes: readonly string[]): void {
    for (const [check, { types }] of this.results)
      if (changedTypes.some((type) => types.has(type))) this.results.delete(check);
  }

  diagnostics(assets: Assets): Diagnostic[] {
    return this.setup.checks.flatMap((check) => {
      const result = this.results.get(check) ?? this.run(check, assets);
      this.results.set(check, result);
      return result.diagnostics;
    });
  }

  private run(check: Plugin<Check>, assets: Assets): CheckResult {
    const diagnostics: Diagnostic[] = [];
    const report: Report = (diagnostic) => diagnostics.push(diagnostic);
    const types = new Set<string>();
    const catalogOf = (type: string) => {
      types.add(type);
      return (
        (this.setup.types.has(type) ? this.catalogs.get(type) : undefined) ?? fail(`there is no type ${quote(type)}`)
      );
    };
    const entryOf = (type: string, key: string): RecordEntry => {
      const entry = catalogOf(type).get(String(key).normalize("NFC"));
      return entry && !entry.isAbstract ? entry : fail(`no ${type} is called ${quote(key)}`);
    };
    const reporter = (make: typeof error) => (type: string, key: string, pointer: string, message: string) => {
      const entry = entryOf(type, key);
      const asset = assets.withPositions(type, entry);
      report(make("plugin", asset ? rangeAtPath(asset, fromPointer(pointer)) : entry.owner.file, String(message)));
    };
    const context: CheckContext = {
      ...new PluginReader(this.setup.root, this.recorder, report).files,
      keys: (type) => catalogOf(type).bakedKeys(),
      // The check gets a copy, since an asset shares objects with its parents and with its schema's defaults. An
      // external asset is not validated, so it may hold values that could not be read.
      get: (type, key) =>
        mapLeaves(assets.finishedValue(type, entryOf(type, key)), (leaf) => (leaf === INVALID ? null : leaf)),
      error: reporter(error),
      warning: reporter(warning),
    };
    check.recording(this.recorder, undefined, () => check.run([context], () => {}, check.file, report));
    return { diagnostics, types };
  }
}

function fail(message: string): never {
  throw new Error(message);
}
