// The entry to the script compiler. It checks a parsed file and its quests against the rest of the project, and
// generates bytecode if there is no error.
import { type Diagnostic, error, isError } from "../diagnostics/diagnostic.js";
import type { Bytecode, QuestCode } from "../runtime/format/bytecode/bytecode.js";
import { MAX_REGISTERS } from "../runtime/format/bytecode/verify.js";
import { ScriptContext, type ScriptText, type WrittenKey } from "./check/context.js";
import { checkScript } from "./check/script.js";
import { declarationsOf } from "./declarations.js";
import { generateScript } from "./generate/script.js";
import { checkQuests } from "./quests/check.js";
import type { QuestFacts } from "./quests/quest-graph.js";
import type { SymbolIndex, SymbolQuery } from "./symbol-index.js";
import {
  describingLines,
  descriptionOf,
  type Lexeme,
  membersOf,
  type QuestNode,
  type ScriptFile,
} from "./syntax/tree.js";

export type { ScriptText } from "./check/context.js";
export { declarationsOf } from "./declarations.js";
export { parseExpression, parseScript } from "./syntax/parse.js";

export interface CompiledScript {
  /** The bytecode, or undefined if the script has errors or uses a declaration that has them. */
  readonly bytecode: Bytecode | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** The keys of assets and scripts that are written out. The caller must check that they exist. */
  readonly keys: readonly WrittenKey[];
  /** The splices that replace former names of fields and enum members, which `bake migrate` applies. */
  readonly migrations: readonly Lexeme[];
  /** What the checker asked the symbol index. The file need not be compiled again until it or an answer changes. */
  readonly queries: readonly SymbolQuery[];
  readonly quests: readonly QuestFacts[];
  /** The texts to translate, in the order of the file. One text may be listed several times. */
  readonly texts: readonly ScriptText[];
}

/** Compiles one file. A file with syntax errors is still checked as far as it was parsed, but gives no bytecode. */
export function compileScript(file: ScriptFile, symbols: SymbolIndex, hasSyntaxErrors = false): CompiledScript {
  const diagnostics: Diagnostic[] = [];
  const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
  const contexts = ScriptContext.allOf(file, symbols, report);
  const [script, ...quests] = contexts;
  for (const each of contexts) checkScript(each);
  const isFullyChecked =
    !hasSyntaxErrors && !contexts.some(({ isIncomplete }) => isIncomplete) && !diagnostics.some(isError);
  const facts = checkQuests(quests, isFullyChecked);
  const natives = declarationsOf(file).bindings.flatMap(({ binding: { kind, name, result } }) =>
    kind === "event" ? [] : { name, type: result, isProperty: kind === "property" },
  );
  const isValid = isFullyChecked && !diagnostics.some(isError);
  const bytecode = isValid ? generateScript(script, file.source.file, natives, quests.map(generateQuest)) : undefined;
  const tooLarge = bytecode && checkRegisterCounts(file, bytecode);
  if (tooLarge) report(tooLarge);
  return {
    bytecode: tooLarge ? undefined : bytecode,
    diagnostics,
    keys: contexts.flatMap(({ keys }) => keys),
    migrations: contexts.flatMap(({ migrations }) => migrations),
    queries: [...new Map(contexts.flatMap(({ queries }) => [...queries])).values()],
    quests: facts,
    texts: [...contexts.flatMap(({ texts }) => texts), ...questTexts(file)].sort(
      (a, b) => a.range.start - b.range.start,
    ),
  };
}

/** Returns an error, on the line of its first instruction, for the first function that needs too many registers. */
function checkRegisterCounts({ source }: ScriptFile, bytecode: Bytecode): Diagnostic | undefined {
  const tooLarge = [bytecode, ...(bytecode.quests ?? []).map((quest) => quest.script)]
    .flatMap(({ functions }) => functions)
    .find(({ numberCount, refCount }) => numberCount + refCount > MAX_REGISTERS);
  if (!tooLarge) return undefined;
  const { start, end } = source.lineAt(source.startOfLine(tooLarge.lines[1] as number));
  return error("too-large", source.range(start, end), `${tooLarge.name} has too many variables`);
}

/** Returns the descriptions of the file's quests and of their steps. */
function questTexts(file: ScriptFile): ScriptText[] {
  return membersOf(file, "quest")
    .flatMap((quest) => [quest, ...membersOf(quest, "state")])
    .flatMap((node) => {
      const [message, lines] = [descriptionOf(file, node), describingLines(file, node)];
      if (message.trim() === "") return [];
      return { message, isIcu: false, range: file.source.range(lines[0]?.start ?? 0, lines.at(-1)?.end ?? 0) };
    });
}

function generateQuest(script: ScriptContext): QuestCode {
  const { file } = script;
  const node = script.quest as QuestNode;
  return {
    name: node.name.text,
    isOff: node.isOff,
    description: descriptionOf(file, node),
    steps: membersOf(node, "state").map((state) => descriptionOf(file, state)),
    script: generateScript(script, file.source.file, [], []),
  };
}
