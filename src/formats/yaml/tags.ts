// Tells YAML's standard tags, which say how to read a node, from a game's own, which become the member `$tag`.
import type { YamlNode } from "./syntax.js";

export const TAG_MEMBER = "$tag";
/** The member that holds a tagged scalar or sequence, since only an object can have the member `$tag`. */
export const VALUE_MEMBER = "$value";

/** What a node with a standard tag must be. Dates and binary data stay text, since assets have no such types. */
export type StandardType = "mapping" | "sequence" | "string" | "integer" | "number" | "boolean" | "null";

const STANDARD_TYPES = new Map<string, StandardType>([
  ["map", "mapping"],
  ["set", "mapping"],
  ["seq", "sequence"],
  ["omap", "sequence"],
  ["pairs", "sequence"],
  ["str", "string"],
  ["binary", "string"],
  ["timestamp", "string"],
  ["merge", "string"],
  ["int", "integer"],
  ["float", "number"],
  ["bool", "boolean"],
  ["null", "null"],
]);

/** Returns the type that a node's tag asks for, or undefined if it has no tag or one of the game's own. */
export function standardTypeOf({ tag, kind }: YamlNode, text: string): StandardType | undefined {
  const written = tag ? text.slice(tag.start, tag.end) : "";
  if (written === "!") return kind === "mapping" || kind === "sequence" ? kind : "string";
  return STANDARD_TYPES.get(/^!(?:!|<tag:yaml\.org,2002:)(\w+)>?$/.exec(written)?.[1] ?? "");
}

/** Returns the offsets of a tag's name, which is `Heal` in `!Heal`, `!!Heal` and `!<Heal>`. */
export function nameInTag(text: string, start: number, end: number): [start: number, end: number] {
  const signs = /^!<?!?/.exec(text.slice(start, end))?.[0] ?? "";
  return [start + signs.length, end - Number(signs.includes("<"))];
}

export function canBeTag(name: unknown): name is string {
  return typeof name === "string" && /^[\w\-#;/?:@&=+$.~*'()]+$/.test(name);
}
