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
  isAttribute,
  isNil,
  isUntyped,
  type LiteralNode,
  type Member,
  type Node,
  repeatedName,
  rulesOf,
  type TextNode,
} from "../../formats/document.js";
import { MAX_NESTING, tooDeep } from "../../formats/limits.js";
import { isMembers, type Members, setMember } from "../../runtime/format/data/members.js";
import type { Path } from "../../runtime/format/data/paths.js";
import { isIntegerType } from "../../runtime/format/numbers.js";
import { INVALID, subjectOf } from "../path-diagnostic.js";
import type { Shape } from "../shape/shape.js";
import { innerShape } from "../shape/walk.js";
import { isLongNumber } from "../validate/long-numbers.js";
import { readDate, strayDate } from "./dates.js";
import { fieldNameOf, isSentence, markupTakenAsItems, takesAnyText, unsplitMarkup, unusedXsiType } from "./elements.js";
import { Fields } from "./fields.js";
import {
  isOnlyList,
  isSplitElement,
  isWrapper,
  itemsOfElement,
  itemsOfMembers,
  itemsOfText,
  readsAsList,
} from "./lists.js";
import { type FieldMembers, groupByField, misplacedParent, narrowByTag } from "./members.js";
import { mayNumberItems, numberedList } from "./numbered-lists.js";
import { hasDirective, withOperators } from "./operators.js";
import { Patch, type PatchStep } from "./patch.js";
import { asTextNode, isSplit, readLiteral } from "./plain-scalars.js";
import { withKeysAsItems } from "./removed-keys.js";
import { gapInTuple, isColumnPrefix, itemsOfRows, misplacedCell, needsColumns, placeOf } from "./rows.js";
import { headOf, type SourceMap, type TracedValue } from "./source-map.js";
import { describeShape, readBoolean, readText, renamedMember, unreadableText } from "./text.js";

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

/** A binder binds one record, and notes on the way which later steps that record needs. */
export class Binder {
  readonly formerNameUses: FormerNameUse[] = [];
  hasLongNumbers = false;
  hasPatches = false;
  hasPatchesInLists = false;
  private readonly onFormerName = (member: Member, now: string) =>
    this.reportFormerName({ member, was: member.name, now });
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly options: BindOptions,
    private readonly report: Report,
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
        return this.element(this.withReserved(this.withoutIgnored(node), shape), shape);
      default:
        if (node.members[0]?.isTag && !shape.object && !shape.isAny)
          return this.reportUnknownField(node.members[0], shape);
        return (shape.list && this.numbered([node], shape)) ?? this.object(this.withoutIgnored(node), shape);
    }
  }

  /** Binds the members of one name on their own, outside any object. */
  member(members: readonly Member[], shape: Shape): unknown {
    this.path.push(members[0]?.name ?? "");
    return this.field(members, { shape });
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
        ? this.patch({ name, shape: own, members: operations, hasOperators: true })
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

  private text(node: TextNode, shape: Shape): unknown {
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

  private element(node: GroupNode, shape: Shape): unknown {
    const first = node.members[0];
    if (node.reserved && isNil(node)) return this.nil(node, shape);
    if (node.markup && isSentence(node, shape)) return node.markup.text((tag) => !!this.options.ignores?.(tag)).text;
    if (shape.list && readsAsList(node, shape)) {
      const stray = node.members.find(isAttribute) ?? (node.text && first);
      if (stray) return this.reportUnknownField(stray, shape);
      const ambiguity = markupTakenAsItems(node, shape);
      if (ambiguity) this.report(ambiguity);
      return this.list(itemsOfElement(node, shape), shape);
    }
    if (first)
      return shape.object || shape.types.length === 0
        ? this.object(node, shape)
        : this.reportUnknownField(first, shape);
    if (shape.object) {
      const isNull = shape.nullable && node.text?.text === "null" && !Fields.of(shape.object).text;
      const isScalar = node.text ? shape.types.length > 1 : shape.has("string") || shape.has("boolean");
      if (!isScalar && !isNull) return this.object(node, shape);
    }
    if (node.text) return this.text(node.text, shape);
    if (node.blank && takesAnyText(shape)) return this.text(node.blank, shape);
    // An empty element such as `<flying/>` is a flag.
    if (shape.has("boolean") && (shape.members || !shape.has("string"))) return true;
    return this.text(
      { kind: "text", source: node.source, start: node.start, end: node.end, text: "", syntax: "content" },
      shape,
    );
  }

  /** An element with `xsi:nil="true"` is null if the schema allows null, and absent otherwise. */
  private nil(node: GroupNode, shape: Shape): unknown {
    const content = node.text ?? node.members.find((member) => !isAttribute(member));
    if (content) return this.reportInvalid(error("stray-text", content, `<${node.tag}> is nil, so it must be empty`));
    // In `<price unit="gold" xsi:nil="true"/>`, only the text is missing.
    if (node.members.length > 0 && shape.object && Fields.of(shape.object).text) return this.object(node, shape);
    for (const attribute of node.members) {
      this.report(
        warning("unknown-field", attribute, `<${node.tag}> is nil, so ${quote(attribute.name)} is not baked`),
      );
    }
    return shape.nullable || shape.types.length === 0 ? null : undefined;
  }

  /** Moves the reserved attributes that the shape takes as fields, such as `xsi:type`, into the element's members. */
  private withReserved(node: GroupNode, shape: Shape): GroupNode {
    if (!node.reserved) return node;
    const declaresNil = node.reserved.some((each) => each.standardName === "xsi:nil" && fieldNameOf(each, node, shape));
    if (isNil(node) && !declaresNil && node.members.length === 0) return node;
    const members = [...node.members];
    const reserved = node.reserved.filter((attribute) => {
      const name = fieldNameOf(attribute, node, shape);
      if (name !== undefined) members.unshift({ ...attribute, name });
      else if (attribute.standardName === "xsi:type") this.report(unusedXsiType(attribute));
      return name === undefined;
    });
    return { ...node, members, reserved };
  }

  private object(node: GroupNode, declared: Shape): Members {
    const object: Members = {};
    const shape = narrowByTag(node, declared);
    const fields = groupByField(node, shape, this.report, this.onFormerName, this.options.lastWins);
    this.options.listener?.onObject(node, shape, fields, this.path);
    for (let i = 0; i < fields.length; i += 1) {
      const field = fields[i] as FieldMembers;
      const { name, members } = field;
      this.path.push(name);
      const value = field.hasOperators ? this.patch(field) : this.field(members, field);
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

  /** Returns the value that all the members of one name give together: a single value, a list or a merged object. */
  private field(members: readonly Member[], field: Pick<FieldMembers, "shape" | "neverWraps">): unknown {
    const [first] = members as [Member];
    const isPlainCell =
      members.length === 1 &&
      first.place?.row === 0 &&
      !first.place.parts[0] &&
      !first.isItem &&
      !needsColumns(field.shape);
    return isPlainCell || !placeOf(first) ? this.entries(members, field) : this.cells(members, field.shape);
  }

  /** Binds a field of a table, whose cells may be in several rows and columns. */
  private cells(written: readonly Member[], shape: Shape): unknown {
    const members = written.filter((member) => !member.place?.isEcho);
    const subject = () => subjectOf(this.path);
    const faults = members.flatMap((member) => misplacedCell(member, shape, subject) ?? []);
    const gap = gapInTuple(members, shape, subject);
    if (gap) faults.push(gap);
    for (const fault of faults) this.report(fault);
    if (faults.length > 0) return INVALID;
    if (members.length === 0) return undefined;
    const isList = shape.isAny && members.some((member) => member.isItem || placeOf(member)?.row);
    if (!isList) return this.entries(members, { shape });
    return this.list(
      members.every(isColumnPrefix) ? itemsOfRows(members, shape) : members.map((each) => traceOf([each])),
      shape,
    );
  }

  private entries(
    members: readonly Member[],
    { shape, neverWraps }: Pick<FieldMembers, "shape" | "neverWraps">,
  ): unknown {
    const first = members[0] as Member;
    const node = first.value;
    const isLone = members.length === 1 && !first.isItem;
    if (isLone && !shape.list) return this.value(node, shape);
    const isText = isUntyped(node) || !!first.place;
    const sections = shape.list && mayNumberItems(node) ? members.map(({ value }) => value) : undefined;
    const numbered = sections && this.numbered(sections, shape);
    if (numbered) return numbered;
    if (isLone) {
      if (!isText) return this.value(node, shape);
      const lone = node.kind === "element" ? this.withoutIgnored(node) : node;
      if (!readsAsList(lone, shape)) return this.value(node, shape);
      const isNilList = isNil(lone) && !(neverWraps && shape.item(0).nullable) && lone.kind === "element";
      if (isNilList && lone.members.length === 0) return this.value(node, shape);
      if (lone.kind === "element" && !neverWraps && isWrapper(lone, shape)) return this.value(node, shape);
      return this.listOfMembers(members, shape);
    }
    const reopens = members.every(mayReopen) && !isOnlyList(shape) && !shape.item(0).object;
    if (reopens) {
      return this.value(
        { ...(node as GroupNode), members: members.flatMap(({ value }) => (value as GroupNode).members) },
        shape,
      );
    }
    const isMixed = shape.isAny && members.some(mayReopen);
    if (isText && !isMixed && (shape.list || shape.isAny || first.isItem)) {
      if (shape.list) return this.listOfMembers(members, shape);
      return this.list(
        members.map((each) => traceOf([each])),
        shape,
      );
    }
    const { lastWins } = this.options;
    for (const member of members.slice(1)) {
      this.report({ ...repeatedName(member, first), severity: lastWins ? "warning" : "error" });
    }
    return this.entries(lastWins ? members.slice(-1) : [first], { shape, neverWraps });
  }

  /** Returns the list that sections with numbers for names give, or undefined if the nodes are something else. */
  private numbered(nodes: readonly Node[], shape: Shape): unknown[] | undefined {
    if (!nodes.every(mayNumberItems)) return undefined;
    const sections = nodes.map((node) => this.withoutIgnored(node));
    const list = numberedList(sections, shape);
    for (const member of list?.others ?? []) {
      const message = `${subjectOf(this.path)} is a list, so each line of its section must be a number, = and an item`;
      this.report(member.isHeaderParent ? misplacedParent(member) : error("unknown-field", member, message));
    }
    return list && this.list(list.items, shape);
  }

  private listOfMembers(members: readonly Member[], shape: Shape): unknown[] {
    for (const { value } of members) {
      const ambiguity = unsplitMarkup(value, shape);
      if (ambiguity) this.report(ambiguity);
      // An element whose text is split is never bound itself, so its `xsi:type` is reported here.
      if (isSplitElement(value, shape)) this.withReserved(this.withoutIgnored(value), shape);
    }
    return this.list(itemsOfMembers(members, shape), shape);
  }

  private list(items: readonly TracedValue[], shape: Shape): unknown[] {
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

  /** Binds a field that has operators. The members without an operator make one step, at the position of the first. */
  private patch(field: FieldMembers): Patch {
    const { members, shape } = field;
    const plain = members.filter((member) => !member.operator);
    const steps: PatchStep[] = [];
    for (const member of members) {
      const { operator } = member;
      if (!operator && member !== plain[0]) continue;
      const written = operator ? [member] : plain;
      const operand = operator === "unset" ? this.unset(member) : this.operand(written, field);
      if (operand !== undefined) steps.push({ operator, operand, traced: traceOf(written) });
    }
    this.hasPatches = true;
    this.hasPatchesInLists ||= this.path.some((step) => typeof step === "number");
    return new Patch(steps, isIntegerType(shape.number));
  }

  private operand(members: readonly Member[], field: FieldMembers): unknown {
    const member = members[0] as Member;
    const { shape } = field;
    const isArithmetic = member.operator === "mul" || (member.operator === "add" && !shape.list && !shape.number);
    const written = member.operator === "remove" ? [withKeysAsItems(member, shape)] : members;
    const operand = this.field(written, isArithmetic ? { shape: shape.shapes.number } : field);
    if (operand !== undefined || !member.operator) return operand;
    return this.reportInvalid(
      error("bad-operator", member, `${subjectOf(this.path)} has an operator, and no value for it`),
    );
  }

  private unset(member: Member): unknown {
    const node = member.value;
    const isBare = node.kind === "element" ? !node.text && node.members.length === 0 : node.kind === "text";
    if (isBare || member.isDerived || (node.kind === "literal" && readBoolean(String(node.value)))) return true;
    const hint = 'write {"$unset": true}, or an empty element with op="unset"';
    return this.reportInvalid(error("bad-operator", headOf(node), "unset takes no value", hint));
  }

  private withoutIgnored(node: GroupNode): GroupNode {
    const { ignores } = this.options;
    if (!ignores) return node;
    const reserved = node.reserved?.filter(({ name, standardName }) => !ignores(name) && !ignores(standardName));
    return { ...node, members: node.members.filter(({ name }) => !ignores(name)), reserved };
  }

  private reportUnknownField(member: Member, shape: Shape): typeof INVALID {
    const message = `${subjectOf(this.path)} is ${describeShape(shape)}, so it has no field ${quote(member.name)}`;
    const mayBeMarkup = member.value.kind === "element" && takesAnyText(shape);
    const markupHint = mayBeMarkup ? "if the tags are part of the text, put it in <![CDATA[...]]>" : undefined;
    const hint = member.name === "op" ? "the operators are add, mul, remove, unset and replace" : markupHint;
    const tagHint = member.isTag
      ? "a word after ! is a tag; if it is part of a text, put the text in quotes"
      : undefined;
    return this.reportInvalid(error("unknown-field", member, message, hint, tagHint));
  }

  private reportInvalid(diagnostic: Diagnostic): typeof INVALID {
    this.report(diagnostic);
    return INVALID;
  }
}

function traceOf(members: readonly Member[]): TracedValue {
  return { node: (members[0] as Member).value, members };
}

function mayReopen({ value }: Member): boolean {
  return !!rulesOf(value)?.reopensObjects;
}

function isContainer(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}
