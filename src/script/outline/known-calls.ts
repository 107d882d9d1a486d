// The calls that the editor understands, read from text and written as text.

import type { Range } from "../../diagnostics/source-text.js";
import { contentPathOf, itemOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import { literalOf } from "../declarations.js";
import { inQuotes } from "../syntax/texts.js";
import { type Argument, type Call, type Expression, indexAt, type Statement, type StateNode } from "../syntax/tree.js";
import { type Deed, type Offer, Unfit } from "./model.js";
import { checkedName } from "./names.js";
import { type Offers, wordsFor } from "./offers.js";

export interface CallReading {
  readonly deed: Deed;
  readonly offer: Offer;
  /** Where each argument's value is. */
  readonly places: ReadonlyMap<string, Range>;
}

/** Its types are written as bare names. */
const NAMED = ["State", "Quest"];

export class Deeds {
  constructor(
    private readonly offers: Offers,
    private readonly state: StateNode | undefined,
  ) {}

  action(node: Statement): CallReading | undefined {
    if (this.holdsComment(node)) return undefined;
    if (node.kind === "changeState") {
      const offer = this.offerFor({ name: "ChangeState", args: {} });
      return {
        offer,
        deed: { name: offer.name, args: { state: node.state.text } },
        places: new Map([["state", node.state]]),
      };
    }
    if (node.kind !== "expression" || node.expression.kind !== "call") return undefined;
    const call = node.expression;
    const wrapper = (["WaitUntil", "Broadcast"] as const).find((name) =>
      this.offers.unit.isBuiltIn(call, name, this.state),
    );
    if (!wrapper) return this.call(call, "action");
    const [only, other] = call.arguments;
    const inner =
      !only || other
        ? undefined
        : wrapper === "WaitUntil"
          ? this.condition(only.value)
          : this.call(only.value, "event");
    return inner && { ...inner, deed: { ...inner.deed, wrapper } };
  }

  condition(node: Expression): CallReading | undefined {
    if (this.holdsComment(node)) return undefined;
    if (node.kind !== "unary" || node.operator.text !== "!") return this.call(node, "condition");
    const inner = this.call(node.operand, "condition");
    return inner && { ...inner, deed: { ...inner.deed, isNegated: true } };
  }

  /** Throws unless it is of that use. An action may also wrap a condition or an event. */
  write(deed: Deed, use: "action" | "condition"): string {
    const offer = this.offerFor(deed);
    const wanted =
      use === "action" && deed.wrapper ? { WaitUntil: "condition", Broadcast: "event" }[deed.wrapper] : use;
    if (offer.use !== wanted || (deed.isNegated && wanted !== "condition") || (deed.wrapper && use !== "action"))
      throw new Unfit(`${deed.name} cannot be used there`);
    const stranger = Object.keys(deed.args).find((name) => !offer.parameters.some((each) => each.name === name));
    if (stranger !== undefined) throw new Unfit(`${deed.name} has no parameter ${stranger}`);
    const given = offer.parameters.filter(({ name }) => deed.args[name] !== undefined);
    const args = given.map(
      ({ name, type }) => `${offer.parameters.length > 1 ? `${name}: ` : ""}${textOf(deed.args[name], type, name)}`,
    );
    const call = `${deed.isNegated ? "!" : ""}${deed.name}(${args.join(", ")})`;
    return deed.wrapper ? `${deed.wrapper}(${call})` : call;
  }

  private offerFor({ name, wrapper }: Deed): Offer {
    const offer = this.offers.find(name, this.state, wrapper === "Broadcast");
    if (offer) return offer;
    throw new Unfit(`there is no ${name} to call here`);
  }

  private call(node: Expression, use: Offer["use"]): CallReading | undefined {
    if (node.kind !== "call" || node.target) return undefined;
    const offer = this.offers.find(node.name.text, this.state, use === "event");
    if (offer?.use !== use) return undefined;
    const given = node.arguments.map(({ name, value }: Argument, i) => {
      const parameter = name ? offer.parameters.find((each) => each.name === name.text) : offer.parameters[i];
      return { name: parameter?.name ?? "", place: value, value: parameter && this.value(value, parameter.type) };
    });
    if (given.some(({ value }) => value === undefined)) return undefined;
    const args = Object.fromEntries(given.map(({ name, value }) => [name, value]));
    return { offer, deed: { name: offer.name, args }, places: new Map(given.map(({ name, place }) => [name, place])) };
  }

  /** Undefined unless it is written out, as that very type. */
  private value(node: Expression, type: Type): unknown {
    if (NAMED.includes(type)) return node.kind === "name" ? node.text : undefined;
    const item = itemOf(type);
    if (item) {
      const items = node.kind === "list" ? node.items.map((each) => this.value(each, item)) : [undefined];
      return items.includes(undefined) ? undefined : items;
    }
    const literal = literalOf(node);
    if (widthOf(type) > 1)
      return typeof literal === "object" && literal && "vector" in literal ? literal.vector : undefined;
    const plain = { Number: "number", Bool: "boolean", String: "string" }[type];
    if (plain) return typeof literal === plain ? literal : undefined;
    return literal === null ? null : node.kind === "call" ? this.key(node, type) : undefined;
  }

  private key({ target, name, arguments: [first, second] }: Call, type: Type): string | undefined {
    const meant = this.offers.unit.meaningOf(name.text, this.state).kind === (type === "Entity" ? "built-in" : "other");
    const isLookup = !target && !second && meant && name.text === lookupOf(type);
    return isLookup && first?.value.kind === "literal" && typeof first.value.value === "string"
      ? first.value.value
      : undefined;
  }

  /** Rewriting it could lose that. */
  private holdsComment({ start, end }: Range): boolean {
    const { comments } = this.offers.unit.file;
    return indexAt(comments, start) !== indexAt(comments, end);
  }
}

function lookupOf(type: Type): string {
  return contentPathOf(type)[0] ?? "Find";
}

export function textOf(value: unknown, type: Type, name: string): string {
  const item = itemOf(type);
  const width = widthOf(type);
  if (NAMED.includes(type)) return checkedName(value);
  if (Array.isArray(value) && item) return `[${value.map((each) => textOf(each, item, name)).join(", ")}]`;
  if (Array.isArray(value) && width > 1 && value.length === width)
    return `${type}(${value.map((each) => textOf(each, "Number", name)).join(", ")})`;
  if (type === "Number" ? Number.isFinite(value) : type === "Bool" && typeof value === "boolean") return String(value);
  if (type === "String" && typeof value === "string") return inQuotes(value);
  const isReference = type === "Entity" || type.startsWith("@");
  if (isReference && (value === null || value === "")) return "null";
  if (isReference && typeof value === "string") return `${lookupOf(type)}(${inQuotes(value)})`;
  throw new Unfit(`${name} cannot be ${JSON.stringify(value)}`);
}

export function sentenceOf({ deed: { name, args, wrapper, isNegated }, offer }: CallReading): string {
  const words = new Map(
    offer.parameters.map((each) => [each.name, wordsFor(args[each.name] ?? each.default, each.type)]),
  );
  const listed = (names: string[]) => names.map((each) => `${each}: ${words.get(each)}`).join(", ");
  const filled = offer.sentence
    .replace(/\s*\n/g, " ")
    .replace(/\{([^{}]+)\}/g, (whole, each) => words.get(each) ?? whole);
  const unsaid = listed(Object.keys(args).filter((each) => !offer.sentence.includes(`{${each}}`)));
  const own = `${filled || name}${unsaid && ` (${unsaid})`}`;
  if (offer.use === "action") return own;
  if (offer.use === "event") return `Tell everyone: ${own}`;
  const claim = own.replace(/^Whether /, "");
  if (wrapper) return `Wait ${isNegated ? "while" : "until"} ${claim}`;
  return isNegated ? `Not: ${claim}` : claim;
}
