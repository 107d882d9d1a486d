// The registry lists the worlds that run on one `Content`, so that a live link can reload them and report their errors.
// A game makes its worlds and its link separately, in either order, and gives each only the content.

import type { BuildRef } from "../loader/build-ref.js";
import type { Content } from "../loader/content.js";
import type { ScriptError } from "./api.js";
import type { Machine } from "./machine.js";

/** The part of a world that a live link uses. */
export interface RunningWorld {
  readonly machine: Machine;
  /** Throws whatever a reload with this content would throw, and changes nothing. */
  checkReload(content: Content): void;
  /** Reloads the world if its content now shows another build, and returns a warning for what it could not keep. */
  reloadIfOutdated(): readonly string[];
}

export interface WorldRegistry {
  readonly worlds: Set<RunningWorld>;
  /** The live link's listener for script errors. It is set exactly while the content has a link. */
  onScriptError?(error: ScriptError): void;
}

export function worldRegistryOf(buildRef: BuildRef): WorldRegistry {
  return buildRef.attachment<WorldRegistry>("worlds", () => ({ worlds: new Set() }));
}
