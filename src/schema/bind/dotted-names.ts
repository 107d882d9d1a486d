// Nests names with dots, for formats whose rules have `nestsAtDots`. `[a.b]` and `a.b = 1` mean the field `b` of `a`
// only if the schema lets `a` be an object, so the reader cannot decide this.
import type { BindingRules } from "../../formats/binding-rules.js";
import { type GroupNode, isGroup, type Member, type Node } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";
import { Fields } from "./fields.js";

/** The section `a` that the name `a.b` implies, which has no header in the file. `written` is the original member. */
export interface ImpliedSection extends GroupNode {
  readonly written: Member;
}

/** Returns whether the node is an object that dotted names can add to, as `[a.b]` adds to `[a]`. */
export function isSection(node: Node): node is GroupNode {
  return isGroup(node) && node.rules.nestsAtDots;
}

export function isImplied(node: object): node is ImpliedSection {
  return "written" in node;
}

/** Returns the member `a.b` as a member `a` that holds `b`, or undefined if no dot in the name nests. */
export function nestDottedName(member: Member, fields: Fields | undefined, rules: BindingRules): Member | undefined {
  const { name } = member;
  let fallback: number | undefined;
  for (let dot = name.indexOf(".", 1); dot > 0 && dot < name.length - 1; dot = name.indexOf(".", dot + 1)) {
    const head = name.slice(0, dot);
    const declared = fields?.inAnyCase(head);
    if (!declared && fields && !fields.object.rest) continue;
    const outer = (declared ?? fields?.undeclared(head))?.shape;
    const shape = outer?.list && !outer.object ? outer.item(0) : outer;
    if (shape && !shape.isAny && !shape.object) continue;
    // A map's keys may have dots, as in `Sword v1.5.damage`, so a dot that is followed by a known field is preferred.
    if (declared || !shape?.object || hasFieldFor(shape, name.slice(dot + 1))) return splitAtDot(member, dot, rules);
    fallback ??= dot;
  }
  return fallback === undefined || isSection(member.value) ? undefined : splitAtDot(member, fallback, rules);
}

function hasFieldFor(shape: Shape, name: string): boolean {
  const fields = shape.object && Fields.of(shape.object);
  return !!fields && (fields.object.isMap || !!(fields.inAnyCase(name) ?? fields.inAnyCase(name.split(".")[0] ?? "")));
}

export function splitAtDot(member: Member, dot: number, rules: BindingRules): Member {
  const { source, start, end, name } = member;
  const inner = { ...member, start: Math.min(start + dot + 1, end), name: name.slice(dot + 1) };
  const value: ImpliedSection = { kind: "object", rules, source, start, end, members: [inner], written: member };
  return { source, start, end: Math.min(start + dot, end), name: name.slice(0, dot), value };
}
