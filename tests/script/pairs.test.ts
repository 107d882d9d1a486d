// A pair of natives with `Until` is closed when its script no longer can close it.
import { describe, expect, test } from "vitest";
import { baked, recording, throughJson } from "../support/scripts.js";

const NATIVES = `Native Function Hide() Until Show
Native Function Show()
Native Function Pan(Vec2 to) Waits Until Back
Native Function Back() Waits
Native Function Lock(Entity door, Number bolts = 1) Until Unlock
Native Function Unlock(String sound = "click", Entity door, Bool isLoud)
Native Function Fade(Number seconds) Until Clear
Native Function Clear(Number seconds)
Native Function Ask() Waits`;
const NAMES = [...NATIVES.matchAll(/Function (\w+)/g)].map(([, name]) => name);

const build = (scripts) => baked({ natives: NATIVES, ...scripts });

/** Runs a world whose natives print their calls. Only `Ask` keeps its caller waiting. */
function running(content, options = {}) {
  const log = (name) => (self, args, task) => {
    const values = Object.values(args).map((value) => value?.id ?? JSON.stringify(value));
    run.printed.push(name === "Pan" ? name : [name, ...values].join(" "));
    selves.push(self);
    if (name === "Ask") task.onCancel(() => run.printed.push("cancelled"));
    else task?.finish();
  };
  // A restore calls natives before `recording` has returned.
  const run = { printed: [] };
  const selves = [];
  const host = { ...Object.fromEntries(NAMES.map((name) => [name, log(name)])), ...options.host };
  const { world, errors } = recording(content, { ...options, host, print: (text) => run.printed.push(text) });
  const calls = () => run.printed.splice(0);
  const tick = (times = 1) => {
    for (let i = 0; i < times; i += 1) world.update(1);
    return calls();
  };
  return { world, errors, selves, calls, tick };
}

async function withEntity(script, options = {}) {
  const run = running(await build({ a: script, door: "" }), options);
  for (const id of ["d1", "d2"]) run.world.spawn("door", { id });
  return { ...run, entity: run.world.spawn("a", { id: "e" }) };
}

const scene = (state, more = "") => `Quest Q {
  Function Begin() { Hide() Pan(Vec2(1, 2)) }
  State ${state} { OnEnter() { Begin() Ask() ${more} Back() Show() Finish() } }
}`;

describe("an error", () => {
  test.each([
    ["a fault", "Print(1 / 0)"],
    ["an endless loop", "while (true) { }"],
    ["endless calls", "Deep()"],
  ])("%s closes pairs innermost first, wherever they were opened", async (_, mistake) => {
    const { tick, errors } = await withEntity(
      `Function Deep() { Deep() } Function Begin() { Pan(Vec2(1, 2)) }
      State A { OnEnter() { Hide() ChangeState(B) } } State B { OnEnter() { Begin() Wait(1) ${mistake} } }`,
      { limits: { steps: 5000 } },
    );
    expect([tick(), tick(), tick(), errors.length]).toEqual([["Hide", "Pan"], ["Back", "Show"], [], 1]);
  });

  test("in another handler cancels the task first, and closes only what is still open, once", async () => {
    const { tick, calls, entity } = await withEntity(
      "Function Fail() { Print(1 / 0) } State A { OnEnter() { Hide() Hide() Pan(Vec2(0, 0)) Back() Ask() } }",
    );
    tick();
    entity.send("Fail");
    entity.destroy();
    expect(calls()).toEqual(["cancelled", "Show"]);
  });

  test("a closer gets the opener's arguments, its own defaults, and the entity that the opener was for", async () => {
    const { tick, selves } = await withEntity(
      `State A { OnEnter() {
        Lock(Find("d1")) Lock(Find("d2"), 3) Lock(parentEntity) Unlock(isLoud: false, door: Find("d2"))
        Find("d1").Hide() Wait(1) Destroy(parentEntity)
      } }`,
    );
    tick();
    expect(tick()).toEqual(["Show", 'Unlock e false "click"', 'Unlock d1 false "click"']);
    expect(selves.slice(-3).map(({ id }) => id)).toEqual(["d1", "e", "e"]);
  });

  test("a closer may send events after the budget is spent, and one that throws does not stop the others", async () => {
    const host = {
      Back: () => {
        throw new Error("no camera");
      },
      Show: () => run.world.entity("e2").send("Hear"),
    };
    const script = 'Function Hear() { Print("heard") }\nFunction Go() { Hide() Pan(Vec2(0, 0)) while (true) { } }';
    const run = await withEntity(script, { host, limits: { steps: 500 } });
    run.world.spawn("a", { id: "e2" });
    run.entity.send("Go");
    expect(run.calls()).toEqual(["Hide", "Pan", "heard"]);
    expect(run.errors.map(({ message }) => message)).toEqual([
      expect.stringContaining("more than 500 steps"),
      "s/a.zephyr:2: the native Back failed to undo Pan: no camera",
    ]);
  });

  test("an opener that throws opens nothing, and one that destroys its caller is closed", async () => {
    const host = { Hide: () => JSON.parse(""), Fade: (self) => self.destroy() };
    const { entity, world, calls } = await withEntity("Function A() { Hide() } Function B() { Fade(2) }", { host });
    entity.send("A");
    world.spawn("a").send("B");
    expect(calls()).toEqual(["Clear 2"]);
  });
});

test("a quest that closes its pairs gets no more calls, whatever the arguments, and saves as format 1", async () => {
  const body = "Fade(1) Fade(2) Clear(2) Wait(1) Fade(3) Clear(4) Finish()";
  const { tick, world } = running(await build({ q: `Quest Q { State A { OnEnter() { ${body} } } }` }));
  expect(tick(3)).toEqual(["Fade 1", "Fade 2", "Clear 2", "Fade 3", "Clear 4"]);
  expect(world.save().format).toBe(1);
});

const WAYS = {
  restore: (run, content) => running(content, { saved: throughJson(run.world.save()) }),
  reload(run, content) {
    run.world.reload(content);
    return run;
  },
};

describe.each(Object.entries(WAYS))("a %s", (_, continueUnder) => {
  async function changed(before, after) {
    const run = running(await build(before));
    if (before.a) run.world.spawn("a", { id: "e" });
    run.tick();
    const next = continueUnder(run, await build(after));
    // Only a reload has a task to cancel, and only a restore asks again.
    return { ...next, closed: next.calls().filter((call) => !["cancelled", "Ask"].includes(call)) };
  }

  test.each([
    ["renames the state", scene("Story")],
    ["changes the handler", scene("Tale", "Wait(1)")],
  ])("that %s closes the pairs, and the scene plays again", async (_, q) => {
    const { closed, tick, errors } = await changed({ q: scene("Tale") }, { q });
    expect([closed, tick(), errors]).toEqual([["Back", "Show"], ["Hide", "Pan", "Ask"], []]);
  });

  test.each([
    ["quest", { q: scene("Tale") }, { q: "" }, "quest:Q"],
    ["script", { a: "State A { OnEnter() { Hide() Pan(Vec2(0, 0)) Ask() } }" }, {}, "a"],
  ])("that removes the %s closes its pairs", async (_, before, after, script) => {
    const { closed, selves, tick } = await changed(before, after);
    expect([closed, selves.at(-1).script, tick()]).toEqual([["Back", "Show"], script, []]);
  });

  test("that switches the quest off lets it go on, and close its own pairs", async () => {
    const q = "Quest Q { State A { OnEnter() { Hide() Wait(2) Show() Finish() } } }";
    const { closed, tick } = await changed({ q }, { q: `Off ${q}` });
    expect([closed, tick(4)]).toEqual([[], ["Show"]]);
  });

  test("leaves the pair of a handler that goes on, and still closes it after a later error", async () => {
    const a = (seconds) => `Function Dim() { Fade(1) Wait(${seconds}) Clear(1) }
      State A { OnEnter() { Hide() parentEntity.Dim() Wait(2) Print(1 / 0) } }`;
    const { closed, tick } = await changed({ a: a(5) }, { a: a(6) });
    expect([closed, tick(2)]).toEqual([["Clear 1"], ["Show"]]);
  });

  const spanning = (second, hide = "Hide()", show = "Show()", more = "") => `Quest Q { ${more}
    State A { OnEnter() { ${hide} ChangeState(${second}) } }
    State ${second} { Function Go() { ${show} Finish() } }
  }`;

  test("keeps a pair that spans states, unless the state is gone or the script no longer uses the pair", async () => {
    const closedUnder = async (q) => (await changed({ q: spanning("B") }, { q })).closed;
    expect(await closedUnder(spanning("B", "Hide()", "Show()", "Number added"))).toEqual([]);
    expect(await closedUnder(spanning("C"))).toEqual(["Show"]);
    expect(await closedUnder(spanning("B", "", ""))).toEqual(["Show"]);
  });

  test("after which the quest finishes with no closer closes the pair at the finish", async () => {
    const q = spanning("B", "Hide() Show()", "");
    const { closed, world, calls } = await changed({ q: spanning("B") }, { q });
    world.quest("Q").send("Go");
    expect([closed, calls()]).toEqual([[], ["Show"]]);
  });
});
