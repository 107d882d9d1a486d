// Checking a story of 2,000 quests against one of 200.
import { join } from "node:path";
import { BAKE, race, row, run } from "./measure.js";
import { writeFiles } from "./records.js";

const HOST = `Native Function HideUi() Until ShowUi
Native Function ShowUi()
Native Function Say(String text) Waits
Native Function Lucky(): Bool
Event OnSkip()`;

/** It waits for two earlier ones, and has a scene that can be skipped. */
function questOf(index) {
  const needs = [index - 1, Math.floor(index / 2)].filter((other) => other >= 0 && other < index);
  return `Quest Q${index} {
  ${needs.length > 0 ? `When ${needs.map((other) => `Finished(Q${other})`).join(" && ")}` : ""}
  Number tries
  Function Talk() { while (tries < 3) { Say("Line ${index}") tries += 1 } }
  State Before { OnUpdate() { if (Lucky()) { ChangeState(Scene) } } }
  State Scene {
    OnEnter() { HideUi() Talk() Wait(1) ChangeState(After) }
    OnExit() { ShowUi() }
    Function OnSkip() { ChangeState(After) }
  }
  State After { OnEnter() { Finish() } }
}`;
}

export async function quests(scratch) {
  const contenders = [2000, 200, 0].map((count) => {
    const folder = join(scratch, String(count));
    const files = Array.from({ length: count }, (_, i) => [`s/sector${Math.floor(i / 20)}/q${i}.zephyr`, questOf(i)]);
    writeFiles(folder, [["bake.json", { scripts: { sources: ["s/**/*.zephyr"] } }], ["s/host.zephyr", HOST], ...files]);
    return [count, { work: () => run(folder, process.execPath, BAKE, "check", "--strict") }];
  });
  const { 2000: many, 200: few, 0: none } = await race(Object.fromEntries(contenders));
  row("Checking 2,000 quests", many, "200 quests", few, 12);
  row("The same, less the time of no quest", many - none, "200 quests", few - none, 12);
}
