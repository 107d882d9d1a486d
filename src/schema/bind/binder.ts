// Binds a document to a schema: turns its nodes into plain data, as the schema's shape directs. INI and XML hold only
// text, so the shape decides whether `5` is a number, a string or a list of one. What fits no field is reported, and
// constraints are left to the validator.
import { type Diagnostic, error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import {
  type DataNode,
  dataNode,
  expandData,
  type GroupNode,
  isNil,
  type LiteralNode,
  type Member,
  type Node,
  type TextNode,
} from "../../formats/document.js";
import { MAX_NESTING, tooDeep } from "../../formats/limits.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import { INVALID, subjectOf } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { innerShape } from "../shape/walk.js";
import { isLongNumber } from "../validate/long-numbers.js";
import { bindElement, withReserved } from "./bind-element.js";
import { bindField, bindNumbered } from "./bind-field.js";
import { bindPatch } from "./bind-patch.js";
import { readDate, strayDate } from "./dates.js";
import { takesAnyText } from "./elements.js";
import { itemsOfText, readsAsList } from "./lists.js";
import { type FieldMembers, groupByField, narrowByTag } from "./members.js";
import { hasDirective, withOperators } from "./operators.js";
import { asTextNode, isSplit, readLiteral } from "./plain-scalars.js";
import { type SourceMap, type TracedValue, traceOf } from "./source-map.js";
import { describeShape, readText, renamedMember, unreadableText } from "./text.js";

export interface BindOptions {
  /** Returns true for the names that the source's `ignore` option drops. */
  readonly ignores?: (name: string) => boolean;
  /** If true, a repeated field is a warning and its last value counts. Otherwise it is an error. */
  readonly lastWins?: boolean;
  /** True if some field or enum member has an `x-name` or a former name, so that plain data cannot pass as it is. */
  readonly renames?: boolean;
  readonly listener?: BindListener;
}

/** Hears by which shape each part of a document is read. The binder reuses `path`, so a listener must copy it. */
export interface BindListener {
  onObject(node: GroupNode, shape: Shape, fields: readonly FieldMembers[], path: Path): void;
  onScalar(node: LiteralNode | TextNode, shape: Shape, path: Path): void;
}

/** One use of a former name of a field or of an enum's member. */
export type FormerNameUse = ({ readonly member: Member } | { readonly node: Node }) & {
  readonly was: string;
  readonly now: string;
};

/**
 * A binder binds one record, and notes on the way which later steps that record needs. Callers use `value` and `member`.
 * The other methods serve the bind-*.ts files beside this one.
 */
export class Binder {
  readonly formerNameUses: FormerNameUse[] = [];
  hasLongNumbers = false;
  hasPatches = false;
  hasPatchesInLists = false;
  private readonly onFormerName = (member: Member, now: string) =>
    this.reportFormerName({ member, was: member.name, now });
  readonly path: (string | number)[] = [];

  constructor(
    readonly options: BindOptions,
    readonly report: Report,
    private readonly sourceMap?: SourceMap,
    /** True if the source is known to have no name that starts with `$`. */
    private readonly isPlain = false,
  ) {}

  /** Returns the node's value: undefined if the node is empty, and `INVALID` if an error was reported. */
  value(node: Node, shape: Shape): unknown {
    if (this.path.length > MAX_NESTING) return this.reportInvalid(tooDeep(node));
    switch (node.kind) {
      case "literal":
        return isSplit(node, shape) ? this.value(asTextNode(node), shape) : this.literal(node, shape);
      case "data":
        return this.data(node, shape);
      case "list":
        return this.list(
          node.items.map((item) => ({ node: item, members: [] })),
          shape,
        );
      case "text":
        return shape.list && readsAsList(node, shape)
          ? this.list(itemsOfText(node, shape), shape)
          : this.text(node, shape);
      case "element":
        return bindElement(this, withReserved(this, this.withoutIgnored(node), shape), shape);
      default:
        if (node.members[0]?.isTag && !shape.object && !shape.isAny)
          return this.reportUnknownField(node.members[0], shape);
        return (shape.list && bindNumbered(this, [node], shape)) ?? this.object(this.withoutIgnored(node), shape);
    }
  }

  /** Binds the members of one name on their own, outside any object. */
  member(members: readonly Member[], shape: Shape): unknown {
    this.path.push(members[0]?.name ?? "");
    return bindField(this, members, { shape });
  }

  /** Plain data needs no binding, so it is returned as it is. Only an object that holds operators is copied. */
  private data(node: DataNode, shape: Shape): unknown {
    const { ignores, renames } = this.options;
    const { value } = node;
    if (this.sourceMap || ignores || renames) return this.value(expandData(node), shape);
    if (this.isPlain) return value;
    if (!isMembers(value)) return hasDirective(value, true) ? this.value(expandData(node), shape) : value;
    let bound = value;
    for (const name in value) {
      const member = value[name];
      if (typeof member !== "object" || !hasDirective(member, true)) continue;
      const inner = dataNode(member, node) as DataNode;
      const written = { source: node.source, start: node.start, end: node.end, name, value: inner };
      const own = innerShape(shape, value, name);
      const operations = withOperators(written, own);
      if (bound === value) bound = { ...value };
      bound[name] = operations
        ? bindPatch(this, { name, shape: own, members: operations, hasOperators: true })
        : this.data(inner, own);
    }
    return bound;
  }

  private literal(node: LiteralNode, shape: Shape): unknown {
    this.options.listener?.onScalar(node, shape, this.path);
    const value = readLiteral(node, shape);
    this.hasLongNumbers ||= isLongNumber(value);
    if (value === INVALID) return this.reportInvalid(unreadableText(asTextNode(node), shape, subjectOf(this.path)));
    return shape.members ? this.currentEnumMember(value, node, shape) : value;
  }

  text(node: TextNode, shape: Shape): unknown {
    this.options.listener?.onScalar(node, shape, this.path);
    if (node.fault) return this.reportInvalid(node.fault());
    if (node.stored === "date")
      return readDate(node, shape) ?? this.reportInvalid(strayDate(node, shape, subjectOf(this.path)));
    const value = readText(node, shape);
    this.hasLongNumbers ||= isLongNumber(value);
    if (node.ambiguity && typeof value === "string" && !shape.members) this.report(node.ambiguity());
    if (value === INVALID) return this.reportInvalid(unreadableText(node, shape, subjectOf(this.path)));
    return shape.members ? this.currentEnumMember(value, node, shape) : value;
  }

  /** Returns the value, or the present name if the value is a former name of an enum's member. */
  private currentEnumMember(value: unknown, node: Node, shape: Shape): unknown {
    const now = renamedMember(value, shape, node.kind === "text");
    if (now !== undefined) this.reportFormerName({ node, was: value as string, now });
    return now ?? value;
  }

  private reportFormerName(use: FormerNameUse): void {
    const range = "member" in use ? use.member : use.node;
    this.formerNameUses.push(use);
    this.report(
      warning("former-name", range, `${quote(use.was)} is now called ${quote(use.now)}`, {
        message: "`bake migrate` rewrites it",
        wrong: use.was,
        right: use.now,
      }),
    );
  }

  object(node: GroupNode, declared: Shape): Members {
    const object: Members = {};
    const shape = narrowByTag(node, declared);
    const fields = groupByField(node, shape, this.report, this.onFormerName, this.options.lastWins);
    this.options.listener?.onObject(node, shape, fields, this.path);
    for (let i = 0; i < fields.length; i += 1) {
      const field = fields[i] as FieldMembers;
      const { name, members } = field;
      this.path.push(name);
      const value = field.hasOperators ? bindPatch(this, field) : bindField(this, members, field);
      this.path.pop();
      if (value === undefined) continue;
      setMember(object, name, value);
      this.sourceMap?.set(
        object,
        name,
        this.options.lastWins && !isContainer(value)
          ? { ...traceOf(members.slice(-1)), overridden: members.slice(0, -1) }
          : traceOf(members),
      );
    }
    return object;
  }

  list(items: readonly TracedValue[], shape: Shape): unknown[] {
    const list: unknown[] = [];
    for (const traced of items) {
      const itemShape = shape.item(list.length);
      this.path.push(list.length);
      let item = this.value(traced.node, itemShape);
      if (item === undefined) {
        const [what, hint] = isNil(traced.node) ? ["nil", "remove it, or let the schema's items be null"] : ["empty"];
        const message = `${subjectOf(this.path)} must be ${describeShape(itemShape)}, and is ${what}`;
        item = this.reportInvalid(error("wrong-type", traced.node, message, hint));
      }
      this.path.pop();
      this.sourceMap?.set(list, list.length, traced);
      list.push(item);
    }
    return list;
  }

  withoutIgnored(node: GroupNode): GroupNode {
    const { ignores } = this.options;
    if (!ignores) return node;
    const reserved = node.reserved?.filter(({ name, standardName }) => !ignores(name) && !ignores(standardName));
    return { ...node, members: node.members.filter(({ name }) => !ignores(name)), reserved };
  }

  reportUnknownField(member: Member, shape: Shape): typeof INVALID {
    const message = `${subjectOf(this.path)} is ${describeShape(shape)}, so it has no field ${quote(member.name)}`;
    const mayBeMarkup = member.value.kind === "element" && takesAnyText(shape);
    const markupHint = mayBeMarkup ? "if the tags are part of the text, put it in <![CDATA[...]]>" : undefined;
    const hint = member.name === "op" ? "the operators are add, mul, remove, unset and replace" : markupHint;
    const tagHint = member.isTag
      ? "a word after ! is a tag; if it is part of a text, put the text in quotes"
      : undefined;
    return this.reportInvalid(error("unknown-field", member, message, hint, tagHint));
  }

  reportInvalid(diagnostic: Diagnostic): typeof INVALID {
    this.report(diagnostic);
    return INVALID;
  }
}

function isContainer(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}
