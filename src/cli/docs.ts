// `bake docs`
import { openWorkspace } from "../bake/open.js";
import { referencePage } from "../script/reference.js";
import { type CommonFlags, warnOfErrors } from "./report.js";
import { EXIT, print } from "./terminal.js";

export async function docs({ folder }: CommonFlags): Promise<number> {
  const { project } = await openWorkspace(folder);
  warnOfErrors(project.diagnostics());
  print(referencePage(project.assets.scripts?.bindings ?? []));
  return EXIT.done;
}
