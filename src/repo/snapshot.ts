// What one run knows of a project, for another to start from.
import type { Observation } from "../files/recorder.js";
import type { Catalog } from "./catalog.js";

/** What an earlier run saw, so that only what has changed since is read. */
export interface ProjectSnapshot {
  readonly seen: Map<string, Observation>;
  readonly catalogs: Map<string, Catalog>;
}
