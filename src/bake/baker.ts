// The pipeline: update the project, encode and link what changed, and publish if all is well. It keeps its state
// between runs, in memory for a watcher and through the cache for the next process.
import { error, isError, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import type { Disk } from "../files/disk.js";
import { inFolder } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import { Project } from "../repo/project.js";
import { restoreCatalogs, type StoredCatalogs, storeCatalogs } from "../repo/stored-catalogs.js";
import { MAIN_PACKAGE, MANIFEST_FILE, storedFiles } from "../runtime/format/manifest.js";
import { LOCK_FILE } from "../schema/layout/lock.js";
import type { BuildLock } from "./build-lock.js";
import { Cache, type CachedState } from "./cache.js";
import { Encoding } from "./encoding.js";
import type { Blobs } from "./link.js";
import { OutFolder } from "./out-folder.js";
import { joinPack, splitPack } from "./pack-file.js";
import { PackStore, type TypePacks } from "./pack-store.js";
import { makePlan, type Plan } from "./plan.js";
import { Publisher } from "./publish.js";
import { type Baked, judged, type Run, type RunOptions, runOf, type Verdict } from "./result.js";

export interface BakerCache {
  readonly catalogs: StoredCatalogs;
  readonly packStore: [string, TypePacks][];
  readonly sizes: [string, number][];
}

const MOST_ATTEMPTS = 20;

export class Baker {
  readonly project: Project;
  private readonly packStore: PackStore;
  private readonly publisher: Publisher;
  private plan: Plan | undefined;

  /** The recorders must have been refreshed before each run. */
  constructor(
    private readonly disk: Disk,
    readonly inputs: Recorder,
    readonly outputs: Recorder,
    target: string | undefined,
    cached?: CachedState,
  ) {
    const memory = cached?.memory as BakerCache | undefined;
    this.project = new Project(disk.root, inputs, memory && restoreCatalogs(memory.catalogs), target);
    const unpublished = Array.from(
      cached?.packs ?? [],
      ([file, bytes]) => [file, [...splitPack(bytes).values()]] as const,
    );
    this.packStore = new PackStore(new Map(memory?.packStore), new Map(unpublished));
    this.publisher = new Publisher(this.project, outputs, new Map(memory?.sizes));
  }

  /** Writes the cache. `verdict` is that of the last run, since which no change may have been found. */
  save(verdict: Verdict): void {
    const { project, packStore, publisher, inputs, outputs } = this;
    const memory: BakerCache = {
      catalogs: storeCatalogs(project.catalogs),
      packStore: [...packStore.byType],
      sizes: [...publisher.sizes],
    };
    const packs = new Map(Array.from(packStore.unpublished, ([file, blobs]) => [file, joinPack(blobs).slice()]));
    Cache.write(
      project.root,
      project.target,
      { inputs: inputs.seen, outputs: outputs.seen, verdict },
      { memory, packs },
    );
  }

  /** For a watcher: another bake may have published since the last run. */
  noticeOtherBuilds(): void {
    const { outputs, plan } = this;
    if (plan) outputs.refresh([inFolder(plan.setup.file.out, MANIFEST_FILE)]);
    if (!outputs.hasChanges) return;
    outputs.refresh();
    this.inputs.refresh([LOCK_FILE]);
  }

  /** Starts over whenever a file changes under it, so that a build never mixes two versions of one. */
  async run(given: RunOptions, buildLock?: BuildLock): Promise<Run> {
    const onProgress = (done: number, total: number) => {
      if (done % 64 === 0) buildLock?.beat();
      given.onProgress?.(done, total);
    };
    const options = { ...given, onProgress };
    if (this.outputs.takeChanges().size > 0 || buildLock?.followsCrash) this.publisher.suspectLeftovers();
    const reasons: Baked[] = [];
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt += 1) {
      const plan = await this.prepare();
      const out = new OutFolder(this.disk, this.outputs, plan.setup.file.out);
      const run = (await this.bake(plan, out, options, reasons)) && this.conclude(plan, out, options, reasons);
      if (run) return run;
    }
    throw new Failure("the files keep changing while they are read; try again when they are at rest");
  }

  private async prepare(): Promise<Plan> {
    const setup = await this.project.prepare();
    if (this.plan?.setup !== setup || this.plan.lockDigest !== this.inputs.digest(LOCK_FILE)) {
      this.plan = undefined;
      this.plan = makePlan(setup, this.inputs);
    }
    return this.plan;
  }

  /** False if it must be done again. */
  private async bake(plan: Plan, out: OutFolder, { onProgress }: RunOptions, reasons: Baked[]): Promise<boolean> {
    const { project, packStore } = this;
    packStore.keepOnly(
      (type) =>
        plan.layouts.has(type) || (plan.setup.types.get(type)?.schema === undefined && plan.setup.types.has(type)),
    );
    for (const [type, layout] of plan.layouts) {
      const fault = project.isFresh(type) ? undefined : packStore.faultOf(type, layout, out);
      if (fault) project.reset(type, fault);
    }
    const whole = new Set([...plan.layouts.keys()].filter((type) => project.isFresh(type)));
    const encoding = new Encoding(plan.model, plan.encoder, onProgress);
    project.update(encoding);

    let isLinked = true;
    for (const [type, encoded] of encoding.types) {
      const baked = packStore.update(
        type,
        plan.layouts.get(type) as string,
        this.byPackage(type, encoded.blobs),
        whole.has(type),
        out,
      );
      if (baked?.length) reasons.push({ type, keys: baked, reasons: encoded.reasons });
      if (!baked) project.reset(type, "one of its packs is missing or damaged");
      isLinked &&= !!baked;
    }
    return isLinked && !this.inputs.hasChanges;
  }

  private byPackage(type: string, blobs: Blobs): Map<string, Blobs> {
    const { setup, catalogs } = this.project;
    if (!setup.packages.areDeclared) return new Map(blobs.size > 0 ? [[MAIN_PACKAGE, blobs]] : []);
    const sorted = new Map<string, Map<string, Uint8Array | undefined>>();
    for (const [key, blob] of blobs) {
      const file = catalogs.get(type)?.get(key)?.owner.file;
      const name = file === undefined ? MAIN_PACKAGE : setup.packages.of(file);
      sorted.set(name, (sorted.get(name) ?? new Map()).set(key, blob));
    }
    return sorted;
  }

  private conclude(plan: Plan, out: OutFolder, options: RunOptions, reasons: Run["reasons"]): Run | undefined {
    const diagnostics = sortDiagnostics([...plan.diagnostics, ...this.project.diagnostics()]);
    // Checks read files too.
    if (this.inputs.hasChanges) return undefined;
    const hasFailedPlugin = plan.setup.plugins.some(({ fault }) => fault);
    const verdict = {
      assets: this.project.assetCount,
      diagnostics,
      isPublished: false,
      hasFailedPlugin,
      out: out.folder,
      bytes: 0,
    };
    const shown = judged(diagnostics, options);
    if (shown.some(isError)) return runOf(verdict, shown, reasons);
    if (options.frozen && plan.newLock !== undefined) {
      const message = `${LOCK_FILE} ${plan.lockDigest ? "does not match the schemas" : "is missing"}, and --frozen forbids writing it`;
      return runOf(
        verdict,
        [...shown, error("frozen-lock", LOCK_FILE, message, "run `bake build`, and commit the lock")],
        reasons,
      );
    }
    if (options.checkOnly) return runOf(verdict, shown, reasons);
    const published = this.publisher.publish(plan, this.packStore, out);
    if (!published) return undefined;
    const { manifest, hasWritten } = published;
    const bytes = storedFiles(manifest).reduce((sum, { size }) => sum + size, 0);
    const shipped = manifest.packs.reduce((sum, { count }) => sum + count, 0);
    return { ...runOf({ ...verdict, assets: shipped, isPublished: true, bytes }, shown, reasons), hasWritten };
  }
}
