// Lists what scripts declare: all of one file, for its outline, and the names that the whole project shares.
import type { Position } from "../../../diagnostics/diagnostic.js";
import type { Project } from "../../../repo/project.js";
import type { ScriptFile, ScriptMember } from "../../../script/syntax/tree.js";
import type { FileSymbol, NameKind } from "../text-service.js";
import { describeMember } from "./descriptions.js";

const KINDS = {
  variable: "variable",
  property: "field",
  function: "function",
  native: "function",
  event: "event",
  state: "state",
  quest: "quest",
} as const satisfies Record<string, NameKind>;

export function symbolsIn(tree: ScriptFile, members: readonly ScriptMember[] = tree.members): FileSymbol[] {
  return members.flatMap((node) => {
    if (node.kind === "when") return [];
    const { name, start, end } = node;
    return {
      name: name.text,
      kind: KINDS[node.kind],
      detail: "members" in node ? undefined : describeMember(tree, node).heading,
      range: { start, end },
      nameRange: { start: name.start, end: name.end },
      children: "members" in node ? symbolsIn(tree, node.members) : [],
    };
  });
}

export interface SharedScriptSymbol {
  readonly name: string;
  readonly kind: NameKind;
  /** Where the name starts. */
  readonly position: Position;
}

/** Returns the project's quests, natives and events. They come from the catalog, so no file is read. */
export function sharedScriptSymbols({ assets }: Project): SharedScriptSymbol[] {
  const { quests = [], bindings = [] } = assets.scripts?.symbols ?? {};
  return [
    ...Array.from(quests, ([name, position]) => ({ name, kind: KINDS.quest, position })),
    ...Array.from(bindings, ([name, { binding, position }]) => ({ name, kind: KINDS[binding.kind], position })),
  ];
}
