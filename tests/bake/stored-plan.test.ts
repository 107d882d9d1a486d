// A new process takes the layout from the cache only while bake.json, the schemas and the lock are what they were.
import { expect, test } from "vitest";
import { Cache } from "../../src/bake/cache.js";
import { makePlan } from "../../src/bake/plan.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { loadSetup } from "../../src/repo/setup.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const withRef = {
  "t.schema.json": object({ hp: integer, bite: { $ref: "bite.json" } }),
  "bite.json": object({ a: integer }),
};

test.each([
  ["a source", (project) => project.write({ "t/a.ini": "hp = 2" }), true],
  ["a schema that another refers to", (project) => project.write({ "bite.json": object({ a: string }) }), false],
  [
    "the lock",
    (project) => project.write({ "bake.lock": project.read("bake.lock").replace('"name": "hp"', '"name": "life"') }),
    false,
  ],
  ["bake.json", (project) => project.write({ "bake.json": project.read("bake.json").replace('"T"', '"U"') }), false],
])("after a change to %s", async (_, change, isReused) => {
  const project = oneType({}, { "a.ini": "hp = 1" }).write(withRef);
  await project.load();
  change(project);
  const stored = Cache.read(project.dir).state().plan;
  const recorder = new Recorder(new Disk(project.dir));
  expect(makePlan(await loadSetup(project.dir, recorder), recorder, stored).laidOut === stored.laidOut).toBe(isReused);

  await project.load();
  const incremental = project.snapshot();
  await project.remove("build", ".bake").load();
  expect(incremental).toEqual(project.snapshot());
});
