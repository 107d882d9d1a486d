// Reads and writes known calls: the calls that the quest editor understands, because they have a template and their
// arguments are written out as constants. The editor shows any other statement as code, and never rewrites it.
import type { Range } from "../../diagnostics/source-text.js";
import { contentPathOf, itemTypeOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import { messageOf } from "../check/text-calls.js";
import { literalOf } from "../declarations.js";
import { toStringLiteral } from "../syntax/string-literals.js";
import { type Argument, type Call, type Expression, indexAt, type Statement, type StateNode } from "../syntax/tree.js";
import { checkCallArguments } from "./arguments.js";
import { type CallTemplates, wordsFor } from "./call-templates.js";
import { type CallTemplate, type KnownCall, OutlineEditError } from "./model.js";
import { checkedName } from "./names.js";

/** A known call that was read from the text, with its template. */
export interface CallReading {
  readonly call: KnownCall;
  readonly template: CallTemplate;
  /** The range of each argument's value, by the parameter's name. */
  readonly valueRanges: ReadonlyMap<string, Range>;
}

/** The types whose values are written as bare names. */
const BARE_NAME_TYPES = ["State", "Quest"];

/** Reads and writes the calls of one state, or of the top level. Reading gives undefined for any other code. */
export class KnownCalls {
  constructor(
    private readonly templates: CallTemplates,
    private readonly state: StateNode | undefined,
  ) {}

  action(node: Statement): CallReading | undefined {
    if (this.holdsComment(node)) return undefined;
    if (node.kind === "changeState") {
      const template = this.templateFor({ name: "ChangeState", args: {} });
      return {
        template,
        call: { name: template.name, args: { state: node.state.text } },
        valueRanges: new Map([["state", node.state]]),
      };
    }
    if (node.kind !== "expression" || node.expression.kind !== "call") return undefined;
    const outer = node.expression;
    const wrapper = (["WaitUntil", "Broadcast"] as const).find((name) =>
      this.templates.unit.isBuiltIn(outer, name, this.state),
    );
    if (!wrapper) return this.readCall(outer, "action");
    const [only, other] = outer.arguments;
    const inner =
      !only || other
        ? undefined
        : wrapper === "WaitUntil"
          ? this.condition(only.value)
          : this.readCall(only.value, "event");
    return inner && { ...inner, call: { ...inner.call, wrapper } };
  }

  condition(node: Expression): CallReading | undefined {
    if (this.holdsComment(node)) return undefined;
    if (node.kind !== "unary" || node.operator.text !== "!") return this.readCall(node, "condition");
    const inner = this.readCall(node.operand, "condition");
    return inner && { ...inner, call: { ...inner.call, isNegated: true } };
  }

  /**
   * Returns a call's text, and throws unless its template has that use and its arguments make sense. An action may wrap
   * a condition or an event. `old` is the call that this one replaces.
   */
  write(call: KnownCall, use: "action" | "condition", old?: KnownCall): string {
    const template = this.templateFor(call);
    const wanted =
      use === "action" && call.wrapper ? { WaitUntil: "condition", Broadcast: "event" }[call.wrapper] : use;
    if (template.use !== wanted || (call.isNegated && wanted !== "condition") || (call.wrapper && use !== "action"))
      throw new OutlineEditError(`${call.name} cannot be used there`);
    const unknownName = Object.keys(call.args).find((name) => !template.parameters.some((each) => each.name === name));
    if (unknownName !== undefined) throw new OutlineEditError(`${call.name} has no parameter ${unknownName}`);
    checkCallArguments(template, call, old);
    const given = template.parameters.filter(({ name }) => call.args[name] !== undefined);
    const args = given.map(({ name, type }) => {
      const value = textOf(call.args[name], type, name);
      const written = type === "String" && call.translated?.includes(name) ? this.asMessage(value) : value;
      return template.parameters.length > 1 ? `${name}: ${written}` : written;
    });
    const text = `${call.isNegated ? "!" : ""}${call.name}(${args.join(", ")})`;
    return call.wrapper ? `${call.wrapper}(${text})` : text;
  }

  private asMessage(literal: string): string {
    if (this.templates.unit.meaningOf("Text", this.state).kind === "built-in") return `Text(${literal})`;
    throw new OutlineEditError("the game has a Text of its own, so this cannot be translated");
  }

  /** Returns the literal in a call of `Text` that has no other argument. */
  private messageIn(node: Expression): Expression | undefined {
    const isText = this.templates.unit.isBuiltIn(node, "Text", this.state);
    return isText && node.arguments.length === 1 && messageOf(node) !== undefined
      ? node.arguments[0]?.value
      : undefined;
  }

  private templateFor({ name, wrapper }: KnownCall): CallTemplate {
    const template = this.templates.find(name, this.state, wrapper === "Broadcast");
    if (template) return template;
    throw new OutlineEditError(`there is no ${name} to call here`);
  }

  private readCall(node: Expression, use: CallTemplate["use"]): CallReading | undefined {
    if (node.kind !== "call" || node.target) return undefined;
    const template = this.templates.find(node.name.text, this.state, use === "event");
    if (template?.use !== use) return undefined;
    const given = node.arguments.map(({ name, value }: Argument, i) => {
      const parameter = name ? template.parameters.find((each) => each.name === name.text) : template.parameters[i];
      const message = parameter?.type === "String" ? this.messageIn(value) : undefined;
      const range = message ?? value;
      return { name: parameter?.name ?? "", range, value: parameter && this.value(range, parameter.type), message };
    });
    if (given.some(({ value }) => value === undefined)) return undefined;
    const args = Object.fromEntries(given.map(({ name, value }) => [name, value]));
    const translated = given.flatMap(({ name, message }) => (message ? name : []));
    return {
      template,
      call: { name: template.name, args, ...(translated.length > 0 && { translated }) },
      valueRanges: new Map(given.map(({ name, range }) => [name, range])),
    };
  }

  /** Returns an argument's value, or undefined unless it is written out as a constant of that type. */
  private value(node: Expression, type: Type): unknown {
    if (BARE_NAME_TYPES.includes(type)) return node.kind === "name" ? node.text : undefined;
    const item = itemTypeOf(type);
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

  /** Returns the key in a lookup such as `Weapon("axe")`, or the id in `Find("door")`. */
  private key({ target, name, arguments: [first, second] }: Call, type: Type): string | undefined {
    const meant =
      this.templates.unit.meaningOf(name.text, this.state).kind === (type === "Entity" ? "built-in" : "asset");
    const isLookup = !target && !second && meant && name.text === lookupOf(type);
    return isLookup && first?.value.kind === "literal" && typeof first.value.value === "string"
      ? first.value.value
      : undefined;
  }

  /**
   * Tells whether a comment is inside the range. Such a call is not a known one, since a rewrite could lose the
   * comment.
   */
  private holdsComment({ start, end }: Range): boolean {
    const { comments } = this.templates.unit.file;
    return indexAt(comments, start) !== indexAt(comments, end);
  }
}

/** Returns the function that looks up a value of the type: the content type's name, or `Find` for an entity. */
function lookupOf(type: Type): string {
  return contentPathOf(type)[0] ?? "Find";
}

/**
 * Returns a value as script text, and throws if it does not fit the type. `name` is the parameter, for that message.
 */
export function textOf(value: unknown, type: Type, name: string): string {
  const item = itemTypeOf(type);
  const width = widthOf(type);
  if (BARE_NAME_TYPES.includes(type)) return checkedName(value);
  if (Array.isArray(value) && item) return `[${value.map((each) => textOf(each, item, name)).join(", ")}]`;
  if (Array.isArray(value) && width > 1 && value.length === width)
    return `${type}(${value.map((each) => textOf(each, "Number", name)).join(", ")})`;
  if (type === "Number" ? Number.isFinite(value) : type === "Bool" && typeof value === "boolean") return String(value);
  if (type === "String" && typeof value === "string") return toStringLiteral(value);
  const isReference = type === "Entity" || type.startsWith("@");
  if (isReference && (value === null || value === "")) return "null";
  if (isReference && typeof value === "string") return `${lookupOf(type)}(${toStringLiteral(value)})`;
  throw new OutlineEditError(`${name} cannot be ${JSON.stringify(value)}`);
}

/** Returns the sentence that shows a call. Arguments that the template does not mention follow it in brackets. */
export function sentenceOf({ call: { name, args, wrapper, isNegated }, template }: CallReading): string {
  const words = new Map(
    template.parameters.map((each) => [each.name, wordsFor(args[each.name] ?? each.default, each.type)]),
  );
  const listed = (names: string[]) => names.map((each) => `${each}: ${words.get(each)}`).join(", ");
  const filled = template.sentence
    .replace(/\s*\n/g, " ")
    .replace(/\{([^{}]+)\}/g, (placeholder, each) => words.get(each) ?? placeholder);
  const unmentioned = listed(Object.keys(args).filter((each) => !template.sentence.includes(`{${each}}`)));
  const sentence = `${filled || name}${unmentioned && ` (${unmentioned})`}`;
  if (template.use === "action") return sentence;
  if (template.use === "event") return `Tell everyone: ${sentence}`;
  const condition = sentence.replace(/^Whether /, "");
  if (wrapper) return `Wait ${isNegated ? "while" : "until"} ${condition}`;
  return isNegated ? `Not: ${condition}` : condition;
}
