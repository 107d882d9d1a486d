// Puts together the C# file of a build. Only a project that asks for one loads this module.
import type { Project } from "../../repo/project.js";
import type { ProjectFile } from "../../repo/project-file.js";
import type { Model } from "../../runtime/format/model.js";
import { CSharpFile } from "../../schema/generate/csharp/file.js";
import { hostDeclarations } from "./host.js";

/** A watcher keeps its model until a schema changes, so most builds reuse the views. */
const files = new WeakMap<Model, CSharpFile>();

export function csharpFileOf(project: Project, options: ProjectFile, model: Model): [path: string, text: string] {
  const file = files.get(model) ?? new CSharpFile(model);
  files.set(model, file);
  const { scripts } = project.assets;
  const host = scripts ? hostDeclarations(scripts.bindings, file.types) : [];
  return [options.generate.cs as string, file.text(options.csNamespace, host)];
}
