// Checks `a.b` and `a[b]` on vectors, lists, entities and content. Each gives an `Access`, which says how to read the
// member and how to replace it.

import { didYouMean, quote } from "../../diagnostics/phrases.js";
import type { Range } from "../../diagnostics/source-text.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import {
  ANY,
  contentPathOf,
  describeType,
  itemTypeOf,
  NOTHING,
  type Type,
  widthOf,
} from "../../runtime/format/bytecode/types.js";
import { nearestIn } from "../../runtime/format/data/name-index.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { AXES } from "../../runtime/vm/values.js";
import { suggestText } from "../fixes.js";
import { toStringLiteral } from "../syntax/string-literals.js";
import { type Expression, indexAt, type Lexeme } from "../syntax/tree.js";
import type { ScriptContext } from "./context.js";
import { convert, hasErrorType, typeInWords } from "./conversions.js";
import {
  boxed,
  component,
  constant,
  ERROR_TERM,
  isVector,
  operation,
  type Term,
  unboxed,
  vector,
  withoutSharing,
} from "./typed-tree.js";

/**
 * How to read and assign `owner.name` or `owner[index]`. Reading and assigning each evaluate `owner` and `index`, so a
 * caller that does both, as `+=` does, must make sure that these have no side effects.
 */
export interface Access {
  /** The term that reads the member. If the member is a list, the caller has to mark it as shared. */
  readonly value: Term;
  /**
   * Gives the owner with the new value in it, or for an entity the operation that sets the member. A string is the
   * reason why the member cannot be changed.
   */
  readonly replace: ((value: Term) => Term) | string;
}

/** The access that stands for an error which is already reported. */
export const NO_ACCESS: Access = { value: ERROR_TERM, replace: () => ERROR_TERM };

export function memberOf(script: ScriptContext, owner: Term, name: Lexeme): Access {
  const { type } = owner;
  if (hasErrorType(owner)) return NO_ACCESS;
  if (type === "Entity") return entityMember(script, owner, name);
  if (type.startsWith("@")) return contentField(script, owner, constant(name.text), name);
  if (type === ANY) return dynamicMember(script, owner, constant(name.text), name);
  const axes = isVector(type) ? AXES.slice(0, widthOf(type)) : [];
  const axis = axes.indexOf(name.text);
  const isPart = axis >= 0 || (!!itemTypeOf(type) && name.text === "count");
  if (isPart) script.listener?.onName(name, { kind: "part", owner: type });
  if (axis >= 0)
    return {
      value: component(owner, axis),
      replace: (value) => vector(axes.map((_, i) => (i === axis ? value : component(owner, i)))),
    };
  if (isPart)
    return {
      value: operation(Op.Count, "Number", [withoutSharing(owner)]),
      replace: "a list's count changes with Add and Remove",
    };
  const isCount = itemTypeOf(type) && /^(length|size)$/i.test(name.text);
  script.unknownName(
    name,
    `${typeInWords(type)} has no ${quote(name.text)}`,
    itemTypeOf(type) ? [["count"]] : [],
    isCount ? didYouMean(name.text, "count") : undefined,
  );
  return NO_ACCESS;
}

export function indexedMemberOf(script: ScriptContext, owner: Term, index: Term, range: Range): Access {
  const { type } = owner;
  const item = itemTypeOf(type);
  if (hasErrorType(owner, index)) return NO_ACCESS;
  if (type === ANY) return dynamicMember(script, owner, boxed(index), range);
  if (type.startsWith("@"))
    return contentField(script, owner, convert(script, index, "String", range, "a field's name"), range);
  if (!item) return { ...NO_ACCESS, value: script.error("wrong-type", range, `${typeInWords(type)} has no items`) };
  const itemIndex = convert(script, index, "Number", range, "an index");
  return {
    value: {
      ...unboxed(operation(Op.Item, ANY, [withoutSharing(owner, itemIndex), itemIndex]), item),
      isAssumed: owner.isAssumed,
      enumMembers: owner.enumMembers,
    },
    replace: (value) => operation(Op.WithItem, type, [owner, itemIndex, boxed(value)]),
  };
}

/** Returns the access to a member of a value whose type is known only at run time. */
function dynamicMember(script: ScriptContext, owner: Term, key: Term, range: Range): Access {
  if (key.kind === "constant")
    script.listener?.onName({ ...range, text: String(key.value) }, { kind: "dynamicMember" });
  return {
    value: operation(Op.Member, ANY, [owner, key]),
    replace: (value) => operation(Op.WithMember, ANY, [owner, key, boxed(value)]),
  };
}

/** Returns the access to a native property, or else to a top-level variable that some script declares. */
function entityMember(script: ScriptContext, entity: Term, name: Lexeme): Access {
  const access = (get: Op, set: Op, type: Type, isAssumed: boolean): Access => ({
    value: { ...operation(get, type, [entity], name.text, type), isAssumed },
    replace: (value) => operation(set, NOTHING, [entity, value], name.text, value.type),
  });
  const native = script.ask("binding", name.text);
  if (native?.kind === "property") {
    script.listener?.onName(name, { kind: "native" });
    return access(Op.GetProperty, Op.SetProperty, script.existingType(native.result), false);
  }
  const [type, ...others] = script.ask("variable", name.text);
  if (type !== undefined) {
    script.listener?.onName(name, { kind: "entityVariable" });
    return access(Op.GetVariable, Op.SetVariable, others.length > 0 ? ANY : script.existingType(type), true);
  }
  const { variables, bindingNames } = script.symbols;
  const message = `no script has a top-level variable ${quote(name.text)}, and no Native declares it`;
  script.unknownName(name, message, [variables, bindingNames.property], undefined, true);
  return NO_ACCESS;
}

function contentField(script: ScriptContext, owner: Term, name: Term, range: Range): Access {
  if (hasErrorType(name)) return NO_ACCESS;
  const text = name.kind === "constant" ? String(name.value) : null;
  const found = script.ask("field", owner.type, text);
  if (found?.strippedBy !== undefined)
    script.error("stripped", range, `the target ${quote(found.strippedBy)} does not get the field ${quote(text)}`);
  if (!found) {
    const type = describeType(owner.type);
    if (text === null) script.error("wrong-type", range, `${type} is no map, so a field's name must be written out`);
    else {
      const nearest = nearestIn(text, script.symbols.content.fieldNames(owner.type));
      const splice = nearest === undefined ? undefined : spliceFieldName(script, range, nearest);
      const hint = splice && suggestText(nearest as string, splice, splice.text);
      script.unknownName({ ...range, text }, `${type} has no field ${quote(text)}`, [], hint);
    }
    return NO_ACCESS;
  }
  const { currentName, type, targets, members } = found;
  if (text !== null)
    script.listener?.onName({ ...range, text: currentName ?? text }, { kind: "field", owner: owner.type });
  if (currentName !== undefined)
    script.warnOfFormerName(text as string, currentName, spliceFieldName(script, range, currentName));
  // A missing object inside an asset reads as one whose fields are all missing, but reading a null asset is an error.
  const isAsset = contentPathOf(owner.type).length === 1;
  const present = isAsset ? operation(Op.Insist, owner.type, [owner], text ?? "fields") : owner;
  return {
    value: {
      ...unboxed(
        operation(
          Op.Field,
          ANY,
          [present, currentName === undefined ? name : constant(currentName)],
          type,
          targets.join(":"),
        ),
        type,
      ),
      enumMembers: members,
    },
    replace: "scripts cannot change content",
  };
}

/**
 * Returns the splice that writes `name` as the field's name. A name that is no identifier turns `.a` into `["a-b"]`.
 */
function spliceFieldName({ file }: ScriptContext, { start, end }: Range, name: string): Lexeme {
  const { text: before, start: dot } = file.tokens[indexAt(file.tokens, start) - 1] as Lexeme;
  if (before !== ".") return { start, end, text: toStringLiteral(name) };
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)
    ? { start, end, text: name }
    : { start: dot, end, text: `[${toStringLiteral(name)}]` };
}

const indexOfMembers = oncePer((members: NonNullable<Term["enumMembers"]>) => ({
  byName: new Map(members),
  currentNames: members.map(([, name]) => name),
}));

/**
 * Checks a string literal that is compared with an enum, and returns the member's current name. Any other term is
 * returned as it is.
 */
export function checkEnumMember(
  script: ScriptContext,
  { enumMembers: members }: Term,
  term: Term,
  node: Expression,
): Term {
  if (!members || node.kind !== "literal" || typeof node.value !== "string" || node.value === "") return term;
  const { byName, currentNames } = indexOfMembers(members);
  const currentName = byName.get(node.value);
  if (currentName === undefined) {
    const nearest = nearestIn(node.value, currentNames);
    const hint = nearest === undefined ? undefined : suggestText(nearest, node, toStringLiteral(nearest));
    script.warn("not-allowed", node, `this field is never ${quote(node.value)}`, hint);
  } else if (currentName !== node.value) {
    script.warnOfFormerName(node.value, currentName, {
      start: node.start,
      end: node.end,
      text: toStringLiteral(currentName),
    });
  }
  return constant(currentName ?? node.value);
}
