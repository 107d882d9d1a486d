// What scripts add to a build besides their bytecode: their tables, and the natives and events that the game must
// match.
import { error } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Bytecode } from "../../runtime/format/bytecode/bytecode.js";
import { docComment } from "../../schema/generate/typescript.js";
import { SCRIPT_ROOT, scriptFbs, withScriptTables } from "../../script/storage.js";
import { SCRIPT_IMPORT, scriptTypes } from "../../script/typescript.js";
import type { BuiltInType } from "../asset-kind.js";

export const SCRIPT_BUILT_IN_TYPE: BuiltInType = {
  rootTable: SCRIPT_ROOT,
  addToModel: withScriptTables,
  fbsDeclarations: scriptFbs,

  typeScript({ scripts }, model) {
    const typeNames = model.types.map(({ name }) => name);
    const declarations = scriptTypes(scripts?.bindings ?? [], (description) => docComment({ description }), typeNames);
    return { imports: [SCRIPT_IMPORT], declarations };
  },

  incompatibilities({ scripts }, shipped) {
    const natives = (shipped as Bytecode[]).flatMap((script) => script.natives);
    const known = new Map(natives.map((native) => [native.name, native]));
    return (scripts?.bindings ?? []).flatMap(({ binding: { kind, name, result }, position }) => {
      const old = known.get(name);
      if (kind === "event" || (old?.type === result && old.isProperty === (kind === "property"))) return [];
      const message = old
        ? `the native ${quote(name)} has changed its type`
        : `the native ${quote(name)} is new, so that game lacks it`;
      const end = { endLine: position.line, endColumn: position.column + name.length };
      return { ...error("incompatible", position.file, message), ...position, ...end };
    });
  },
};
