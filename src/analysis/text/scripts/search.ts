// Decides which names in scripts stand for the same thing, and finds them across the project. The VM finds the members
// of other entities by name, so `e.speed` is a use of every script's top-level `speed`.
import type { SourceRange, SourceText } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import { factsOf, type Scripts } from "../../../repo/scripts/scripts.js";
import { readText } from "../../../repo/sources/read-source.js";
import { indexAt } from "../../../script/syntax/tree.js";
import { CheckedScript, type Occurrence, syntaxOf } from "./checked-script.js";

/** What a name stands for, apart from the name itself. A rename changes none of this. */
export interface ScriptSymbol {
  /** A "local" is a variable that no other script can reach, and a "variable" is one at the top level. */
  readonly kind: "local" | "variable" | "function" | "state" | "quest" | "native" | `field of ${string}`;
  /** The name of the function or the native, if the symbol is one of its parameters. `kind` is then that function's. */
  readonly parameterOf?: string;
  /** The script, quest or declaration to which the name belongs, or undefined if it is the same in every script. */
  readonly owner: string | undefined;
}

/** Returns undefined for what no script or schema declares, such as a built-in. */
export function symbolOf(occurrence: Occurrence): ScriptSymbol | undefined {
  const { script, unit, meaning } = occurrence;
  const owner = `${script.units.indexOf(unit)} ${script.source.file}`;
  const parameterOf = (offset: number) => {
    const callee = script.occurrences.get(offset);
    const symbol = callee && symbolOf(callee);
    return symbol && { ...symbol, parameterOf: callee.word.text };
  };
  switch (meaning.kind) {
    case "variable": {
      const [node] = script.declarationsOf(meaning);
      const signature = node && script.signatureWith(node);
      if (signature) return parameterOf(signature.name.start);
      if (meaning.variable.storage === "entity") return { kind: "variable", owner };
      return node && { kind: "local", owner: `${indexAt(script.tree.tokens, node.start)} ${owner}` };
    }
    case "argument":
      return parameterOf(meaning.call.name.start);
    case "function":
    case "state":
      return { kind: meaning.kind, owner };
    case "sent":
    case "event":
      return { kind: "function", owner: undefined };
    case "entityVariable":
      return { kind: "variable", owner: undefined };
    case "quest":
    case "native":
      return { kind: meaning.kind, owner: undefined };
    case "field":
      return { kind: `field of ${meaning.owner}`, owner: undefined };
    default:
      return undefined;
  }
}

/** Tells whether only the file that declares a symbol can name it. */
export function isPrivate({ kind }: ScriptSymbol): boolean {
  return kind === "local" || kind === "state";
}

/** An occurrence of a name that is of the kind which was asked for, with the owner of its own symbol. */
export interface Namesake extends Occurrence {
  readonly owner: string | undefined;
}

/** Returns the occurrences of a name that have the symbol's kind, whatever their owner. */
export function namesakesIn(scripts: readonly CheckedScript[], name: string, wanted: ScriptSymbol): Namesake[] {
  return scripts.flatMap(({ occurrences }) => {
    const found = [...occurrences.values()].flatMap((each) => {
      const symbol = each.word.text === name ? symbolOf(each) : undefined;
      const isAlike = symbol?.kind === wanted.kind && symbol.parameterOf === wanted.parameterOf;
      return isAlike ? { ...each, owner: symbol.owner } : [];
    });
    return found.sort((a, b) => a.word.start - b.word.start);
  });
}

export function scriptsOf({ assets }: Project): Scripts {
  return assets.scripts as Scripts;
}

export function rangeOfName({ script, word }: Occurrence): SourceRange {
  return script.source.range(word.start, word.end);
}

/** Checks the scripts whose text holds one of the names. */
export function scriptsMentioning(project: Project, names: readonly string[]): CheckedScript[] {
  const files = Array.from(scriptsOf(project).catalog.entries(), ({ file }) => file);
  return [...checkFiles(project, files, ({ text }) => names.some((name) => text.includes(name)))];
}

/** Checks the scripts that declare the name for other scripts. The catalog tells which, so no other file is read. */
export function scriptsDeclaring(project: Project, name: string): Iterable<CheckedScript> {
  const entries = [...scriptsOf(project).catalog.entries()].filter((entry) => {
    const { bindings, variables, functions, quests } = factsOf(entry).declarations;
    const lists = [bindings.map(({ binding }) => binding), variables, functions, quests];
    return lists.some((list) => list.some((each) => each.name === name));
  });
  return checkFiles(
    project,
    entries.map(({ file }) => file),
  );
}

export function* checkFiles(
  project: Project,
  files: readonly string[],
  accepts: (source: SourceText) => boolean = () => true,
): Generator<CheckedScript> {
  const scripts = scriptsOf(project);
  for (const file of files.toSorted()) {
    const source = readText(file, project.recorder, () => {});
    if (source && accepts(source)) yield new CheckedScript(syntaxOf(scripts, source), scripts.symbols);
  }
}
