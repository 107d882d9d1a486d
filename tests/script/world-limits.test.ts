// The limits on a whole world stop the entities that pass them, let the others go on, and report one cause briefly.
import { describe, expect, test } from "vitest";
import { limitsFrom } from "../../src/runtime/vm/limits.js";
import { baked, recording, throughJson } from "../support/scripts.js";

const onUpdate = (body) => `State S { OnUpdate() { ${body} } }`;
const repeat = (times, body) => `Number i while (i < ${times}) { ${body} i += 1 }`;
const SPIN = "while (true) { Work() }";
const NATIVES = `Native Function Work()
Native Function Lock(Number n) Until Unlock
Native Function Unlock(Number n)`;
/** Each innocent needs steps from the world, and holds a little memory. */
const INNOCENT = `Number turns List<Number> kept = [1, 2] ${onUpdate(`${repeat(3000, "")} turns += 1`)}`;
const LIMITS = { steps: 20_000, worldSteps: 200_000, worldMemory: 200_000, entities: 1000 };

async function running(bad, limits = LIMITS) {
  const content = await baked({ natives: NATIVES, bad, good: INNOCENT, quest: `Quest Q { ${INNOCENT} }` });
  const calls = { Work: 0, Lock: 0, Unlock: 0 };
  const host = Object.fromEntries(Object.keys(calls).map((name) => [name, () => void calls[name]++]));
  const open = (saved) => recording(content, { host, limits, saved });
  return { ...open(), open, calls };
}
const spawn = (world, count, script = "bad") => Array.from({ length: count }, () => world.spawn(script));
const errorsIn = (world) => world.entities().map(({ id, error }) => [id, error?.message]);

describe("steps", () => {
  test.each([
    ["an update", onUpdate(SPIN)],
    ["an initialiser", `Function F(): Number { ${SPIN} return 1 } Number n = F()`],
    ["a broadcast", `Function All() { ${SPIN} }`],
    ["events", `Function One() { ${SPIN} }`],
    ["a storm of events", "Function All() { Work() Broadcast(All()) }"],
  ])("a runaway in %s takes half of the world's, and 1,000 for each entity", async (_, script) => {
    const { world, tick, calls } = await running(script);
    const bad = spawn(world, 200);
    const good = world.spawn("good");
    for (const entity of bad) entity.send("One");
    world.broadcast("All");
    tick(2);
    // A pass of the loop is 11 steps.
    expect(calls.Work * 11).toBeLessThan(100_000 + 200 * 1011);
    expect(bad.filter(({ error }) => error).length).toBeGreaterThan(190);
    expect([good.get("turns"), world.quest("Q").get("turns")]).toEqual([2, 2]);
  });

  test("an entity that needs few goes on when several scripts have taken all", async () => {
    const spin = onUpdate("while (true) { }");
    const content = await baked({ a: spin, b: spin, c: spin, light: onUpdate(`${repeat(800, "")} Print(i)`) });
    const { world, tick } = recording(content, { limits: LIMITS });
    const last = ["a", "b", "c"].flatMap((script) => spawn(world, 10, script)).at(-1);
    world.spawn("light");
    expect([tick(), last.error.message]).toEqual([["800"], expect.stringContaining("all scripts together")]);
  });

  test("entities that spawn, stop and destroy each other come to an end", async () => {
    const script = `Function Go() { Work() ${repeat(3, 'Entity e = Spawn("bad") e.Go() Destroy(e)')} Print(1 / 0) }`;
    const { world, calls } = await running(script);
    world.spawn("bad").send("Go");
    // Handlers nest 200 deep, so with no limit there would be 3 to the power of 200.
    expect(calls.Work).toBeLessThan(200 * 200);
  });

  test("each call from the game has the world's anew, and a callee's are taken once", async () => {
    const script = `Function Long() { ${repeat(15_000, "")} } Function Via(Entity other) { other.Long() Work() }`;
    const { world, errors, calls } = await running(script, { steps: 20_000, worldSteps: 36_000 });
    const [one, other] = spawn(world, 2);
    for (let i = 0; i < 20; i += 1) one.send("Via", { other });
    expect([errors, calls.Work]).toEqual([[], 20]);
  });

  test("a caller's own limit counts those that its callees took from the world", async () => {
    const script = `Function Long() { ${repeat(8000, "")} } Function Via(Entity e) { while (true) { e.Long() Work() } }`;
    const { world, errors, calls } = await running(script);
    world.spawn("bad").send("Via", { e: world.spawn("bad") });
    expect([errors.map(({ entity }) => entity), calls.Work]).toEqual([["bad#0"], 2]);
  });

  test("a runaway script has none after a restore either, until the next update", async () => {
    const run = await running(`Function One() { ${SPIN} } Function Long() { ${repeat(5000, "")} }`);
    for (const entity of spawn(run.world, 6)) entity.send("One");
    for (const { world, tick } of [run.open(throughJson(run.world.save())), run]) {
      const [before, after] = spawn(world, 2);
      before.send("Long");
      tick();
      after.send("Long");
      expect([before.error.message, after.error]).toEqual([expect.stringContaining("bad together"), undefined]);
    }
  });
});

describe("memory", () => {
  const grown = `String s = "x" ${repeat(11, "s += s")}`;
  test.each([
    ["lists", `List<Number> l ${onUpdate(repeat(300, "l.Add(i)"))}`],
    ["a state's lists", `State S { List<Vec2> l OnUpdate() { ${repeat(30, "l.Add(Vec2(i, i))")} } }`],
    ["texts", `String all ${onUpdate(`${grown} all += s`)}`],
    ["texts set through an entity", `String all ${onUpdate(`${grown} Entity e = parentEntity e.all = all + s`)}`],
    ["waiting handlers", `Function W() { Wait(99) } ${onUpdate(repeat(4, "parentEntity.W()"))}`],
    ["deep calls", `Function W(Number n) { if (n > 0) { W(n - 1) } Wait(99) } ${onUpdate("parentEntity.W(20)")}`],
    ["a waiting handler's text", `Function W() { ${grown} Wait(99) Print(s) } ${onUpdate("parentEntity.W()")}`],
    ["open pairs", `Number n ${onUpdate(repeat(3, "n += 1 Lock(n)"))}`],
  ])("%s stop their holders, and the same ones if each update follows a restore", async (_, script) => {
    const run = await running(script);
    spawn(run.world, 20);
    const good = run.world.spawn("good");
    let restored = run.world;
    for (let i = 0; i < 8; i += 1) {
      restored = run.open(throughJson(restored.save())).world;
      restored.update(1);
      run.tick();
      expect(errorsIn(restored)).toEqual(errorsIn(run.world));
    }
    expect(run.errors.length).toBeGreaterThan(4);
    expect(run.errors.filter(({ message }) => !message.includes("more than 200000 bytes"))).toEqual([]);
    expect([good.get("turns"), good.get("kept"), run.world.quest("Q").get("turns")]).toEqual([8, [1, 2], 8]);
  });

  test("the largest holders are emptied, until three quarters of the limit are left", async () => {
    const { world, tick } = await running("List<Number> l");
    const spawnWith = (items) => world.spawn("bad", { variables: { l: Array(items).fill(1) } });
    const holders = [6000, 5000, 7000, 5000, 3000].map(spawnWith);
    tick();
    expect(holders.map((each) => each.get("l").length)).toEqual([0, 5000, 0, 5000, 3000]);
    expect(holders.map(({ error }) => !!error)).toEqual([true, false, true, false, false]);
  });

  test("a shared list counts once, and what is no longer needed not at all", async () => {
    const { world, tick, errors } = await running(`List<Number> l
      Function Make() { ${repeat(5000, "l.Add(i)")} } Function Take(Entity from) { l = from.l }
      Function Drop() { if (l) { List<Number> own = l own.Add(1) } Wait(99) }`);
    const [first, ...others] = spawn(world, 20);
    first.send("Make");
    for (const other of others) other.send("Take", { from: first });
    world.broadcast("Drop");
    tick();
    expect([errors, others[0].get("l").length]).toEqual([[], 5000]);
  });

  test("pairs that one handler opens without end are all closed", async () => {
    const { world, tick, calls } = await running(onUpdate("Number n while (true) { n += 1 Lock(n) }"));
    world.spawn("bad");
    tick();
    expect(calls.Lock).toBeLessThan(200);
    expect([calls.Lock > 150, calls.Unlock]).toEqual([true, calls.Lock]);
  });
});

describe("errors", () => {
  test.each([
    [10, 10, "zero"],
    [11, 11, "zero"],
    [1500, 11, "zero (and 1489 more at this line)"],
  ])("%i entities that fail at one line give %i, and each has its own", async (count, reported, ending) => {
    const { world, tick, errors } = await running(onUpdate("Print(1 / 0)"));
    const bad = spawn(world, count);
    tick();
    expect([errors.length, errors.at(-1).message]).toEqual([reported, `s/bad.zephyr:1: this divides by ${ending}`]);
    expect(bad.map(({ error }) => error instanceof Error && error.entity)).toEqual(bad.map(({ id }) => id));
  });

  test("another cause at the same line is reported too", async () => {
    const { world, tick, errors } = await running(`Number n ${onUpdate("Print([1][1 / n])")}`);
    spawn(world, 50);
    world.spawn("bad", { variables: { n: 1 } });
    tick();
    expect(errors.filter(({ message }) => message.includes("no item 1")).length).toBe(1);
  });

  test.each([
    ["OnUpdate", onUpdate('Spawn("bad") Spawn("bad")')],
    ["OnEnter", 'State S { OnEnter() { Spawn("bad") Spawn("bad") } }'],
    ["initialisers", 'Entity a = Spawn("bad") Entity b = Spawn("bad")'],
  ])("a spawn bomb in %s gives few", async (_, script) => {
    const { world, tick, errors } = await running(script);
    const good = world.spawn("good");
    world.spawn("bad");
    tick(12);
    expect(world.entities().filter(({ error }) => error).length).toBeGreaterThan(200);
    expect(errors.length).toBeLessThan(25);
    expect(good.get("turns")).toBe(12);
  });
});

test("the world's defaults grow with raised limits, and do not shrink with lowered ones", () => {
  expect(limitsFrom({ steps: 25e6, listLength: 2e6 })).toMatchObject({ worldSteps: 180e6, worldMemory: 500e6 });
  expect(limitsFrom({ steps: 10, entities: 5 })).toMatchObject({ worldSteps: 60e6, worldMemory: 250e6 });
  expect(limitsFrom({ steps: 25e6, worldSteps: 7, worldMemory: Infinity })).toMatchObject({
    worldSteps: 7,
    worldMemory: Infinity,
  });
});
