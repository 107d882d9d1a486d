// Gathers from the earlier stages all that goes into a build, so that the `Publisher` needs neither the project nor the
// pack store.
import type { Project } from "../../repo/project.js";
import { redirectsOf } from "../../repo/redirects.js";
import type { Manifest } from "../../runtime/format/manifest.js";
import type { DerivedFile, DerivedLanguages, DeriveResult } from "../derive/step.js";
import type { EditorSchemas } from "../editor-schemas.js";
import type { EvaluateResult } from "../evaluate.js";
import type { OutFolder } from "../out-folder.js";
import type { PackStore } from "../pack/pack-store.js";
import { type ShippedPack, shippedPacks } from "../pack/shipped-packs.js";
import type { BuildPlan } from "../plan.js";
import type { TypeFiles } from "../type-files.js";

export interface BuildContents extends Pick<Manifest, "packages" | "redirects"> {
  readonly model: TypeFiles["model"];
  readonly packs: readonly ShippedPack[];
  readonly files: readonly DerivedFile[];
  readonly languages: DerivedLanguages | undefined;
  /** The text of each generated file, by its path in the project, which need not be in the out folder. */
  readonly generated: ReadonlyMap<string, string>;
  /** The folder whose editors' copies of schemas are all among `generated`. Any other copy there is stale. */
  readonly editorSchemas: string | undefined;
  /** The text that bake.lock must get, or undefined if the lock is up to date. */
  readonly newLock: string | undefined;
}

export function contentsOf(
  project: Project,
  plan: BuildPlan,
  { reachable }: EvaluateResult,
  { files, languages }: DeriveResult,
  packStore: PackStore,
  out: OutFolder,
  editorSchemas: EditorSchemas | undefined,
  csharp: typeof import("../csharp/file.js") | undefined,
): BuildContents {
  const { types, packages, target } = plan.setup;
  const isShipped = (type: string, key: string) => !reachable || !!reachable.get(type)?.has(key);
  // A type without sources describes saved games, so a release keeps it though no root leads to it.
  const typeFiles = reachable
    ? plan.typeFilesFor((type) => reachable.has(type) || types.get(type)?.sources.length === 0)
    : plan.typeFiles;
  const declared = [...packages.needs].filter(([name]) => target?.hasPackage(name) ?? true);
  return {
    model: typeFiles.model,
    packages: declared.length > 0 ? Object.fromEntries(declared.map(([name, needs]) => [name, { needs }])) : undefined,
    packs: shippedPacks(plan, packStore, out, isShipped),
    files,
    languages,
    redirects: redirectsOf(project, isShipped),
    generated: new Map([
      ...typeFiles.generate(project),
      ...(csharp ? [csharp.csharpFileOf(project, plan.setup.file, typeFiles.declared)] : []),
      ...(editorSchemas?.texts ?? []),
    ]),
    editorSchemas: editorSchemas?.folder,
    newLock: plan.newLock,
  };
}
