// Tests what a game sees of running scripts: worlds, entities, natives, tasks and errors.
import { expect, test, vi } from "vitest";
import { Maths } from "../../../src/runtime/format/bytecode/opcodes.js";
import { ContentError } from "../../../src/runtime/format/errors.js";
import { createWorld } from "../../../src/runtime/vm/index.js";
import { applyMaths } from "../../../src/runtime/vm/maths.js";
import { baked, contentOf, recording } from "../../support/scripts.js";

test("every missing native is named at once", async () => {
  const content = await baked({
    a: "Native Function B() Native Function toString() Native Number a Native Function Given()",
  });
  expect(() => createWorld(content, { host: { Given() {}, a: 1 } })).toThrow(
    "the host lacks these natives: B, a (a property, with get), toString",
  );
});

test("given variables apply after the initialisers, and an entity may be named before it is spawned", async () => {
  const content = await baked({ a: "Number n = 1 Number twice = n * 2 Entity door Vec2 at List<String> tags" });
  const { world } = recording(content);
  const a = world.spawn("a", { variables: { n: 5, door: "gate", at: [1, 2], tags: ["x"] } });
  expect(["n", "twice", "door", "at", "tags"].map((name) => a.get(name))).toEqual([5, 2, null, { x: 1, y: 2 }, ["x"]]);
  const restored = recording(content, { saved: world.save() }).world;
  for (const each of [world, restored]) expect(each.spawn("a", { id: "gate" })).toBe(each.entity(a.id).get("door"));
  a.get("tags").push("mine");
  a.set("n", 7);
  expect([a.get("tags"), a.get("n")]).toEqual([["x"], 7]);
});

test("a game's mistakes are thrown at it, and change nothing", async () => {
  const { world, errors } = recording(await baked({ door: "Number hits Function OnHit(Number damage) { hits += 1 }" }));
  const door = world.spawn("door", { id: "one" });
  expect(() => world.spawn("dor")).toThrow('no script is called "dor"; nearest: "door"');
  expect(() => world.spawn("door", { id: "one" })).toThrow('there is an entity called "one" already');
  expect(() => world.spawn("door", { variables: { hit: 1 } })).toThrow('no top-level variable "hit"; nearest: "hits"');
  expect(() => world.spawn("door", { variables: { hits: "1" } })).toThrow('hits must be a Number, not "1"');
  expect(() => door.send("OnHit", { damage: true })).toThrow("OnHit's damage must be a Number, not true");
  expect(() => world.update(Number.NaN)).toThrow(RangeError);
  expect([world.entities(), door.get("hits"), door.send("OnOther"), errors]).toEqual([[door], 0, undefined, []]);
});

test("an error has its place, its calls and its cause, and stops one entity", async () => {
  const cause = new Error("no path");
  const content = await baked({
    a: 'State S {\n OnUpdate() { Find("b").Go() Print("on") } }',
    b: "Native Function Walk()\nFunction Step() {\n Walk() }\nFunction Go() { Step() }",
  });
  const { world, errors, tick } = recording(content, {
    host: {
      Walk() {
        throw cause;
      },
    },
  });
  world.spawn("a");
  const b = world.spawn("b", { id: "b" });
  expect(tick(2)).toEqual(["on", "on"]);
  expect(errors).toEqual([b.error]);
  expect(b.error).toMatchObject({ entity: "b", file: "s/b.zephyr", line: 3, cause });
  expect(b.error.stack.split("\n")).toEqual([
    "s/b.zephyr:3: the native Walk failed: no path",
    "    at Step (s/b.zephyr:3)",
    "    at Go (s/b.zephyr:4)",
    "    at S.OnUpdate (s/a.zephyr:2)",
    "  b is stopped",
  ]);
});

test("an onError that throws, and a native that updates, leave the world whole", async () => {
  const content = await baked({
    a: "Native Function Again() State S { OnUpdate() { Again() } }",
    b: 'State S { OnUpdate() { Print("b") } }',
  });
  const onError = (error) => {
    throw error;
  };
  const { world, tick } = recording(content, { host: { Again: () => world.update(1) }, onError });
  for (const key of ["a", "b"]) world.spawn(key);
  expect(tick).toThrow("update cannot be called while scripts are running");
  expect(tick()).toEqual(["b", "b"]);
});

const ASKING = `Native Function Ask(Number tries): String Waits
  State A { OnEnter() { Number n Print(Ask(tries: n) + n) } Function Leave() { ChangeState(B) } } State B { }`;

/** Returns a world whose one entity is waiting for the native `Ask`, with the arguments and the task of that call. */
async function asking(Ask) {
  const calls = [];
  const run = recording(await baked({ a: ASKING }), {
    host: { Ask: Ask ?? ((_, args, task) => calls.push({ args, task })) },
  });
  const entity = run.world.spawn("a");
  run.tick();
  return { ...run, entity, ...calls[0] };
}

test("a task's handler goes on in the next update, once", async () => {
  const { task, args, tick, printed } = await asking();
  expect(tick(3)).toEqual([]);
  args.tries = 2;
  task.finish("yes");
  task.finish("no");
  expect([printed.length, tick(2)]).toEqual([0, ["yes2"]]);
});

test.each([(entity) => entity.send("Leave"), (entity) => entity.destroy()])(
  "a task is cancelled with its handler: %s",
  async (end) => {
    const { task, entity, tick } = await asking();
    const cancelled = vi.fn();
    task.onCancel(cancelled);
    task.onCancel = cancelled;
    end(entity);
    task.finish("late");
    expect([cancelled.mock.calls.length, tick()]).toEqual([2, []]);
  },
);

test("a task that gives the wrong type, or whose native rejects, stops its entity", async () => {
  const { task, errors } = await asking();
  task.finish(3);
  expect(errors.map(({ message }) => message)).toEqual([
    "s/a.zephyr:2: the native Ask failed: its result must be a String, not 3",
  ]);
  const { entity } = await asking(() => Promise.reject(new Error("offline")));
  await vi.waitFor(() => expect(entity.error.message).toContain("offline"));
});

test("an ordinary native that rejects later, and an onSpawn that throws, leave no entity running", async () => {
  const content = await baked({ a: "Native Function Go() State S { OnEnter() { Go() } }" });
  const onSpawn = ({ id }) => id === "bad" && expect.unreachable("no sprite");
  const { world, tick, errors } = recording(content, {
    host: { Go: () => Promise.reject(new Error("late")) },
    onSpawn,
  });
  const entity = world.spawn("a");
  expect(() => world.spawn("a", { id: "bad" })).toThrow("no sprite");
  tick();
  await vi.waitFor(() =>
    expect(errors.map(({ message }) => message)).toEqual(["s/a.zephyr:1: the native Go failed: late"]),
  );
  expect(world.entities()).toEqual([entity]);
});

test("entities take turns in the order of spawning, however they were woken", async () => {
  const content = await baked({
    a: `Entity next  Function Wake() { ChangeState(On) } State Off { }
      State On { OnUpdate() { Print(parentEntity) if (next) { next.Wake() } ChangeState(Off) } }`,
  });
  const { world, tick } = recording(content);
  for (const [id, next] of Object.entries({ 1: "4", 2: null, 3: "1", 4: "2", 5: null }))
    world.spawn("a", { id, variables: { next } });
  tick();
  for (const id of ["5", "3"]) world.entity(id).send("Wake");
  expect([tick(), tick(), tick(), tick()]).toEqual([["3", "5"], ["1", "4"], ["2"], []]);
});

test("an update does not so much as look at a sleeping entity", async () => {
  const content = await baked({
    idle: "State S { }",
    timed: 'State S { OnUpdate() { Wait(50) Print("woke") } }',
    asking: "Native Function Ask() Waits State S { OnEnter() { Ask() } }",
    awake: "State S { OnUpdate() { } }",
  });
  const { world, tick } = recording(content, { host: { Ask() {} } });
  const entities = ["idle", "timed", "asking", "awake"].map((key) => world.spawn(key));
  tick();
  const seen = new Set();
  for (const entity of entities) {
    const { handlers } = entity;
    Object.defineProperty(entity, "handlers", { get: () => seen.add(entity.script) && handlers });
  }
  tick(40);
  expect([...seen]).toEqual(["awake"]);
});

test("the game hears of every entity, and can give it data before its script runs", async () => {
  const content = await baked({
    a: 'State S { OnEnter() { Print(Spawn("b").mine) Destroy(parentEntity) } }',
    b: "Native Number size Number mine = parentEntity.size",
  });
  const heard = [];
  const options = {
    host: { size: { get: ({ data }) => data.size } },
    onSpawn(entity) {
      entity.data = { size: 3 };
      heard.push(`+${entity.id}`);
    },
    onDestroy: ({ id }) => heard.push(`-${id}`),
  };
  const { world, tick } = recording(content, options);
  world.spawn("a");
  expect(tick()).toEqual(["3"]);
  createWorld(content, { ...options, saved: world.save() });
  expect(heard).toEqual(["+a#0", "+b#1", "-a#0", "+b#1"]);
});

test("a seed decides the random numbers", async () => {
  const content = await baked({ a: "Number n = Random()" });
  const first = (seed) => createWorld(content, { seed }).spawn("a").get("n");
  expect([first(7), first(7), first(8)]).toEqual([first(7), first(7), expect.not.closeTo(first(7), 3)]);
});

test("newer bytecode and newer saves ask for an upgrade", async () => {
  const content = await baked({ a: "" });
  const newer = contentOf({ ...content.get("Script", "a"), format: 3 });
  for (const attempt of [() => createWorld(newer), () => createWorld(content, { saved: { format: 3 } })]) {
    expect(attempt).toThrow(ContentError);
    expect(attempt).toThrow("upgrade gamebake");
  }
});

test.each(["Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Exp", "Log", "Pow"])(
  "%s agrees with the engine's to 13 digits",
  (name) => {
    const inputs = Array.from({ length: 2001 }, (_, i) => Math.sinh((i - 1000) / 160));
    const pairs = inputs.flatMap((x) => [-2.5, -1, 0.3, 4].map((y) => [x, y, Math[name.toLowerCase()](x, y)]));
    const wrong = pairs.filter(([x, y, expected]) => {
      const numbers = Float64Array.of(0, x, y);
      if (Number.isFinite(expected)) applyMaths(Maths[name], numbers, 0, 1, 2);
      return Math.abs(numbers[0] - expected) > 1e-13 * Math.abs(expected);
    });
    expect(wrong.filter(([, , expected]) => Number.isFinite(expected))).toEqual([]);
  },
);
