// The state of the checker: one context for the script or quest that is being checked, and one for each function in it.
// The checker's diagnostics, and its queries about the rest of the project, go through these contexts.

import type { DiagnosticCode } from "../../diagnostics/codes.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Range, SourceRange } from "../../diagnostics/source-text.js";
import { contentPathOf, innermostTypeOf, type Type } from "../../runtime/format/bytecode/types.js";
import type { Names } from "../../runtime/format/data/name-index.js";
import { BUILT_IN_TYPES, typeNamed } from "../declarations.js";
import { type ScriptHint, scriptError, suggestName } from "../fixes.js";
import type { SymbolIndex, SymbolQueries, SymbolQuery } from "../symbol-index.js";
import {
  type Declaration,
  type Expression,
  type Lexeme,
  membersOf,
  type QuestNode,
  type ScriptFile,
  type TypeName,
} from "../syntax/tree.js";
import type { CheckListener } from "./listener.js";
import {
  ERROR_TERM,
  ERROR_TYPE,
  type Term,
  type TypedFunction,
  type TypedLevel,
  type TypedVariable,
} from "./typed-tree.js";

/** A literal that is the key of an asset or of a script. */
export interface WrittenKey {
  readonly type: string;
  readonly key: string;
  readonly range: SourceRange;
}

/** A text of a script that is translated. A language's pack finds its translation by `message`. */
export interface ScriptText {
  readonly message: string;
  /** Whether it is the ICU message of a `Text` call. If not, it describes a quest or a step, and is plain text. */
  readonly isIcu: boolean;
  readonly range: SourceRange;
}

/** A call that suspends its caller, or that may do so if its callee waits. */
export interface WaitPoint {
  /** The name in the call. */
  readonly name: Lexeme;
  /** The script's functions that the call may reach. The list is empty for a call that waits by itself, like `Wait`. */
  readonly callees: readonly TypedFunction[];
  /** Whether the call is inside the arguments of `WaitUntil`, where nothing may wait. */
  readonly isInCondition: boolean;
}

/** The context of an entity's script, or of one quest. Once checked, it is also the generator's input. */
export class ScriptContext {
  readonly top: TypedLevel = { name: "", variables: new Map(), functions: new Map() };
  readonly states = new Map<string, TypedLevel>();
  readonly keys: WrittenKey[] = [];
  readonly texts: ScriptText[] = [];
  /** The splices that replace former names of fields and enum members. */
  readonly migrations: Lexeme[] = [];
  /** The queries that were made, keyed by their JSON so that each is recorded once. */
  readonly queries = new Map<string, SymbolQuery>();
  readonly waitPoints = new Map<TypedFunction, WaitPoint[]>();
  /** Each function's first use of its own entity, or of a variable that is not local. */
  readonly usesOfEntity = new Map<TypedFunction, Lexeme>();
  /** Whether some code could not be checked, perhaps because of an error that another file reports. */
  isIncomplete = false;
  listener: CheckListener | undefined;

  /**
   * Read `symbols` through `ask`, which records the query. Only an error's hint may read it directly, since a script
   * with errors is always checked again.
   */
  constructor(
    readonly file: ScriptFile,
    readonly symbols: SymbolIndex,
    readonly report: Report,
    /** The quest, if this context is for one. A quest is checked as a script of its own. */
    readonly quest?: QuestNode,
  ) {}

  /** Returns the context of a file's own script, and then that of each of its quests. */
  static allOf(file: ScriptFile, symbols: SymbolIndex, report: Report): [ScriptContext, ...ScriptContext[]] {
    const quests = membersOf(file, "quest").map((node) => new ScriptContext(file, symbols, report, node));
    return [new ScriptContext(file, symbols, report), ...quests];
  }

  /** Queries the symbol index, and records that the script depends on the answer. */
  ask<Kind extends keyof SymbolQueries>(
    kind: Kind,
    ...args: Parameters<SymbolQueries[Kind]>
  ): ReturnType<SymbolQueries[Kind]> {
    const query: SymbolQuery = [kind, ...args];
    this.queries.set(JSON.stringify(query), query);
    return this.symbols.answer(query) as ReturnType<SymbolQueries[Kind]>;
  }

  range({ start, end }: Range): SourceRange {
    return this.file.source.range(start, end);
  }

  line({ start }: Range): number {
    return this.file.source.lineAt(start).number;
  }

  /** Reports an error, and returns the term that stands for an expression with an error. */
  error(code: DiagnosticCode, range: Range, message: string, ...hints: ScriptHint[]): Term {
    this.report(scriptError(code, this.range(range), message, ...hints));
    return ERROR_TERM;
  }

  warn(code: DiagnosticCode, range: Range, message: string, hint?: ScriptHint): void {
    this.report({ ...scriptError(code, this.range(range), message, hint), severity: "warning" });
  }

  /** Warns of a renamed field or enum member. `splice` writes the current name in place of the former one. */
  warnOfFormerName(formerName: string, currentName: string, splice: Lexeme): void {
    const hint = { note: "`bake migrate` rewrites it", range: splice, text: splice.text };
    this.warn("former-name", splice, `${quote(formerName)} is now called ${quote(currentName)}`, hint);
    this.migrations.push(splice);
  }

  /**
   * Reports a name that is not declared, and suggests the nearest of `candidates` unless there is a `hint`. Nothing is
   * reported if the name occurs in text that could not be parsed: in this file, or with `isProjectWide` in any file.
   */
  unknownName(
    name: Lexeme,
    message: string,
    candidates: readonly Names[],
    hint?: ScriptHint,
    isProjectWide = false,
  ): Term {
    const mayBeDeclared = isProjectWide ? this.ask("isSkippedName", name.text) : this.file.skipped.includes(name.text);
    this.isIncomplete = true;
    return mayBeDeclared
      ? ERROR_TERM
      : this.error("unknown-name", name, message, hint ?? suggestName(name.text, ...candidates));
  }

  /** Returns a hint if a quest uses a name that its file declares outside the quest, where the quest cannot see it. */
  hintIfOutsideQuest(name: string): string | undefined {
    const isOutside =
      this.quest &&
      this.file.members.some(
        (each) => each.kind !== "quest" && each.name.text === name && ["variable", "function"].includes(each.kind),
      );
    return isOutside ? "a quest is an entity of its own; move that into the quest" : undefined;
  }

  /** Returns the type that is written, and reports it if there is no such type. */
  resolveType(node: TypeName): Type {
    const type = this.existingType(typeNamed(node));
    let { name, item } = node;
    for (; item; item = item.item) name = item.name;
    if (type !== ERROR_TYPE) {
      this.listener?.onName(name, { kind: "type" });
      return type;
    }
    const hint = name.text === "List" ? "give it the type of its items: List<Number>" : undefined;
    const names = [[...BUILT_IN_TYPES], this.symbols.content.names];
    this.error("unknown-name", name, `there is no type ${quote(name.text)}`, hint ?? suggestName(name.text, ...names));
    return ERROR_TYPE;
  }

  /** Returns the type if it exists, and else the error type. Only the file that wrote the type reports the error. */
  existingType(type: Type): Type {
    const [name] = contentPathOf(innermostTypeOf(type));
    if (name === undefined || this.ask("isType", name)) return type;
    this.isIncomplete = true;
    return ERROR_TYPE;
  }
}

/** The context of one function, initialiser or `When`. */
export class FunctionContext {
  /** The local variables of each open block, with the innermost block last. */
  readonly blocks: Map<string, TypedVariable>[] = [new Map()];
  readonly waitPoints: WaitPoint[] = [];
  loopDepth = 0;
  /** How many expressions are open around the one that is being checked. */
  depth = 0;
  isTooDeep = false;
  isInCondition = false;
  private readonly callCounts = new Map<string, number>();

  /** `uninitialised` holds the variables that an initialiser cannot read, since they get their values after it runs. */
  constructor(
    readonly script: ScriptContext,
    readonly fn: TypedFunction,
    private readonly valueChecker: (context: FunctionContext, node: Expression, wanted?: Type) => Term,
    readonly uninitialised: ReadonlySet<TypedVariable> = new Set(),
  ) {
    script.waitPoints.set(fn, this.waitPoints);
  }

  /**
   * Checks an expression that must give a value. Calls and assignments check their operands through this method,
   * because expressions.ts imports their files and so they cannot import it.
   */
  checkValue(node: Expression, wanted?: Type): Term {
    return this.valueChecker(this, node, wanted);
  }

  /** The scopes in which a name is looked up, with the innermost first. */
  get scopes(): ReadonlyMap<string, TypedVariable>[] {
    const { state } = this.fn;
    return [...this.blocks.toReversed(), ...(state ? [state.variables] : []), this.script.top.variables];
  }

  variable(name: string): TypedVariable | undefined {
    return this.scopes
      .map((scope) => scope.get(name))
      .find((variable) => variable && !this.uninitialised.has(variable));
  }

  declare(node: Declaration, variable: TypedVariable): void {
    const { name } = node;
    this.script.listener?.onName(name, { kind: "variable", variable }, node);
    const block = this.blocks.at(-1) as Map<string, TypedVariable>;
    if (block.has(name.text)) this.script.error("duplicate-name", name, `${quote(name.text)} is declared twice`);
    block.set(name.text, variable);
  }

  inBlock<T>(work: () => T): T {
    this.blocks.push(new Map());
    const result = work();
    this.blocks.pop();
    return result;
  }

  /** Returns the name by which a save knows a call: `Wait#2` for the function's second call of `Wait`. */
  nextStopName({ text }: Lexeme): string {
    const count = (this.callCounts.get(text) ?? 0) + 1;
    this.callCounts.set(text, count);
    return `${text}#${count}`;
  }

  addWaitPoint(name: Lexeme, callees: readonly TypedFunction[] = []): void {
    this.waitPoints.push({ name, callees, isInCondition: this.isInCondition });
  }
}
