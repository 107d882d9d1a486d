// Lists what a script declares, for an editor's outline of the file.
import type { ScriptFile, ScriptMember } from "../../../script/syntax/tree.js";
import type { FileSymbol, NameKind } from "../text-service.js";
import { describeMember } from "./descriptions.js";

export const KINDS_OF_MEMBERS = {
  variable: "variable",
  property: "variable",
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
      kind: KINDS_OF_MEMBERS[node.kind],
      detail: "members" in node ? undefined : describeMember(tree, node).heading,
      range: { start, end },
      nameRange: { start: name.start, end: name.end },
      children: "members" in node ? symbolsIn(tree, node.members) : [],
    };
  });
}
