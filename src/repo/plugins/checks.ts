// Runs a project's own checks, each only when something that it looked at has changed.
import { type Diagnostic, error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Recorder } from "../../files/recorder.js";
import { mapLeaves } from "../../runtime/format/data/members.js";
import { fromPointer } from "../../runtime/format/data/paths.js";
import { type Assets, placeOf } from "../assets.js";
import type { Catalog, RecordEntry } from "../catalog.js";
import type { Setup } from "../setup.js";
import type { Check, CheckContext } from "./api.js";
import { PluginReader } from "./context.js";
import type { Plugin } from "./load.js";

interface Finding {
  readonly diagnostics: readonly Diagnostic[];
  readonly types: ReadonlySet<string>;
}

export class Checks {
  private readonly findings = new Map<Plugin<Check>, Finding>();

  constructor(
    private readonly setup: Setup,
    private readonly catalogs: ReadonlyMap<string, Catalog>,
    private readonly recorder: Recorder,
  ) {}

  forget(changedTypes: readonly string[]): void {
    for (const [check, { types }] of this.findings)
      if (changedTypes.some((type) => types.has(type))) this.findings.delete(check);
  }

  diagnostics(assets: Assets): Diagnostic[] {
    return this.setup.checks.flatMap((check) => {
      const finding = this.findings.get(check) ?? this.run(check, assets);
      this.findings.set(check, finding);
      return finding.diagnostics;
    });
  }

  private run(check: Plugin<Check>, assets: Assets): Finding {
    const diagnostics: Diagnostic[] = [];
    const report: Report = (diagnostic) => diagnostics.push(diagnostic);
    const types = new Set<string>();
    const catalogOf = (type: string) => {
      types.add(type);
      return (
        (this.setup.types.has(type) ? this.catalogs.get(type) : undefined) ?? refuse(`there is no type ${quote(type)}`)
      );
    };
    const entryOf = (type: string, key: string): RecordEntry => {
      const entry = catalogOf(type).get(String(key).normalize("NFC"));
      return entry && !entry.isAbstract ? entry : refuse(`no ${type} is called ${quote(key)}`);
    };
    const telling = (make: typeof error) => (type: string, key: string, pointer: string, message: string) => {
      const entry = entryOf(type, key);
      const asset = assets.located(type, entry);
      report(make("plugin", asset ? placeOf(asset, fromPointer(pointer)) : entry.owner.file, String(message)));
    };
    const context: CheckContext = {
      ...new PluginReader(this.setup.root, this.recorder, report).files,
      keys: (type) => catalogOf(type).assetKeys(),
      // A copy, since an asset shares parts with its parents and its schema.
      get: (type, key) => mapLeaves(assets.finished(type, entryOf(type, key)), (leaf) => leaf),
      error: telling(error),
      warning: telling(warning),
    };
    check.recording(this.recorder, undefined, () => check.run([context], () => {}, check.file, report));
    return { diagnostics, types };
  }
}

function refuse(message: string): never {
  throw new Error(message);
}
