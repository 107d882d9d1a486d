// The compiler: a syntax tree and its surroundings to bytecode.
import { type Diagnostic, error, isError } from "../diagnostics/diagnostic.js";
import type { Bytecode, QuestCode } from "../runtime/format/bytecode/bytecode.js";
import { MOST_REGISTERS } from "../runtime/format/bytecode/verify.js";
import { FileContext, type KeyUse } from "./check/context.js";
import { checkScript } from "./check/script.js";
import { declarationsOf } from "./declarations.js";
import { generateScript } from "./generate/script.js";
import { checkQuests } from "./quests/check.js";
import type { QuestFacts } from "./quests/story.js";
import type { SymbolIndex, SymbolQuery } from "./symbol-index.js";
import { descriptionOf, membersOf, type QuestNode, type ScriptFile, type Word } from "./syntax/tree.js";

export { declarationsOf } from "./declarations.js";
export { parseScript } from "./syntax/parse.js";

export interface Compiled {
  /** Undefined if it, or something that it uses, has errors. */
  readonly bytecode: Bytecode | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** The caller checks that they exist. */
  readonly keys: readonly KeyUse[];
  /** The splices that put new names in place of former ones. */
  readonly fixes: readonly Word[];
  /** While their answers stay the same, so does the bytecode. */
  readonly questions: readonly SymbolQuery[];
  readonly quests: readonly QuestFacts[];
}

export function compileScript(file: ScriptFile, symbols: SymbolIndex, hasSyntaxErrors = false): Compiled {
  const diagnostics: Diagnostic[] = [];
  const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
  const script = new FileContext(file, symbols, report);
  const quests = membersOf(file, "quest").map((node) => new FileContext(file, symbols, report, node));
  const all = [script, ...quests];
  for (const each of all) checkScript(each);
  const isWhole = !hasSyntaxErrors && !all.some(({ isIncomplete }) => isIncomplete) && !diagnostics.some(isError);
  const facts = checkQuests(quests, isWhole);
  const natives = declarationsOf(file).bindings.flatMap(({ binding: { kind, name, result } }) =>
    kind === "event" ? [] : { name, type: result, isProperty: kind === "property" },
  );
  const isSound = isWhole && !diagnostics.some(isError);
  const bytecode = isSound ? generateScript(script, file.source.file, natives, quests.map(generateQuest)) : undefined;
  const tooLarge = bytecode && checkRegisterCounts(file, bytecode);
  if (tooLarge) report(tooLarge);
  return {
    bytecode: tooLarge ? undefined : bytecode,
    diagnostics,
    keys: all.flatMap(({ keys }) => keys),
    fixes: all.flatMap(({ fixes }) => fixes),
    questions: [...new Map(all.flatMap(({ asked }) => [...asked])).values()],
    quests: facts,
  };
}

/** Returns an error, on the line of its first instruction, for the first function that needs too many registers. */
function checkRegisterCounts({ source }: ScriptFile, bytecode: Bytecode): Diagnostic | undefined {
  const tooLarge = [bytecode, ...(bytecode.quests ?? []).map((quest) => quest.script)]
    .flatMap(({ functions }) => functions)
    .find(({ numberCount, refCount }) => numberCount + refCount > MOST_REGISTERS);
  if (!tooLarge) return undefined;
  const { start, end } = source.lineAt(source.startOfLine(tooLarge.lines[1] as number));
  return error("too-large", source.range(start, end), `${tooLarge.name} has too many variables`);
}

function generateQuest(script: FileContext): QuestCode {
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
