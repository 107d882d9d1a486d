// The checks that need only one quest, and the facts that those of the whole story need.
import { note } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { FileContext } from "../check/context.js";
import { descriptionOf, type Expression, partsOf, type QuestNode, questNamedBy } from "../syntax/tree.js";
import { Flow } from "./flow.js";
import { findOpenPairs } from "./pairs.js";
import type { Logic, Need, QuestFacts } from "./story.js";
import { type Lookups, Unit } from "./unit.js";

const MARKS_AT_EACH_END = 5;

/** Unless the file `isWhole`, its paths are not known, and nothing is said of them. */
export function checkQuests(quests: readonly FileContext[], isWhole: boolean): QuestFacts[] {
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
    const unit = new Unit(file, quest, lookupsOf(script));
    const { condition } = unit.when ?? {};
    return {
      ...{ name, start, end, isOff: quest.isOff, description: descriptionOf(file, quest) },
      line: script.line(quest),
      lastLine: script.line({ start: quest.end, end: quest.end }),
      needs: condition ? needsIn(unit, condition) : [],
      when: condition ? (isWhole ? logicOf(unit, condition) : null) : true,
      canFinish: !isWhole || checkCourse(script, new Flow(unit)),
    };
  });
}

function lookupsOf(script: FileContext): Lookups {
  return {
    binding: (name) => script.ask("binding", name),
    function: (name) => script.ask("function", name),
    isType: (name) => script.ask("isType", name),
    isSent: (name) => script.ask("isSent", name),
    echoes: (name) => script.ask("echoes", name),
  };
}

/** Gives whether it can finish. */
function checkCourse(script: FileContext, flow: Flow): boolean {
  const { name } = script.quest as QuestNode;
  const { entered, canFinish } = flow.course();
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
    const { found, isWhole } = findOpenPairs(flow, closer);
    if (!isWhole)
      script.warn(
        "too-large",
        name,
        `${name.text} has too many paths to check them all for ${closer}`,
        "split it into several quests",
      );
    for (const { opening, path } of found) {
      const notes = path.map(({ at, text }) => note(script.range(at), `then ${text}`));
      const skipped = notes.length - 2 * MARKS_AT_EACH_END;
      if (skipped > 1) notes.splice(MARKS_AT_EACH_END, skipped, { message: `... ${skipped} more steps` });
      script.error(
        "left-open",
        opening.at,
        `${opening.binding.name} needs a later ${closer}, and on this path there is none`,
        ...notes,
      );
    }
  }
  return canFinish;
}

/** With a list of its own, since a long chain of `&&` is as deep as it is long. */
function needsIn(unit: Unit, condition: Expression): Need[] {
  const needs: Need[] = [];
  const isIn = new Map<Expression, boolean>([[condition, true]]);
  for (const [node, isPlain] of isIn) {
    const name = unit.isBuiltIn(node, "Finished") ? questNamedBy(node) : undefined;
    if (name) needs.push({ name: name.text, start: name.start, end: name.end, isPlain });
    for (const part of partsOf(node)) isIn.set(part, isPlain && node.kind === "binary" && node.operator.text === "&&");
  }
  return needs.sort((a, b) => a.start - b.start);
}

function logicOf(unit: Unit, node: Expression): Logic {
  const inner = () => partsOf(node).map((part) => logicOf(unit, part));
  if (node.kind === "literal") return !!node.value;
  if (node.kind === "group") return logicOf(unit, node.inner);
  if (node.kind === "unary" && node.operator.text === "!") return { not: logicOf(unit, node.operand) };
  if (node.kind === "binary" && node.operator.text === "&&") return { all: inner() };
  if (node.kind === "binary" && node.operator.text === "||") return { any: inner() };
  return (unit.isBuiltIn(node, "Finished") && questNamedBy(node)?.text) || null;
}
