// Runs the checks that need only one quest, and collects the facts that the checks of the whole quest graph need.
import { note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { ScriptContext } from "../check/context.js";
import { descriptionOf, type QuestNode } from "../syntax/tree.js";
import { needsIn, staticConditionOf } from "./conditions.js";
import { FlowGraph } from "./flow.js";
import { findOpenPairs } from "./pairs.js";
import type { QuestFacts } from "./quest-graph.js";
import { routesOf } from "./routes.js";
import { ScriptUnit, type UnitQueries } from "./unit.js";

/** A diagnostic shows this many steps from each end of a long path. */
const STEPS_AT_EACH_END = 5;

/** Checks a file's quests. Unless the file `isFullyChecked`, its paths are not known, and nothing is said of them. */
export function checkQuests(quests: readonly ScriptContext[], isFullyChecked: boolean): QuestFacts[] {
  const seen = new Map<string, QuestNode>();
  return quests.map((script) => {
    const { file } = script;
    const quest = script.quest as QuestNode;
    const { text: name, start, end } = quest.name;
    if (seen.has(name) || script.ask("quest", name) !== file.source.file) {
      const other = { message: "the other is here", ...script.symbols.quests.get(name) };
      script.error("duplicate-name", quest.name, `two quests are called ${quote(name)}`, other);
    }
    seen.set(name, quest);
    const unit = new ScriptUnit(file, quest, queriesOf(script));
    const { condition } = unit.when ?? {};
    const flow = isFullyChecked ? new FlowGraph(unit) : undefined;
    return {
      ...{ name, start, end, isOff: quest.isOff, description: descriptionOf(file, quest) },
      line: script.line(quest),
      lastLine: script.line({ start: quest.end, end: quest.end }),
      needs: condition ? needsIn(unit, condition) : [],
      when: condition ? (isFullyChecked ? staticConditionOf(unit, condition) : null) : true,
      canFinish: !flow || checkPaths(script, flow),
      routes: flow && routesOf(flow),
    };
  });
}

function queriesOf(script: ScriptContext): UnitQueries {
  return {
    binding: (name) => script.ask("binding", name),
    function: (name) => script.ask("function", name),
    isType: (name) => script.ask("isType", name),
    isSent: (name) => script.ask("isSent", name),
    sentDuring: (name) => script.ask("sentDuring", name),
  };
}

/**
 * Reports states that are never entered, a quest that never finishes, and open pairs. Returns whether the quest can
 * finish.
 */
function checkPaths(script: ScriptContext, flow: FlowGraph): boolean {
  const { name } = script.quest as QuestNode;
  const { entered, canFinish } = flow.reachableStates();
  for (const state of flow.unit.states.filter((each) => !entered.has(each)))
    script.warn(
      "never-entered",
      state.name,
      `the state ${state.name.text} is never entered`,
      "no ChangeState that can run leads to it",
    );
  if (!canFinish) script.warn("never-finishes", name, `${name.text} can never finish`, "no path leads to Finish()");

  for (const closer of new Set(
    flow.points.flatMap((point) => (point.kind === "native" && point.binding.until) || []),
  )) {
    const { found, isComplete } = findOpenPairs(flow, closer);
    if (!isComplete)
      script.warn(
        "too-large",
        name,
        `${name.text} has too many paths to check them all for ${closer}`,
        "split it into several quests",
      );
    for (const { opening, path } of found) {
      const notes = path.map(({ range, text }) => note(script.range(range), `then ${text}`));
      const skipped = notes.length - 2 * STEPS_AT_EACH_END;
      if (skipped > 1) notes.splice(STEPS_AT_EACH_END, skipped, { message: `... ${skipped} more steps` });
      script.error(
        "left-open",
        opening.range,
        `${opening.binding.name} needs a later ${closer}, and on this path there is none`,
        ...notes,
      );
    }
  }
  return canFinish;
}
