// Where the checker is: the file, the function and the blocks around it, and the way to the rest of the project.
import type { Code } from "../../diagnostics/codes.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Range, SourceRange } from "../../diagnostics/source-text.js";
import { contentPathOf, leafOf, type Type } from "../../runtime/format/bytecode/types.js";
import { BUILT_IN_TYPES, typeNamed } from "../declarations.js";
import { type ScriptHint, scriptError, suggestName } from "../fixes.js";
import type { SymbolIndex, SymbolQueries, SymbolQuery } from "../symbol-index.js";
import type { Expression, QuestNode, ScriptFile, TypeName, Word } from "../syntax/tree.js";
import { FAULTY, type Term, type TypedFunction, type TypedLevel, type TypedVariable, UNKNOWN } from "./typed.js";

/** A literal that names an asset or a script. */
export interface KeyUse {
  readonly type: string;
  readonly key: string;
  readonly range: SourceRange;
}

/** Something that suspends its caller, or a call that may. */
export interface Pause {
  readonly at: Word;
  /** None if it suspends by itself. */
  readonly callees: readonly TypedFunction[];
  readonly isInCondition: boolean;
}

export class FileContext {
  readonly top: TypedLevel = { name: "", variables: new Map(), functions: new Map() };
  readonly states = new Map<string, TypedLevel>();
  readonly keys: KeyUse[] = [];
  /** The splices that put new names in place of former ones. */
  readonly fixes: Word[] = [];
  readonly asked = new Map<string, SymbolQuery>();
  readonly pauses = new Map<TypedFunction, Pause[]>();
  /** The first place where each function uses its entity, or one of that's variables. */
  readonly usesOfSelf = new Map<TypedFunction, Word>();
  /** Something could not be checked, because of an error that is reported elsewhere. */
  isIncomplete = false;

  /** Only an error's hint may use `surroundings` directly, since a script with errors is always checked again. */
  constructor(
    readonly file: ScriptFile,
    readonly symbols: SymbolIndex,
    readonly report: Report,
    /** A quest is checked as a script of its own. */
    readonly quest?: QuestNode,
  ) {}

  ask<Kind extends keyof SymbolQueries>(
    kind: Kind,
    ...subjects: Parameters<SymbolQueries[Kind]>
  ): ReturnType<SymbolQueries[Kind]> {
    const question: SymbolQuery = [kind, ...subjects];
    this.asked.set(JSON.stringify(question), question);
    return this.symbols.answer(question) as ReturnType<SymbolQueries[Kind]>;
  }

  range({ start, end }: Range): SourceRange {
    return this.file.source.range(start, end);
  }

  line({ start }: Range): number {
    return this.file.source.lineAt(start).number;
  }

  error(code: Code, at: Range, message: string, ...hints: ScriptHint[]): Term {
    this.report(scriptError(code, this.range(at), message, ...hints));
    return FAULTY;
  }

  warn(code: Code, at: Range, message: string, hint?: ScriptHint): void {
    this.report({ ...scriptError(code, this.range(at), message, hint), severity: "warning" });
  }

  /** `fix` is the text that should be there. */
  formerName(was: string, now: string, fix: Word): void {
    const hint = { note: "`bake migrate` rewrites it", range: fix, text: fix.text };
    this.warn("former-name", fix, `${quote(was)} is now called ${quote(now)}`, hint);
    this.fixes.push(fix);
  }

  /** It says nothing if the name may be declared in text that has an error of its own. */
  unknown(name: Word, message: string, known: Iterable<string>, hint?: ScriptHint, isShared = false): Term {
    const isDoubtful = isShared ? this.ask("isDoubtful", name.text) : this.file.skipped.includes(name.text);
    this.isIncomplete = true;
    return isDoubtful ? FAULTY : this.error("unknown-name", name, message, hint ?? suggestName(name.text, known));
  }

  /** For a name that a quest cannot see, though its file has it. */
  hintOfOutside(name: string): string | undefined {
    const isOutside =
      this.quest &&
      this.file.members.some(
        (each) => each.kind !== "quest" && each.name.text === name && ["variable", "function"].includes(each.kind),
      );
    return isOutside ? "a quest is an entity of its own; move that into the quest" : undefined;
  }

  type(node: TypeName): Type {
    const type = this.known(typeNamed(node));
    if (type !== UNKNOWN) return type;
    let { name, item } = node;
    for (; item; item = item.item) name = item.name;
    const hint = name.text === "List" ? "give it the type of its items: List<Number>" : undefined;
    const names = [...BUILT_IN_TYPES, ...this.symbols.content.names];
    this.error("unknown-name", name, `there is no type ${quote(name.text)}`, hint ?? suggestName(name.text, names));
    return UNKNOWN;
  }

  /** For a type that another file wrote, and has reported if there is none such. */
  known(type: Type): Type {
    const [name] = contentPathOf(leafOf(type));
    if (name === undefined || this.ask("isType", name)) return type;
    this.isIncomplete = true;
    return UNKNOWN;
  }
}

export class Context {
  /** The innermost last. */
  readonly blocks: Map<string, TypedVariable>[] = [new Map()];
  readonly pauses: Pause[] = [];
  loops = 0;
  depth = 0;
  isTooDeep = false;
  isInCondition = false;
  private readonly callCounts = new Map<string, number>();

  /** `later` are the variables that an initialiser cannot read yet. */
  constructor(
    readonly script: FileContext,
    readonly own: TypedFunction,
    private readonly valueChecker: (context: Context, node: Expression, wanted?: Type) => Term,
    readonly later: ReadonlySet<TypedVariable> = new Set(),
  ) {
    script.pauses.set(own, this.pauses);
  }

  /**
   * Checks an expression that must give a value. Calls and assignments check their operands through this method,
   * because expressions.ts imports their files and so they cannot import it.
   */
  checkValue(node: Expression, wanted?: Type): Term {
    return this.valueChecker(this, node, wanted);
  }

  /** The innermost first. */
  get scopes(): ReadonlyMap<string, TypedVariable>[] {
    const { state } = this.own;
    return [...this.blocks.toReversed(), ...(state ? [state.variables] : []), this.script.top.variables];
  }

  variable(name: string): TypedVariable | undefined {
    return this.scopes.map((scope) => scope.get(name)).find((variable) => variable && !this.later.has(variable));
  }

  declare(name: Word, variable: TypedVariable): void {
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

  /** The name under which a save knows this call. */
  stopAt({ text }: Word): string {
    const count = (this.callCounts.get(text) ?? 0) + 1;
    this.callCounts.set(text, count);
    return `${text}#${count}`;
  }

  pause(at: Word, callees: readonly TypedFunction[] = []): void {
    this.pauses.push({ at, callees, isInCondition: this.isInCondition });
  }
}
