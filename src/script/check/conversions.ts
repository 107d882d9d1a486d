// Which value may stand where another type is wanted, and the instructions that this takes.

import type { Range } from "../../diagnostics/source-text.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { ANY, aType, itemOf, leafOf, NOTHING, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import type { Literal } from "../declarations.js";
import type { FileContext } from "./context.js";
import {
  boxed,
  constant,
  equal,
  FAULTY,
  glimpse,
  isVector,
  NULL,
  not,
  operation,
  read,
  sequence,
  type Term,
  type TypedStatement,
  temporary,
  UNKNOWN,
  unset,
  vector,
} from "./typed.js";

export function isFaulty(...terms: readonly { readonly type: Type }[]): boolean {
  return terms.some(({ type }) => leafOf(type) === UNKNOWN);
}

export function named(type: Type): string {
  if (isFaulty({ type })) return "a value";
  return type === NULL ? "null" : leafOf(type) === ANY && type !== ANY ? "a List" : aType(type);
}

/** Whether some value could have both types. */
export function mayBe(type: Type, wanted: Type): boolean {
  if (type === wanted || type === ANY || wanted === ANY || isFaulty({ type }, { type: wanted })) return true;
  if (type === NULL) return wanted === "Entity" || wanted.startsWith("@");
  const [item, wantedItem] = [itemOf(type), itemOf(wanted)];
  return !!item && !!wantedItem && mayBe(item, wantedItem);
}

/** `what` names the place that wants the type. */
export function convert(script: FileContext, term: Term, wanted: Type, at: Range, what: string): Term {
  if (isFaulty(term, { type: wanted })) return FAULTY;
  if (term.type === wanted || (term.type === NULL && mayBe(NULL, wanted))) return { ...term, type: wanted };
  if (wanted === ANY) return boxed(term);
  const message = `${what} must be ${named(wanted)}, not ${named(term.type)}`;
  if (!mayBe(term.type, wanted) && !misuse(script, [term], at, message)) return FAULTY;
  return operation(Op.Unbox, wanted, [boxed(term)], wanted);
}

/** Reports values that do not fit. True if that is only a warning, and the machine must check. */
export function misuse(
  script: FileContext,
  terms: readonly Term[],
  at: Range,
  message: string,
  hint?: string,
): boolean {
  const isAssumed = terms.some((term) => term.isAssumed);
  if (isAssumed)
    script.warn("wrong-type", at, message, "no script gives this member a type that fits, so it fails if it runs");
  else script.error("wrong-type", at, message, hint);
  return isAssumed;
}

export function toText(term: Term): Term {
  return term.type === "String" ? term : operation(Op.ToText, "String", [boxed(glimpse(term))]);
}

export function toCondition(term: Term): Term {
  if (term.type === "Bool" || term.type === NOTHING) return term;
  if (isVector(term.type)) return not(equal(term, unset(term.type)));
  return widthOf(term.type) ? not(not(term)) : operation(Op.Truth, "Bool", [glimpse(term)]);
}

export function listWith(items: readonly Term[], type: Type): Term {
  const variable = temporary(type);
  const steps = items.map(
    (item): TypedStatement => ({
      kind: "set",
      variable,
      value: operation(Op.Append, type, [read(variable), boxed(item)]),
    }),
  );
  return items.length === 0
    ? unset(type)
    : sequence([{ kind: "declare", variable, value: unset(type) }, ...steps], read(variable));
}

/** The file that has the literal has checked it against the type. */
export function termOfLiteral(literal: Literal | undefined, type: Type): Term {
  if (literal === undefined) return unset(type);
  if (typeof literal !== "object" || literal === null) return { ...constant(literal), type };
  if ("vector" in literal) return vector(literal.vector.map(constant));
  return listWith(
    literal.map((item) => termOfLiteral(item, itemOf(type) ?? UNKNOWN)),
    type,
  );
}
