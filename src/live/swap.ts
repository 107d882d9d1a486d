// A build that is ready beside the game's, and the one step that puts it in its place.
import { type Content, type Internals, internalsOf, replaceInternals } from "../runtime/loader/content.js";
import type { Loss } from "../runtime/vm/api.js";
import { BuildComparison, type Change } from "./difference.js";

export class Swap {
  readonly change: Change;
  private readonly differences: BuildComparison[];
  private readonly packages: string;

  constructor(
    private readonly content: object,
    private readonly next: Content,
    hasBlobs: boolean,
  ) {
    const [before, after] = [internalsOf(content), internalsOf(next)];
    const own = new BuildComparison(before, after, hasBlobs);
    const [oldBaked, newBaked] = [before, after].map(({ asBaked }) => asBaked && internalsOf(asBaked));
    this.differences = oldBaked && newBaked ? [own, new BuildComparison(oldBaked, newBaked, hasBlobs)] : [own];
    this.change = own.change;
    this.packages = loadedIn(before);
  }

  /** The game has loaded or unloaded a package since this was made. */
  get isOutdated(): boolean {
    return loadedIn(internalsOf(this.content)) !== this.packages;
  }

  /** Throws, with nothing changed, if a world could not run the new scripts. */
  check(): void {
    for (const difference of this.differences) difference.handOn();
    for (const world of internalsOf(this.content).running.worlds) world.check(this.next);
  }

  /** For straight after `check`. */
  commit(): Loss[] {
    const { running, options } = internalsOf(this.content);
    replaceInternals(this.content, { ...internalsOf(this.next), running, options });
    return [...running.worlds].flatMap((world) => world.catchUp());
  }
}

export function loadedIn({ packages }: Internals): string {
  return JSON.stringify([...packages.loaded].sort());
}
