// Binds a field that has operators into a `Patch`, which inheritance later applies.
import { error } from "../../diagnostics/diagnostic.js";
import type { Member } from "../../formats/document.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { subjectOf } from "../path-diagnostic.js";
import { bindField } from "./bind-field.js";
import type { Binder } from "./binder.js";
import type { FieldMembers } from "./members.js";
import { Patch, type PatchStep } from "./patch.js";
import { withKeysAsItems } from "./removed-keys.js";
import { headOf, traceOf } from "./source-map.js";
import { readBoolean } from "./text.js";

/** Binds a field that has operators. The members without an operator make one step, at the position of the first. */
export function bindPatch(binder: Binder, field: FieldMembers): Patch {
  const { members, shape } = field;
  const plain = members.filter((member) => !member.operator);
  const steps: PatchStep[] = [];
  for (const member of members) {
    const { operator } = member;
    if (!operator && member !== plain[0]) continue;
    const written = operator ? [member] : plain;
    const operand = operator === "unset" ? bindUnset(binder, member) : bindOperand(binder, written, field);
    if (operand !== undefined) steps.push({ operator, operand, traced: traceOf(written) });
  }
  binder.hasPatches = true;
  binder.hasPatchesInLists ||= binder.path.some((step) => typeof step === "number");
  return new Patch(steps, isIntegerType(shape.number));
}

function bindOperand(binder: Binder, members: readonly Member[], field: FieldMembers): unknown {
  const member = members[0] as Member;
  const { shape } = field;
  const isArithmetic = member.operator === "mul" || (member.operator === "add" && !shape.list && !shape.number);
  const written = member.operator === "remove" ? [withKeysAsItems(member, shape)] : members;
  const operand = bindField(binder, written, isArithmetic ? { shape: shape.shapes.number } : field);
  if (operand !== undefined || !member.operator) return operand;
  return binder.reportInvalid(
    error("bad-operator", member, `${subjectOf(binder.path)} has an operator, and no value for it`),
  );
}

function bindUnset(binder: Binder, member: Member): unknown {
  const node = member.value;
  const isBare = node.kind === "element" ? !node.text && node.members.length === 0 : node.kind === "text";
  if (isBare || member.isDerived || (node.kind === "literal" && readBoolean(String(node.value)))) return true;
  const hint = 'write {"$unset": true}, or an empty element with op="unset"';
  return binder.reportInvalid(error("bad-operator", headOf(node), "unset takes no value", hint));
}
