// A `Swap` holds a new build that is open beside the game's, until one step makes it the game's current build.
import type { BuildRef } from "../runtime/loader/build-ref.js";
import type { OpenBuild } from "../runtime/loader/load.js";
import type { WorldRegistry } from "../runtime/vm/world-registry.js";
import { BuildComparison, type Change } from "./comparison.js";

export class Swap {
  readonly change: Change;
  private readonly comparisons: BuildComparison[];
  /** The packages that the game had loaded when the builds were compared. */
  private readonly packagesSignature: string;

  constructor(
    private readonly buildRef: BuildRef,
    private readonly registry: WorldRegistry,
    private readonly next: OpenBuild,
    hasBlobs: boolean,
  ) {
    const [before, after] = [buildRef.current, next.build];
    const forGame = new BuildComparison(before, after, hasBlobs);
    this.comparisons = [forGame];
    if (before.asBaked && after.asBaked)
      this.comparisons.push(new BuildComparison(before.asBaked, after.asBaked, hasBlobs));
    this.change = forGame.change;
    this.packagesSignature = before.packages.signature;
  }

  /** Whether the game has changed its packages or its language since, so that the new build has the wrong packs. */
  get isOutdated(): boolean {
    return this.buildRef.current.packages.signature !== this.packagesSignature;
  }

  /**
   * Gives the new build the unchanged assets that the game has decoded. Throws if a world could not run the new
   * scripts, and the game's build is then as it was.
   */
  prepare(): void {
    for (const comparison of this.comparisons) comparison.shareUnchangedAssets();
    for (const world of this.registry.worlds) world.checkReload(this.next.content);
  }

  /** Makes the new build current, reloads the worlds, and returns their warnings. Call it right after `prepare`. */
  commit(): string[] {
    this.buildRef.current = this.next.build;
    return [...this.registry.worlds].flatMap((world) => world.reloadIfOutdated());
  }
}
