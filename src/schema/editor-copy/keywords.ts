// Picks the keywords that an editors' copy takes over unchanged, and has the helpers by which its parts are joined.
import type { Members } from "../../runtime/format/data/members.js";
import { unicodePattern } from "../load/patterns.js";
import { keywordOf, type SchemaNode } from "../node.js";
import type { Alternative } from "../shape/alternatives.js";

/** The last two are VS Code's own, and yaml-language-server reads them too. */
const ANNOTATIONS = ["title", "description", "default", "examples", "markdownDescription", "defaultSnippets"];
const LIMITS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"];

/** Returns the object without its undefined members. */
export function present(members: Members): Members {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined));
}

export function pickKeywords(nodes: readonly SchemaNode[], keywords: readonly string[]): Members {
  return present(Object.fromEntries(keywords.map((keyword) => [keyword, keywordOf(nodes, keyword)])));
}

export function annotationsOf(nodes: readonly SchemaNode[]): Members {
  return pickKeywords(nodes, ANNOTATIONS);
}

/** Returns an alternative's types and its rules for numbers and text. Editors differ on `format`, so it is left out. */
export function scalarRulesOf({ nodes, types, whole }: Alternative): Members {
  const names = types?.map((type) => (type === "number" && whole ? "integer" : type));
  const pattern = keywordOf(nodes, "pattern") as string | undefined;
  const multipleOf = keywordOf(nodes, "multipleOf");
  return present({
    type: names?.length === 1 ? names[0] : names,
    ...pickKeywords(nodes, LIMITS),
    // A validator that divides in binary finds that 0.3 is no multiple of 0.1.
    multipleOf: Number.isInteger(multipleOf) ? multipleOf : undefined,
    pattern: pattern && unicodePattern(pattern),
  });
}

export function anyOf(choices: readonly Members[]): Members {
  if (choices.length === 0) return { not: {} };
  return choices.length === 1 ? (choices[0] as Members) : { anyOf: choices };
}

/** Returns a pattern for exactly these texts. An editor accepts what a pattern matches, and does not suggest it. */
export function patternOf(texts: readonly string[]): string {
  return `^(?:${texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})$`;
}

/** Returns a pattern for the names that `pattern` matches and none of the `exceptions` does. */
export function patternExcept(pattern: string, exceptions: readonly string[]): string {
  return exceptions.length === 0 ? pattern : `^(?!${exceptions.join("|")})[\\s\\S]*?(?:${pattern})`;
}
