// The build itself: `runStages` calls evaluate, derive, pack and publish. The `Baker` owns all that lasts from one
// build to the next, which a watcher keeps in memory and the next process reads from the cache.

import { type Diagnostic, error, isError, sortDiagnostics } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { foldSharedCauses } from "../diagnostics/shared-causes.js";
import type { Disk } from "../files/disk.js";
import { inFolder } from "../files/file-system.js";
import type { Recorder } from "../files/recorder.js";
import type { EditGate } from "../repo/edit-gate.js";
import { Project } from "../repo/project.js";
import { restoreCatalogs, storeCatalogs } from "../repo/stored-catalogs.js";
import { MANIFEST_FILE } from "../runtime/format/manifest.js";
import { LOCK_FILE } from "../schema/layout/lock.js";
import type { BuildLock } from "./build-lock.js";
import { Cache, type CachedState } from "./cache.js";
import { derive } from "./derive/derive.js";
import { LanguageCache } from "./derive/language-step.js";
import { evaluate } from "./evaluate.js";
import { OutFolder } from "./out-folder.js";
import { AssetEncoder } from "./pack/asset-encoder.js";
import { type PackResult, pack } from "./pack/pack.js";
import { PackStore } from "./pack/pack-store.js";
import { type BuildPlan, makePlan, type StoredPlan, storePlan } from "./plan.js";
import { contentsOf } from "./publish/contents.js";
import { Publisher, type PublishResult } from "./publish/publish.js";
import {
  applyStrict,
  type BakedAssets,
  type BuildRun,
  type BuildSummary,
  makeRun,
  publishedRun,
  type RunOptions,
} from "./result.js";

const MAX_ATTEMPTS = 20;

export class Baker {
  readonly project: Project;
  private readonly packStore: PackStore;
  private readonly publisher: Publisher;
  private readonly languageCache: LanguageCache;
  private plan: BuildPlan | undefined;
  private readonly storedPlan: StoredPlan | undefined;
  /** The size of each derived file of the last published build, by the hash of its content. */
  private fileSizes: ReadonlyMap<string, number>;
  /** The encoder whose blobs the pack stage has yet to take. Between builds it is set only if a stage threw. */
  private pendingEncoder: AssetEncoder | undefined;
  /** Whether a plugin has given an error since the last build that had no errors. Other errors may be hiding it. */
  mayHoldPluginError = false;

  /** `inputs` records the project's files and `outputs` the build's. The caller refreshes both before each run. */
  constructor(
    private readonly disk: Disk,
    readonly inputs: Recorder,
    readonly outputs: Recorder,
    target: string | undefined,
    cached?: CachedState,
  ) {
    const catalogs = cached && restoreCatalogs(cached.catalogs);
    this.project = new Project(disk.root, inputs, catalogs, target, cached?.listing);
    this.packStore = new PackStore(cached?.packsByType, cached?.unpublishedPacks);
    this.publisher = new Publisher(disk.root, outputs, target);
    this.fileSizes = new Map(cached?.fileSizes);
    this.languageCache = new LanguageCache(cached?.languages);
    this.storedPlan = cached?.plan;
  }

  /**
   * Builds the project, and starts over whenever a file is found to have changed meanwhile, so that a build never mixes
   * two versions of a file. The caller must await one run before it starts another.
   */
  async run(given: RunOptions, buildLock?: BuildLock, gate?: EditGate): Promise<BuildRun> {
    const onProgress = (done: number, total: number) => {
      if (done % 64 === 0) buildLock?.heartbeat();
      given.onProgress?.(done, total);
    };
    const onProcess = (done: number, total: number) => {
      buildLock?.heartbeat();
      given.onProcess?.(done, total);
    };
    const options = { ...given, onProgress, onProcess };
    if (this.outputs.takeChanges().size > 0 || buildLock?.followsCrash) this.publisher.expectLeftovers();
    const baked: BakedAssets[] = [];
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
      if (await gate?.pass()) this.inputs.refresh();
      const run = await this.runStages(options, baked, gate, buildLock);
      if (run) return run;
    }
    throw new Failure("the files keep changing while they are read; try again when they are at rest");
  }

  /**
   * Makes one attempt at a build, and adds what it bakes to `baked`. Returns undefined if the build must start over.
   */
  private async runStages(
    options: RunOptions,
    baked: BakedAssets[],
    gate?: EditGate,
    buildLock?: BuildLock,
  ): Promise<BuildRun | undefined> {
    const { project, packStore, publisher, fileSizes, languageCache } = this;
    const { plan, out, encoder } = await this.prepare(options);
    // An editors' copy of a schema tells of every field, so a target gets none.
    const writesCopies = plan.setup.file.editorSchemas !== undefined && !plan.setup.target;
    const copies = writesCopies ? (await import("./editor-schemas.js")).editorSchemasOf(plan.setup) : undefined;
    const csharp = plan.setup.file.generate.cs ? await import("./csharp/file.js") : undefined;

    const evaluation = evaluate(project, encoder);
    const settings = {
      isPublished: out.has.bind(out),
      heartbeat: buildLock?.heartbeat,
      checkOnly: !!options.checkOnly,
    };
    const processing = { onProgress: options.onProcess, signal: options.signal };
    const derived = await derive({ project, evaluation, fileSizes, languageCache, processing, ...settings });
    // A build that fails or starts over is packed too, since the project hands on each changed asset only once.
    const packed = pack(project, plan, encoder.types, packStore, out);
    this.rememberPacked(packed, baked);
    if (this.inputs.hasChanges || packed.damagedTypes.length > 0 || gate?.isDisturbed) return undefined;

    const run = this.unpublishedRun(plan, [...evaluation.diagnostics, ...derived.diagnostics], baked, options);
    if (!run.ok || options.checkOnly) return run;
    const published = publisher.publish(
      contentsOf(project, plan, evaluation, derived, packStore, out, copies, csharp),
      out,
      options.guard,
    );
    this.rememberPublished(plan, published);
    return published.manifest && publishedRun(run, published.manifest, published.hasWritten);
  }

  /** Brings the setup and the plan up to date, and has the project start afresh each type whose packs are unusable. */
  private async prepare({ onProgress, onStart }: RunOptions) {
    const { project, inputs } = this;
    const setup = await project.prepare();
    if (this.plan?.setup !== setup) this.publisher.expectLeftovers();
    if (this.plan?.setup !== setup || this.plan.lockDigest !== inputs.digest(LOCK_FILE)) {
      // If `makePlan` throws, the old plan must not stay in use.
      this.plan = undefined;
      this.plan = makePlan(setup, inputs, this.storedPlan);
    }
    const { plan } = this;
    const out = new OutFolder(this.disk, this.outputs, setup.file.out);
    for (const [type, { isComplete, blobs }] of this.pendingEncoder?.types ?? [])
      if (isComplete || blobs.size > 0) project.reset(type, "the last build stopped before it was packed");
    for (const [type, layoutHash] of plan.layoutHashes) {
      const reason = project.isFresh(type) ? undefined : this.packStore.whyUnusable(type, layoutHash, out);
      if (reason) project.reset(type, reason);
    }
    const start = (files: readonly string[]) => onStart?.(files, (file) => this.disk.absolute(file));
    this.pendingEncoder = new AssetEncoder(plan, (type) => project.isFresh(type), onProgress, start);
    return { plan, out, encoder: this.pendingEncoder };
  }

  private rememberPacked(packed: PackResult, baked: BakedAssets[]): void {
    this.pendingEncoder = undefined;
    baked.push(...packed.baked);
    for (const type of packed.damagedTypes) this.project.reset(type, "one of its packs is missing or damaged");
  }

  /** Returns the outcome of a build that stops short of publishing. The build may be published if that is `ok`. */
  private unpublishedRun(
    plan: BuildPlan,
    stageDiagnostics: readonly Diagnostic[],
    baked: readonly BakedAssets[],
    options: RunOptions,
  ): BuildRun {
    const { plugins, processors } = plan.setup;
    const hasPluginError = stageDiagnostics.some((each) => isError(each) && each.code === "plugin");
    const summary: BuildSummary = {
      assets: this.project.assetCount,
      publishedAssets: 0,
      diagnostics: foldSharedCauses(sortDiagnostics([...plan.diagnostics, ...stageDiagnostics])),
      isPublished: false,
      hasFailedPlugin: plugins.some(({ loadError }) => loadError) || (processors.size > 0 && hasPluginError),
      out: plan.setup.file.out,
      bytes: 0,
    };
    const errors = summary.diagnostics.filter(isError);
    this.mayHoldPluginError = errors.some(({ code }) => this.mayHoldPluginError || code === "plugin");
    const diagnostics = applyStrict(summary.diagnostics, options);
    const breaksFrozen = options.frozen && plan.newLock !== undefined && !diagnostics.some(isError);
    return makeRun(summary, breaksFrozen ? [...diagnostics, frozenLockError(plan)] : diagnostics, baked);
  }

  private rememberPublished(plan: BuildPlan, published: PublishResult): void {
    if (!published.manifest) {
      // Nothing was published, because these linked files changed during the build. Looking at each again
      // marks it as changed, so that the next attempt evaluates the assets that link to it.
      this.inputs.refresh(published.changedSources);
      return;
    }
    const { manifest, newLockDigest } = published;
    this.fileSizes = new Map(manifest.files.map(({ sha256, size }) => [sha256, size]));
    // A release publishes compacted packs, from which the store could not get its blobs back.
    if (!plan.setup.target?.options.release) this.packStore.markPublished();
    if (newLockDigest !== undefined) {
      this.plan = { ...plan, lockDigest: newLockDigest, newLock: undefined };
      this.inputs.recordWrite(LOCK_FILE, newLockDigest);
    }
  }

  /** Looks for a build that another process has published since the last run, as a watcher must before each run. */
  noticeOtherBuilds(): void {
    const { outputs, plan } = this;
    if (plan) outputs.refresh([inFolder(plan.setup.file.out, MANIFEST_FILE)]);
    if (!outputs.hasChanges) return;
    outputs.refresh();
    this.inputs.refresh([LOCK_FILE]);
  }

  /** Writes the cache. `summary` is that of the last run, and the recorders must have found no change since then. */
  saveCache(summary: BuildSummary): void {
    const { project, packStore, inputs, outputs } = this;
    Cache.write(
      project.root,
      project.target,
      { inputs: inputs.seen, outputs: outputs.seen, summary },
      {
        catalogs: storeCatalogs(project.catalogs),
        listing: project.currentListing,
        packsByType: packStore.packsByType(),
        unpublishedPacks: packStore.unpublishedPacks(),
        fileSizes: [...this.fileSizes],
        plan: this.plan && storePlan(this.plan),
        languages: this.languageCache.save(),
      },
    );
  }
}

function frozenLockError({ lockDigest }: BuildPlan): Diagnostic {
  const message = `${LOCK_FILE} ${lockDigest ? "does not match the schemas" : "is missing"}, and --frozen forbids writing it`;
  return error("frozen-lock", LOCK_FILE, message, "run `bake build`, and commit the lock");
}
