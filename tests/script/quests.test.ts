// Tests the check of `Until` on every kind of path, the checks of the quest graph, and quests as a game sees them.
import { expect, test } from "vitest";
import { loadContent } from "../../src/runtime/loader/node.js";
import { compileAlone, recording, scriptFiles, throughJson, withScripts } from "../support/scripts.js";

const HOST = "Native Function Hide() Until Show Native Function Show() Native Function Lucky(): Bool Event OnSkip()";
const enter = (body, more = "") => `State A { OnEnter() { ${body} } ${more} }`;

/**
 * Compiles a quest with these members, and returns each path that leaves a pair open, as its steps joined by commas.
 */
function pathsIn(members) {
  const { diagnostics } = compileAlone(`${HOST} Quest Q { ${members} }`);
  expect(diagnostics.filter(({ severity, code }) => severity === "error" && code !== "left-open")).toEqual([]);
  return diagnostics
    .filter(({ code }) => code === "left-open")
    .map(({ notes }) => notes.map(({ message }) => message.slice(5)).join(", "));
}

test.each([
  [enter("Hide() Off Show() Finish()"), "the quest finishes here"],
  [
    enter("Hide() if (Lucky()) { Show() } else if (Lucky()) { Show() } Finish()"),
    "this is false, this is false, the quest finishes here",
  ],
  [enter("Hide() while (Lucky()) { Show() } Finish()"), "this is false, the quest finishes here"],
  [enter("while (true) { Hide() if (Lucky()) { break } Show() } Finish()"), "this is true, the quest finishes here"],
  [
    enter("for (Number n in [1]) { Hide() if (Lucky()) { continue } Show() } Finish()"),
    "this is true, the quest finishes here",
  ],
  [
    `Function F(): Bool { Show() return true } ${enter("Hide() Print(Lucky() && F()) Finish()")}`,
    "the quest finishes here",
  ],
  [
    `Function F() { if (Lucky()) { return } Show() } ${enter("Hide() F() Finish()")}`,
    "F is called, this is true, the quest finishes here",
  ],
  [`Function F() { if (Lucky()) { F() } Hide() } ${enter("F() Finish()")}`, "the quest finishes here"],
  [`${enter("Hide() ChangeState(B)")} State B { }`, "the quest goes to B, the quest stays in B, which has no way out"],
  [enter("if (Lucky()) { Finish() } Hide()"), "the quest stays in A, which has no way out"],
  [
    enter("Hide() Wait(1) Show() Finish()", "Function OnSkip() { Finish() }"),
    "OnSkip runs during a wait, the quest finishes here",
  ],
  [
    enter("Hide() WaitUntil(Lucky()) Show()", "OnUpdate() { Finish() }"),
    "OnUpdate runs during a wait, the quest finishes here",
  ],
  [enter("Wait(1) Finish()", "Function OnSkip() { Hide() Wait(9) Show() }"), "the quest finishes here"],
  [
    `Function Timer() { Wait(1) Finish() } ${enter("parentEntity.Timer() ChangeState(B)")} State B { OnEnter() { Hide() Wait(2) Show() } }`,
    "the quest finishes here",
  ],
  [
    `Function F() { Show() } ${enter("Hide() F() Finish()", "Function F() { }")}`,
    "F is called, the quest finishes here",
  ],
  [
    `Function Go() { ChangeState(B) } ${enter("Hide() Go() Wait(1) Show()")} State B { Function OnSkip() { Finish() } }`,
    "Go is called, the quest goes to B, OnSkip runs, the quest finishes here",
  ],
])("a pair is left open in %s", (members, path) => {
  expect(pathsIn(members)).toEqual([path]);
});

test.each([
  ["Function Open() { Broadcast(OnSkip()) }", 'Find("door").Open()', 1],
  [
    "Function Open() { Creak() } Function Creak() { ChangeState(Ajar) } State Shut { } State Ajar { OnEnter() { Broadcast(OnSkip()) } }",
    'Find("door").Open()',
    1,
  ],
  [
    'Event OnKnock() Function OnKnock() { Find("b").Open() } Function Open() { Broadcast(OnSkip()) }',
    "Broadcast(OnKnock())",
    1,
  ],
  ["Function Open() { } Function Slam() { Broadcast(OnSkip()) }", 'Find("door").Open()', 0],
])("a handler runs inside a call that answers with its event: %s", (door, call, count) => {
  const quest = enter(`Hide() ${call} Show()`, "Function OnSkip() { Finish() }");
  const { diagnostics } = compileAlone(`${HOST} ${door} Quest Q { ${quest} }`);
  expect(diagnostics.map(({ code }) => code)).toEqual(Array(count).fill("left-open"));
});

test.each([
  ["Quest Find Key { State A { OnEnter() { Finish() } } }", "a name has no spaces"],
  ["Quest Q { when Lucky() State A { OnEnter() { Finish() } } }", '"when" is no keyword'],
  ["Quest Q { When Lucky() and Lucky() State A { OnEnter() { Finish() } } }", '"and" is no keyword'],
])("one mistake is one error: %s", (text, message) => {
  expect(compileAlone(`${HOST} ${text}`).diagnostics.map((each) => each.message)).toEqual([message]);
});

test.each([
  enter("Wait(1) Hide() Wait(1) Show() Wait(1) Finish()", "Function OnSkip() { Wait(1) Print(1) }"),
  enter("Hide() Hide() if (Lucky()) { Show() } else { Show() } Finish()"),
  enter("Hide() Wait(1) Finish()", "OnExit() { Show() } Function OnSkip() { Finish() }"),
  enter("Hide() Show() Wait(1) Finish()", "Function OnSkip() { Finish() }"),
  enter("Off Hide() Finish() Hide()"),
  `Function Helper() { Finish() } ${enter("Hide() Wait(1) Show() Off Helper() Finish()")}`,
  `Function Begin() { Hide() } Function End() { Finish() } ${enter("Begin() Wait(1) Show() Wait(1) End()")}`,
  `${enter("Hide() Wait(1) ChangeState(B)", "Function OnSkip() { ChangeState(B) }")} State B { OnEnter() { Show() } }`,
  `${enter("Wait(1) Hide() Show()", "Function OnSkip() { ChangeState(B) }")} State B { OnEnter() { Wait(1) Finish() } }`,
  `Function Go() { ChangeState(B) } ${enter("Hide() Go() Show()")} State B { OnEnter() { Wait(1) Finish() } }`,
])("no pair is left open in %s", (members) => {
  expect(pathsIn(members)).toEqual([]);
});

test("a chain of 20,000 quests is checked, and so is the cycle that closes it", async () => {
  const quest = (i, after) => `Quest Q${i} { When Finished(Q${after}) Function F() { Finish() } }`;
  const chain = Array.from({ length: 19_999 }, (_, i) => quest(i, i + 1)).join("\n");
  const project = withScripts({ a: `${chain}\n${quest(19_999, 0)}` });
  expect(await project.message()).toMatch(
    /^these quests wait for each other: Q0 -> Q1 -> .* -> Q11 -> \.\.\. -> Q0; Q1 waits for Q2/,
  );
});

const KEY = `/// Find it.
Quest Key { Number tries
  /// Look about
  State Look { Function Try(): Bool { tries += 1 return true } Function Found() { Finish() } } }`;
const gateAfter = (when) => `Quest Gate { When ${when} State S { OnEnter() { Print("gate") Wait(1) Finish() } } }`;

test("a game sees each quest's status, and progress outlasts saves, moves and reloads", async () => {
  const project = withScripts({ "act1/harbour/key": KEY, gate: gateAfter("Finished(Key)") });
  const spawned = [];
  const { world, tick } = recording(await project.load(), { onSpawn: ({ id }) => spawned.push(id) });
  const key = world.quest("Key");
  expect([key.status, key.send("Try"), key.get("tries")]).toEqual(["waiting", undefined, undefined]);
  tick();
  key.send("Try");
  expect({ ...key }).toMatchObject({
    sector: "act1/harbour",
    description: "Find it.",
    status: "active",
    state: "Look",
    step: "Look about",
  });
  expect([world.entities(), spawned, world.quests().map(({ name }) => name)]).toEqual([[], [], ["Gate", "Key"]]);
  expect(() => world.quest("Kye")).toThrow('nearest: "Key"');
  expect(() => world.spawn("quest:Key")).toThrow("no script is called");

  project.remove("s/act1").write(scriptFiles({ "act2/key": KEY }));
  expect([world.reload(await project.load()), key.sector, key.get("tries")]).toEqual([[], "act2", 1]);
  world.broadcast("Found");
  expect([key.status, key.get("tries"), tick(3)]).toEqual(["finished", 1, ["gate"]]);

  const whole = await project.load();
  const without = await project
    .remove("s/act2")
    .write(scriptFiles({ gate: gateAfter("true") }))
    .load();
  const saved = throughJson(recording(without, { saved: throughJson(world.save()) }).world.save());
  const later = recording(whole, { saved });
  expect([later.tick(3), later.world.quests().map(({ status }) => status), later.world.lost]).toEqual([
    [],
    ["finished", "finished"],
    [],
  ]);
});

test("a When that fails is reported once, and tested again after a reload", async () => {
  const project = withScripts({ gate: gateAfter("1 / Length(Vec2()) > 0") });
  const { world, tick, errors } = recording(await project.load());
  expect([tick(3), errors.length, world.quest("Gate").error?.line]).toEqual([[], 1, 1]);
  world.reload(await project.write(scriptFiles({ gate: gateAfter("true") })).load());
  expect([tick(), world.quest("Gate").error]).toEqual([["gate"], undefined]);
});

test("a release has quests too", async () => {
  const project = withScripts({ gate: gateAfter("true") });
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), targets: { ship: { release: true } } } });
  await project.build({ target: "ship" });
  expect(recording(await loadContent(project.path("build-ship"))).tick()).toEqual(["gate"]);
});

test("a renamed quest starts over, and so does a quest whose state is renamed, as the studio warns", async () => {
  const textOf = (quest, state) => `Quest ${quest} {
    State First { OnEnter() { Print("first") } Function Go() { ChangeState(${state}) } }
    State ${state} { Function End() { Finish() } } }`;
  const project = withScripts({ a: textOf("Old", "Second") });
  const { world, tick } = recording(await project.load());
  const printedAfter = async (text) => {
    const content = await project.write(scriptFiles({ a: text })).load();
    const restored = recording(content, { saved: throughJson(world.save()) });
    world.reload(content);
    return [tick(), restored.tick()];
  };
  tick();
  world.broadcast("Go");
  expect(await printedAfter(textOf("Old", "Renamed"))).toEqual([["first"], ["first"]]);
  for (const event of ["Go", "End"]) world.broadcast(event);
  expect(await printedAfter(`/// New words.\n${textOf("Old", "Renamed")}`)).toEqual([[], []]);
  expect(await printedAfter(textOf("New", "Renamed"))).toEqual([["first"], ["first"]]);
});
