// These tests read and change a running game's objects and entities through a tool.
import { execFile } from "node:child_process";
import { expect, test } from "vitest";
import { createWorld } from "../../src/runtime/vm/index.js";
import { Tree } from "../../src/tree/tree.js";
import { linked, soon, toolFor, watching } from "../support/live.js";
import { BAKE, oneType } from "../support/project.js";
import { integer, list, map, object, string } from "../support/schemas.js";

const SCHEMA = object({
  hp: { ...integer, minimum: 1, maximum: 99 },
  gold: { ...integer, format: "int64" },
  name: { ...string, readOnly: true },
  rival: { ...string, "x-ref": "T" },
  tags: { ...list(string), uniqueItems: true },
  marks: { type: "object", additionalProperties: integer },
  heal: { "x-method": true, ...object({ by: { ...integer, minimum: 1, default: 5 } }) },
});
const DOOR = `Native Vec2 position
T owner  Entity friend  List<Vec2> path = [Vec2(1, 2)]
State Shut { Number knocks = 1  Function Knock(Number times = 1): Number { knocks += times  return knocks } }
State Open { OnEnter() { friend = parentEntity } }`;

class Knight {
  #hp = 0;
  name = "Kay";
  secret = "unlisted";
  tags = new Set(["old"]);
  marks = new Map([["a", 1]]);
  get hp() {
    return this.#hp;
  }
  set hp(value) {
    if (value === 13) throw new Error("unlucky");
    this.#hp = value;
  }
  async heal({ by }) {
    this.#hp += by;
    return this.#hp;
  }
}

async function started() {
  const project = oneType(SCHEMA, { "orc.ini": "hp = 1" }).write({ "door.zephyr": DOOR });
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), scripts: { sources: ["*.zephyr"] } } });
  const { content, link } = await linked(project, (await watching(project)).addresses.live);
  const knight = new Knight();
  const hide = link.expose("T", "kay", knight);
  const position = { get: ({ data }) => data, set: ({ data }, to) => Object.assign(data, to) };
  const door = createWorld(content, { host: { position } }).spawn("door", { id: "front", data: { x: 0, y: 0 } });
  const tool = await toolFor(project);
  const edit = (id, path, change) => tool.apply([{ id, path, ...change }]);
  return { project, link, knight, hide, door, tool, edit };
}

test("an object is listed, read, watched, set and called by its schema alone", async () => {
  const { knight, hide, tool, edit } = await started();
  const tree = await Tree.over(tool);
  expect(tree.index.ids).toEqual(["T:kay", "Entity/door:front"]);
  const [kay] = await tree.open("T:kay");
  expect(kay.value).toEqual({ hp: 0, name: "Kay", tags: ["old"], marks: { a: 1 } });
  const { tags, marks } = knight;
  await edit("T:kay", ["gold"], { op: "set", value: 2n ** 60n });
  await edit("T:kay", ["tags"], { op: "insert", index: 0, value: "new" });
  await edit("T:kay", ["marks", "b"], { op: "set", value: 2 });
  expect([knight.gold, [...tags], marks.get("b")]).toEqual([2n ** 60n, ["new", "old"], 2]);
  expect(await edit("T:kay", ["heal"], { op: "call", value: {} })).toEqual({ ok: true, result: 5 });
  await tool.undo();
  expect(marks.has("b")).toBe(false);
  await tool.redo();
  expect(marks.get("b")).toBe(2);
  knight.hp = 42;
  await soon(() => kay.value.hp).toBe(42);
  hide();
  await soon(() => [kay.value, tree.index.ids]).toEqual([undefined, ["Entity/door:front"]]);
});

test("what does not fit is refused with its reason, and changes nothing", async () => {
  const { link, tool, edit } = await started();
  const before = await tool.read(["T:kay", "Entity/door:front"]);
  const set = (value) => ({ op: "set", value });
  for (const [id, path, change, reason] of [
    ["T:kay", ["hp"], set(100), "99"],
    ["T:kay", ["hp"], set(-1), "at least 1"],
    ["T:kay", ["hp"], set("many"), "whole number"],
    ["T:kay", ["name"], set("Bors"), "name is read-only"],
    ["T:kay", ["secret"], set("known"), "secret"],
    ["T:kay", ["rival"], set("elf"), 'no T is called "elf"'],
    ["T:kay", ["tags"], { op: "insert", index: 0, value: "old" }, "tags"],
    ["T:kay", ["tags"], { op: "remove", index: 3 }, "no item 3"],
    ["T:kay", ["heal"], set({}), "is a method"],
    ["T:kay", ["heal"], { op: "call", value: { by: 0 } }, "at least 1"],
    ["T:kay", ["hp"], { op: "call", value: 5 }, "no method"],
    ["T:bors", ["hp"], set(5), "the game has no T:bors"],
    ["Entity/door:front", ["variables", "owner"], set("elf"), 'no T is called "elf"'],
    ["Entity/door:front", ["variables", "path", 0, "x"], set("left"), "expected a number"],
    ["Entity/door:front", ["variables", "friend"], set("back"), 'no entity has the id "back"'],
    ["Entity/door:front", ["state"], set("Ajar"), "expected a member"],
    ["Entity/door:front", ["events", "Knock"], { op: "call", value: { tmes: 1 } }, "tmes"],
  ])
    expect(await edit(id, path, change)).toEqual({ ok: false, reason: expect.stringContaining(reason) });
  const both = [
    { id: "T:kay", path: ["marks", "a"], ...set(7) },
    { id: "T:kay", path: ["hp"], ...set(13) },
  ];
  expect(await tool.apply(both)).toEqual({ ok: false, reason: "unlucky" });
  expect(await tool.read(["T:kay", "Entity/door:front"])).toEqual(before);
  expect(() => link.expose("U", "x", {})).toThrow('no type called "U"');
});

test("a value that is set whole leaves the game its own kinds of object, and what is read-only", async () => {
  const point = object({ id: { ...string, readOnly: true }, x: integer, y: integer });
  const project = oneType(object({ at: point, path: list(point), size: list(integer), slots: map(string) }), {
    "a.ini": "",
  });
  const { link } = await linked(project, (await watching(project)).addresses.live);
  class Point {}
  const [at, first, second] = [1, 2, 3].map((x) => Object.assign(new Point(), { id: "p", x, y: 0 }));
  const thing = { at, path: [first, second], size: Int32Array.of(1, 2), slots: new Map([[1, "sword"]]) };
  link.expose("T", "thing", thing);
  const tool = await toolFor(project);
  const edit = (path, change) => tool.apply([{ id: "T:thing", path, ...change }]);
  expect((await edit(["at"], { op: "set", value: { id: "q", x: 1 } })).reason).toBe("at.id is read-only");
  await edit(["at"], { op: "set", value: { id: "p", x: 5 } });
  await edit(["path"], { op: "move", index: 0, to: 1 });
  await edit(["size", "-"], { op: "set", value: 3 });
  await edit(["slots", "1"], { op: "set", value: "axe" });
  expect([thing.at === at, { ...at }, thing.path[0] === second, thing.path[1] === first]).toEqual([
    true,
    { id: "p", x: 5 },
    true,
    true,
  ]);
  expect([thing.size, [...thing.slots]]).toEqual([Int32Array.of(1, 2, 3), [[1, "axe"]]]);
});

test("an entity shows its state, variables, properties and events", async () => {
  const { door, tool, edit } = await started();
  const id = "Entity/door:front";
  expect(await edit(id, ["events", "Knock"], { op: "call", value: { times: 2 } })).toEqual({ ok: true, result: 3 });
  await edit(id, ["variables", "owner"], { op: "set", value: "orc" });
  await edit(id, ["variables", "path", 0, "y"], { op: "set", value: 9 });
  await edit(id, ["properties", "position", "x"], { op: "set", value: 4 });
  expect(await tool.value(id)).toEqual({
    state: "Shut",
    variables: { owner: "orc", friend: null, path: [{ x: 1, y: 9 }] },
    stateVariables: { knocks: 3 },
    properties: { position: { x: 4, y: 0 } },
    events: {},
  });
  await edit(id, ["state"], { op: "set", value: "Open" });
  expect([door.state, (await tool.value(id)).variables.friend]).toEqual(["Open", "front"]);
  expect((await edit(id, ["events", "Knock"], { op: "call", value: {} })).reason).toBe(
    "front has no Knock in the state Open",
  );
});

test("`bake live` does the same from a terminal", async () => {
  const { project } = await started();
  const live = (...words) =>
    new Promise((ended) =>
      execFile(process.execPath, [BAKE, "live", ...words], { cwd: project.dir }, (error, stdout, stderr) =>
        ended(`${error?.code ?? 0} ${stdout}${stderr}`),
      ),
    );
  expect(await live()).toBe("0 T:kay\nEntity/door:front\n");
  expect(await live("kay", "/hp", "--set", "7")).toBe("0 ");
  expect(await live("T:kay", "/heal", "--call")).toBe("0 12\n");
  expect(await live("front", "/events")).toBe("0 {}\nmethod /events/Knock(times)\n");
  expect(await live("kay", "/hp", "--set", "0")).toMatch(/^1 refused: .*at least 1/);
  expect(await live("kai")).toBe('2 bake: the game has no "kai"; nearest: "kay"\n');
  expect(oneType(SCHEMA).bake("live")).toMatchObject({ status: 2, stderr: expect.stringContaining("no watcher") });
});
