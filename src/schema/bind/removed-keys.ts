// In a list that merges by a field, `parts -= lid` removes the item whose field is `lid`. INI has no other way to name
// an item there. This file turns such values into items, so that they are bound, and renamed, as that field is.
import { DATA_RULES } from "../../formats/binding-rules.js";
import { expandData, type Member, type Node } from "../../formats/document.js";
import { splitText } from "../../formats/split-text.js";
import { mergeRuleOf } from "../shape/merge-rule.js";
import type { Shape } from "../shape/shape.js";
import { Fields } from "./fields.js";

/** Returns a `remove` member in which each plain value is an item with only the field that the list merges by. */
export function withKeysAsItems(member: Member, shape: Shape): Member {
  const by = mergeRuleOf(shape)?.by;
  if (by === undefined) return member;
  const { object } = shape.item(0);
  const node = expandData(member.value);
  const isOnlyText = node.kind === "element" && node.members.length === 0 && !(object && Fields.of(object).text);
  const text = node.kind === "text" ? node : isOnlyText ? node.text : undefined;
  const isJoined = (text?.syntax === "entry" || text?.syntax === "cell") && !text.quoted;
  const values = text ? (isJoined ? splitText(text, ",") : [text]) : node.kind === "list" ? node.items : [node];
  if (!values.some(isPlain)) return member;

  const name = object?.fields.get(by)?.sourceName ?? by;
  const items = values.map((value): Node => {
    const { source, start, end } = value;
    const members = [{ source, start, end, name, value }];
    return isPlain(value) ? { kind: "object", rules: DATA_RULES, source, start, end, members, isDerived: true } : value;
  });
  return {
    ...member,
    isItem: false,
    // In a table, a member that is a list would be taken for one item.
    place: undefined,
    value: { kind: "list", source: node.source, start: node.start, end: node.end, items },
  };
}

function isPlain({ kind }: Node): boolean {
  return kind === "text" || kind === "literal";
}
