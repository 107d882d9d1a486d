// The studio's dialog for a new asset shows and edits whole lists. This file takes the inherited items out of them
// again, since a list with `x-merge` would otherwise get those twice.

import { SourceText } from "../../diagnostics/source-text.js";
import { dataNode } from "../../formats/document.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { mergeRuleOf } from "../../schema/shape/merge-rule.js";
import type { Shape } from "../../schema/shape/shape.js";
import { innerShape } from "../../schema/shape/walk.js";
import { OwnValues } from "./own-values.js";

/** A record that is yet to be created has no text. */
const UNWRITTEN = { node: dataNode(null, new SourceText("", "").range(0)), members: [] };

export function withoutInheritedItems(value: unknown, inherited: unknown, shape: Shape): unknown {
  if (Array.isArray(value) && Array.isArray(inherited) && mergeRuleOf(shape))
    return new OwnValues(UNWRITTEN).giving(value, { shape, inherited, own: undefined, merged: inherited });
  if (!isMembers(value) || !isMembers(inherited)) return value;
  const tagged = { ...inherited, ...value };
  const members = Object.entries(value).flatMap(([name, member]) => {
    const own = withoutInheritedItems(member, childOf(inherited, name), innerShape(shape, tagged, name));
    return own === undefined ? [] : [[name, own]];
  });
  return Object.fromEntries(members);
}
