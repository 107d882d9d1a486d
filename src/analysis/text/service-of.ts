// Chooses the `TextService` for a file. Each kind of text has one line here.
import type { Project } from "../../repo/project.js";
import { dataServiceOf } from "./data/data-service.js";
import { projectFileServiceOf } from "./data/project-file-service.js";
import { poServiceOf } from "./po-service.js";
import { scriptServiceOf } from "./scripts/script-service.js";
import type { TextService } from "./text-service.js";

/** Returns the file's service if the file is of one kind. It must not use the setup unless `project.isPrepared`. */
type ServiceFinder = (project: Project, file: string) => TextService | undefined;

const FINDERS: readonly ServiceFinder[] = [projectFileServiceOf, poServiceOf, scriptServiceOf, dataServiceOf];

/**
 * Returns undefined for a file about which the project knows nothing. While bake.json is broken the project is not
 * prepared, and only that file can have a service. A service is good until the project is next updated.
 */
export function serviceOf(project: Project, file: string): TextService | undefined {
  for (const find of FINDERS) {
    const service = find(project, file);
    if (service) return service;
  }
  return undefined;
}
