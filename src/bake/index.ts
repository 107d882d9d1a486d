// `gamebake`: the build, from code.
import { buildOnce } from "./build.js";
import { type BuildOptions, type BuildResult, resultOf } from "./result.js";

export type { Diagnostic } from "../diagnostics/diagnostic.js";
export type {
  Check,
  CheckContext,
  Importer,
  Position,
  SourceContext,
  SourceNode,
  Transform,
} from "../repo/plugins/api.js";
export type { BuildOptions, BuildResult };

/** Does what `bake build` does. Errors in content are in the result; a fault of the project file or the machine rejects. */
export async function build({ folder, strict, frozen }: BuildOptions = {}): Promise<BuildResult> {
  return resultOf(await buildOnce({ folder, strict, frozen }));
}
