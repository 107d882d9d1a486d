// A `BuildRef` says which build a `Content` shows. A game keeps one `Content` for its whole run, and the live link
// reloads it by assigning `current`, so the game never sees half a change. Code that is given a `Content` and needs
// more than its public methods calls `buildRefOf` once, and passes the result on.

import type { LoadedBuild } from "./loaded-build.js";
import type { LoadOptions } from "./options.js";

export class BuildRef {
  private readonly attachments = new Map<string, unknown>();

  constructor(
    public current: LoadedBuild,
    /** The options that the game gave to `loadContent`. They stay the same when the build is replaced. */
    readonly options: LoadOptions,
  ) {}

  /**
   * Returns the state that a higher layer keeps about this content under `name`, and creates it on first use. A WeakMap
   * in that layer would not do, because each of the package's entries is bundled with its own copy.
   */
  attachment<T>(name: string, create: () => T): T {
    if (!this.attachments.has(name)) this.attachments.set(name, create());
    return this.attachments.get(name) as T;
  }
}

/** The property of a `Content` that holds its `BuildRef`. `Symbol.for` gives every bundle the same symbol. */
export const BUILD_REF = Symbol.for("gamebake.buildRef");

export function buildRefOf(content: object): BuildRef {
  const ref = (content as { [BUILD_REF]?: BuildRef } | undefined)?.[BUILD_REF];
  if (ref) return ref;
  throw new TypeError("this is not content; give what `loadContent` or `load` resolves to");
}
