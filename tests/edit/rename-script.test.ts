// `bake rename` of a script keeps its entities, in a connected game and in a saved world.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { linked, soon, watching } from "../support/live.js";
import { recording, withScripts } from "../support/scripts.js";

const COUNTER = "Number n State S { OnEnter() { while (true) { n += 1  Print(n)  Wait(1) } } }";

test("a script's entities outlive its rename, unless the redirect is declined", async () => {
  const project = withScripts({ counter: COUNTER });
  const watch = await watching(project);
  const { content, link } = await linked(project, watch.addresses.live);
  const { world, tick } = recording(content);
  world.spawn("counter", { id: "one" });
  expect(tick(2)).toEqual(["1", "2"]);
  const saved = world.save();

  for (const [old, key, next] of [
    ["counter", "clock", "3"],
    ["clock", "old/timer", "4"],
  ]) {
    expect(project.bake("rename", `Script:${old}`, key)).toMatchObject({ status: 0, stderr: "" });
    await soon(() => {
      if (link.isWaiting) link.apply();
      return content.keys("Script");
    }).toEqual([key]);
    expect([tick(), world.lost]).toEqual([[next], []]);
  }
  const restored = recording(content, { saved });
  expect([restored.tick(), restored.world.lost]).toEqual([["3"], []]);

  project.bake("rename", "Script:old/timer", "last", "--no-redirect");
  expect(JSON.parse(project.read("bake.json")).redirects).toEqual({ Script: { counter: "last", clock: "last" } });
});

test("a script's entities outlive the undoing of its rename", async () => {
  const project = withScripts({ counter: COUNTER });
  const settings = project.read("bake.json");
  const [file] = Object.keys(project.snapshot(".")).filter((each) => each.endsWith("counter.zephyr"));
  project.bake("rename", "Script:counter", "clock");
  const watch = await watching(project);
  const { content, link } = await linked(project, watch.addresses.live);
  const { world, tick } = recording(content);
  world.spawn("clock", { id: "one" });
  expect(tick(2)).toEqual(["1", "2"]);

  rmSync(project.path(file.replace("counter", "clock")));
  project.write({ "bake.json": settings, [file]: COUNTER });
  await soon(() => {
    if (link.isWaiting) link.apply();
    return content.keys("Script");
  }).toEqual(["counter"]);
  expect([tick(), world.lost]).toEqual([["3"], []]);
});
