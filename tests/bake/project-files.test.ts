// How a build writes the lock and the generated files that lie in the project.
import { chmodSync, lstatSync, renameSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, object } from "../support/schemas.js";

const FILES = ["bake.lock", "src/content.ts", "build/schema.fbs"];
const WIDER = { "t.schema.json": object({ hp: integer, mana: integer }) };

async function built() {
  const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1" });
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), generate: { ts: "src/content.ts" } } });
  await project.write({ "shared/readme": "" }).load();
  return project;
}

test.each(FILES)("%s is written through a link, even to a missing file, and keeps its mode", async (file) => {
  const project = await built();
  renameSync(project.path(file), project.path("shared/real"));
  symlinkSync(project.path("shared/real"), project.path(file));
  chmodSync(project.path("shared/real"), 0o660);
  await project.write(WIDER).load();
  expect(project.read("shared/real")).toContain("mana");
  expect(statSync(project.path(file)).mode & 0o777).toBe(0o660);
  await project.remove("shared/real").load();
  expect(project.read("shared/real")).toContain("mana");
  expect(lstatSync(project.path(file)).isSymbolicLink()).toBe(true);
});

test.each(FILES)("a read-only %s is left alone, and stops a build only if it must change", async (file) => {
  const project = await built();
  const checkedOut = project.read(file).replaceAll("\n", "\r\n");
  chmodSync(project.write({ [file]: checkedOut }).path(file), 0o444);
  expect(await project.write({ "t/a.ini": "hp = 2" }).baked()).toEqual({ a: { hp: 2 } });
  expect(project.read(file)).toBe(checkedOut);

  const before = project.write(WIDER).snapshot(".");
  await expect(project.build()).rejects.toThrow(`${file} must change, but is read-only`);
  expect(project.snapshot(".")).toEqual(before);
  chmodSync(project.path(file), 0o644);
  await project.load();
  expect(project.read(file)).toContain("mana");
});
