// Lists the top-level variables of a script, for the data files that set them.
import type { SourceRange } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import type { Type } from "../../../runtime/format/bytecode/types.js";
import { typeNamed } from "../../../script/declarations.js";
import { descriptionOf, membersOf } from "../../../script/syntax/tree.js";
import type { DeclaredTarget } from "../text-service.js";
import type { Occurrence } from "./checked-script.js";
import { checkFiles } from "./search.js";
import { targetOf } from "./targets.js";

export interface ScriptVariable {
  readonly name: string;
  readonly type: Type;
  /** The `///` comment, or "" if there is none. */
  readonly comment: string;
  /** The range of the variable's name. */
  readonly declaration: SourceRange;
  /** The same uses and rename as the script itself gives, which include those in data files. */
  readonly target: DeclaredTarget;
}

/** Returns none if the project has no script with that key. */
export function variablesOfScript(project: Project, key: string): ScriptVariable[] {
  const file = project.assets.scripts?.catalog.get(key)?.owner.file;
  const [script] = file === undefined ? [] : checkFiles(project, [file]);
  if (!script) return [];
  return membersOf(script.tree, "variable").map((node) => ({
    name: node.name.text,
    type: typeNamed(node.type),
    comment: descriptionOf(script.tree, node),
    declaration: script.source.range(node.name.start, node.name.end),
    target: targetOf(project, script.occurrences.get(node.name.start) as Occurrence) as DeclaredTarget,
  }));
}
