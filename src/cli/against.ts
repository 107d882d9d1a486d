// `bake check --against` compares the project with a build that has shipped, and reports what would break a game that
// was compiled with that build.
import { resolve } from "node:path";
import { findIncompatibilities } from "../bake/compatibility.js";
import { type BuildRun, makeRun } from "../bake/result.js";
import { sortDiagnostics } from "../diagnostics/diagnostic.js";
import { loadSetup } from "../repo/setup.js";
import type { BuildFlags } from "./build.js";
import { withBuildIn } from "./open-build.js";
import { openWorkspace } from "./open-workspace.js";

export async function against(
  run: BuildRun,
  build: string,
  { folder, target, allowUnknownMembers = false }: BuildFlags,
): Promise<BuildRun> {
  const { project } = await openWorkspace(folder);
  const setup = target === undefined ? project.setup : await loadSetup(project.root, project.recorder, target);
  const hint = "name the folder that has its manifest.json";
  const incompatibilities = await withBuildIn(resolve(folder, build), build.replace(/\/*$/, "/"), hint, (shipped) =>
    findIncompatibilities(project, setup, shipped, allowUnknownMembers),
  );
  return makeRun(run.summary, sortDiagnostics([...run.diagnostics, ...incompatibilities]), run.reasons);
}
