// A quest's routes are the ways from its start to `Finish()`, with the conditions that lie on them. They are plain data
// and are cached with the quest's facts, so that deadlocks between files are found without parsing the files again.
// They include every way that might be taken, since a deadlock is an error and must never be reported wrongly.
import type { FunctionNode, StateNode } from "../syntax/tree.js";
import {
  canEvaluateTo,
  needsIn,
  type QuestNeed,
  type StaticCondition,
  type StuckQuests,
  staticConditionOf,
} from "./conditions.js";
import type { FlowGraph, FlowPoint } from "./flow.js";

/** A step of the routes. Steps name each other by index. */
export interface RouteStep {
  readonly next: number[];
  /** What must hold for the step to be taken, and the quests that this condition names. */
  readonly gate?: { readonly condition: StaticCondition; readonly needs: readonly QuestNeed[] } | undefined;
  /** For a call, the step at which the callee returns. The call is passed only if that step can be taken too. */
  readonly calleeEnd?: number | undefined;
}

const START = 0;
const FINISH = 1;

/** Returns undefined if none of the quest's functions tests `Finished`, which is true of most quests. */
export function routesOf(flow: FlowGraph): RouteStep[] | undefined {
  const { unit, points } = flow;
  if (!points.some(({ test }) => test && needsIn(unit, test.condition, test.state).length > 0)) return undefined;
  const levels = [undefined, ...unit.states];
  // A state's step is its entry, and a function's step is its return. The top level is entered at the start.
  const indices = new Map<FlowPoint | StateNode | FunctionNode | "finish" | undefined, number>([
    [undefined, START],
    ["finish", FINISH],
  ]);
  const steps: RouteStep[] = [{ next: [] }, { next: [] }];
  const indexOf = (key: Parameters<typeof indices.get>[0]): number => {
    if (!indices.has(key)) indices.set(key, steps.push({ next: [] }) - 1);
    return indices.get(key) as number;
  };
  const stepAt = (point: FlowPoint, owner: FunctionNode | undefined): RouteStep => {
    const next = point.next.map(indexOf);
    if (point.kind === "finish") next.push(FINISH);
    if (point.kind === "change") next.push(indexOf(point.state));
    if (owner && (point.kind === "change" || point.kind === "end")) next.push(indexOf(owner));
    const callee = point.kind === "call" ? flow.findFunction(point.name, undefined, point.callerState) : undefined;
    // If several levels declare the name, the callee depends on the state, so the call is assumed to return.
    const isOnly = callee && levels.filter((each) => unit.functionsOf(each).has(callee.name.text)).length === 1;
    return { next, gate: gateAt(flow, point), calleeEnd: isOnly ? indexOf(callee) : undefined };
  };
  for (const level of levels) {
    // Any function may start once its level is entered, even a helper, since the game can send it by name.
    for (const owner of [undefined, ...unit.functionsOf(level).values()]) {
      const start = flow.startOf(owner ?? level);
      const entry = steps[indexOf(level)] as RouteStep;
      entry.next.push(indexOf(start));
      const own = new Set([start]);
      for (const point of own) {
        steps[indexOf(point)] = stepAt(point, owner);
        for (const next of point.next) own.add(next);
      }
    }
  }
  if (unit.states[0]) steps[START]?.next.push(indexOf(unit.states[0]));
  return steps;
}

function gateAt({ unit }: FlowGraph, point: FlowPoint): RouteStep["gate"] {
  if (!point.test) return undefined;
  const condition = staticConditionOf(unit, point.test.condition, point.test.state);
  return {
    condition: point.kind === "choice" && !point.holds ? { not: condition } : condition,
    needs: needsIn(unit, point.test.condition, point.test.state),
  };
}

/**
 * Returns undefined if a route leads to `Finish()` although the quests in `stuck` never finish. Otherwise it returns
 * what the shut gates ask about. A gate counts only if it stands in the way, and not if a route goes round it.
 */
export function obstaclesOn(steps: readonly RouteStep[], stuck: StuckQuests): QuestNeed[] | undefined {
  const sources = steps.map((): number[] => []);
  const callers = steps.map((): number[] => []);
  for (const [i, { next, calleeEnd }] of steps.entries()) {
    for (const each of next) sources[each]?.push(i);
    if (calleeEnd !== undefined) callers[calleeEnd]?.push(i);
  }
  const [arrived, taken] = [new Set([START]), new Set([START])];
  const isShut = ({ gate }: RouteStep) => !!gate && !canEvaluateTo(gate.condition, true, stuck);
  for (const i of taken) {
    const { next } = steps[i] as RouteStep;
    for (const each of next) arrived.add(each);
    for (const each of [...next, ...(callers[i] ?? [])]) {
      const step = steps[each] as RouteStep;
      if (arrived.has(each) && !isShut(step) && taken.has(step.calleeEnd ?? START)) taken.add(each);
    }
  }
  if (taken.has(FINISH)) return undefined;

  // The search goes back from the finish, and stops where it meets the steps that were taken.
  const beyond = new Set([FINISH]);
  const obstacles: QuestNeed[] = [];
  for (const i of beyond) {
    const step = steps[i] as RouteStep;
    if (arrived.has(i) && isShut(step)) obstacles.push(...(step.gate?.needs ?? []));
    const causes = [...(arrived.has(i) ? [] : (sources[i] ?? [])), step.calleeEnd ?? START];
    for (const each of causes) if (!taken.has(each)) beyond.add(each);
  }
  return obstacles.sort((a, b) => a.start - b.start);
}
