// These tests change scripts, and send tools' commands, while a linked game runs them.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { restartQuestCommand } from "../../src/tree/quest-progress.js";
import { linked, soon, toolFor, watching } from "../support/live.js";
import { BAKE } from "../support/project.js";
import { integer, object } from "../support/schemas.js";
import { recording, scriptFiles, throughJson, withScripts } from "../support/scripts.js";

async function started(scripts, host = {}) {
  const files = { "w.json": object({ damage: integer }), "w/axe.ini": "damage = 1", "w/bow.ini": "damage = 4" };
  const project = withScripts(scripts, files, { Weapon: { schema: "w.json", sources: ["w/*"] } });
  const watch = await watching(project);
  const { content, next } = await linked(project, watch.addresses.live);
  const save = (changed) => project.write(scriptFiles(changed)) && next();
  return { project, watch, content, next, save, ...recording(content, { host }) };
}

const valuesOf = (entity, names) => names.split(" ").map((name) => entity.get(name));

test("a variable that has its old initial value follows the new one, but not in a restore", async () => {
  const a = (
    n,
  ) => `Number speed = ${n}  Number twice = Double(speed)  Number used = ${n}  Bool isOn ${n > 1 ? "= true" : ""}
    List<List<Number>> grid = [[${n}], [0]]  Vec2 at = Vec2(${n}, 0)  Weapon arm = Weapon("${n > 1 ? "bow" : "axe"}")
    ${n > 1 ? "Number added = speed * 10" : ""}
    Function Double(Number x): Number { return x * 2 }
    Function Grow() { grid[0].Add(7) }
    State S { Number left = speed + ${n}  Number spent = ${n}  OnEnter() { used += 10  spent += 10 }
      Function Tell() { Print([left, spent]) } }
    Quest Q { String word = "w${n}"  State S { Function End() { Finish() } } }`;
  const { world, content, tick, save, watch } = await started({ a: a(1) });
  const [plain, twin, set] = [1, 2, 3].map(() => world.spawn("a"));
  const given = world.spawn("a", { variables: { speed: 1 } });
  set.set("speed", 1);
  tick();
  const saved = throughJson(world.save());

  await save({ a: a(2) });
  const [grid, at] = [[[2], [0]], { x: 2, y: 0 }];
  expect(valuesOf(plain, "speed twice used isOn grid at added")).toEqual([2, 4, 11, true, grid, at, 20]);
  expect([plain.get("arm").damage, world.quest("Q").get("word")]).toEqual([4, "w2"]);
  expect([given.get("speed"), set.get("speed")]).toEqual([1, 1]);
  for (const each of [plain, given]) each.send("Tell");
  expect(tick()).toEqual(["[4, 11]", "[3, 11]"]);

  plain.send("Grow");
  expect(twin.get("grid")).toEqual(grid);
  await save({ a: a(3) });
  expect([plain.get("speed"), plain.get("grid")[0], twin.get("grid")[0]]).toEqual([3, [2, 7], [3]]);
  expect([world.lost, watch.news.filter((line) => line.includes("variable"))]).toEqual([[], []]);
  expect(recording(content, { saved }).world.entity(plain.id).get("speed")).toBe(1);
});

test("an initial value follows the asset that it reads, and one with effects is never run again", async () => {
  const a = (n) => `Native Function Roll(): Number
    Number power = Weapon("axe").damage  Number count  Entity friend
    Number rolled = Roll() + ${n}  Number derived = rolled  Number counted = Count(${n})  Number luck = Random()
    Number broken = 1 / ${2 - n}
    Function Count(Number by): Number { count += by  return by }`;
  let rolls = 0;
  const { project, world, content, next, save, watch, errors } = await started({ a: a(1) }, { Roll: () => ++rolls });
  const entity = world.spawn("a", { variables: { friend: "later" } });
  // A restored world does not know which variables the game supplied.
  const restored = recording(content, { saved: throughJson(world.save()), host: { Roll: () => ++rolls } });
  const copy = restored.world.entity(entity.id);
  const random = world.save().world.random;

  project.write({ "w/axe.ini": "damage = 9" });
  await next();
  await save({ a: a(2) });
  expect(valuesOf(copy, "power count rolled derived counted broken")).toEqual([9, 1, 2, 2, 1, 1]);
  expect([rolls, restored.world.save().world.random, errors, restored.errors]).toEqual([1, random, [], []]);
  expect(restored.world.spawn("a", { id: "later" })).toBe(copy.get("friend"));
  await soon(() => watch.news.flatMap((line) => /a: the variable (\w+) keeps its value/.exec(line)?.[1] ?? [])).toEqual(
    ["rolled", "counted", "broken"],
  );
});

test("a replaced world's events run the new scripts, and do not make it follow later builds", async () => {
  const a = (n) =>
    `Function Greet() { Print(${n}) } Bool added${n} = Note() Function Note(): Bool { Print("new") return true }`;
  const { world, content, printed, save } = await started({ a: a(1) });
  const entity = world.spawn("a");
  recording(content);
  await save({ a: a(2) });
  entity.send("Greet");
  expect(printed.splice(0)).toEqual(["new", "new", "2"]);
  await save({ a: a(3) });
  expect(printed).toEqual([]);
  world.broadcast("Greet");
  expect(printed).toEqual(["new", "3"]);
});

const STORY = `Native Function Hide() Until Show  Native Function Show()
Quest First {
  Number visits
  State Scene { OnEnter() { visits += 1  Hide()  Wait(3)  Show()  ChangeState(After) }  OnExit() { Print("exit") } }
  State After { OnEnter() { Print("after") }  Function End() { Finish() } }
}
Quest Second { When Finished(First)  State S { OnEnter() { Print("second") Finish() } } }
Off Quest Unused { State S { OnEnter() { Finish() } } }`;

async function story() {
  const host = { Hide: () => run.printed.push("hide"), Show: () => run.printed.push("show") };
  const run = await started({ story: STORY }, host);
  const tool = await toolFor(run.project);
  const statuses = () => run.world.quests().map(({ status }) => status);
  return { ...run, tool, statuses, restart: (name) => tool.apply([restartQuestCommand(name)]) };
}

test("a restarted quest closes its pairs and waits for its When, and other quests keep their progress", async () => {
  const { project, world, tick, restart, statuses, tool } = await story();
  expect(tick()).toEqual(["hide"]);
  expect([await restart("First"), await restart("First"), tick(0)]).toEqual([{ ok: true }, { ok: true }, ["show"]]);
  expect([tick(4), world.quest("First").get("visits")]).toEqual([["hide", "show", "exit", "after"], 1]);
  world.quest("First").send("End");
  expect(tick()).toEqual(["second"]);

  const words = [BAKE, "live", "quests", "/restart", "--call", '{"quest": "First"}'];
  await promisify(execFile)(process.execPath, words, { cwd: project.dir });
  expect([tick(), statuses()]).toEqual([["hide"], ["active", "finished", "off"]]);
  await restart("Second");
  await restart("Unused");
  expect([tick(3), statuses()]).toEqual([
    ["show", "exit", "after"],
    ["active", "waiting", "off"],
  ]);
  world.quest("First").send("End");
  expect(tick()).toEqual(["second"]);

  const refusal = async (...commands) => (await tool.apply(commands)).reason;
  const command = restartQuestCommand("First");
  expect(await refusal(command, restartQuestCommand("Secnod"))).toMatch(/no quest is called "Secnod".*Second/);
  expect(await refusal({ ...command, value: {} })).toMatch(/takes a quest's name/);
  expect(await refusal({ ...command, path: ["First"] })).toMatch(/First is no method/);
  expect(statuses()).toEqual(["finished", "finished", "off"]);
});

test("a state that a tool sets closes the pairs of the one that it ends, before the new one is entered", async () => {
  const { tick, tool } = await story();
  tick();
  await tool.apply([{ op: "set", id: "Quest/First:First", path: ["state"], value: "After" }]);
  expect(tick(4)).toEqual(["exit", "show", "after"]);
});
