// Finds what the checker has in scope at a cursor, and lets it check a piece of the unfinished statement there. So
// `held.` needs no statement that parses: `held` alone is checked where it stands.
import { type Range, SourceText } from "../../../diagnostics/source-text.js";
import type { Scripts } from "../../../repo/scripts/scripts.js";
import type { FunctionContext, ScriptContext } from "../../../script/check/context.js";
import { checkExpression, contextFor } from "../../../script/check/expressions.js";
import { emptyFunction } from "../../../script/check/script.js";
import type { Term } from "../../../script/check/typed-tree.js";
import { type Block, indexAt, membersOf, type QuestNode, type StateNode } from "../../../script/syntax/tree.js";
import { CheckedScript, type Occurrence, type ScriptSyntax } from "./checked-script.js";
import type { Cursor } from "./cursor.js";

export class CursorScope {
  readonly script: CheckedScript;
  readonly context: FunctionContext;
  /** The innermost block of statements that holds the cursor. */
  readonly block: Block | undefined;
  readonly state: StateNode | undefined;
  /** What may be declared or done at the cursor. */
  readonly place: "file" | "quest" | "state" | "code";

  constructor(
    private readonly scripts: Scripts,
    syntax: ScriptSyntax,
    readonly cursor: Cursor,
  ) {
    let found: { block: Block; context: FunctionContext } | undefined;
    this.script = new CheckedScript(syntax, scripts.symbols, (context, block, next) => {
      const isInner = !found || block.start > found.block.start;
      if (isInner && (!next || next.end > cursor.start) && this.holdsCursor(block, block.statements))
        found = { block, context: copyOf(context) };
    });
    const holdsCursor = (node: QuestNode | StateNode) => this.holdsCursor(node, node.members);
    const unit = this.script.units.find(({ quest }) => quest && holdsCursor(quest)) ?? this.script.units[0];
    this.state = membersOf(unit.quest ?? syntax.tree, "state").find(holdsCursor);
    this.block = found?.block;
    this.context = found?.context ?? this.contextOfLevel(unit);
    this.place = found ? "code" : this.placeInLevel(this.state ?? unit.quest);
  }

  /** Checks the operand that ends with the token `last`. */
  operandEndingAt(last: number): Term | undefined {
    const { cursor } = this;
    return cursor.endsOperand(last) ? this.check(cursor.rangeOf(cursor.startOfOperand(last), last)) : undefined;
  }

  /** Returns the name of the call whose bracket is the token `open`. The call is checked up to the token `last`. */
  calleeBefore(open: number, last = open): Occurrence | undefined {
    const { cursor } = this;
    if (cursor.text(open) !== "(" || !cursor.endsOperand(open - 1)) return undefined;
    const first = cursor.startOfOperand(open - 1);
    const isBroadcast = cursor.text(first - 1) === "(" && cursor.text(first - 2) === "Broadcast";
    this.check(cursor.rangeOf(isBroadcast ? first - 2 : first, last), isBroadcast ? "))" : ")");
    return this.script.occurrences.get(cursor.rangeOf(open - 1, open - 1).start);
  }

  /** Checks a part of the text, with `ending` after it, as an expression. `script` learns what its names mean. */
  private check({ start, end }: Range, ending = ""): Term | undefined {
    const { file, text } = this.script.source;
    const source = new SourceText(file, text.slice(0, end) + ending);
    const expression = this.scripts.options.compiler.parseExpression(source, { start, end: source.text.length });
    return expression && checkExpression(this.context, expression, true);
  }

  /** A node whose `}` is missing ends with its last token, and also holds a cursor that comes after that token. */
  private holdsCursor(node: Range | QuestNode | StateNode, children: readonly Range[]): boolean {
    const { cursor } = this;
    const { start, end } = cursor.rangeOf(cursor.before, cursor.before);
    if (start < ("name" in node ? node.name.end : node.start) || end > node.end || cursor.before < 0) return false;
    return end < node.end || cursor.text(cursor.before) !== "}" || children.at(-1)?.end === end;
  }

  /** Returns the context of a variable's or a parameter's first value, which cannot read the ones that follow it. */
  private contextOfLevel(unit: ScriptContext): FunctionContext {
    const { script, state, cursor } = this;
    const meaning = state && script.occurrences.get(state.name.start)?.meaning;
    const level = meaning?.kind === "state" ? meaning.state : undefined;
    const later = [...(level ?? unit.top).variables.values()].filter((variable) =>
      script.declarationsOf({ kind: "variable", variable }).some(({ end }) => end > cursor.start),
    );
    const fn = membersOf(state ?? unit.quest ?? cursor.tree, "function").find(
      ({ start, body }) => start < cursor.start && cursor.start < body.start,
    );
    const context = contextFor(unit, emptyFunction(unit, "", { start: 0, end: 0 }, level), new Set(fn ? [] : later));
    for (const { name, end } of fn?.parameters ?? []) {
      const declared = script.occurrences.get(name.start)?.meaning;
      if (end < cursor.start && declared?.kind === "variable") context.blocks[0]?.set(name.text, declared.variable);
    }
    return context;
  }

  /** The tree lacks the body of a member whose heading is broken, so that is found by its open brace. */
  private placeInLevel(level: QuestNode | StateNode | undefined): CursorScope["place"] {
    const { cursor } = this;
    const { members } = level ?? cursor.tree;
    const after = members.findLast(({ start }) => start < cursor.start)?.end ?? 0;
    const first = Math.max(
      indexAt(cursor.tree.tokens, after),
      level ? indexAt(cursor.tree.tokens, level.name.end) + 1 : 0,
    );
    for (let at = cursor.before, depth = 0; at >= first; at -= 1) {
      depth += Number(cursor.text(at) === "{") - Number(cursor.text(at) === "}");
      if (depth > 0)
        return cursor.text(at - 1) === "State" ? "state" : cursor.text(at - 1) === "Quest" ? "quest" : "code";
    }
    return level?.kind ?? "file";
  }
}

function copyOf({ script, fn, blocks, loopDepth }: FunctionContext): FunctionContext {
  const copy = contextFor(script, fn);
  copy.blocks.push(...blocks.map((block) => new Map(block)));
  copy.loopDepth = loopDepth;
  return copy;
}
