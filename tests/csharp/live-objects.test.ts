// A C# game and a JavaScript game run the same scripts, and must show a tool the same things and give the same answers.
import { expect } from "vitest";
import { reflect } from "../../src/runtime/loader/evolution/reflection.js";
import { createWorld } from "../../src/runtime/vm/index.js";
import { testOnBoth } from "../support/csharp.js";
import { linkedInCSharp } from "../support/csharp-live.js";
import { linked, soon, watching } from "../support/live.js";
import { oneType } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";

const SCHEMA = object({
  hp: integer,
  gold: { ...integer, format: "int64" },
  name: { ...string, readOnly: true },
  tags: list(string),
  marks: { type: "object", additionalProperties: integer },
  heal: { "x-method": true, ...object({ by: { ...integer, default: 5 } }) },
});
const DOOR = `Native Vec2 position
T owner  Entity friend  List<Vec2> path = [Vec2(1, 2)]  List<List<Entity>> rows  Vec3 at  Bool isOld  String word
Function Break() { Print(path[9]) }
State Shut { Number knocks = 1  Function Knock(Number times = 1): Number { knocks += times  return knocks } }
State Open { OnEnter() { friend = parentEntity }  Function Knock(T by) { owner = by } }`;
const STORY = `Quest First { Number tries  State Going { Function Win() { Finish() } } }
Quest Second { When Finished(First)  State Idle { } }`;

const [KAY, FRONT, FIRST, QUESTS] = ["T:kay", "Entity/door:front", "Quest/First:First", "World/Story:quests"];
const edit = (id, path, op, more) => ({ id, path: path.split("/").filter(Boolean), op, ...more });
const set = (id, path, value) => edit(id, path, "set", { value });
const call = (id, path, value) => edit(id, path, "call", { value });

const TAKEN = [
  [set(KAY, "gold", 2n ** 60n + 1n), set(KAY, "marks/b", 2)],
  [edit(KAY, "tags", "insert", { index: 0, value: "\u0001new" }), set(KAY, "tags/-", "last")],
  [edit(KAY, "tags", "move", { index: 0, to: 2 }), edit(KAY, "tags/0", "unset"), edit(KAY, "marks/a", "unset")],
  "undo",
  "redo",
  [call(KAY, "heal", {})],
  [set(FRONT, "variables/path/0/x", -0), set(FRONT, "variables/owner", "orc"), set(FRONT, "properties/position/y", 4)],
  [set(FRONT, "variables/rows", [["front", null]]), set(FRONT, "variables/at", { x: 1, y: 2, z: 3 })],
  [call(FRONT, "events/Knock", { times: 2 })],
  [set(FRONT, "state", "Open")],
  [set(FIRST, "variables/tries", 3)],
  [call(FIRST, "events/Win")],
];
const REFUSED = [
  [set(KAY, "hp", 7), set(KAY, "name", "Bob")],
  [set(KAY, "hp", "many")],
  [set(KAY, "hq", 1)],
  [set(KAY, "heal", {})],
  [call(KAY, "hp", {})],
  [call(KAY, "heal", {}), set(KAY, "hp", 1)],
  [edit(KAY, "tags", "remove", { index: 9 })],
  [{ op: "delete", id: KAY }],
  [set("T:nobody", "hp", 1)],
  [set(FRONT, "variables/friend", "nobody")],
  [set(FRONT, "variables/owner", "ork")],
  [set(FRONT, "state", "Ajar")],
  [edit(FRONT, "variables/word", "unset")],
  [set(FRONT, "variables", {})],
  [set(FIRST, "state", "Going")],
  [set(QUESTS, "First", {})],
  [call(QUESTS, "restart", { quest: "Frist" })],
  [call(FRONT, "events/Break")],
  [call(FRONT, "events/Knock")],
];

testOnBoth("objects, entities and quests are shown, set and called as in JavaScript", async (platform) => {
  const project = oneType(SCHEMA, { "orc.ini": "hp = 1" }).write({ "door.zephyr": DOOR, "story.zephyr": STORY });
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), scripts: { sources: ["*.zephyr"] } } });
  const watch = await watching(project);
  const knight = { hp: 3, name: "Kay", tags: ["old"], marks: { a: 1 } };

  const { content, link } = await linked(project, watch.addresses.live);
  const position = { get: ({ data }) => data ?? { x: 0, y: 0 }, set: ({ data }, to) => Object.assign(data, to) };
  const world = createWorld(content, { host: { position }, onError() {} });
  world.spawn("door", { id: "front", data: { x: 0, y: 0 } });
  world.update(1);
  const own = { ...structuredClone(knight), heal: ({ by }) => (own.hp += by) };
  link.expose("T", "kay", own);

  const { ask, until } = await linkedInCSharp(platform, project);
  for (const step of [["world"], ["spawn", "door", "front"], ["update", 0], ["expose", "kay", knight]])
    await ask(...step);
  await until({ isConnected: true });
  const games = watch.games.connected.map(({ objects }) => objects);
  const same = async (use) => {
    const [inJavaScript, inCSharp] = await Promise.all(games.map(use));
    expect(inCSharp).toEqual(inJavaScript);
    return inCSharp;
  };
  const shown = async (game) => {
    const { ids, model } = await game.index();
    return { ids, types: reflect(model), states: await game.read([...ids, "T:nobody"]) };
  };
  expect((await same(shown)).ids).toEqual([KAY, FRONT, FIRST, QUESTS]);
  for (const step of [...TAKEN, ...REFUSED, [call(QUESTS, "restart", { quest: "First" })]]) {
    const { ok, reason } = await same((game) => (Array.isArray(step) ? game.apply(step) : game[step]()));
    expect([step, ok], reason).toEqual([step, !REFUSED.includes(step)]);
    await same(shown);
  }

  const [, game] = games;
  expect(await game.apply([set(KAY, "hp", 13)])).toEqual({ ok: false, reason: "unlucky" });
  let changes = 0;
  game.subscribe(() => changes++);
  await ask("hide");
  await soon(() => changes).toBeGreaterThan(0);
  expect((await game.index()).ids).toEqual([FRONT, QUESTS]);
});
