// `a.b` and `a[b]`: how each is read, and how a new value is put in its place.

import { didYouMean, quote } from "../../diagnostics/phrases.js";
import type { Range } from "../../diagnostics/source-text.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import {
  ANY,
  contentPathOf,
  describeType,
  itemOf,
  NOTHING,
  type Type,
  widthOf,
} from "../../runtime/format/bytecode/types.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { AXES } from "../../runtime/vm/values.js";
import { suggestText } from "../fixes.js";
import { inQuotes } from "../syntax/texts.js";
import { type Expression, indexAt, type Word } from "../syntax/tree.js";
import type { FileContext } from "./context.js";
import { convert, isFaulty, named } from "./conversions.js";
import { boxed, constant, FAULTY, glimpse, isVector, operation, part, type Term, unboxed, vector } from "./typed.js";

/** Its terms use the owner and the index more than once, so those must be plain for `replace` to be used. */
export interface Access {
  /** A list in it is not marked as shared. */
  readonly value: Term;
  /** The owner as it is with the new value; of no type if the owner is changed where it is. Or why there is none. */
  readonly replace: ((value: Term) => Term) | string;
}

export const NO_ACCESS: Access = { value: FAULTY, replace: () => FAULTY };

export function memberOf(script: FileContext, owner: Term, name: Word): Access {
  const { type } = owner;
  if (isFaulty(owner)) return NO_ACCESS;
  if (type === "Entity") return entityMember(script, owner, name);
  if (type.startsWith("@")) return field(script, owner, constant(name.text), name);
  if (type === ANY) return dynamic(owner, constant(name.text));
  const axes = isVector(type) ? AXES.slice(0, widthOf(type)) : [];
  const axis = axes.indexOf(name.text);
  if (axis >= 0)
    return {
      value: part(owner, axis),
      replace: (value) => vector(axes.map((_, i) => (i === axis ? value : part(owner, i)))),
    };
  if (itemOf(type) && name.text === "count")
    return {
      value: operation(Op.Count, "Number", [glimpse(owner)]),
      replace: "a list's count changes with Add and Remove",
    };
  const isCount = itemOf(type) && /^(length|size)$/i.test(name.text);
  script.unknown(
    name,
    `${named(type)} has no ${quote(name.text)}`,
    itemOf(type) ? ["count"] : [],
    isCount ? didYouMean(name.text, "count") : undefined,
  );
  return NO_ACCESS;
}

export function itemOfOwner(script: FileContext, owner: Term, index: Term, at: Range): Access {
  const { type } = owner;
  const item = itemOf(type);
  if (isFaulty(owner, index)) return NO_ACCESS;
  if (type === ANY) return dynamic(owner, boxed(index));
  if (type.startsWith("@")) return field(script, owner, convert(script, index, "String", at, "a field's name"), at);
  if (!item) return { ...NO_ACCESS, value: script.error("wrong-type", at, `${named(type)} has no items`) };
  const position = convert(script, index, "Number", at, "an index");
  return {
    value: {
      ...unboxed(operation(Op.Item, ANY, [glimpse(owner, position), position]), item),
      isAssumed: owner.isAssumed,
      members: owner.members,
    },
    replace: (value) => operation(Op.WithItem, type, [owner, position, boxed(value)]),
  };
}

function dynamic(owner: Term, step: Term): Access {
  return {
    value: operation(Op.Member, ANY, [owner, step]),
    replace: (value) => operation(Op.WithMember, ANY, [owner, step, boxed(value)]),
  };
}

function entityMember(script: FileContext, entity: Term, name: Word): Access {
  const access = (get: Op, set: Op, type: Type, isAssumed: boolean): Access => ({
    value: { ...operation(get, type, [entity], name.text, type), isAssumed },
    replace: (value) => operation(set, NOTHING, [entity, value], name.text, value.type),
  });
  const native = script.ask("binding", name.text);
  if (native?.kind === "property") return access(Op.GetProperty, Op.SetProperty, script.known(native.result), false);
  const [type, ...others] = script.ask("variable", name.text);
  if (type !== undefined)
    return access(Op.GetVariable, Op.SetVariable, others.length > 0 ? ANY : script.known(type), true);
  const { variables, bindings } = script.symbols;
  const properties = [...bindings].flatMap(([each, { binding }]) => (binding.kind === "property" ? each : []));
  const message = `no script has a top-level variable ${quote(name.text)}, and no Native declares it`;
  script.unknown(name, message, [...variables.keys(), ...properties], undefined, true);
  return NO_ACCESS;
}

function field(script: FileContext, owner: Term, name: Term, at: Range): Access {
  if (isFaulty(name)) return NO_ACCESS;
  const text = name.kind === "constant" ? String(name.value) : null;
  const found = script.ask("field", owner.type, text);
  if (found?.strippedBy !== undefined)
    script.error("stripped", at, `the target ${quote(found.strippedBy)} does not get the field ${quote(text)}`);
  if (!found) {
    const type = describeType(owner.type);
    if (text === null) script.error("wrong-type", at, `${type} is no map, so a field's name must be written out`);
    else {
      const [nearest] = nearestNames(text, script.symbols.content.fieldNames(owner.type));
      const splice = nearest === undefined ? undefined : renamed(script, at, nearest);
      const hint = splice && suggestText(nearest as string, splice, splice.text);
      script.unknown({ ...at, text }, `${type} has no field ${quote(text)}`, [], hint);
    }
    return NO_ACCESS;
  }
  const { now, type, targets, members } = found;
  if (now !== undefined) script.formerName(text as string, now, renamed(script, at, now));
  // An object that is absent reads as one whose fields all are, but an asset must be there.
  const isAsset = contentPathOf(owner.type).length === 1;
  const present = isAsset ? operation(Op.Insist, owner.type, [owner], text ?? "fields") : owner;
  return {
    value: {
      ...unboxed(
        operation(Op.Field, ANY, [present, now === undefined ? name : constant(now)], type, targets.join(":")),
        type,
      ),
      members,
    },
    replace: "scripts cannot change content",
  };
}

/** `.name` stays so, unless the new name is no word. */
function renamed({ file }: FileContext, { start, end }: Range, name: string): Word {
  const { text: before, start: dot } = file.tokens[indexAt(file.tokens, start) - 1] as Word;
  if (before !== ".") return { start, end, text: inQuotes(name) };
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)
    ? { start, end, text: name }
    : { start: dot, end, text: `[${inQuotes(name)}]` };
}

/** A text that is compared with an enum, as the member that it stands for. */
export function asMemberOf(script: FileContext, { members }: Term, term: Term, node: Expression): Term {
  if (!members || node.kind !== "literal" || typeof node.value !== "string" || node.value === "") return term;
  const now = members.find(([name]) => name === node.value)?.[1];
  if (now === undefined) {
    const currentNames = members.map(([, name]) => name);
    const [nearest] = nearestNames(node.value, currentNames);
    const hint = nearest === undefined ? undefined : suggestText(nearest, node, inQuotes(nearest));
    script.warn("not-allowed", node, `this field is never ${quote(node.value)}`, hint);
  } else if (now !== node.value) {
    script.formerName(node.value, now, { start: node.start, end: node.end, text: inQuotes(now) });
  }
  return constant(now ?? node.value);
}
