// Decides which types convert to which, and builds the terms that convert them.
import type { Range } from "../../diagnostics/source-text.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import {
  ANY,
  innermostTypeOf,
  itemTypeOf,
  NOTHING,
  type Type,
  typeWithArticle,
  widthOf,
} from "../../runtime/format/bytecode/types.js";
import type { Literal } from "../declarations.js";
import type { ScriptContext } from "./context.js";
import {
  boxed,
  constant,
  ERROR_TERM,
  ERROR_TYPE,
  equal,
  isVector,
  NULL_TYPE,
  not,
  operation,
  readVariable,
  sequence,
  type Term,
  type TypedStatement,
  temporary,
  unsetValue,
  vector,
  withoutSharing,
} from "./typed-tree.js";

export function hasErrorType(...terms: readonly { readonly type: Type }[]): boolean {
  return terms.some(({ type }) => innermostTypeOf(type) === ERROR_TYPE);
}

/** Returns a type as a message names it, such as "a Number". */
export function typeInWords(type: Type): string {
  if (hasErrorType({ type })) return "a value";
  return type === NULL_TYPE ? "null" : innermostTypeOf(type) === ANY && type !== ANY ? "a List" : typeWithArticle(type);
}

/** Tells whether a value of `type` could turn out to have the type `wanted`. */
export function mayHaveType(type: Type, wanted: Type): boolean {
  if (type === wanted || type === ANY || wanted === ANY || hasErrorType({ type }, { type: wanted })) return true;
  if (type === NULL_TYPE) return wanted === "Entity" || wanted.startsWith("@");
  const [item, wantedItem] = [itemTypeOf(type), itemTypeOf(wanted)];
  return !!item && !!wantedItem && mayHaveType(item, wantedItem);
}

/** Converts a term to the wanted type, or reports that it cannot. `what` is the subject of that message. */
export function convert(script: ScriptContext, term: Term, wanted: Type, range: Range, what: string): Term {
  if (hasErrorType(term, { type: wanted })) return ERROR_TERM;
  if (term.type === wanted || (term.type === NULL_TYPE && mayHaveType(NULL_TYPE, wanted)))
    return { ...term, type: wanted };
  if (wanted === ANY) return boxed(term);
  const message = `${what} must be ${typeInWords(wanted)}, not ${typeInWords(term.type)}`;
  if (!mayHaveType(term.type, wanted) && !reportMismatch(script, [term], range, message)) return ERROR_TERM;
  return operation(Op.Unbox, wanted, [boxed(term)], wanted);
}

/**
 * Reports a mismatch of types. Returns true if a type was only assumed, so that this is a warning and the caller must
 * emit a check for run time.
 */
export function reportMismatch(
  script: ScriptContext,
  terms: readonly Term[],
  range: Range,
  message: string,
  hint?: string,
): boolean {
  const isAssumed = terms.some((term) => term.isAssumed);
  if (isAssumed)
    script.warn("wrong-type", range, message, "no script gives this member a type that fits, so it fails if it runs");
  else script.error("wrong-type", range, message, hint);
  return isAssumed;
}

export function toText(term: Term): Term {
  return term.type === "String" ? term : operation(Op.ToText, "String", [boxed(withoutSharing(term))]);
}

export function toCondition(term: Term): Term {
  if (term.type === "Bool" || term.type === NOTHING) return term;
  if (isVector(term.type)) return not(equal(term, unsetValue(term.type)));
  return widthOf(term.type) ? not(not(term)) : operation(Op.Truth, "Bool", [withoutSharing(term)]);
}

export function listLiteral(items: readonly Term[], type: Type): Term {
  const variable = temporary(type);
  const steps = items.map(
    (item): TypedStatement => ({
      kind: "set",
      variable,
      value: operation(Op.Append, type, [readVariable(variable), boxed(item)]),
    }),
  );
  return items.length === 0
    ? unsetValue(type)
    : sequence([{ kind: "declare", variable, value: unsetValue(type) }, ...steps], readVariable(variable));
}

/** Returns the term for a binding's default. The file that declares the binding has checked the default's type. */
export function termOfLiteral(literal: Literal | undefined, type: Type): Term {
  if (literal === undefined) return unsetValue(type);
  if (typeof literal !== "object" || literal === null) return { ...constant(literal), type };
  if ("vector" in literal) return vector(literal.vector.map(constant));
  return listLiteral(
    literal.map((item) => termOfLiteral(item, itemTypeOf(type) ?? ERROR_TYPE)),
    type,
  );
}
