// Runs the checker over one script, and keeps what it says of each name. All that an editor is told of a script's names
// comes from here, so an editor and a build cannot disagree.
import { type Diagnostic, isError } from "../../../diagnostics/diagnostic.js";
import type { SourceText } from "../../../diagnostics/source-text.js";
import type { Scripts } from "../../../repo/scripts/scripts.js";
import { ScriptContext } from "../../../script/check/context.js";
import type { CheckListener, NameMeaning } from "../../../script/check/listener.js";
import { checkScript } from "../../../script/check/script.js";
import type { TypedFunction, TypedLevel, TypedVariable } from "../../../script/check/typed-tree.js";
import type { SymbolIndex } from "../../../script/symbol-index.js";
import {
  allMembers,
  type Lexeme,
  type ScriptFile,
  type ScriptMember,
  type SignatureNode,
} from "../../../script/syntax/tree.js";

/** A name in a script's text, with its meaning. */
export interface Occurrence {
  readonly script: CheckedScript;
  /** The quest that the name is in, or the file's own script. */
  readonly unit: ScriptContext;
  readonly word: Lexeme;
  readonly meaning: NameMeaning;
  /** The declaration, if the name is declared here. */
  readonly declaration: ScriptMember | undefined;
}

/** A script's tree, which it has however broken its text is, with the syntax errors. */
export interface ScriptSyntax {
  readonly tree: ScriptFile;
  readonly diagnostics: readonly Diagnostic[];
}

export function syntaxOf({ options }: Scripts, source: SourceText): ScriptSyntax {
  const diagnostics: Diagnostic[] = [];
  return { tree: options.compiler.parseScript(source, (each) => diagnostics.push(each)), diagnostics };
}

type Declared = TypedVariable | TypedFunction | TypedLevel;

export class CheckedScript {
  readonly tree: ScriptFile;
  readonly units: readonly [ScriptContext, ...ScriptContext[]];
  readonly diagnostics: Diagnostic[];
  /** The names that have a meaning, by the offsets at which they start. */
  readonly occurrences = new Map<number, Occurrence>();
  private readonly declarations = new Map<Declared, ScriptMember>();
  private readonly signaturesByParameter = new Map<ScriptMember, SignatureNode>();

  constructor(
    { tree, diagnostics }: ScriptSyntax,
    readonly symbols: SymbolIndex,
    onScope: CheckListener["onScope"] = () => {},
  ) {
    this.tree = tree;
    this.diagnostics = [...diagnostics];
    this.units = ScriptContext.allOf(tree, symbols, (each) => this.diagnostics.push(each));
    for (const member of allMembers(tree.members))
      if ("parameters" in member) for (const each of member.parameters) this.signaturesByParameter.set(each, member);
    for (const unit of this.units) {
      const onName: CheckListener["onName"] = (word, meaning, declaration) => {
        this.occurrences.set(word.start, { script: this, unit, word, meaning, declaration });
        const [declared] = declaredBy(meaning);
        if (declared && declaration) this.declarations.set(declared, declaration);
      };
      unit.listener = { onName, onScope };
      checkScript(unit);
    }
  }

  get source(): SourceText {
    return this.tree.source;
  }

  /** Tells whether the checker got to every name in the text. */
  get isFullyChecked(): boolean {
    return !this.diagnostics.some(isError) && !this.units.some(({ isIncomplete }) => isIncomplete);
  }

  /** Returns the declarations of one of this script's variables, functions or states, and none for another meaning. */
  declarationsOf(meaning: NameMeaning): ScriptMember[] {
    return declaredBy(meaning).flatMap((declared) => this.declarations.get(declared) ?? []);
  }

  /** Returns the function, the native or the event that has this parameter, or undefined if the node is none. */
  signatureWith(node: ScriptMember): SignatureNode | undefined {
    return this.signaturesByParameter.get(node);
  }
}

function declaredBy(meaning: NameMeaning): readonly Declared[] {
  if (meaning.kind === "function") return meaning.candidates;
  return meaning.kind === "variable" ? [meaning.variable] : meaning.kind === "state" ? [meaning.state] : [];
}
