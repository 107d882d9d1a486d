// The diagnostics that the language server publishes, on unsaved text and as the disk changes.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver";
import { editing, eventually } from "../support/editor.js";
import { commit, mustGit } from "../support/git.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";
import { armoury } from "./armoury.js";

test("a diagnostic has a UTF-16 range, its related place and a link to the manual, and goes when mended", async () => {
  const editor = await editing(armoury());
  editor.type("units/elf.xml", '<unit name="😀" weapon="axxe"/>');
  const [[uri, [found, ...others]]] = await editor.diagnostics();
  expect([uri, others]).toEqual([editor.uriOf("units/elf.xml"), []]);
  expect(found).toMatchObject({
    range: { start: { line: 0, character: 24 }, end: { line: 0, character: 28 } },
    severity: 1,
    code: "unknown-reference",
    message: 'no Weapon is called "axxe"',
    relatedInformation: [{ message: 'did you mean "axe"?', location: { uri: editor.uriOf("weapons/axe.ini") } }],
  });
  const link = new URL(found.codeDescription.href);
  expect(fs.readFileSync(fileURLToPath(link), "utf8")).toContain(`\n## ${link.hash.slice(1)}\n`);
  expect(await editor.splice("units/elf.xml", 25, 26, "").faults()).toEqual([]);
});

test("an editor that shows no related places gets them in the message", async () => {
  const editor = await editing(armoury(), { capabilities: {} });
  const [[, [{ message }]]] = await editor.type("units/orc.ini", "hp = 1\nweapon = axxe").diagnostics();
  expect(message).toBe('no Weapon is called "axxe"\ndid you mean "axe"? (weapons/axe.ini:1:1)');
});

test("diagnostics are sent only when they change, and never for outdated text", async () => {
  const editor = await editing(armoury());
  await editor.type("units/orc.ini", "hp = x\n").diagnostics();
  await editor.type("units/orc.ini", "hp = x\nname = Orc\n").type("units/imp.json", "{ }").diagnostics();
  expect(editor.published).toHaveLength(1);
  for (let i = 0; i < 30; i += 1) editor.type("units/orc.ini", `hp = x${i}\n`);
  await editor.diagnostics();
  expect(editor.published.map(({ version }) => version)).toEqual([1, 32]);
});

test("a request is answered on the text that it was made for, unless it is cancelled", async () => {
  const project = oneType(object({ hp: integer }), { "all.ini": "" }, { records: "/*" });
  const editor = await editing(project);
  const ask = (marked, ...token) =>
    editor.connection.sendRequest("gamebake/assetAt", editor.at("t/all.ini", marked), ...token);
  const source = new CancellationTokenSource();
  const asked = [ask("[a]\n[b^]\n"), ask("[c^]\n[d]\n"), ask("[e^]", source.token).catch(({ code }) => code)];
  source.cancel();
  expect(await Promise.all(asked)).toEqual([
    { root: project.dir, id: "T:b" },
    { root: project.dir, id: "T:c" },
    -32800,
  ]);
});

test("an unsaved parent, schema, script, new file and bake.json all count, until they are closed", async () => {
  const project = armoury();
  const editor = await editing(project);
  const changed = (file, from, to) => project.read(file).replace(from, to);
  const cases = [
    ["units/orc.ini", "name = Orc", ["units/chief.ini:2:1 bad-operator"]],
    ["unit.json", changed("unit.json", '"hp": {', '"hp": { "maximum": 30,'), ["units/chief.ini:2:7 out-of-range"]],
    ["s/smith.zephyr", 'Weapon held = Weapon("saw")', ["s/smith.zephyr:1:22 unknown-reference"]],
    ["weapons/axe.json", "{}", ["weapons/axe.json:1:1 duplicate-key"]],
    ["units/new/deep.ini", "hp = x", ["units/new/deep.ini:1:6 wrong-type"]],
    ["bake.json", changed("bake.json", '"types"', '"typos"'), ["bake.json:2:3 bad-project"]],
    ["bake.json", "{", ["bake.json:1:2 syntax"]],
    ["weapon.json", "{", ["weapon.json:1:2 syntax"]],
    ["bake.lock", "{}", ["bake.lock:1:1 bad-lock"]],
    ["notes.txt", "{", []],
    ["untitled:Untitled-1", "{", []],
  ];
  for (const [file, text, faults] of cases) {
    expect.soft(await editor.type(file, text).faults(), file).toEqual(faults);
    expect(await editor.closeFile(file).faults(), file).toEqual([]);
  }
});

test.for([false, true])("what only the encoder finds is reported, with a cache: %s", async (hasCache) => {
  const project = oneType(object({ name: string }), { "a.json": '{ "name": "\\ud800" }' });
  const faults = await project.faults({ checkOnly: !hasCache });
  expect(faults).toEqual(["t/a.json:1:11 wrong-type"]);
  expect(await (await editing(project)).faults()).toEqual(faults);
});

test("a start from the build's cache sees what has changed since", async () => {
  const project = armoury();
  await project.load();
  project.remove("weapons/bow.xml").write({ "units/imp.json": { weapon: "bow" } });
  const editor = (await editing(project)).type("units/orc.ini", "hp = 2\nsize = huge");
  expect(await editor.faults()).toEqual(["units/imp.json:2:13 unknown-reference", "units/orc.ini:2:8 not-allowed"]);
});

test("unsaved text is text, whatever the file's encoding", async () => {
  const schema = object({ name: { enum: ["Щит", "😀"] }, hp: integer });
  const files = {
    "page.ini": iconv.encode("name = Щит", "windows-1251"),
    "wide.ini": Buffer.from("\ufeffname = Щит", "utf16le"),
    "said.xml": iconv.encode('<?xml version="1.0" encoding="koi8-r"?><t name="Щит"/>', "koi8-r"),
  };
  const editor = await editing(oneType(schema, files, { encoding: "windows-1251" }));
  for (const name of ["Щит", "😀"]) {
    for (const file of ["page", "wide", "new"]) editor.type(`t/${file}.ini`, `name = ${name}`);
    editor.type("t/said.xml", `<?xml version="1.0" encoding="koi8-r"?><t name="${name}"/>`);
    expect(await editor.faults()).toEqual([]);
  }
  // Some editors count a byte-order mark as a character.
  expect(await editor.type("t/wide.ini", "\ufeffhp = x").faults()).toEqual(["t/wide.ini:1:7 wrong-type"]);
});

test("a file that is not UTF-8 keeps its warning when it is opened, however the editor reads it", async () => {
  const project = oneType(object({ name: { const: "é" } }), { "a.ini": Buffer.from("name = é", "latin1") });
  const editor = await editing(project);
  for (const text of ["name = \ufffd", "name = é\n"])
    expect(await editor.type("t/a.ini", text).faults()).toEqual(["t/a.ini:1:8 encoding!"]);
});

test("the server follows the disk and a switch of branch by itself, and writes nothing", async () => {
  const project = commit(armoury());
  mustGit(project, "checkout", "-qb", "other");
  const many = Array.from({ length: 40 }, (_, i) => [`units/far/${i}.ini`, i === 7 ? "hp = x" : "hp = 1"]);
  commit(project.write(Object.fromEntries(many)));
  // This is what an edit leaves when it is killed, and any command but the server would clear it away.
  project.write({ ".bake-edit/0--0-1@nowhere/left": "" });
  const before = project.snapshot("");
  const editor = await editing(project);
  const comesTo = (faults) => eventually(async () => expect(await editor.faults()).toEqual(faults));
  await comesTo(["units/far/7.ini:1:6 wrong-type"]);
  expect(project.snapshot("")).toEqual(before);
  mustGit(project, "checkout", "-q", "-");
  await comesTo([]);
  project.write({ "units/imp.json": "[" });
  await comesTo(["units/imp.json:1:2 syntax"]);
  expect(editor.hintRefreshes).toBe(0);
  await editor.type("units/chief.ini").write({ "units/orc.ini": "hp = 3" }).diagnostics();
  expect(editor.hintRefreshes).toBe(1);
});
