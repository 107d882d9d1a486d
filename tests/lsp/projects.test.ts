// Several projects in one workspace, and the many paths by which an editor may know a file.
import fs from "node:fs";
import { expect, test } from "vitest";
import { editing, eventually } from "../support/editor.js";
import { TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

/** The files of a project in a folder, whose `t/own.ini` has an error. */
const game = (folder, ...sources) => ({
  [`${folder}/bake.json`]: { types: { T: { schema: "t.json", sources: ["t/*.ini", ...sources] } } },
  [`${folder}/t.json`]: object({ hp: integer, foe: { ...string, "x-ref": "T" } }),
  [`${folder}/t/own.ini`]: "hp = x",
});
const own = (...folders) => folders.map((folder) => `${folder}/t/own.ini:1:6 wrong-type`);

test("projects are found below and above workspace folders, and above open files, and go with them", async () => {
  const folders = ["a/one", "a/one/inner", "a/node_modules/two", "b", "c"];
  const project = new TestProject(Object.assign({}, ...folders.map((folder) => game(folder))));
  const editor = await editing(project, { folders: ["a"] });
  const change = (added, removed) => {
    const [event, listOf] = [{}, (names) => names.map((name) => ({ name, uri: editor.uriOf(name) }))];
    Object.assign(event, { added: listOf(added), removed: listOf(removed) });
    editor.connection.sendNotification("workspace/didChangeWorkspaceFolders", { event });
    return editor.faults();
  };
  expect(await editor.faults()).toEqual(own("a/one/inner", "a/one"));
  expect(await change(["b/t"], ["a"])).toEqual(own("b"));
  expect(await editor.type("c/t.json").faults()).toEqual(own("b", "c"));
  expect(await editor.closeFile("c/t.json").faults()).toEqual(own("b"));
  expect(await change([], ["b/t"])).toEqual([]);
});

test("a bake.json that is made or deleted later starts or ends a project", async () => {
  const { "a/bake.json": settings, ...rest } = game("a");
  const project = new TestProject(rest);
  const editor = await editing(project);
  expect(await editor.faults()).toEqual([]);
  expect(await editor.type("a/bake.json", JSON.stringify(settings)).faults()).toEqual(own("a"));
  expect(await editor.closeFile("a/bake.json").faults()).toEqual([]);
  project.write({ "a/bake.json": settings });
  await eventually(async () => expect(await editor.faults()).toEqual(own("a")));
  expect(await editor.write({ "a/bake.json": undefined }).faults()).toEqual([]);
});

test("a source that a plugin's linked package imports is checked as it is typed", async () => {
  const project = new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: ["t/*"] } }, checks: ["check.cjs"] },
    "t.json": object({ hp: integer }),
    "t/a.json": { hp: 1 },
    "check.cjs": 'require("tools"); module.exports = () => {};',
    "tools/package.json": {},
    "tools/index.js": 'require("../t/a.json");',
    "node_modules/.keep": "",
  });
  fs.symlinkSync(project.path("tools"), project.path("node_modules/tools"), "junction");
  const editor = await editing(project);
  expect(await editor.faults()).toEqual([]);
  expect(await editor.type("t/a.json", '{ "hp": "x" }').faults()).toEqual(["t/a.json:1:9 wrong-type"]);
});

test("a file that two projects share has the diagnostics of both, each once", async () => {
  const shared = (folder) => ({ ...game(folder, "../shared/*"), [`${folder}/t/own.ini`]: "" });
  const editor = await editing(
    new TestProject({ ...shared("a"), ...shared("b"), "a/t/elf.ini": "", "shared/orc.ini": "" }),
  );
  expect(await editor.type("shared/orc.ini", "hp = x\nfoe = elf").faults()).toEqual([
    "shared/orc.ini:1:6 wrong-type",
    "shared/orc.ini:2:7 unknown-reference",
  ]);
});

test("a file counts by whichever link it is opened, and its diagnostics go to that URI", async () => {
  const project = new TestProject({ ...game("real", "linked/*"), "far/folder/a.ini": "", "far/b.ini": "" });
  fs.symlinkSync("real", project.path("door"));
  fs.symlinkSync("../far/folder", project.path("real/linked"));
  fs.symlinkSync("../../far/b.ini", project.path("real/t/c.ini"));
  const editor = await editing(project, { folders: ["door"] });
  expect(await editor.faults()).toEqual(own("door"));
  expect(await editor.type("real/t/own.ini").faults()).toEqual(own("real"));
  editor.type("real/t/own.ini", "");
  for (const file of ["far/folder/a.ini", "far/folder/new.ini", "door/linked/a.ini", "far/b.ini", "door/t/c.ini"]) {
    expect(await editor.type(file, "hp = x").faults()).toEqual([`${file}:1:6 wrong-type`]);
    expect(await editor.closeFile(file).faults()).toEqual([]);
  }
});

test("a URI is answered as the editor spells it", async () => {
  const editor = await editing(new TestProject(game("é c: #1")));
  const uri = editor.uriOf("é c: #1/t/own.ini");
  expect([...(await editor.diagnostics()).keys()]).toEqual([uri]);
  const spelt = uri.replace("c:", "c%3A").replace("%C3%A9", "%c3%a9");
  expect([...(await editor.type(spelt, "hp = y").diagnostics()).keys()]).toEqual([spelt]);
  expect(await editor.type(spelt, "hp = 1").faults()).toEqual([]);
});
