// `bake docs` prints the natives and events that scripts can use, as Markdown.
import { referencePage } from "../script/reference.js";
import { openWorkspace } from "./open-workspace.js";
import { type CommonFlags, warnOfErrors } from "./report.js";
import { EXIT, print } from "./terminal.js";

export async function docs({ folder }: CommonFlags): Promise<number> {
  const { project } = await openWorkspace(folder);
  warnOfErrors(project.diagnostics());
  print(referencePage(project.assets.scripts?.bindings ?? []));
  return EXIT.done;
}
