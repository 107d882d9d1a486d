// Checks the graph of all the project's quests for cycles, deadlocks and quests that can never start. It works on
// cached facts about each quest, and takes time in proportion to their number.
import { type Diagnostic, error, note, type RangeOrFile, warning } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source-text.js";
import { stronglyConnected } from "./components.js";
import { canEvaluateTo, type QuestNeed } from "./conditions.js";
import { findDeadlocks, type QuestWaits } from "./deadlocks.js";

/** What the checks of the graph need to know of one quest. The range is that of the quest's name. */
export interface QuestFacts extends Range, QuestWaits {
  readonly line: number;
  readonly lastLine: number;
  readonly isOff: boolean;
  readonly description: string;
  readonly canFinish: boolean;
}

/** A quest's facts, with the file and the key of the script that declares it. */
export interface ProjectQuest extends QuestFacts {
  readonly file: string;
  readonly script: string;
}

type RangeInFile = (file: string, range: Range) => RangeOrFile;

const MAX_CYCLE_SHOWN = 12;

/** Returns the graph's diagnostics. `rangeIn` is called only for these, since it may have to read the file. */
export function checkQuestGraph(quests: readonly ProjectQuest[], rangeIn: RangeInFile): Diagnostic[] {
  const byName = new Map(quests.map((quest) => [quest.name, quest]));
  const needsOf = (quest: ProjectQuest) => quest.needs.flatMap(({ name }) => byName.get(name) ?? []);
  // This map has the quests that can never be finished, each with the reason as a message gives it.
  const stuck = new Map<string, string>();
  const diagnostics: Diagnostic[] = [];
  const inCycles = new Set<ProjectQuest>();
  for (const component of stronglyConnected(quests, needsOf)) {
    const [quest] = component as [ProjectQuest];
    if (component.length > 1 || needsOf(quest).includes(quest)) {
      diagnostics.push(cycleError(new Map(component.map((each) => [each, each.needs])), rangeIn));
      for (const each of component) inCycles.add(each);
      continue;
    }
    const canStart = canEvaluateTo(quest.when, true, stuck);
    if (!canStart && !quest.isOff) {
      const need = quest.needs.find(({ name }) => stuck.has(name));
      const why = need
        ? note(rangeIn(quest.file, need), `it waits for ${need.name}, which ${stuck.get(need.name)}`)
        : "its When is never true";
      diagnostics.push(warning("never-starts", rangeIn(quest.file, quest), `${quest.name} can never start`, why));
    }
    if (quest.isOff || !canStart || !quest.canFinish)
      stuck.set(quest.name, quest.isOff ? "is switched off" : `can never ${canStart ? "finish" : "start"}`);
  }
  const deadlocks = findDeadlocks(quests.filter((quest) => !quest.isOff && !inCycles.has(quest)));
  return [...diagnostics, ...deadlocks.map((waits) => cycleError(waits, rangeIn))];
}

/** Returns the error for quests that wait for each other, showing the shortest cycle through the first by name. */
function cycleError(waits: ReadonlyMap<ProjectQuest, readonly QuestNeed[]>, rangeIn: RangeInFile): Diagnostic {
  const component = [...waits.keys()];
  const first = component.reduce((least, quest) => (quest.name < least.name ? quest : least));
  const members = new Map(component.map((quest) => [quest.name, quest]));
  const needsOf = (quest: ProjectQuest) => waits.get(quest)?.flatMap(({ name }) => members.get(name) ?? []) ?? [];
  const cameFrom = new Map<ProjectQuest, ProjectQuest>();
  const reached = new Set([first]);
  for (const quest of reached) {
    for (const need of needsOf(quest).filter((each) => !cameFrom.has(each))) {
      cameFrom.set(need, quest);
      reached.add(need);
    }
  }
  const cycle = [first];
  for (let quest = cameFrom.get(first); quest && quest !== first; quest = cameFrom.get(quest)) cycle.push(quest);
  cycle.push(first);
  cycle.reverse();
  const linkAt = (i: number) => {
    const [quest, next] = cycle.slice(i) as [ProjectQuest, ProjectQuest];
    return {
      range: rangeIn(quest.file, waits.get(quest)?.find(({ name }) => name === next.name) ?? quest),
      text: `${quest.name} waits for ${next.name}`,
    };
  };
  const links = Array.from({ length: Math.min(cycle.length - 1, MAX_CYCLE_SHOWN) }, (_, i) => linkAt(i));
  const names = cycle.map(({ name }) => name);
  if (names.length > MAX_CYCLE_SHOWN + 1) names.splice(MAX_CYCLE_SHOWN, names.length - MAX_CYCLE_SHOWN - 1, "...");
  const notes = links.slice(1).map(({ range, text }) => note(range, text));
  return error(
    "quest-cycle",
    links[0]?.range as RangeOrFile,
    `these quests wait for each other: ${names.join(" -> ")}`,
    ...notes,
  );
}
