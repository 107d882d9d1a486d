// Tests what the stages promise one another, by adding a step to the derive stage.
import { expect, onTestFinished, test, vi } from "vitest";
import { DERIVE_STEPS } from "../../src/bake/derive/derive.js";
import { watch } from "../../src/bake/index.js";
import { error } from "../../src/diagnostics/diagnostic.js";
import { Failure } from "../../src/diagnostics/failure.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

/** Adds a last step that awaits `work` in the next build only, and reports the diagnostics that `work` returns. */
function duringNextDerive(work) {
  const pending = [work];
  DERIVE_STEPS.push(async (context) => ({ files: [], diagnostics: (await pending.pop()?.(context)) ?? [] }));
  onTestFinished(() => void DERIVE_STEPS.pop());
}

const SCHEMA = object({ hp: integer, icon: { ...string, "x-file": "art" } });
const hpOf = async (project) => (await loadContent(project.path("build"))).get("T", "a").hp;

async function watching(project) {
  const results = [];
  const watcher = await watch({ folder: project.dir, onBuild: (result) => results.push(result) });
  onTestFinished(() => watcher.close());
  return results;
}

test.each([true, false])("a step's error fails a build or a check (checkOnly: %s)", async (checkOnly) => {
  const project = oneType(SCHEMA, { "a.ini": "hp = 1" });
  duringNextDerive(() => [error("plugin", "t/a.ini", "too weak")]);
  expect(await project.build({ checkOnly })).toMatchObject({ ok: false, diagnostics: [{ message: "too weak" }] });
  expect(project.has("build")).toBe(false);
});

test("linked files that change before they are copied make the build start over, once for all of them", async () => {
  const names = Array.from({ length: 30 }, (_, i) => `${i}.png`);
  const art = (text) => Object.fromEntries(names.map((name) => [`art/${name}`, text]));
  const project = oneType(SCHEMA, Object.fromEntries(names.map((name, i) => [`${i}.ini`, `icon = ${name}`])));
  duringNextDerive(() => void project.write(art("newer")));
  expect(await project.write(art("old")).build()).toMatchObject({ ok: true, baked: 30 });
  expect(Object.values(project.snapshot("build/files"))).toEqual(names.map(() => "newer"));
  expect(project.manifest().files.map(({ size }) => size)).toEqual(names.map(() => 5));
});

test("a linked file that is removed before it is copied is reported", async () => {
  const project = oneType(SCHEMA, { "a.ini": "icon = a.png" }).write({ "art/a.png": "1" });
  duringNextDerive(() => void project.remove("art/a.png"));
  expect(await project.faults()).toEqual(["t/a.ini:1:8 missing-file"]);
  expect(project.snapshot()).toEqual({});
});

test("a change that a step finds makes the build start over", async () => {
  const project = oneType(SCHEMA, { "a.ini": "hp = 1" });
  duringNextDerive(({ project: { recorder } }) => {
    project.write({ "t/a.ini": "hp = 2" });
    recorder.read("t/a.ini");
  });
  await project.build();
  expect(await hpOf(project)).toBe(2);
});

test("a watcher builds a save that arrives during a step only after the build under way", async () => {
  const project = oneType(SCHEMA, { "a.ini": "hp = 1" });
  const results = await watching(project);
  const events = [];
  duringNextDerive(async () => {
    project.write({ "t/a.ini": "hp = 3" });
    // A second watcher, of another project, shows that events are delivered and built while this step waits.
    const other = oneType(SCHEMA, { "a.ini": "hp = 1" });
    await watching(other);
    other.write({ "t/a.ini": "hp = 9" });
    await vi.waitFor(async () => expect(await hpOf(other)).toBe(9), 15_000);
    events.push(`the step ends after ${results.length} report`);
  });
  project.write({ "t/a.ini": "hp = 2" });
  await vi.waitFor(async () => expect(await hpOf(project)).toBe(3), 20_000);
  expect(events).toEqual(["the step ends after 1 report"]);
});

test("a watcher loses no edit to a step that throws", async () => {
  const project = oneType(SCHEMA, { "a.ini": "hp = 1", "b.ini": "hp = 1" });
  const results = await watching(project);
  duringNextDerive(() => Promise.reject(new Failure("the step failed")));
  project.write({ "t/a.ini": "hp = 2" });
  await vi.waitFor(() => expect(results.map(({ failure }) => failure)).toContain("the step failed"), 15_000);
  project.write({ "t/b.ini": "hp = 2" });
  await vi.waitFor(() => expect(results.at(-1).ok).toBe(true), 15_000);
  expect(await hpOf(project)).toBe(2);
});
