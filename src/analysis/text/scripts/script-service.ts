// Answers a text editor's questions about one script.
import type { Range, SourceText } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import type { Scripts } from "../../../repo/scripts/scripts.js";
import { readText } from "../../../repo/sources/read-source.js";
import { isWord } from "../../../script/outline/names.js";
import { descriptionOf } from "../../../script/syntax/tree.js";
import { type AssetEntry, addressOf } from "../../find.js";
import type { CallSignature, Completions, FileSymbol, Hover, InlayHint, Name, TextService } from "../text-service.js";
import { type Occurrence, type ScriptSyntax, syntaxOf } from "./checked-script.js";
import { completionsIn } from "./completions.js";
import { Cursor, isString } from "./cursor.js";
import { describeName, type NameDescription } from "./descriptions.js";
import { CursorScope } from "./scope.js";
import { symbolsIn } from "./symbols.js";
import { sharedDeclarationsOf, targetOf } from "./targets.js";

/** Returns undefined unless the file is one of the project's scripts, and can be read. */
export function scriptServiceOf(project: Project, file: string): TextService | undefined {
  const scripts = project.isPrepared ? project.assets.scripts : undefined;
  const source = scripts?.catalog.filesOf(0).has(file) ? readText(file, project.recorder, () => {}) : undefined;
  return scripts && source && new ScriptService(project, scripts, source);
}

/** What is under a cursor: a name, or the key of an asset. */
type Subject = { readonly range: Range } & ({ readonly occurrence: Occurrence } | { readonly asset: AssetEntry });

class ScriptService implements TextService {
  private readonly syntax: ScriptSyntax;

  constructor(
    private readonly project: Project,
    private readonly scripts: Scripts,
    readonly source: SourceText,
  ) {
    this.syntax = syntaxOf(scripts, source);
  }

  completionsAt(offset: number): Completions {
    return completionsIn(this.project, this.scopeAt(offset));
  }

  hoverAt(offset: number): Hover | undefined {
    const subject = this.subjectAt(offset);
    if (!subject) return undefined;
    const { range } = subject;
    if ("asset" in subject)
      return {
        range,
        parts: [{ text: addressOf(subject.asset), isCode: true }, { text: subject.asset.entry.owner.file }],
      };
    const parts = this.describe(subject.occurrence).flatMap(({ heading, help }) => [
      { text: heading, isCode: true },
      ...(help?.split("\n").map((text) => ({ text })) ?? []),
    ]);
    return parts.length > 0 ? { range, parts } : undefined;
  }

  signatureAt(offset: number): CallSignature | undefined {
    const scope = this.scopeAt(offset);
    const { cursor } = scope;
    for (const open of cursor.isInComment ? [] : cursor.openBrackets()) {
      if (["Function", "Event"].includes(cursor.text(open - 2))) return undefined;
      const callee = scope.calleeBefore(open);
      const { name, position, unnamedBefore } = cursor.argumentIn(open);
      const signatures = (callee ? this.describe(callee) : []).map(
        ({ heading, parameters = [], help }): CallSignature => {
          const byPosition = position === unnamedBefore ? position : -1;
          const index = name === undefined ? byPosition : parameters.findIndex((each) => each.name === name);
          const ranges = parameters.map(({ start, end }) => ({ start, end }));
          return { label: heading, parameters: ranges, activeParameter: parameters[index] ? index : undefined, help };
        },
      );
      const best = signatures.find(({ activeParameter }) => activeParameter !== undefined) ?? signatures[0];
      if (best) return best;
    }
    return undefined;
  }

  nameAt(offset: number): Name | undefined {
    const subject = this.subjectAt(offset);
    if (!subject) return undefined;
    const target =
      "asset" in subject
        ? ({ kind: "asset", asset: subject.asset } as const)
        : targetOf(this.project, subject.occurrence);
    return target && { range: subject.range, target };
  }

  symbols(): FileSymbol[] {
    return symbolsIn(this.syntax.tree);
  }

  /** Every type in a script is written out, so there is nothing to add to its text. */
  inlayHintsIn(): InlayHint[] {
    return [];
  }

  private scopeAt(offset: number): CursorScope {
    return new CursorScope(this.scripts, this.syntax, new Cursor(this.syntax.tree, offset));
  }

  /** If the statement at the offset does not parse, the checker is given the part of it that ends there. */
  private subjectAt(offset: number): Subject | undefined {
    const scope = this.scopeAt(offset);
    const { cursor, script } = scope;
    const { token, before } = cursor;
    if (!token) return undefined;
    const isQuoted = isString(token);
    const range = { start: token.start + Number(isQuoted), end: token.end - Number(isQuoted) };
    const find = (): Subject | undefined => {
      const occurrence = script.occurrences.get(token.start);
      if (occurrence) return { range, occurrence };
      const written = script.units.flatMap(({ keys }) => keys).find((each) => each.range.start === token.start);
      const entry = written && this.project.catalogs.get(written.type)?.get(written.key);
      return entry && { range, asset: { type: written.type, entry } };
    };
    if (find() || script.isFullyChecked) return find();
    if (isQuoted && cursor.nextText === "]") scope.operandEndingAt(before + 2);
    else if (isQuoted) scope.calleeBefore(before, before + 1);
    else if (!isWord(token.text) || cursor.nextText === ":" || !isUse(cursor)) return undefined;
    else if (cursor.nextText === "(") scope.calleeBefore(before + 2);
    else scope.operandEndingAt(before + 1);
    return find();
  }

  private describe(occurrence: Occurrence): NameDescription[] {
    const { script, word, meaning } = occurrence;
    const { project } = this;
    if (meaning.kind === "argument") {
      const callee = script.occurrences.get(meaning.call.name.start);
      return (callee ? this.describe(callee) : []).flatMap(({ heading, parameters = [] }) =>
        parameters.flatMap(({ name, start, end }) =>
          name === word.text ? { heading: heading.slice(start, end), help: undefined } : [],
        ),
      );
    }
    const all = describeName(project, script, word.text, meaning);
    const [first] = all;
    if (!first || first.help !== undefined || meaning.kind === "field") return all;
    // The project's index has no comments but those of bindings, so any other is read from the first declaration.
    const [shared] = all.length === 1 ? sharedDeclarationsOf(project, occurrence) : [];
    const help = shared?.declaration && descriptionOf(shared.script.tree, shared.declaration);
    return help ? [{ ...first, help }] : all;
  }
}

/** Tells whether the word at the cursor is a use, and not the name in a declaration, which follows another word. */
function isUse(cursor: Cursor): boolean {
  return cursor.startsLine || !cursor.endsOperand(cursor.before) || !isWord(cursor.text(cursor.before));
}
