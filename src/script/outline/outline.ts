// Reads the outline of a quest or a script from its syntax tree.
import type { Range } from "../../diagnostics/source-text.js";
import type { DescribedBinding } from "../declarations.js";
import { FlowGraph } from "../quests/flow.js";
import type { ScriptUnit } from "../quests/unit.js";
import {
  type Block,
  descriptionOf,
  type Expression,
  membersOf,
  type Statement,
  type StateNode,
} from "../syntax/tree.js";
import { CallTemplates } from "./call-templates.js";
import { type CallReading, KnownCalls, sentenceOf } from "./known-calls.js";
import { ScriptLayout } from "./layout.js";
import type { LevelOutline, Outline, OutlineAction, OutlineItem } from "./model.js";

export class OutlineReader {
  readonly layout: ScriptLayout;
  readonly templates: CallTemplates;

  constructor(
    readonly unit: ScriptUnit,
    private readonly bindings: ReadonlyMap<string, DescribedBinding>,
  ) {
    this.layout = new ScriptLayout(unit.file);
    this.templates = new CallTemplates(unit, bindings);
  }

  /** The conditions that `&&` joins in the quest's `When`, in the order in which they are written. */
  get conditions(): Expression[] {
    const conditions: Expression[] = [];
    let rest = this.unit.when?.condition;
    for (; rest?.kind === "binary" && rest.operator.text === "&&"; rest = rest.left) conditions.push(rest.right);
    return rest ? [rest, ...conditions.reverse()] : [];
  }

  knownCallsIn(state: StateNode | undefined): KnownCalls {
    return new KnownCalls(this.templates, state);
  }

  /** Tells whether a range is inside an action or a condition that the editor could rewrite. */
  understands(range: Range): boolean {
    const contains = ({ start, end }: Range) => start <= range.start && range.end <= end;
    const state = this.unit.states.find(contains);
    const knownCalls = this.knownCallsIn(state);
    const inBlock = (block: Block | undefined): boolean => {
      const node = block?.statements.map(withoutOff).find(contains);
      return !!node && (!!knownCalls.action(node) || inBlock(blocksOf(node).find(contains)));
    };
    const condition = this.conditions.find(contains);
    return condition
      ? !!knownCalls.condition(condition)
      : inBlock([...this.unit.functionsOf(state).values()].find(contains)?.body);
  }

  outline(): Omit<Outline, "version" | "isReadOnly"> {
    const { unit } = this;
    const flow = new FlowGraph(unit);
    const withoutBrackets = (node: Expression): Expression =>
      node.kind === "group" ? withoutBrackets(node.inner) : node;
    const isFirstOnLine = (node: Expression, i: number, all: Expression[]) =>
      i === 0 || this.layout.lineOf(node.start).start > (all[i - 1] as Range).end;
    return {
      file: unit.file.source.file,
      isOff: !!unit.quest?.isOff,
      conditions: this.conditions.map((node, i, all) =>
        this.item(withoutBrackets(node), this.knownCallsIn(undefined).condition(node), isFirstOnLine(node, i, all)),
      ),
      top: this.level(undefined, flow),
      states: unit.states.map((state) => this.level(state, flow)),
      templates: this.templates.shared,
    };
  }

  private level(state: StateNode | undefined, flow: FlowGraph): LevelOutline {
    const { unit, layout } = this;
    const node = state ?? unit.quest;
    const own = unit.functionsOf(state);
    const exits = flow.exitsOf(state).filter(({ by }) => own.has(by));
    return {
      name: state?.name.text ?? "",
      description: node ? descriptionOf(unit.file, node) : "",
      ...this.linesOf(node ?? { start: 0, end: layout.text.length }),
      variables: membersOf(state ?? unit.owner, "variable").map((each) =>
        this.item(each, undefined, layout.startsLine(each.start)),
      ),
      functions: Array.from(own, ([name, each]) => ({
        name,
        heading: layout.textOf({ start: each.start, end: each.body.start }).trim(),
        description: descriptionOf(unit.file, each) || (this.bindings.get(name)?.description ?? ""),
        actions: this.actions(each.body, this.knownCallsIn(state)),
      })),
      exits: exits.map(({ to, by }) => ({ to: to?.name.text, by })),
      templates: this.templates.ownOf(state),
    };
  }

  private actions({ statements }: Block, knownCalls: KnownCalls): OutlineAction[] {
    return statements.map((statement) => {
      const node = withoutOff(statement);
      const blocks = blocksOf(node);
      const branches = blocks.map((block, i) => ({
        heading: this.layout.textOf({ start: blocks[i - 1]?.end ?? node.start, end: block.start }).trim(),
        actions: this.actions(block, knownCalls),
      }));
      const item = this.item(node, knownCalls.action(node), this.layout.startsLine(statement.start));
      return { ...item, isOff: statement !== node, ...(blocks.length > 0 && { branches }) };
    });
  }

  private item(node: Range, reading: CallReading | undefined, ownsComments: boolean): OutlineItem {
    const comments = ownsComments ? this.layout.commentsAbove(node.start) : [];
    return {
      source: this.layout.textOf(node).replace(/\r\n?/g, "\n"),
      comment: comments.map(({ text }) => text.replace(/^\/\/+|^\/\*+|\*+\/$/g, "").trim()).join("\n"),
      ...this.linesOf(node),
      ...(reading && { knownCall: reading.call, sentence: sentenceOf(reading) }),
    };
  }

  private linesOf({ start, end }: Range) {
    return { line: this.layout.lineOf(start).number, lastLine: this.layout.lineOf(end).number };
  }
}

/** Returns the statement that is under any `Off` prefixes. */
export function withoutOff(node: Statement): Statement {
  return node.kind === "off" ? withoutOff(node.statement) : node;
}

export function blocksOf(node: Statement): Block[] {
  if (node.kind === "if") return [...node.arms.map(({ body }) => body), ...(node.otherwise ? [node.otherwise] : [])];
  return node.kind === "while" || node.kind === "for" ? [node.body] : [];
}
