// A project is its setup and a catalog of each type's records. `update` brings the catalogs up to date with the files,
// and reads only those that a change affects. A project never writes a file.

import { type Diagnostic, isError, sortDiagnostics } from "../diagnostics/diagnostic.js";
import type { Recorder } from "../files/recorder.js";
import { LOCK_FILE } from "../schema/layout/lock.js";
import type { AssetSink } from "./asset-kind.js";
import { Assets } from "./assets.js";
import { Catalog } from "./catalog.js";
import { UpdateReach } from "./catalog-changes.js";
import { poPathsOf } from "./options/languages.js";
import { Checks } from "./plugins/checks.js";
import { rootErrors } from "./reachable.js";
import { redirectDiagnostics } from "./redirects.js";
import { loadSetup, type Setup } from "./setup.js";
import { listSources, type SourceListing } from "./source-listing.js";

const NO_SINK: AssetSink = { put: () => undefined };

export class Project {
  /** The paths that processors read for the last build, which the recorder must go on following. */
  processorReads: ReadonlySet<string> = new Set();
  private loaded: Setup | undefined;
  private changes = new Set<string>();
  private needsListing: boolean;
  /** Why each type's catalog was dropped since the last update. */
  private readonly resets = new Map<string, string>();
  private view: Assets | undefined;
  private checks: Checks | undefined;

  /** If `catalogs` or a `listing` are given, they must describe the files as `recorder` last saw them. */
  constructor(
    readonly root: string,
    readonly recorder: Recorder,
    readonly catalogs = new Map<string, Catalog>(),
    readonly target?: string,
    private listing?: SourceListing,
  ) {
    this.needsListing = !listing;
  }

  get setup(): Setup {
    if (!this.loaded) throw new Error("the project is not prepared");
    return this.loaded;
  }

  /** False before the first `prepare`, and while the setup cannot be loaded. */
  get isPrepared(): boolean {
    return !!this.loaded;
  }

  /** The listing from which another `Project` can go on, or undefined if an update is due. */
  get currentListing(): SourceListing | undefined {
    return this.needsListing || this.changes.size > 0 ? undefined : this.listing;
  }

  /** The current assets, each of which is worked out when it is asked for. */
  get assets(): Assets {
    this.view ??= new Assets(this.setup, this.catalogs, this.recorder);
    return this.view;
  }

  get assetCount(): number {
    return [...this.catalogs.values()].reduce((sum, catalog) => sum + catalog.assetCount, 0);
  }

  /** Takes the recorder's changes, and loads the setup again if they affect it. Throws a `Failure` if loading fails. */
  async prepare(): Promise<Setup> {
    for (const path of this.recorder.takeChanges()) this.changes.add(path);
    const changed = (paths: Iterable<string>) => [...paths].find((path) => this.changes.has(path));
    for (const [name, catalog] of this.catalogs) {
      const path = changed(catalog.reads);
      if (path) this.reset(name, `${path} changed`);
    }
    if (this.loaded && !changed(this.setupReads())) return this.loaded;
    // A listing from the cache stays valid through the first load of the setup, if no file of the setup has changed.
    this.needsListing ||= !!this.loaded || !!changed(this.listing?.setupReads ?? []);
    this.loaded = undefined;
    this.loaded = await loadSetup(this.root, this.recorder, this.target, !this.needsListing);
    this.checks = new Checks(this.loaded, this.catalogs, this.recorder);
    for (const [name, catalog] of this.catalogs) {
      const now = this.loaded.kinds.get(name);
      if (now?.fingerprint !== catalog.fingerprint) this.reset(name, "its schema or its options changed");
    }
    return this.loaded;
  }

  /** Makes the next update evaluate every asset of the type. */
  reset(type: string, reason: string): void {
    if (this.catalogs.delete(type)) this.resets.set(type, reason);
    this.needsListing = true;
  }

  /** Tells whether the next update starts the type from an empty catalog. */
  isFresh(type: string): boolean {
    return !this.catalogs.has(type);
  }

  /** Applies the changes that `prepare` took, and gives `sink` every asset that may have changed. */
  update(sink = NO_SINK): void {
    const { setup, recorder, changes, catalogs } = this;
    this.needsListing ||= [...changes].some((path) => path.endsWith("/"));
    const [listed, listing] = this.needsListing ? listSources(setup, recorder) : [undefined, this.listing];
    this.listing = listing;
    const plans = Array.from(setup.kinds.values(), (kind) => {
      const resetReason =
        this.resets.get(kind.type) ?? (this.isFresh(kind.type) ? "it is not in the cache" : undefined);
      const catalog = catalogs.get(kind.type) ?? new Catalog(kind.fingerprint, kind.keyRules, kind.sourceRoles);
      catalogs.set(kind.type, catalog);
      return { kind, catalog, resetReason, listed: listed && kind.globs.map((glob) => listed.get(glob) ?? []) };
    });
    const assets = new Assets(setup, catalogs, recorder);
    const reach = new UpdateReach(catalogs.values(), this.needsListing || this.hasChangedLinkedFile());
    const context = { assets, recorder, sink, changes, reach, changedScripts: new Set<string>() };
    const updates = plans.map(({ kind, catalog, ...plan }) => kind.startUpdate(catalog, context, plan));

    const files = updates.flatMap((update) => update.filesToRead);
    sink.start?.(files);
    let done = 0;
    recorder.withReadAhead(files, () => {
      for (const update of updates) update.read(() => sink.progress?.(++done, files.length));
    });
    for (const update of updates) update.finish();
    for (const update of updates) update.checkLinks();
    for (const catalog of catalogs.values()) catalog.stopNoting();

    this.checks?.forget([...setup.kinds.keys()].filter((_, i) => updates[i]?.hasChangedValues));
    this.changes = new Set();
    this.needsListing = false;
    this.resets.clear();
    this.view = undefined;
  }

  /** Prepares and updates until no file changes while it is read. */
  async load(sink = NO_SINK): Promise<this> {
    for (let attempt = 0; attempt === 0 || (this.recorder.hasChanges && attempt < 10); attempt += 1) {
      await this.prepare();
      this.update(sink);
    }
    return this;
  }

  diagnostics(): Diagnostic[] {
    const ofListing = this.listing?.diagnostics ?? [];
    const found = [this.setup.diagnostics, ofListing, redirectDiagnostics(this), rootErrors(this)];
    for (const { entriesWithDiagnostics, external } of this.catalogs.values()) {
      // An external file's errors are reported only through the baked assets that they affect.
      for (const entry of entriesWithDiagnostics)
        if ("key" in entry || !external?.has({ owner: entry })) found.push(entry.diagnostics);
    }
    for (const kind of this.setup.kinds.values())
      found.push(kind.diagnostics(this.assets, this.catalogs.get(kind.type) as Catalog));
    const own = found.flat();
    // The project's own checks run only if there are no errors, so that they can assume valid assets.
    return sortDiagnostics(own.some(isError) ? own : own.concat(this.checks?.diagnostics(this.assets) ?? []));
  }

  /** Makes the recorder forget the paths that nothing depends on, such as deleted files. Call this after an update. */
  forgetUnused(): void {
    const { recorder, setup, catalogs } = this;
    const { links } = new Assets(setup, catalogs, recorder);
    const [, used] = recorder.track(() => {
      for (const catalog of catalogs.values()) {
        for (const { link } of catalog.linkedFiles.values()) links.findFile(link);
        for (const { missingTargets } of catalog.withMissingTargets)
          for (const link of missingTargets?.files ?? []) links.findFile(link);
      }
    });
    for (const path of [LOCK_FILE, ...this.setupReads(), ...(this.listing?.folders ?? [])]) used.add(path);
    for (const path of poPathsOf(setup.file.languages)) used.add(path);
    for (const path of this.processorReads) used.add(path);
    const sources = [...catalogs.values()].flatMap((catalog) => catalog.files.filter((files) => files));
    for (const catalog of catalogs.values()) for (const path of catalog.reads) used.add(path);
    for (const path of recorder.seen.keys())
      if (!used.has(path) && !sources.some((files) => files.has(path))) recorder.forget(path);
  }

  private setupReads(): string[] {
    return [...this.setup.reads, ...this.setup.plugins.flatMap(({ reads }) => [...reads.keys()])];
  }

  /** Tells whether a changed path may have broken a link to a file, or mended one. */
  private hasChangedLinkedFile(): boolean {
    return [...this.changes].some((path) => {
      const { digest, isStreamed } = this.recorder.seen.get(path) ?? {};
      return isStreamed || (digest ?? "!")[0] === "!";
    });
  }
}
