// All that this folder knows of scripts. They are assets whose tables are built in and not laid out from a schema, and
// they declare natives and events that the game must match.
import { type Diagnostic, error } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { Project } from "../repo/project.js";
import type { Setup } from "../repo/setup.js";
import { type Bytecode, SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { Model } from "../runtime/format/model.js";
import type { OpenBuild } from "../runtime/loader/load.js";
import { comment } from "../schema/generate/typescript.js";
import { SCRIPT_ROOT, scriptFbs, withScripts } from "../script/storage.js";
import { SCRIPT_IMPORT, scriptTypes } from "../script/typescript.js";

export function modelWithScripts({ scripts }: Setup, model: Model): Model {
  return scripts ? withScripts(model) : model;
}

/** Whether a type of the model comes from one of the project's schemas, as every type but that of scripts does. */
export function hasSchema(type: Model["types"][number]): boolean {
  return !type.isBytecode;
}

/** Returns the scripts' type with the name of its root table in schema.fbs, or nothing if there are no scripts. */
export function scriptRootTables({ scripts }: Setup): [type: string, table: string][] {
  return scripts ? [[SCRIPT_TYPE, SCRIPT_ROOT]] : [];
}

/** Returns what scripts add to the generated FlatBuffers schema. */
export function scriptFbsBlocks({ scripts }: Setup): string[] {
  return scripts ? scriptFbs() : [];
}

/**
 * Returns what scripts add to the generated TypeScript. `model` has the asset types that their declarations may name.
 */
export function scriptTypeScript({ assets }: Project, model: Model): { imports: string[]; declarations: string[] } {
  if (!assets.scripts) return { imports: [], declarations: [] };
  const typeNames = model.types.map(({ name }) => name);
  const declarations = scriptTypes(assets.scripts.bindings, (description) => comment({ description }), typeNames);
  return { imports: [SCRIPT_IMPORT], declarations };
}

/** Reports each native that the game of a `shipped` build lacks, or provides with another type. */
export function scriptIncompatibilities({ assets }: Project, shipped: OpenBuild): Diagnostic[] {
  if (shipped.model.types.every(hasSchema)) return [];
  const shippedScripts = shipped.content.all(SCRIPT_TYPE) as Bytecode[];
  const known = new Map(shippedScripts.flatMap(({ natives }) => natives.map((native) => [native.name, native])));
  return (assets.scripts?.bindings ?? []).flatMap(({ binding: { kind, name, result }, location: position }) => {
    const old = known.get(name);
    if (kind === "event" || (old?.type === result && old.isProperty === (kind === "property"))) return [];
    const message = old
      ? `the native ${quote(name)} has changed its type`
      : `the native ${quote(name)} is new, so that game lacks it`;
    return {
      ...error("incompatible", position.file, message),
      ...position,
      endLine: position.line,
      endColumn: position.column + name.length,
    };
  });
}
