// The state that one run hands to the next, so that the next reads only the files that have changed since.
import type { Observation } from "../files/recorder.js";
import type { Catalog } from "./catalog.js";

export interface ProjectSnapshot {
  readonly seen: Map<string, Observation>;
  readonly catalogs: Map<string, Catalog>;
}
