// Finds quests that can never finish because each waits for another of them, in its `When` or in its functions.
import { stronglyConnected } from "./components.js";
import { canEvaluateTo, type QuestNeed, type StaticCondition, type StuckQuests } from "./conditions.js";
import { obstaclesOn, type RouteStep } from "./routes.js";

/** What a quest waits for: `when` and `needs` are of its `When`, and `routes` of its functions. */
export interface QuestWaits {
  readonly name: string;
  readonly needs: readonly QuestNeed[];
  readonly when: StaticCondition;
  readonly routes?: readonly RouteStep[] | undefined;
}

/** Returns each deadlock, as what each of its quests is held up by. A quest that is not given is assumed to finish. */
export function findDeadlocks<Quest extends QuestWaits>(quests: readonly Quest[]): Map<Quest, QuestNeed[]>[] {
  if (!quests.some(({ routes }) => routes)) return [];
  // A quest that fails even if all the others finish has a fault of its own, and is no part of a deadlock.
  const sound = quests.filter((quest) => !obstaclesOf(quest, new Set()));
  const byName = new Map(sound.map((quest) => [quest.name, quest]));
  const named = (needs: readonly QuestNeed[]) => needs.flatMap(({ name }) => byName.get(name) ?? []);
  const askedBy = ({ needs, routes = [] }: Quest) =>
    named([...needs, ...routes.flatMap(({ gate }) => gate?.needs ?? [])]);
  return stronglyConnected(sound, askedBy).flatMap((component) => {
    const held = stuckAmong(component, askedBy);
    const holdersOf = (quest: Quest) => named(held.get(quest) ?? []);
    // A group that also waits for another group is left out, since mending that one may free it.
    return stronglyConnected([...held.keys()], holdersOf).flatMap((group) => {
      const deadlock = new Map(group.map((quest) => [quest, held.get(quest) ?? []]));
      return group.flatMap(holdersOf).every((quest) => deadlock.has(quest)) ? [deadlock] : [];
    });
  });
}

/** Frees each quest that can finish after those already freed. Returns the rest, each with what holds it up. */
function stuckAmong<Quest extends QuestWaits>(
  quests: readonly Quest[],
  askedBy: (quest: Quest) => Quest[],
): Map<Quest, QuestNeed[]> {
  const askers = new Map(quests.map((quest): [Quest, Quest[]] => [quest, []]));
  for (const quest of quests) for (const other of askedBy(quest)) askers.get(other)?.push(quest);
  const stuck = new Set(quests.map(({ name }) => name));
  const due = new Set(quests);
  for (const quest of due) {
    due.delete(quest);
    if (!stuck.has(quest.name) || obstaclesOf(quest, stuck)) continue;
    stuck.delete(quest.name);
    for (const asker of askers.get(quest) ?? []) due.add(asker);
  }
  const isStuck = ({ name }: { name: string }) => stuck.has(name);
  return new Map(quests.filter(isStuck).map((quest) => [quest, obstaclesOf(quest, stuck)?.filter(isStuck) ?? []]));
}

/** Returns undefined if the quest can start and finish although the quests in `stuck` never do. */
function obstaclesOf({ when, needs, routes }: QuestWaits, stuck: StuckQuests): readonly QuestNeed[] | undefined {
  return canEvaluateTo(when, true, stuck) ? routes && obstaclesOn(routes, stuck) : needs;
}
