import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { oneType, TestProject } from "../support/project.js";
import { list, object, string } from "../support/schemas.js";

const withIcon = (icon) =>
  oneType(object({ icon: { ...string, "x-file": "art" } }), { "a.json": { icon } }).write({
    "art/ui/wolf.png": "png",
    "secret.txt": "s",
  });

test("a file is copied by content, and the loader gives its bytes and URL", async () => {
  const project = withIcon("ui/wolf.png");
  const content = await project.load();
  expect(Buffer.from(await content.readFile("ui/wolf.png")).toString()).toBe("png");
  expect(readFileSync(fileURLToPath(content.fileUrl("art/ui/wolf.png")), "utf8")).toBe("png");
  const changed = await project.write({ "art/ui/wolf.png": "new" }).load();
  expect(changed.fileUrl("ui/wolf.png")).not.toBe(content.fileUrl("ui/wolf.png"));
  expect(Object.values(project.snapshot("build/files"))).toEqual(["new"]);
});

test.each([
  ["UI/Wolf.png", 'there is no file "UI/Wolf.png" in art/; did you mean "ui/wolf.png"?'],
  ["ui", 'there is no file "ui" in art/'],
  ["../secret.txt", '"../secret.txt" leaves the folder art/'],
  ["ui/../../secret.txt", '"ui/../../secret.txt" leaves the folder art/'],
  ["/secret.txt", '"/secret.txt" leaves the folder art/; write its path from there'],
  ["ui\\wolf.png", '"ui\\\\wolf.png" has a backslash; write / between folders'],
])("the path %s", async (icon, message) => {
  expect(await withIcon(icon).message()).toBe(message);
});

test("a reference to one of several types", async () => {
  const types = { A: { schema: "a.json", sources: ["a/*"] }, B: { schema: "a.json", sources: ["b/*"] } };
  const project = new TestProject({
    "bake.json": { types },
    "a.json": object({ uses: list({ ...string, "x-ref": ["A", "B"] }) }),
    "a/axe.ini": "uses = axe, bow, bwo",
    "b/bow.ini": "",
  });
  expect(await project.faults()).toEqual(["a/axe.ini:1:18 unknown-reference"]);
  expect(await project.message()).toBe('no A or B is called "bwo"; did you mean "bow"?');
});

test("a target that cannot be read breaks no reference", async () => {
  const files = { "a.json": { a: { rival: "b" } }, "b.json": '{"b": {]}' };
  expect(await oneType(object({ rival: { ...string, "x-ref": "T" } }), files, { records: "/*" }).faults()).toEqual([
    "t/b.json:1:8 syntax",
  ]);
});
