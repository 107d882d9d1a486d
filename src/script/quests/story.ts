// The checks of the whole story: cycles, and quests that can never start. They take time in step with the quests.
import { type Diagnostic, error, note, type RangeOrFile, warning } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source-text.js";

/** A condition, as far as it is known at bake time. A text is `Finished` of that quest, and null may be anything. */
export type Logic =
  | boolean
  | string
  | null
  | { readonly not: Logic }
  | { readonly all: readonly Logic[] }
  | { readonly any: readonly Logic[] };

/** A `Finished` in a `When`. */
export interface Need extends Range {
  readonly name: string;
  /** It is one of the conditions that `&&` joins, and not a part of one. */
  readonly isPlain: boolean;
}

/** Its range is that of its name. */
export interface QuestFacts extends Range {
  readonly name: string;
  readonly line: number;
  readonly lastLine: number;
  readonly isOff: boolean;
  readonly description: string;
  readonly needs: readonly Need[];
  readonly when: Logic;
  readonly canFinish: boolean;
}

export interface PlacedQuest extends QuestFacts {
  readonly file: string;
  readonly script: string;
}

type PlaceOf = (file: string, range: Range) => RangeOrFile;

const LONGEST_CYCLE_SHOWN = 12;

export function checkStory(quests: readonly PlacedQuest[], placeOf: PlaceOf): Diagnostic[] {
  const byName = new Map(quests.map((quest) => [quest.name, quest]));
  const needsOf = (quest: PlacedQuest) => quest.needs.flatMap(({ name }) => byName.get(name) ?? []);
  const stuck = new Map<string, string>();
  const found: Diagnostic[] = [];
  for (const knot of knotsOf(quests, needsOf)) {
    const [quest] = knot as [PlacedQuest];
    if (knot.length > 1 || needsOf(quest).includes(quest)) {
      found.push(cycleFault(knot, needsOf, placeOf));
      continue;
    }
    const canStart = mayBe(quest.when, true, stuck);
    if (!canStart && !quest.isOff) {
      const need = quest.needs.find(({ name }) => stuck.has(name));
      const why = need
        ? note(placeOf(quest.file, need), `it waits for ${need.name}, which ${stuck.get(need.name)}`)
        : "its When is never true";
      found.push(warning("never-starts", placeOf(quest.file, quest), `${quest.name} can never start`, why));
    }
    if (quest.isOff || !canStart || !quest.canFinish)
      stuck.set(quest.name, quest.isOff ? "is switched off" : `can never ${canStart ? "finish" : "start"}`);
  }
  return found;
}

function mayBe(logic: Logic, wanted: boolean, stuck: ReadonlyMap<string, unknown>): boolean {
  if (logic === null) return true;
  if (typeof logic === "boolean") return logic === wanted;
  if (typeof logic === "string") return !wanted || !stuck.has(logic);
  if ("not" in logic) return mayBe(logic.not, !wanted, stuck);
  const parts = "all" in logic ? logic.all : logic.any;
  return parts["all" in logic === wanted ? "every" : "some"]((part) => mayBe(part, wanted, stuck));
}

/** The shortest way round from the first of them by name. */
function cycleFault(
  knot: readonly PlacedQuest[],
  needsOf: (quest: PlacedQuest) => PlacedQuest[],
  placeOf: PlaceOf,
): Diagnostic {
  const first = knot.reduce((least, quest) => (quest.name < least.name ? quest : least));
  const members = new Set(knot);
  const cameFrom = new Map<PlacedQuest, PlacedQuest>();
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
    const [quest, next] = cycle.slice(i) as [PlacedQuest, PlacedQuest];
    return {
      place: placeOf(quest.file, quest.needs.find(({ name }) => name === next.name) ?? quest),
      text: `${quest.name} waits for ${next.name}`,
    };
  };
  const links = Array.from({ length: Math.min(cycle.length - 1, LONGEST_CYCLE_SHOWN) }, (_, i) => linkAt(i));
  const names = cycle.map(({ name }) => name);
  if (names.length > LONGEST_CYCLE_SHOWN + 1)
    names.splice(LONGEST_CYCLE_SHOWN, names.length - LONGEST_CYCLE_SHOWN - 1, "...");
  const notes = links.slice(1).map(({ place, text }) => note(place, text));
  return error(
    "quest-cycle",
    links[0]?.place as RangeOrFile,
    `these quests wait for each other: ${names.join(" -> ")}`,
    ...notes,
  );
}

/** Tarjan's strongly connected components, each after all that it needs. A long story would overflow the call stack. */
function knotsOf<T>(nodes: readonly T[], edgesOf: (node: T) => T[]): T[][] {
  const marks = new Map<T, { readonly index: number; low: number; isOpen: boolean }>();
  const open: T[] = [];
  const knots: T[][] = [];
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
        const knot = mark.low === mark.index ? open.splice(top.depth) : [];
        for (const node of knot) Object.assign(marks.get(node) as object, { isOpen: false });
        if (knot.length > 0) knots.push(knot);
      } else if (other) {
        top.edges.pop();
        if (other.isOpen) mark.low = Math.min(mark.low, other.low);
      } else {
        visit(next);
      }
    }
  }
  return knots;
}
