// Checks the graph of all the project's quests for cycles, and for quests that can never start. It works on cached
// facts about each quest, and takes time in proportion to their number.
import { type Diagnostic, error, note, type RangeOrFile, warning } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source-text.js";

/**
 * A quest's `When`, as far as it is known at bake time. A string stands for `Finished` of the quest with that name, and
 * null for a condition that may be true or false.
 */
export type StaticCondition =
  | boolean
  | string
  | null
  | { readonly not: StaticCondition }
  | { readonly all: readonly StaticCondition[] }
  | { readonly any: readonly StaticCondition[] };

/** A quest that another one's `When` asks about. The range is that of the name in `Finished(Name)`. */
export interface QuestNeed extends Range {
  readonly name: string;
  /** Whether the call is a whole operand of the When's `&&` chain, and is not inside a `!`, an `||` or brackets. */
  readonly isPlain: boolean;
}

/** What the checks of the graph need to know of one quest. The range is that of the quest's name. */
export interface QuestFacts extends Range {
  readonly name: string;
  readonly line: number;
  readonly lastLine: number;
  readonly isOff: boolean;
  readonly description: string;
  readonly needs: readonly QuestNeed[];
  readonly when: StaticCondition;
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
  for (const component of stronglyConnected(quests, needsOf)) {
    const [quest] = component as [ProjectQuest];
    if (component.length > 1 || needsOf(quest).includes(quest)) {
      diagnostics.push(cycleError(component, needsOf, rangeIn));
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
  return diagnostics;
}

/** Tells whether the condition can have the value `wanted`, given that the quests in `stuck` never finish. */
function canEvaluateTo(condition: StaticCondition, wanted: boolean, stuck: ReadonlyMap<string, unknown>): boolean {
  if (condition === null) return true;
  if (typeof condition === "boolean") return condition === wanted;
  if (typeof condition === "string") return !wanted || !stuck.has(condition);
  if ("not" in condition) return canEvaluateTo(condition.not, !wanted, stuck);
  const parts = "all" in condition ? condition.all : condition.any;
  const isAll = "all" in condition;
  const agrees = (part: StaticCondition) => canEvaluateTo(part, wanted, stuck);
  // Every part must agree to make an "all" true or an "any" false. Otherwise one part is enough.
  return isAll === wanted ? parts.every(agrees) : parts.some(agrees);
}

/** Returns the error for quests that wait for each other, showing the shortest cycle through the first by name. */
function cycleError(
  component: readonly ProjectQuest[],
  needsOf: (quest: ProjectQuest) => ProjectQuest[],
  rangeIn: RangeInFile,
): Diagnostic {
  const first = component.reduce((least, quest) => (quest.name < least.name ? quest : least));
  const members = new Set(component);
  const cameFrom = new Map<ProjectQuest, ProjectQuest>();
  const reached = new Set([first]);
  for (const quest of reached) {
    for (const need of needsOf(quest).filter((each) => members.has(each) && !cameFrom.has(each))) {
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
      range: rangeIn(quest.file, quest.needs.find(({ name }) => name === next.name) ?? quest),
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

/**
 * Returns the strongly connected components, each after all that it has edges to. This is Tarjan's algorithm with a
 * stack of its own, since recursion would overflow on a long chain of quests.
 */
function stronglyConnected<T>(nodes: readonly T[], edgesOf: (node: T) => T[]): T[][] {
  const marks = new Map<T, { readonly index: number; low: number; isOpen: boolean }>();
  const open: T[] = [];
  const components: T[][] = [];
  for (const root of nodes) {
    const path: { node: T; edges: T[]; depth: number }[] = [];
    const visit = (node: T) => {
      marks.set(node, { index: marks.size, low: marks.size, isOpen: true });
      path.push({ node, edges: edgesOf(node), depth: open.push(node) - 1 });
    };
    if (!marks.has(root)) visit(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const mark = marks.get(top.node) as { index: number; low: number };
      const next = top.edges.at(-1);
      const other = next === undefined ? undefined : marks.get(next);
      if (next === undefined) {
        path.pop();
        const component = mark.low === mark.index ? open.splice(top.depth) : [];
        for (const node of component) Object.assign(marks.get(node) as object, { isOpen: false });
        if (component.length > 0) components.push(component);
      } else if (other) {
        top.edges.pop();
        if (other.isOpen) mark.low = Math.min(mark.low, other.low);
      } else {
        visit(next);
      }
    }
  }
  return components;
}
