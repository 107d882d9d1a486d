// Renames a name in scripts. The new text is checked again, and the rename is refused unless it gives no new diagnostic
// and exactly the same places stand for the same thing as before. That one test finds every clash and capture.
import { type Diagnostic, positionOf } from "../../../diagnostics/diagnostic.js";
import { type SourceRange, SourceText } from "../../../diagnostics/source-text.js";
import { applyEdits, splice, type TextEdit } from "../../../diagnostics/text-edit.js";
import type { Project } from "../../../repo/project.js";
import { factsOf } from "../../../repo/scripts/scripts.js";
import { declarationsOf } from "../../../script/declarations.js";
import { whyNoName } from "../../../script/outline/names.js";
import { SymbolIndex } from "../../../script/symbol-index.js";
import { HOOKS, indexAt } from "../../../script/syntax/tree.js";
import { CheckedScript, type Occurrence, syntaxOf } from "./checked-script.js";
import {
  checkFiles,
  isPrivate,
  type Namesake,
  namesakesIn,
  rangeOfName,
  type ScriptSymbol,
  scriptsMentioning,
  scriptsOf,
  symbolOf,
} from "./search.js";
import { variableSettings } from "./variable-settings.js";

/** These words are keywords only in some places. A name that is one of them may parse today, and not after an edit. */
const CONTEXTUAL_KEYWORDS = /^(Quest|When|Off|Native|Event|Waits|Until|List|while|for|in|break|continue)$/;

type EditsByFile = Map<string, TextEdit[]>;

/** Returns the edits of each file, or the reason why there can be none. */
export function renameSymbol(project: Project, occurrence: Occurrence, name: string): EditsByFile | string {
  const old = occurrence.word.text;
  const symbol = symbolOf(occurrence) as ScriptSymbol;
  const fixed = whyFixed(occurrence, symbol);
  if (fixed || name === old) return fixed ?? new Map();
  const invalid = whyNoName(name) ?? (CONTEXTUAL_KEYWORDS.test(name) ? `${name} is a keyword` : undefined);
  if (invalid) return invalid;

  const scripts = isPrivate(symbol)
    ? [...checkFiles(project, [occurrence.script.source.file])]
    : scriptsMentioning(project, [old, name]);
  const group = groupOf(scripts, old, symbol);
  const unsure = whyUnsure(scripts, group, occurrence, name);
  if (unsure) return unsure;
  const edits: EditsByFile = new Map();
  const add = ({ source, start, end }: SourceRange) => {
    const edit = splice(start, end, name);
    if (!edits.get(source.file)?.push(edit)) edits.set(source.file, [edit]);
  };
  for (const each of group) [rangeOfName(each), ...mentionsInComment(each)].forEach(add);
  const change = whyChanged(scripts, recheck(project, scripts, edits), group, symbol, name);
  if (change) return change;
  const settings = symbol.kind === "variable" ? variableSettings(project, group) : undefined;
  settings?.ranges.forEach(add);
  return settings?.whyNotRenamed(name) ?? edits;
}

/** Returns why a symbol can have no other name, if something besides scripts names it. */
function whyFixed({ script, word }: Occurrence, { kind, parameterOf }: ScriptSymbol): string | undefined {
  const member = parameterOf ?? word.text;
  const binding = script.symbols.binding(member);
  const subject = parameterOf === undefined ? `${member} is` : `${word.text} is a parameter of`;
  if (kind === "native") return `${subject} a native, which the game's code names too`;
  if (kind.startsWith("field"))
    return `${member} is a field of a schema; rename it there, put its old name in "x-was", and run \`bake migrate\``;
  if (kind !== "function") return undefined;
  if (HOOKS.includes(member)) return `${member} is a keyword`;
  const isOfEvent = parameterOf === undefined || binding?.parameters.some(({ name }) => name === word.text);
  return binding?.kind === "event" && isOfEvent ? `${subject} an event, which the game's code names too` : undefined;
}

/** Returns the names that must change together. One use through an entity ties all scripts' members of that name. */
function groupOf(scripts: readonly CheckedScript[], name: string, symbol: ScriptSymbol): Namesake[] {
  const namesakes = namesakesIn(scripts, name, symbol);
  const isShared = namesakes.some(({ owner }) => owner === undefined);
  return isShared ? namesakes : namesakes.filter(({ owner }) => owner === symbol.owner);
}

/** Returns where the checker cannot tell whether a name is a use of the symbol, if there is such a place. */
function whyUnsure(
  scripts: readonly CheckedScript[],
  group: readonly Namesake[],
  occurrence: Occurrence,
  name: string,
): string | undefined {
  const symbol = symbolOf(occurrence) as ScriptSymbol;
  const [old, own] = [occurrence.word.text, occurrence.script.source.file];
  const isShared = group.some(({ owner }) => owner === undefined);
  const isMember = !isPrivate(symbol) && symbol.parameterOf === undefined;
  for (const script of scripts) {
    const { tokens } = script.tree;
    const unchecked = (script.isFullyChecked ? [] : tokens).find(({ text, start }, i) => {
      if (text !== old) return text.startsWith("/*") && text.includes(old);
      if (script.occurrences.has(start)) return false;
      if (tokens[i + 1]?.text === ":") return symbol.parameterOf !== undefined;
      if (tokens[i - 1]?.text === "." || tokens[i - 2]?.text === "Broadcast") return isMember;
      return isShared || script.source.file === own;
    });
    if (unchecked)
      return `an error hides what ${old} means at ${at(script.source.range(unchecked.start))}; mend it first`;
    const dynamic = [...script.occurrences.values()].find(
      ({ word, meaning }) => meaning.kind === "dynamicMember" && (word.text === old || word.text === name),
    );
    if (dynamic && symbol.kind === "variable")
      return `${at(rangeOfName(dynamic))} may reach an entity's ${dynamic.word.text}, by a value of no known type`;
  }
  return undefined;
}

/** Returns where the `///` comment of a function has `{name}` for this parameter. */
function mentionsInComment({ script, declaration, word }: Occurrence): SourceRange[] {
  const signature = declaration && script.signatureWith(declaration);
  if (!signature) return [];
  const { tokens, comments, source } = script.tree;
  const after = tokens[indexAt(tokens, signature.start) - 1]?.end ?? 0;
  return comments
    .slice(indexAt(comments, after), indexAt(comments, signature.start))
    .flatMap(({ text, start }) =>
      Array.from(
        text.startsWith("///") ? text.matchAll(new RegExp(`(?<=\\{)${word.text}(?=\\})`, "gu")) : [],
        (match) => source.range(start + match.index, start + match.index + word.text.length),
      ),
    );
}

/** Checks the scripts as they would be after the edits, against what the project would then declare. */
function recheck(project: Project, before: readonly CheckedScript[], edits: EditsByFile): CheckedScript[] {
  const scripts = scriptsOf(project);
  const edited = new Map(
    before.map(({ source: { file, text } }) => [
      file,
      syntaxOf(scripts, new SourceText(file, applyEdits(text, edits.get(file) ?? []) as string)),
    ]),
  );
  const entries = [...scripts.catalog.entries()].sort((a, b) => (a.file < b.file ? -1 : 1));
  const declarations = entries.map((entry) => {
    const tree = edits.has(entry.file) && edited.get(entry.file)?.tree;
    return tree ? declarationsOf(tree) : factsOf(entry).declarations;
  });
  const symbols = new SymbolIndex(declarations, scripts.symbols.content);
  return Array.from(edited.values(), (syntax) => new CheckedScript(syntax, symbols));
}

/** Returns what the new name would change. A place is known by its token's index, which a rename does not change. */
function whyChanged(
  before: readonly CheckedScript[],
  after: readonly CheckedScript[],
  group: readonly Occurrence[],
  symbol: ScriptSymbol,
  name: string,
): string | undefined {
  const placeOf = ({ script, word }: Occurrence) => `${indexAt(script.tree.tokens, word.start)} ${script.source.file}`;
  const notIn = (some: readonly Occurrence[], others: readonly Occurrence[]) => {
    const places = new Set(others.map(placeOf));
    return some.filter((each) => !places.has(placeOf(each)));
  };
  const renamed = groupOf(after, name, symbol);
  const gained = notIn(renamed, group);
  const clash = gained.find(({ declaration }) => declaration);
  if (clash) return `${name} is declared already, at ${lineOf(clash)}`;
  const added = after.map((script, i) => addedDiagnostic(before[i] as CheckedScript, script)).find((each) => each);
  if (added?.code === "duplicate-name") return `${name} is declared already, at ${added.file}:${added.line}`;
  if (gained[0]) return `${name} means something else at ${lineOf(gained[0])}, and would then mean this`;
  const [lost] = notIn(group, renamed);
  if (lost) return `at ${lineOf(lost)}, another ${name} would hide this one`;
  return added && `with that name, ${added.file}:${added.line} would say: ${added.message}`;
}

function addedDiagnostic(before: CheckedScript, after: CheckedScript): Diagnostic | undefined {
  const idOf = ({ code, line }: Diagnostic) => `${code} ${line}`;
  const known = new Set(before.diagnostics.map(idOf));
  return after.diagnostics.find((each) => !known.has(idOf(each)));
}

function lineOf(occurrence: Occurrence): string {
  return at(rangeOfName(occurrence));
}

/** Returns a file and a line. The column is left out, since the rename may move it. */
function at(range: SourceRange): string {
  const { file, line } = positionOf(range);
  return `${file}:${line}`;
}
