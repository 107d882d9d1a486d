// Tests saves and running worlds under scripts that have changed. Each case runs twice: once by restoring a save under
// the new scripts, and once by reloading them into the running world.
import { describe, expect, test, vi } from "vitest";
import { integer, object } from "../support/schemas.js";
import { baked, recording, throughJson, withScripts } from "../support/scripts.js";

const WAYS = {
  restore: (run, content, options) => recording(content, { ...options, saved: throughJson(run.world.save()) }),
  reload(run, content) {
    expect(run.world.reload(content)).toBe(run.world.lost);
    return run;
  },
};

describe.each(Object.entries(WAYS))("%s", (way, continueUnder) => {
  /** Runs the script `before` for two updates, and then continues the world under the script `after`. */
  async function changed(before, after, options = {}) {
    const run = recording(await baked({ a: before }), options);
    run.world.spawn("a", { id: "e" });
    run.tick(2);
    const next = continueUnder(run, await baked({ a: after }), options);
    return { ...next, entity: next.world.entity("e"), lost: next.world.lost.map(({ message }) => message) };
  }

  test("variables carry over by name and type, and new ones are initialised", async () => {
    const { tick, lost } = await changed(
      "Number a Number b Number c State S { Number d OnUpdate() { a += 1 b += 1 d += 1 } }",
      'String b = "new" Number a = 99 Number e = a * 10 State S { Number d Number f = d + 1 OnUpdate() { Print([a, e, d, f] + b) } }',
    );
    expect(tick()).toEqual(["[2, 20, 2, 3]new"]);
    expect(lost).toEqual(["e: the variable b is now a String", "e: the variable c is gone"]);
  });

  const NAP = "Function Nap(Number n): Number { Wait(2) return n }";
  const ENTER = 'State S { OnEnter() { Print("in") Number mine = 4 Print(mine + Nap(1) + Other()) } }';

  test("a handler in unchanged functions goes on, into changed ones", async () => {
    const { tick, lost } = await changed(
      `${NAP} ${ENTER} Function Other(): Number { return 0 }`,
      `State First { } Function Other(): Number { return 10 }\n${ENTER}\n${NAP}`,
    );
    expect([tick(), lost]).toEqual([["15"], []]);
  });

  test("a handler in a changed function starts its state over", async () => {
    const other = "Function Other(): Number { return 0 }";
    const { tick, lost, world } = await changed(
      `${NAP} ${ENTER} ${other}`,
      `${NAP.replace("return n", "return -n")} ${ENTER} ${other}`,
    );
    expect([tick(), tick(2)]).toEqual([["in"], ["3"]]);
    expect(lost).toEqual(["e: S.OnEnter was waiting, and its code has changed: the state starts over"]);
    expect(world.lost[0]).toMatchObject({ entity: "e", kind: "handler", name: "S.OnEnter" });
  });

  test("a handler goes on though another script has made a member's type uncertain", async () => {
    const a =
      "Number hp = 3 Function Nap(): Number { Wait(1) return 1 } State S { OnEnter() { Print(parentEntity.hp + Nap()) } }";
    const run = recording(await baked({ a }));
    run.world.spawn("a");
    run.tick();
    expect(continueUnder(run, await baked({ a, z: "String hp" })).tick()).toEqual(["4"]);
  });

  test("a timer outlives a state that is gone", async () => {
    const timer = 'Function Timer() { Wait(2) Print("rang") }';
    const { tick, lost } = await changed(
      `${timer} State Old { OnEnter() { parentEntity.Timer() } }`,
      `${timer} State New { OnEnter() { Print("new") } }`,
    );
    expect([tick(), lost]).toEqual([["new", "rang"], ["e: the state Old is gone"]]);
  });

  test("a mended script revives its entity, in the state that it was in", async () => {
    const script = (divisor) =>
      `Number n State A { OnEnter() { n = 6 ChangeState(B) } } State B { OnEnter() { Print(n / ${divisor}) } }`;
    const { tick, entity } = await changed(script(0), script(2));
    expect([entity.error, tick()]).toEqual([undefined, ["3"]]);
  });

  test("an initialiser that failed runs again", async () => {
    const { entity } = await changed(
      "Number a = 1 Number b = 1 / 0 Number c = 3",
      "Number a = 9 Number b = 2 Number c = 3",
    );
    expect(["a", "b", "c"].map((name) => entity.get(name))).toEqual([1, 2, 3]);
  });

  test("an open task is asked for again after a restore, and kept by a reload", async () => {
    const tasks = [];
    const host = { Ask: (_, { text }, task) => tasks.push({ text, task }) };
    const script = 'Native Function Ask(String text): Number Waits State S { OnEnter() { Print(Ask("why")) } }';
    const { tick } = await changed(script, `Number added ${script}`, { host });
    expect(tasks.map(({ text }) => text)).toEqual(way === "restore" ? ["why", "why"] : ["why"]);
    tasks.at(-1).task.finish(5);
    expect(tick()).toEqual(["5"]);
  });

  test("content is held by key, and what is gone is reported", async () => {
    const files = { "w.json": object({ damage: integer }), "w/axe.ini": "damage = 1", "w/bow.ini": "" };
    const script = 'Weapon a Weapon b Entity other State S { OnUpdate() { Print(a.damage + " " + b + " " + other) } }';
    const project = withScripts({ a: script, gone: "" }, files, { Weapon: { schema: "w.json", sources: ["w/*"] } });
    const run = recording(await project.load());
    run.world.spawn("a", { id: "e", variables: { a: "axe", b: "bow", other: run.world.spawn("gone", { id: "g" }) } });
    expect(run.tick()).toEqual(["1 bow g"]);
    const { world, tick } = continueUnder(
      run,
      await project.write({ "w/axe.ini": "damage = 2" }).remove("w/bow.ini", "s/gone.zephyr").load(),
    );
    expect(world.entity("g")).toBeUndefined();
    world.spawn("a", { id: "g", variables: { a: "axe" } });
    expect(tick()).toEqual(["2 null null", "2 null null"]);
    expect(world.lost.map(({ message }) => message)).toEqual([
      "g: the script gone is gone, and the entity with it",
      "e: the variable b held content that is gone",
    ]);
  });
});

test("a reload keeps the game's handles, cancels lost tasks, and changes nothing if natives are missing", async () => {
  const cancelled = vi.fn();
  const script = (more) => `Native Function Ask() Waits State S { OnEnter() { Ask() ${more} } }`;
  const { world, tick } = recording(await baked({ a: script("") }), {
    host: { Ask: (_self, _args, task) => task.onCancel(cancelled) },
  });
  const entity = world.spawn("a", { id: "e", data: "sprite" });
  tick();
  const withNewNative = await baked({ a: "Native Function More()" });
  expect(() => world.reload(withNewNative)).toThrow("More");
  expect(cancelled).not.toHaveBeenCalled();
  world.reload(await baked({ a: script("Print(1)") }));
  expect([world.entity("e") === entity, entity.data, cancelled.mock.calls.length]).toEqual([true, "sprite", 1]);
});
