// Describes the tables in which a pack stores bytecode, so that the ordinary encoder and loader handle a script as they
// do any asset.
//
// These tables are part of the format, and bake.lock does not record them. A field's slot is its index in its table, so
// a new field must go at the end.
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import type { Definition, Model, Slot } from "../runtime/format/model.js";

export const SCRIPT_ROOT = "gamebake.ScriptPack";

/** The fields of each table, with their types as FlatBuffers writes them. */
const TABLES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  Script: {
    format: "uint16",
    checksum: "uint32",
    file: "string",
    numbers: "[double]",
    texts: "[string]",
    variables: "[Variable]",
    states: "[State]",
    functions: "[Function]",
    sites: "[Site]",
    natives: "[Native]",
    quests: "[Quest]",
  },
  Variable: { name: "string", type: "string", initialiser: "int32" },
  State: { name: "string", variables: "[Variable]" },
  Function: {
    name: "string",
    state: "int32",
    hash: "uint32",
    result: "string",
    parameters: "[Parameter]",
    numberCount: "uint16",
    refCount: "uint16",
    code: "[int32]",
    lines: "[uint32]",
    stops: "[Stop]",
  },
  Parameter: { name: "string", type: "string", hasDefault: "bool" },
  Stop: { name: "string", offset: "uint32", live: "[Slot]" },
  Site: { name: "string", result: "Slot", arguments: "[Slot]" },
  Slot: { name: "string", type: "string", register: "uint16", isVariable: "bool" },
  Native: { name: "string", type: "string", isProperty: "bool" },
  Quest: { name: "string", isOff: "bool", description: "string", steps: "[string]", script: "Script" },
};

/** Returns the model with the script type and its tables added after the content's own. */
export function withScriptTables({ types, definitions }: Model): Model {
  const entry = definitions.length;
  const names = Object.keys(TABLES);
  const slotOf = (written: string, slot: number): Slot => {
    const inner = written.replace(/[[\]]/g, "");
    const builtIn = ({ bool: "boolean", double: "number" }[inner] ?? inner) as Slot["type"];
    const type = inner in TABLES ? entry + 1 + names.indexOf(inner) : builtIn;
    return {
      slot,
      type,
      ...(written[0] === "[" && { list: inner in TABLES || inner === "string" ? "plain" : "packed" }),
    };
  };
  const tables = Object.entries(TABLES).map(
    ([name, fields]): Definition => ({
      kind: "object",
      name,
      fields: Object.entries(fields).map(([field, type], i) => ({ ...slotOf(type, i), name: field })),
    }),
  );
  return {
    types: [...types, { name: SCRIPT_TYPE, entry, isBytecode: true }],
    definitions: [...definitions, { kind: "entry", name: "ScriptEntry", value: slotOf("Script", 1) }, ...tables],
  };
}

/** Returns the same tables as declarations for a .fbs file. */
export function scriptFbs(): string[] {
  const tables = Object.entries(TABLES).map(([name, fields]) => {
    const lines = Object.entries(fields).map(([field, type]) => {
      const snakeCase = field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
      return `  ${snakeCase}: ${type}${/^(u?int|bool)/.test(type) ? " = null" : ""};\n`;
    });
    return `table ${name} {\n${lines.join("")}}`;
  });
  return [
    "// Compiled scripts.\nnamespace gamebake;",
    ...tables,
    "table ScriptEntry {\n  key: string (key);\n  value: Script;\n}",
    "table ScriptPack {\n  entries: [ScriptEntry];\n}",
  ];
}
