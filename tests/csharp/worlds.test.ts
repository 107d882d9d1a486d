// What a game does with a world gives the same in C# as in JavaScript.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { Maths } from "../../src/runtime/format/bytecode/opcodes.js";
import { applyMaths } from "../../src/runtime/vm/maths.js";
import { ask, cli, testOnBoth } from "../support/csharp.js";
import { askRunning } from "../support/csharp-driver.js";
import { seeded } from "../support/random-types.js";
import { withScripts } from "../support/scripts.js";
import { testWith } from "../support/tools.js";
import { GERMAN, poText, translatedGame } from "../support/translated.js";
import {
  buildIn,
  expectAlike,
  expectEqualLogs,
  logged,
  once,
  packed,
  planOf,
  updates,
} from "../support/world-plans.js";

const fixture = (path) => join(import.meta.dirname, "../fixtures", path);
const read = (path) => readFileSync(fixture(path), "utf8");
const spawn = (script, id = script, variables = {}) => ["spawn", script, id, variables];

const GAME = {
  game: `Native Function Hide() Until Show
    Native Function Show()
    Native Function Lock(String gate) Until Unlock
    Native Function Unlock(String gate, Number seconds = 2)
    Native Function Ask(Number answer): Number Waits`,
  guard: `Number speed = 1  Number luck = Random()  String name = "guard"  Vec2 home  Entity friend  List<Vec3> route
    Function Sum(Number a, Number b = 10, List<Number> more): Number { return a + b + more.count }
    Function Fail() { Hide() Lock("east") Print(1 / (speed - speed)) }
    Function Greet() { Print(friend.name) }
    Function Chat() { Print(Ask(4)) }
    State Post { Number patience = speed + 1  OnEnter() { Lock("west") Print(Ask(3)) Wait(5) Unlock("west") } }`,
  "town/story": `/// Find it.
    Quest Search { Number clues = 2
      /// Look.
      State Look { OnEnter() { Hide() Wait(2) Show() Finish() } } }
    Quest After { When Finished(Search) State Go { Function Done() { Finish() } } }
    Quest Broken { When 1 / Abs(0) > 0 State S { OnEnter() { Finish() } } }
    Off Quest Never { State S { OnEnter() { Finish() } } }`,
  spinner: "Function Spin() { while (true) { } }  Function Echo() { Broadcast(Echo()) }",
  hoarder: `String text = "0123456789"  List<String> kept
    State S { OnUpdate() { text += text  kept.Add(text)  parentEntity.Nap(kept) } }
    Function Nap(List<String> held) { Wait(9) Print(held.count) }`,
};

const builds = once(async () => {
  const guard = GAME.guard
    .replace("speed = 1", "speed = 4")
    .replace("Random()", "Random(2, 3)")
    .replace('String name = "guard"', "Number name")
    .replace("Print(Ask(4))", "Print(Ask(5))");
  const { game, spinner } = GAME;
  const moved = { game, guard: GAME.guard.replace("State Post", "State Watch"), spinner };
  const sources = [GAME, { ...GAME, guard }, moved, { game }];
  return Promise.all(sources.map((scripts) => packed(withScripts(scripts))));
});

testOnBoth("events, variables and the game's own mistakes", async (platform) => {
  const [build] = await builds();
  const many = { speed: 2, luck: 3, name: "n", home: [1, 2], route: [[1, 2, 3]], friend: "later" };
  const steps = [
    ...[["open", build], spawn("guard", "a", many), spawn("guard", "a"), spawn("guard", "b", { sped: 1 })],
    ...Object.keys(many).map((name) => ["get", "a", name]),
    ...[{ a: 1 }, { a: 1, b: 2, more: [1, 2] }, { a: "one" }, { more: [true] }].map((args) => [
      "send",
      "a",
      "Sum",
      args,
    ]),
    ...[["set", "a", "home", [1]], ["set", "a", "speed", 7], ["send", "a", "OnEnter", {}], ["restore"]],
    ...[spawn("guard", "c", { friend: "later" }), ["send", "c", "Greet", {}], spawn("guard", "later")],
    ...Array.from({ length: 14 }, (_, i) => spawn("guard", `g${i}`)),
    ...[["send", "a", "Greet", {}], ["update"], ["destroy", "later"], ["broadcast", "Fail", {}], ["save"]],
    ...[["restore"], ["update"], spawn("gaurd")],
  ];
  const [log] = await expectAlike(platform, [planOf(steps)]);
  expect(logged(log, "result").slice(0, 2)).toEqual([11, 5]);
  expect(logged(log, "thrown")).toHaveLength(5);
  expect(logged(log, "error").join()).toContain("(and 4 more at this line)");
  expect(logged(log, "refused")[0]).toContain('nearest: "guard"');
});

testOnBoth("reloads and restores keep the same handlers, tasks, pairs and quests", async (platform) => {
  const [first, ...others] = await builds();
  const before = [["open", first], spawn("guard", "a"), spawn("guard", "b", { speed: 1, friend: "a" }), ["update"]];
  const waiting = [...before, ["send", "a", "Chat", {}], ["quests"]];
  const after = [["save"], ...updates(3), ["quests"], ["save"]];
  const story = [...before, ...updates(3), ["restart", "Search"], ["update"], ["restart", "Search"], ...updates(4)];
  const reloads = [first, ...others].flatMap((next) =>
    [false, true].map((isLive) => [...waiting, ["reload", next, isLive], ...after]),
  );
  const unloading = [...story, ["reload", others[2], false], ["restore"], ["reload", first, false], ...after];
  const logs = await expectAlike(
    platform,
    [unloading, ...reloads].map((steps) => planOf(steps)),
  );
  const [saved] = logged(logs[1], "saved");
  const restores = [first, ...others].map((next) => planOf([["open", next, saved], ...after]));
  const text = JSON.stringify([logs, await expectAlike(platform, restores)]);
  const seen = ["cancelled", "Unlock", "is now a Number", "the state Post is gone", "keeps its value", "finished"];
  expect(seen.filter((words) => !text.includes(words))).toEqual([]);
});

testOnBoth("the limits of a whole world stop the same entities", async (platform) => {
  const [build] = await builds();
  const some = (script) => Array.from({ length: 6 }, (_, i) => spawn(script, `e${i}`));
  const spinning = [["open", build], ...some("spinner"), ["send", "e0", "Spin", {}], ["save"], ["restore"]];
  const hoarding = [["open", build], ...some("hoarder").flatMap((step) => [step, ["update"]]), ...updates(8)];
  const logs = await expectAlike(platform, [
    planOf([...spinning, ["broadcast", "Spin", {}], ["save"]], { limits: { steps: 9000, worldSteps: 40_000 } }),
    planOf([...hoarding, ["save"]], { limits: { worldMemory: 90_000 } }),
  ]);
  expect(JSON.stringify(logs)).toMatch(/runawaySteps.*the entities of spinner together.*this one holds the most/);
});

// Mono on Linux does not tell how much of the stack is left, and throws an exception of its own at an overflow.
testWith(["dotnet"], "handlers that fill a small stack stop their entity, and not the process", async () => {
  const [build] = await builds();
  const plan = planOf([["open", build], spawn("spinner"), ["send", "spinner", "Echo", {}]]);
  const [log] = await askRunning("dotnet", "WorldsOnSmallStack", [plan]);
  expect(logged(log, "error").at(-1)).toContain("the thread's stack is full");
});

testOnBoth("the saved worlds of formats 1 and 2 open", async (platform) => {
  const scene = await packed(withScripts({ scene: read("world-2/scene.zephyr") }));
  const [log] = await expectAlike(platform, [planOf([["open", scene, read("world-2/world.json")], ...updates(2)])]);
  expect(log.map(([native]) => native)).toEqual(["Unlock", "Show"]);
  const request = { ...buildIn(fixture("format-1/baked")), saved: read("format-1/world.json") };
  expect(await askRunning(platform, "FirstWorld", [request])).toEqual([["answered 4", "10 98 0", "gate [(1, 2)] 3"]]);
});

testOnBoth("scripts and quests follow a change of language, and `run` takes one", async (platform) => {
  const project = translatedGame({
    "s/main.zephyr": `Unit held = Unit("fox")
      State S { OnUpdate() { Print(Text("Hello, {who}!", who: held.name) + held.cries[0].text) } }
      /// Den
      Quest Hunt { State Seek {
        OnUpdate() { Print(Text("Hello, {who}!", who: 1234.5)) if (deltaTime > 1) { Finish() } } } }`,
    "locale/de.po": poText(...GERMAN),
  });
  const shown = [["update"], ["quests"], ["get", "main", "held"], ["save"]];
  const steps = [["open", await packed(project)], spawn("main"), ...shown, ["language", "de"], ...shown];
  const [log] = await expectAlike(platform, [planOf(steps)]);
  expect(logged(log, "print")).toContain("Hallo, Fuchs!Wau");
  expect(logged(log, "Hunt")).toContain("Bau");
  const words = ["run", project.path("build"), "main", "--language", "de"];
  const [{ stdout }] = await askRunning(platform, "Commands", [words]);
  expect(stdout).toContain("Hallo, Fuchs!Wau");
});

const ranByBake = once(async () => {
  const project = withScripts({
    main: `Native Function Move(Vec2 to, List<String> tags, Entity who): Number Waits
      Native Bool isLit
      State S { OnUpdate() { Print(Random() + deltaTime + Move(Vec2(1, .5), ["a\\"b"], parentEntity))
        parentEntity.isLit = !parentEntity.isLit  Spawn("bad") } }`,
    bad: "State S { OnEnter() { Print(Sqrt(-1)) } }",
  });
  const words = ["main", "main", "--ticks", "2", "--dt", "1/8", "--seed", "0.5"];
  const { status, stdout, stderr } = project.bake("run", ...words);
  return { words, files: project.snapshot(), expected: { status, stdout, stderr } };
});

testOnBoth("`run` prints and exits as `bake run` does", async (platform) => {
  const { words, files, expected } = await ranByBake();
  const bytes = Object.entries(files).map(([file, text]) => [`build/${file}`, Buffer.from(text, "latin1")]);
  const build = withScripts({}, Object.fromEntries(bytes)).path("build");
  const run = await cli(platform, "run", build, ...words);
  expect([run, run.status]).toEqual([expected, 1]);
  const others = [
    ["mian", 2, 'no script is called "mian"'],
    ["main --ticks 1.5", 2, "It must be a whole number"],
    ["main --seed -1", 2, "It must be a number from 0"],
    ["main --dt 1/1e3", 2, "It must be a number from 0"],
    ["main -x", 2, "unknown option '-x'"],
    ["--ticks 0 -- main", 0, ""],
    ["--ticks 4/2", 0, "no script was named"],
    ["--help", 0, "usage:"],
  ];
  const calls = others.map(([line]) => ["run", build, ...line.split(" ")]);
  const results = await askRunning(platform, "Commands", calls);
  expect(results.map(({ status, stdout, stderr }) => [status, stdout + stderr])).toEqual(
    others.map(([, status, text]) => [status, expect.stringContaining(text)]),
  );
});

testOnBoth("every maths function gives the same bits", async (platform) => {
  const special = [
    0,
    -0,
    0.5,
    -0.5,
    0.49999999999999994,
    1,
    -1,
    2.5,
    1e6,
    709.9,
    -745,
    5e-324,
    Infinity,
    -Infinity,
    NaN,
  ];
  const number = fc.oneof(
    fc.double(),
    fc.integer().map((n) => n / 2 ** 27),
    fc.integer().map((n) => n / 2 ** 31),
  );
  const pairs = [
    ...special.flatMap((x) => special.map((y) => [x, y])),
    ...fc.sample(fc.tuple(number, number), seeded(200)),
  ];
  const bytesOf = (numbers) => Buffer.from(Float64Array.from(numbers).buffer).toString("base64");
  const requests = Object.values(Maths).flatMap((which) =>
    Maths[which] >= 0 ? [[Maths[which], bytesOf(pairs.flat())]] : [],
  );
  const results = await askRunning(platform, "MathsBits", requests);
  for (const [i, [which]] of requests.entries()) {
    const expected = pairs.map((pair) => {
      const numbers = Float64Array.from(pair);
      try {
        applyMaths(which, numbers, 0, 0, 1);
        return numbers[0];
      } catch {
        return NaN;
      }
    });
    const actual = new Float64Array(Uint8Array.from(Buffer.from(results[i], "base64")).buffer);
    expectEqualLogs([...actual], expected, Maths[which]);
  }
  expect(requests).toHaveLength(18);
});

testOnBoth("a steady update allocates nothing, and neither does an event", async (platform) => {
  const busy = `Native Function Report(Vec2 at, String why, Entity who): Number
    Native Number health
    Vec2 at  List<Number> recent = [0, 0]  List<Number> gains = [1, -2]
    Number hits  Entity other = parentEntity
    Function OnHit(Number damage, Vec2 from): Number { hits += damage  at = from  return hits }
    Function Nap(Number seconds) { Wait(seconds) }
    State Walk { String why = "walking"  List<Number> none
      OnEnter() { parentEntity.Nap(1)  WaitUntil(false, 2)  ChangeState(Rest) }
      OnUpdate() {
        at += Normalize(Vec2(Sin(hits), Random())) * Report(at, why, other)
        for (Number each in gains) { other.health += each % 3 + other.hits * 0 }
        recent[1] = at.x  recent.Add(1)  recent.RemoveAt(2)
      } }
    State Rest { OnEnter() { Wait(9) }
      OnUpdate() { Nap(1)  other.OnHit(1, at)  if (why() == "") { ChangeState(Walk) } } }
    Function why(): String { return "" }
    Quest Never { When Random() > 1 State S { OnEnter() { Finish() } } }`;
  const [{ bytes, reports }] = await ask(platform, "SteadyUpdates", [await packed(withScripts({ busy }))]);
  expect(bytes).toBe(0);
  expect(reports).toBeGreaterThan(200);
});

testOnBoth("a game's typed values, assets and tasks reach scripts", async (platform) => {
  const schema = { properties: { name: { type: "string" }, script: { type: "string", "x-ref": "Script" } } };
  schema.properties.variables = { type: "object", "x-variables-of": "script" };
  const variables = { a: 1, b: 2, c: 3, d: 4, home: { x: 5, y: 6 }, route: [[7, 8]], boss: "rat" };
  const main = `Native Function Fetch(Number n): Enemy Waits
    Number a  Number b  Number c  Number d  Vec2 home  List<Vec2> route  Enemy boss
    Function Go() { Number n = 1  Enemy got = Fetch(n: n)  Print(got.name + n + home + route + boss + d) }`;
  const files = { "enemy.json": schema, "e/rat.json": { name: "Rat", script: "main", variables } };
  const project = withScripts({ main }, files, { Enemy: { schema: "enemy.json", sources: ["e/*.json"] } });
  expect(await askRunning(platform, "GameCalls", [await packed(project)])).toEqual([
    [
      "the host lacks these natives: Fetch",
      "Update cannot be called while scripts are running",
      "Rat2(5, 6)[(7, 8)]rat4",
      "rat Rat",
      "s/main.zephyr:3: the native Fetch failed: offline (TimeoutException)",
      "expected a String, not 1",
      "Steps: 0 is not a limit",
    ],
  ]);
});
