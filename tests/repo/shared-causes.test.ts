import { expect, test } from "vitest";
import { diagnosticsSummaryOf } from "../../src/server/studio/diagnostics.js";
import { oneType } from "../support/project.js";
import { object, string } from "../support/schemas.js";

const UNIT = object({ rival: { ...string, "x-ref": "T" }, icon: { ...string, "x-file": "art" } });
const units = (n, textAt) =>
  oneType(UNIT, Object.fromEntries(Array.from({ length: n }, (_, i) => [`u${10 + i}.ini`, textAt(i)])));

test.each([
  ["$extends = base", "t/base.ini", 'there is no T called "base" to extend'],
  ["rival = base", "t/base.ini", 'no T is called "base"'],
  ["icon = base.png", "art/base.png", 'there is no file "base.png" in art/'],
])("deleting what many name with %s gives one error, as a clean build does", async (text, target, message) => {
  const project = units(21, () => text).write({ [target]: "" });
  await project.load();
  expect(await project.remove(target).message()).toBe(`${message}; 20 other places have the same error, starting here`);
  const { diagnostics } = await project.build();
  expect(diagnostics).toMatchObject([{ file: "t/u10.ini", notes: [{ file: "t/u11.ini" }] }]);
  expect((await project.remove("build", ".bake").build()).diagnostics).toEqual(diagnostics);
  expect(await project.remove("t/u10.ini").faults()).toHaveLength(20);
});

test("long names that a message cuts short are different causes", async () => {
  expect(await units(21, (i) => `icon = ${"long".repeat(20)}${i}.png`).faults()).toHaveLength(21);
});

test("the studio marks every asset, and an edit cannot add one more place", async () => {
  const project = units(25, () => "rival = gone").write({ "t/fine.ini": "" });
  const { diagnostics } = diagnosticsSummaryOf((await project.workspace()).project, []);
  expect(new Set(diagnostics.map(({ id }) => id)).size).toBe(25);
  expect(project.bake("set", "T:fine", "/rival", '"gone"').status).toBe(1);
  expect(project.read("t/fine.ini")).toBe("");
});

test("a hint follows the keys from build to build", async () => {
  const project = units(40, (i) => (i === 0 ? "rival = dargon" : ""));
  expect(await project.message()).toBe('no T is called "dargon"');
  expect(await project.write({ "t/dragon.ini": "" }).message()).toContain('did you mean "dragon"?');
});
