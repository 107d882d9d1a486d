// Writes the TypeScript interfaces for the project's natives and events, which go into content.ts.
import { contentPathOf, itemTypeOf, NOTHING, type Type } from "../runtime/format/bytecode/types.js";
import type { Binding, DescribedBinding } from "./declarations.js";

export const SCRIPT_IMPORT = 'import type * as script from "gamebake/script";';

const SIMPLE_TYPES: Readonly<Record<Type, string>> = {
  Number: "number",
  Bool: "boolean",
  String: "string",
  Vec2: "script.Vec2",
  Vec3: "script.Vec3",
  [NOTHING]: "void",
};
const ENTITY = "script.Entity<Data, ScriptEvents<Data>>";

/**
 * Returns the declarations of ScriptHost and ScriptEvents. `comment` formats a member's doc comment, and `typeNames`
 * are the types of content that the build has.
 */
export function scriptTypes(
  bindings: readonly DescribedBinding[],
  comment: (text: string) => string,
  typeNames: readonly string[],
): string[] {
  const members = (isEvent: boolean) =>
    bindings
      .filter(({ binding }) => (binding.kind === "event") === isEvent)
      .map(({ binding, description }) => `${comment(description)}  ${memberOf(binding, typeNames)};\n`)
      .join("");
  return [
    `/** What the game gives \`createWorld\` as \`host\`. \`Data\` is its own object for an entity. */\nexport interface ScriptHost<Data = unknown> {\n${members(false)}}`,
    `/** The arguments of each event that the game can send. */\nexport interface ScriptEvents<Data = unknown> {\n${members(true)}}`,
  ];
}

function memberOf({ kind, name, parameters, result, waits }: Binding, typeNames: readonly string[]): string {
  const typeOf = (type: Type, isFromGame: boolean) => typeScriptOf(type, isFromGame, typeNames);
  const isEvent = kind === "event";
  const fields = parameters.map(
    (each) => `${each.name}${isEvent && each.default !== undefined ? "?" : ""}: ${typeOf(each.type, isEvent)}`,
  );
  const args = fields.length > 0 ? `{ ${fields.join("; ")} }` : "{ [name: string]: never }";
  if (isEvent) return `${name}: ${args}`;
  if (kind === "property")
    return `${name}: script.Property<${ENTITY}, ${[...new Set([typeOf(result, false), typeOf(result, true)])].join(", ")}>`;
  const task = waits ? `, task: script.Task<${typeOf(result, true)}>` : "";
  // The name `new` needs quotes, since `new(` would start a constructor's signature.
  return `${name === "new" ? '"new"' : name}(self: ${ENTITY}, args: ${args}${task}): ${waits ? "void" : typeOf(result, true)}`;
}

/** A value that comes from the game has a wider type, since the game may give an asset by key and an entity by id. */
function typeScriptOf(type: Type, isFromGame: boolean, typeNames: readonly string[]): string {
  const item = itemTypeOf(type);
  if (item) {
    const inner = typeScriptOf(item, isFromGame, typeNames);
    return `${isFromGame ? "readonly " : ""}${/\||^readonly/.test(inner) ? `(${inner})` : inner}[]`;
  }
  if (isFromGame && type.startsWith("Vec")) return `${SIMPLE_TYPES[type]} | readonly number[]`;
  if (type === "Entity") return `${ENTITY}${isFromGame ? " | string" : ""} | null`;
  if (type.startsWith("@") && !typeNames.includes(contentPathOf(type)[0] as string)) return "null";
  const name = JSON.stringify(contentPathOf(type)[0]);
  return SIMPLE_TYPES[type] ?? `Types[${name}]${isFromGame ? ` | Key<${name}>` : ""} | null`;
}
