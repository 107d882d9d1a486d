// The grammar of scripts, whose rules build the syntax tree. docs/scripts.md has the same grammar as text.
//
// Chevrotain first runs each rule with dummy tokens to record its structure, so the parsing calls that a rule makes
// must not depend on the tokens that it reads. The digit in CONSUME1 or SUBRULE2 only tells apart the uses of one token
// or rule within a rule.
import type { IToken } from "chevrotain";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { ScriptHint } from "../fixes.js";
import { AbandonedItem, RecoveringParser } from "./recovery.js";
import { unquote } from "./string-literals.js";
import * as t from "./tokens.js";
import type {
  Argument,
  Arm,
  Block,
  Declaration,
  Expression,
  Lexeme,
  ScriptMember,
  Statement,
  TypeName,
} from "./tree.js";

/** The binary operators, from the lowest precedence to the highest. */
const PRECEDENCE = [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const precedenceOf = ({ text }: Lexeme) => PRECEDENCE.findIndex((level) => level.includes(text));

export class Grammar extends RecoveringParser {
  /**
   * Whether the current function has a result, so that `return` takes a value. It is undefined if the function's
   * signature had an error.
   */
  private hasResult: boolean | undefined;

  private isInQuest = false;

  constructor() {
    super();
    this.performSelfAnalysis();
  }

  parse(source: SourceText, tokens: IToken[]): ScriptMember[] {
    this.isInQuest = false;
    return this.read(source, tokens, this.script.bind(this)) ?? [];
  }

  /** Returns undefined unless the tokens are one whole expression. */
  parseExpression(source: SourceText, tokens: IToken[]): Expression | undefined {
    const expression = this.read(source, tokens, this.expression.bind(this));
    return this.errors.length === 0 ? expression : undefined;
  }

  private readonly script = this.RULE("script", (): ScriptMember[] => this.members(() => false));

  private members(isEnd: () => boolean): ScriptMember[] {
    // After an error before a member's braces, its body is still parsed, so that the errors in the body are found too.
    const parseBody = (first: IToken) => {
      this.hasResult = undefined;
      if (first.tokenType === t.StateWord) this.SUBRULE(this.stateBody);
      else if (["Quest", "Off"].includes(first.image)) this.SUBRULE(this.questBody);
      else this.SUBRULE(this.block);
    };
    return this.items(this.member, isEnd, parseBody, () => []);
  }

  private readonly member = this.RULE(
    "member",
    (): ScriptMember =>
      this.OR({
        DEF: [
          { ALT: () => this.SUBRULE(this.state) },
          { ALT: () => this.SUBRULE(this.function) },
          { GATE: () => this.startsQuest(), ALT: () => this.SUBRULE(this.quest) },
          { GATE: () => this.isInQuest && this.isWord("When"), ALT: () => this.SUBRULE(this.when) },
          { GATE: () => this.isWord("Native"), ALT: () => this.SUBRULE(this.native) },
          { GATE: () => this.isWord("Event") && this.is(t.OpenParen, 3), ALT: () => this.SUBRULE(this.event) },
          {
            GATE: () => this.startsDeclaration() && !this.is(t.OpenBrace, 3),
            ALT: () => this.SUBRULE(this.declaration),
          },
        ],
        ERR_MSG: "a variable, a Function or a State",
      }),
  );

  private readonly state = this.RULE("state", (): ScriptMember => {
    const first = this.CONSUME(t.StateWord);
    const name = t.lexemeOf(this.CONSUME(t.Name));
    return { kind: "state", name, members: this.SUBRULE(this.stateBody), ...this.rangeFrom(first) };
  });

  private readonly stateBody = this.RULE("stateBody", (): ScriptMember[] => {
    const open = this.CONSUME(t.OpenBrace);
    const members = this.nested(() =>
      this.members(() => this.is(t.CloseBrace) || this.is(t.StateWord) || this.startsQuest()),
    );
    this.close(open);
    return members;
  });

  private startsQuest(): boolean {
    const ahead = this.isWord("Off") ? 2 : 1;
    return this.isWord("Quest", ahead) && this.is(t.Name, ahead + 1) && this.is(t.OpenBrace, ahead + 2);
  }

  private readonly quest = this.RULE("quest", (): ScriptMember => {
    const first = this.LA(1);
    const isOff = !!this.OPTION({ GATE: () => this.isWord("Off"), DEF: () => this.CONSUME(t.Name) });
    this.CONSUME1(t.Name);
    const name = t.lexemeOf(this.CONSUME2(t.Name));
    return { kind: "quest", name, isOff, members: this.SUBRULE(this.questBody), ...this.rangeFrom(first) };
  });

  private readonly questBody = this.RULE("questBody", (): ScriptMember[] => {
    const open = this.CONSUME(t.OpenBrace);
    this.isInQuest = true;
    const members = this.nested(() => this.members(() => this.is(t.CloseBrace) || this.startsQuest()));
    this.isInQuest = false;
    this.close(open);
    return members;
  });

  private readonly when = this.RULE("when", (): ScriptMember => {
    const name = t.lexemeOf(this.CONSUME(t.Name));
    return { kind: "when", name, condition: this.SUBRULE(this.expression), ...this.rangeFrom(name) };
  });

  private readonly function = this.RULE("function", (): ScriptMember => {
    const first = this.LA(1);
    const name = t.lexemeOf(this.LA(this.is(t.Hook) ? 1 : 2));
    this.OR([{ ALT: () => this.CONSUME(t.Hook) }, { ALT: () => this.CONSUME(t.FunctionWord) && this.CONSUME(t.Name) }]);
    const parameters = this.SUBRULE(this.parameters);
    const result = this.OPTION(() => this.CONSUME(t.Colon) && this.SUBRULE(this.type));
    this.hasResult = !!result;
    return {
      kind: "function",
      name,
      parameters,
      result,
      body: this.SUBRULE(this.block),
      ...this.rangeFrom(first),
    };
  });

  private readonly native = this.RULE("native", (): ScriptMember => {
    const first = this.CONSUME(t.Name);
    const property = (): ScriptMember => ({
      kind: "property",
      type: this.SUBRULE(this.type),
      name: t.lexemeOf(this.CONSUME1(t.Name)),
      ...this.rangeFrom(first),
    });
    const callable = (): ScriptMember => {
      this.CONSUME(t.FunctionWord);
      const name = t.lexemeOf(this.CONSUME2(t.Name));
      const parameters = this.SUBRULE(this.parameters);
      const result = this.OPTION(() => this.CONSUME(t.Colon) && this.SUBRULE1(this.type));
      const waits = !!this.OPTION1({ GATE: () => this.isWord("Waits"), DEF: () => this.CONSUME3(t.Name) });
      const until = this.OPTION2({
        GATE: () => this.isWord("Until"),
        DEF: () => this.CONSUME4(t.Name) && t.lexemeOf(this.CONSUME5(t.Name)),
      });
      return { kind: "native", name, parameters, result, waits, until, ...this.rangeFrom(first) };
    };
    return this.OR({ DEF: [{ ALT: callable }, { ALT: property }], ERR_MSG: '"Function" or a type' });
  });

  private readonly event = this.RULE("event", (): ScriptMember => {
    const first = this.CONSUME(t.Name);
    const name = t.lexemeOf(this.CONSUME1(t.Name));
    return { kind: "event", name, parameters: this.SUBRULE(this.parameters), ...this.rangeFrom(first) };
  });

  private readonly parameters = this.RULE("parameters", (): Declaration[] => {
    const parameters: Declaration[] = [];
    this.CONSUME(t.OpenParen);
    this.MANY(() => {
      parameters.push(this.SUBRULE(this.declaration));
      this.OPTION(() => this.CONSUME(t.Comma));
    });
    this.CONSUME(t.CloseParen);
    return parameters;
  });

  private readonly declaration = this.RULE("declaration", (): Declaration => {
    const first = this.LA(1);
    const type = this.SUBRULE(this.type);
    const name = t.lexemeOf(this.CONSUME(t.Name));
    const value = this.OPTION(() => this.CONSUME(t.Equals) && this.SUBRULE(this.expression));
    return { kind: "variable", type, name, value, ...this.rangeFrom(first) };
  });

  private readonly type = this.RULE("type", (): TypeName => {
    const first = this.LA(1);
    this.OR({
      DEF: [{ ALT: () => this.CONSUME(t.BuiltInType) }, { ALT: () => this.CONSUME(t.Name) }],
      ERR_MSG: "a type",
    });
    const item = this.OPTION({
      GATE: () => first.image === "List",
      DEF: () => {
        this.CONSUME(t.Less);
        const inner = this.nested(() => this.SUBRULE(this.type));
        this.CONSUME(t.Greater);
        return inner;
      },
    });
    return { name: t.lexemeOf(first), item, ...this.rangeFrom(first) };
  });

  private startsDeclaration(): boolean {
    if (this.is(t.BuiltInType)) return true;
    return this.is(t.Name) && (this.is(t.Name, 2) || (this.isWord("List") && this.is(t.Less, 2)));
  }

  private readonly block = this.RULE("block", (): Block => {
    const open = this.CONSUME(t.OpenBrace);
    const isEnd = () =>
      this.is(t.CloseBrace) ||
      this.is(t.StateWord) ||
      this.is(t.FunctionWord) ||
      this.startsQuest() ||
      (this.is(t.Hook) && this.startsBlockHeader());
    const skippedBlocks: Block[] = [];
    const statements = this.nested(() =>
      this.items(
        this.statement,
        isEnd,
        () => skippedBlocks.push(this.SUBRULE(this.block)),
        (range): Statement[] => [{ kind: "skipped", blocks: skippedBlocks.splice(0), ...range }],
      ),
    );
    this.close(open);
    return { statements, ...this.rangeFrom(open) };
  });

  /**
   * Tells whether a word, brackets and a brace come next. `while` and `for` are not reserved, and this is what tells a
   * loop from a call of a function with that name.
   */
  private startsBlockHeader(): boolean {
    if (!this.is(t.OpenParen, 2)) return false;
    const close = this.closingParen(3, 1);
    return close === 0 || this.is(t.OpenBrace, close + 1);
  }

  private readonly statement = this.RULE("statement", (): Statement => {
    const isJump = () =>
      (this.isWord("break") || this.isWord("continue")) &&
      ![t.Assign, t.Dot, t.OpenParen, t.OpenBracket].some((type) => this.is(type, 2));
    return this.OR({
      DEF: [
        { ALT: () => this.SUBRULE(this.if) },
        { ALT: () => this.SUBRULE(this.return) },
        { ALT: () => this.SUBRULE(this.changeState) },
        { GATE: () => this.isWord("Off") && this.is(t.AnyWord, 2), ALT: () => this.SUBRULE(this.off) },
        { GATE: () => this.isWord("while") && this.startsBlockHeader(), ALT: () => this.SUBRULE(this.while) },
        { GATE: () => this.isWord("for") && this.startsBlockHeader(), ALT: () => this.SUBRULE(this.for) },
        { GATE: isJump, ALT: () => this.SUBRULE(this.jump) },
        { GATE: () => this.startsDeclaration(), ALT: () => this.SUBRULE(this.declaration) },
        { GATE: () => this.is(t.Name), ALT: () => this.SUBRULE(this.expressionStatement) },
      ],
      ERR_MSG: "a statement",
    });
  });

  /** An expression that stands as a statement, which must be a call or an assignment. */
  private readonly expressionStatement = this.RULE("expressionStatement", (): Statement => {
    const isAfterReturn = this.is(t.Return, 0);
    const expression = this.SUBRULE(this.expression);
    this.ACTION(() => {
      if (expression.kind === "call" || expression.kind === "assignment") return;
      this.reportError(
        expression,
        "this does nothing",
        isAfterReturn ? NO_RESULT_HINT : hintForUnusedValue(expression),
      );
      throw new AbandonedItem();
    });
    return { kind: "expression", expression, ...this.rangeFrom(expression) };
  });

  private readonly off = this.RULE("off", (): Statement => {
    const first = this.CONSUME(t.Name);
    return { kind: "off", statement: this.nested(() => this.SUBRULE(this.statement)), ...this.rangeFrom(first) };
  });

  private readonly jump = this.RULE("jump", (): Statement => {
    const first = this.CONSUME(t.Name);
    return { kind: first.image as "break" | "continue", ...this.rangeFrom(first) };
  });

  private readonly return = this.RULE("return", (): Statement => {
    const first = this.CONSUME(t.Return);
    const isValue = () =>
      [t.Numeral, t.StringLiteral, t.Constant, t.Prefix, t.OpenParen, t.OpenBracket].some((type) => this.is(type));
    if (this.hasResult === false && isValue())
      this.reportError(t.lexemeOf(this.LA(1)), "this function returns no value", NO_RESULT_HINT);
    const takesValue = () => this.hasResult || isValue() || (this.hasResult === undefined && !this.startsLine());
    return {
      kind: "return",
      value: this.OPTION({ GATE: takesValue, DEF: () => this.SUBRULE(this.expression) }),
      ...this.rangeFrom(first),
    };
  });

  private readonly changeState = this.RULE("changeState", (): Statement => {
    const first = this.CONSUME(t.ChangeState);
    this.CONSUME(t.OpenParen);
    const state = t.lexemeOf(this.CONSUME(t.Name));
    this.CONSUME(t.CloseParen);
    return { kind: "changeState", state, ...this.rangeFrom(first) };
  });

  private readonly if = this.RULE("if", (): Statement => {
    const first = this.CONSUME(t.If);
    const arms = [this.SUBRULE(this.arm)];
    this.MANY({
      GATE: () => this.is(t.If, 2),
      DEF: () => this.CONSUME(t.Else) && this.CONSUME1(t.If) && arms.push(this.SUBRULE1(this.arm)),
    });
    const otherwise = this.OPTION(() => this.CONSUME1(t.Else) && this.SUBRULE(this.block));
    return { kind: "if", arms, otherwise, ...this.rangeFrom(first) };
  });

  private readonly while = this.RULE("while", (): Statement => {
    const first = this.CONSUME(t.Name);
    const { condition, body } = this.SUBRULE(this.arm);
    return { kind: "while", condition, body, ...this.rangeFrom(first) };
  });

  private readonly arm = this.RULE("arm", (): Arm => {
    const first = this.CONSUME(t.OpenParen);
    const condition = this.SUBRULE(this.expression);
    this.CONSUME(t.CloseParen);
    return { condition, body: this.SUBRULE(this.block), ...this.rangeFrom(first) };
  });

  private readonly for = this.RULE("for", (): Statement => {
    const first = this.CONSUME(t.Name);
    this.CONSUME(t.OpenParen);
    const type = this.SUBRULE(this.type);
    const item: Declaration = {
      kind: "variable",
      type,
      name: t.lexemeOf(this.CONSUME1(t.Name)),
      ...this.rangeFrom(type),
    };
    this.OR({ DEF: [{ GATE: () => this.isWord("in"), ALT: () => this.CONSUME2(t.Name) }], ERR_MSG: '"in"' });
    const list = this.SUBRULE(this.expression);
    this.CONSUME(t.CloseParen);
    return { kind: "for", item, list, body: this.SUBRULE(this.block), ...this.rangeFrom(first) };
  });

  private readonly expression = this.RULE(
    "expression",
    (): Expression =>
      this.nested(() => {
        const operands = [this.SUBRULE(this.unary)];
        const operators: Lexeme[] = [];
        // Precedence is resolved with two stacks, so that a long chain of operators needs no recursion.
        const reduceDownTo = (level: number) => {
          while (operators.length > 0 && precedenceOf(operators.at(-1) as Lexeme) >= level) {
            const [left, right] = operands.splice(-2) as [Expression, Expression];
            operands.push({
              kind: "binary",
              operator: operators.pop() as Lexeme,
              left,
              right,
              start: left.start,
              end: right.end,
            });
          }
        };
        this.MANY(() => {
          const operator = t.lexemeOf(this.CONSUME(t.Infix));
          reduceDownTo(precedenceOf(operator));
          operators.push(operator);
          operands.push(this.SUBRULE1(this.unary));
        });
        reduceDownTo(0);
        const left = operands[0] as Expression;
        const assignment = this.OPTION((): Expression => {
          const operator = t.lexemeOf(this.CONSUME(t.Assign));
          return { kind: "assignment", operator, left, right: this.SUBRULE(this.expression), ...this.rangeFrom(left) };
        });
        return assignment ?? left;
      }),
  );

  private readonly unary = this.RULE("unary", (): Expression => {
    const prefixes: Lexeme[] = [];
    this.MANY(() => prefixes.push(t.lexemeOf(this.CONSUME(t.Prefix))));
    let target = this.SUBRULE(this.primary);
    const member = (): Expression => {
      this.CONSUME(t.Dot);
      const name = t.lexemeOf(this.CONSUME(t.AnyWord));
      const args = this.OPTION(() => this.SUBRULE(this.arguments));
      return args
        ? { kind: "call", target, name, arguments: args, ...this.rangeFrom(target) }
        : { kind: "member", target, name, ...this.rangeFrom(target) };
    };
    const index = (): Expression => {
      this.CONSUME(t.OpenBracket);
      const index = this.SUBRULE(this.expression);
      this.CONSUME(t.CloseBracket);
      return { kind: "index", target, index, ...this.rangeFrom(target) };
    };
    this.MANY1(() => {
      target = this.OR([{ ALT: member }, { ALT: index }]);
    });
    return prefixes.reduceRight(
      (operand, operator): Expression => ({ kind: "unary", operator, operand, ...this.rangeFrom(operator) }),
      target,
    );
  });

  private readonly primary = this.RULE("primary", (): Expression => {
    const first = this.LA(1);
    const word = t.lexemeOf(first);
    const literal = (value: number | string | boolean | null): Expression => ({
      kind: "literal",
      value,
      ...this.rangeFrom(first),
    });
    const call = (): Expression => {
      this.OR1([{ ALT: () => this.CONSUME(t.BuiltInType) }, { ALT: () => this.CONSUME(t.Name) }]);
      return { kind: "call", name: word, arguments: this.SUBRULE(this.arguments), ...this.rangeFrom(first) };
    };
    const group = (): Expression => {
      this.CONSUME(t.OpenParen);
      const inner = this.SUBRULE(this.expression);
      this.CONSUME(t.CloseParen);
      return { kind: "group", inner, ...this.rangeFrom(first) };
    };
    return this.OR({
      DEF: [
        { ALT: () => this.CONSUME(t.Numeral) && literal(Number(word.text)) },
        {
          ALT: () => this.CONSUME(t.StringLiteral) && literal(unquote(word, (...parts) => this.reportError(...parts))),
        },
        { ALT: () => this.CONSUME(t.Constant) && literal(word.text === "null" ? null : word.text === "true") },
        { GATE: () => this.is(t.OpenParen, 2), ALT: call },
        { ALT: (): Expression => this.CONSUME1(t.Name) && { kind: "name", ...word } },
        { ALT: group },
        { ALT: () => this.SUBRULE(this.list) },
      ],
      ERR_MSG: "a value",
    });
  });

  private readonly list = this.RULE("list", (): Expression => {
    const first = this.CONSUME(t.OpenBracket);
    const items: Expression[] = [];
    this.MANY({
      GATE: () => items.length === 0 || this.is(t.Comma, 0),
      DEF: () => {
        items.push(this.SUBRULE(this.expression));
        this.OPTION(() => this.CONSUME(t.Comma));
      },
    });
    this.OR({ DEF: [{ ALT: () => this.CONSUME(t.CloseBracket) }], ERR_MSG: '"," or "]"' });
    return { kind: "list", items, ...this.rangeFrom(first) };
  });

  private readonly arguments = this.RULE("arguments", (): Argument[] => {
    const args: Argument[] = [];
    const isNamed = () => this.is(t.Name) && this.is(t.Colon, 2);
    this.CONSUME(t.OpenParen);
    this.MANY({
      // The comma is optional between two named arguments.
      GATE: () => args.length === 0 || this.is(t.Comma, 0) || (isNamed() && !!args.at(-1)?.name),
      DEF: () => {
        const first = this.LA(1);
        const name = this.OPTION({
          GATE: isNamed,
          DEF: () => [t.lexemeOf(this.CONSUME(t.Name)), this.CONSUME(t.Colon)][0] as Lexeme,
        });
        args.push({ name, value: this.SUBRULE(this.expression), ...this.rangeFrom(first) });
        this.OPTION1(() => this.CONSUME(t.Comma));
      },
    });
    this.OR({ DEF: [{ ALT: () => this.CONSUME(t.CloseParen) }], ERR_MSG: '"," or ")"' });
    return args;
  });
}

const NO_RESULT_HINT = "to return a value, give the function a type: Function Name(): Number";

function hintForUnusedValue(node: Expression): ScriptHint {
  return node.kind === "binary" && node.operator.text === "=="
    ? { note: "to assign, write one =", range: node.operator, text: "=" }
    : "a statement is a declaration, an assignment or a call";
}
