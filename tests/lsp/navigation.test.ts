// Definition, references, rename, symbols and quick fixes, and the forms that they take for different editors.
import { expect, test } from "vitest";
import { markupOf } from "../../src/lsp/markup.js";
import { editing } from "../support/editor.js";
import { TestProject } from "../support/project.js";
import { workbook } from "../support/workbooks.js";
import { ARMOURY, armoury } from "./armoury.js";

const AXE = ["s/smith.zephyr", '\nWeapon held = Weapon("a^xe")\n'];
const HATCHET = { newName: "hatchet" };

test("an asset leads to its file, and has its uses in every format, each once", async () => {
  const editor = (await editing(armoury())).type("units/imp.json", '{ "weapon": "axe" }');
  const places = async (...request) => (await editor.ask(...request)).map((each) => editor.placeOf(each)).sort();
  const uses = ["s/smith.zephyr:2:22", "units/elf.xml:1:15", "units/imp.json:1:13", "units/orc.ini:2:10"];
  expect(await places("definition", ...AXE)).toEqual(["weapons/axe.ini:1:1"]);
  expect(await places("references", ...AXE, { context: { includeDeclaration: false } })).toEqual(uses);
  expect(await places("references", ...AXE, { context: { includeDeclaration: true } })).toEqual([
    ...uses,
    "weapons/axe.ini:1:1",
  ]);
  expect(await editor.ask("prepareRename", ...AXE)).toMatchObject({ placeholder: "axe" });
});

test("a rename edits unsaved text by its version, follows redirects, and then moves the file", async () => {
  const settings = JSON.stringify({ ...ARMOURY["bake.json"], redirects: { Weapon: { old: "axe" } } });
  const project = armoury({ "bake.json": settings, "units/broken.json": "{ ]", "units/wrong.ini": "hp = x" });
  const before = project.snapshot("");
  const editor = (await editing(project)).type("units/imp.json").type("units/imp.json", '\ufeff{ "weapon": "axe" }');
  const faults = await editor.faults();
  const edit = await editor.ask("rename", ...AXE, HATCHET);
  expect(editor.textsAfter(edit)).toEqual({
    "bake.json": settings.replace('"axe"', '"hatchet"'),
    "s/smith.zephyr": '\nWeapon held = Weapon("hatchet")\n',
    "units/elf.xml": '<unit weapon="hatchet"/>',
    "units/imp.json": '\ufeff{ "weapon": "hatchet" }',
    "units/orc.ini": "hp = 20\nweapon = hatchet\n",
    "weapons/hatchet.ini": "damage = 7\n",
  });
  const versionOf = (file) =>
    edit.documentChanges.find((each) => each.textDocument?.uri === editor.uriOf(file)).textDocument.version;
  expect([versionOf("units/imp.json"), versionOf("units/orc.ini"), edit.documentChanges.at(-1).kind]).toEqual([
    2,
    null,
    "rename",
  ]);
  expect([await editor.faults(), project.snapshot("")]).toEqual([faults, before]);
});

test("a file that is both changed and moved is edited under its old name", async () => {
  const editor = await editing(armoury({ "s/door.zephyr": 'Function F() { Spawn("door") }' }));
  const texts = editor.textsAfter(
    await editor.ask("rename", "s/door.zephyr", 'Function F() { Spawn("do^or") }', { newName: "gate" }),
  );
  expect(texts["s/gate.zephyr"]).toBe('Function F() { Spawn("gate") }');
  expect(JSON.parse(texts["bake.json"]).redirects).toEqual({ Script: { door: "gate" } });
});

test("a rename that is refused says why", async () => {
  const editor = await editing(armoury());
  await expect(editor.ask("rename", ...AXE, { newName: "bow" })).rejects.toThrow(
    'another Weapon is called "bow" already',
  );
  editor.type("units/imp.json", '{ "weapon" "axe" ]');
  await expect(editor.ask("rename", ...AXE, HATCHET)).rejects.toThrow(/may use Weapon:axe\nunits\/imp.json:1:/);
});

test("an editor that cannot move files gets plain edits, or is sent to the command", async () => {
  const editor = await editing(armoury(), { capabilities: {} });
  const { changes } = await editor.ask("rename", "s/smith.zephyr", "Number h^p\nFunction F() { hp = 1 }", {
    newName: "life",
  });
  expect(editor.textsAfter({ changes })).toEqual({ "s/smith.zephyr": "Number life\nFunction F() { life = 1 }" });
  await expect(editor.ask("rename", ...AXE, HATCHET)).rejects.toThrow(/cannot rename a file.*`bake rename`/);
});

test("a workbook's diagnostics are at its top with their cells, and only the command can change it", async () => {
  const settings = structuredClone(ARMOURY["bake.json"]);
  settings.types.Unit.sources.push({ files: "all.xlsx", key: "name" });
  const rows = [
    ["name", "weapon", "hp"],
    ["ogre", "axe", "many"],
  ];
  const editor = await editing(armoury({ "bake.json": settings, "all.xlsx": workbook({ Units: rows }) }));
  const [[, [found]]] = await editor.type("all.xlsx", "PK garbled").diagnostics();
  expect([found.range.end, found.message]).toEqual([{ line: 0, character: 0 }, expect.stringMatching(/^Units!C2: /)]);
  await expect(editor.ask("rename", ...AXE, HATCHET)).rejects.toThrow(/all.xlsx must change.*`bake rename`/);
});

test("an asset that two projects share is found and renamed in both", async () => {
  const game = (folder) => ({
    [`${folder}/bake.json`]: {
      types: { Weapon: { schema: "../weapon.json", sources: ["../weapons/*"] } },
      scripts: { sources: ["*.zephyr", "../s/*"] },
    },
    [`${folder}/own.zephyr`]: 'Weapon spare = Weapon("axe")',
  });
  const { "bake.json": _, ...shared } = ARMOURY;
  const editor = await editing(new TestProject({ ...shared, ...game("a"), ...game("b") }));
  expect(await editor.ask("references", ...AXE, { context: {} })).toHaveLength(3);
  expect(editor.textsAfter(await editor.ask("rename", ...AXE, HATCHET))).toEqual({
    "a/own.zephyr": 'Weapon spare = Weapon("hatchet")',
    "b/own.zephyr": 'Weapon spare = Weapon("hatchet")',
    "s/smith.zephyr": '\nWeapon held = Weapon("hatchet")\n',
    "weapons/hatchet.ini": "damage = 7\n",
  });
});

test("a mod follows a rename in its base game, and cannot start one there", async () => {
  const sources = [{ files: ["../weapons/*", "../vendor/*"], external: true }, "*.ini"];
  const mod = { "mod/bake.json": { types: { Weapon: { schema: "../weapon.json", sources } } } };
  const editor = await editing(armoury({ ...mod, "mod/big.ini": "$extends = axe" }));
  expect(editor.textsAfter(await editor.ask("rename", ...AXE, HATCHET))).toMatchObject({
    "mod/big.ini": "$extends = hatchet",
    "weapons/hatchet.ini": "damage = 7\n",
  });
  await expect(editor.ask("rename", "mod/big.ini", "$extends = a^xe", HATCHET)).rejects.toThrow("external source");
  editor.type("vendor/dlc.ini", "$extends = axe");
  await expect(editor.ask("rename", ...AXE, HATCHET)).rejects.toThrow("dlc.ini, which is in an external source");
});

test("a file that was never saved is not moved, since the editor would fail halfway", async () => {
  const editor = await editing(armoury());
  await expect(editor.ask("rename", "weapons/new.ini", "damage = 1\n^", HATCHET)).rejects.toThrow("save it first");
});

test("a suggestion changes both tags of an element that a transform has read, or whose name is a value", async () => {
  const types = { Unit: { schema: "unit.json", sources: [{ files: "units/*.xml", transform: "same.mjs" }] } };
  const kind = { enum: ["hurt", "heal"], "x-xml": "tag" };
  const effects = { type: "array", items: { properties: { kind }, required: ["kind"] }, "x-xml": "children" };
  const plain = { properties: { hp: { type: "integer" } }, additionalProperties: false };
  const files = { "bake.json": { types }, "same.mjs": "export default (node) => node;" };
  for (const [schema, marked, after] of [
    [plain, "<unit><h^pp>1</hpp></unit>", "<unit><hp>1</hp></unit>"],
    [{ properties: { effects } }, "<unit><h^urd></hurd></unit>", "<unit><hurt></hurt></unit>"],
  ]) {
    const editor = await editing(armoury({ ...files, "unit.json": schema }));
    const [{ edit }] = await editor.ask("codeAction", "units/elf.xml", marked);
    expect(editor.textsAfter(edit)).toEqual({ "units/elf.xml": after });
  }
});

test("the project's symbols are its assets and its scripts' declarations, the best matches first", async () => {
  const many = Array.from({ length: 120 }, (_, i) => [`weapons/taxer${i}.ini`, ""]);
  const script = "Native Function AxeHit()\nQuest FindAxe { }";
  const editor = await editing(armoury({ ...Object.fromEntries(many), "s/host.zephyr": script }));
  const search = async (query) =>
    (await editor.connection.sendRequest("workspace/symbol", { query })).map(
      ({ containerName, name, location }) => `${containerName} ${name} ${editor.placeOf(location)}`,
    );
  const found = await search("axe");
  expect([found.length, ...found.slice(0, 2)]).toEqual([
    100,
    "Weapon axe weapons/axe.ini:1:1",
    "host AxeHit s/host.zephyr:1:17",
  ]);
  expect(await search("fax")).toEqual(["host FindAxe s/host.zephyr:2:7"]);
  expect(await search("Unit:e")).toEqual(["Unit elf units/elf.xml:1:1", "Unit chief units/chief.ini:1:1"]);
});

test("a file's symbols are nested, or flat for an editor that cannot nest them", async () => {
  const script = ["s/smith.zephyr", "^State Idle { Function Hum() { } }"];
  const nested = await (await editing(armoury())).ask("documentSymbol", ...script);
  expect(nested).toMatchObject([{ name: "Idle", children: [{ name: "Hum" }] }]);
  const flat = await (await editing(armoury(), { capabilities: {} })).ask("documentSymbol", ...script);
  expect(flat).toMatchObject([{ name: "Idle" }, { name: "Hum", containerName: "Idle" }]);
});

test("a diagnostic's suggestion is a quick fix, in both tags of an element", async () => {
  const editor = await editing(armoury());
  const at = ["units/elf.xml", "<unit><wea^pn>axe</weapn></unit>"];
  const [{ title, edit }] = await editor.ask("codeAction", ...at, { context: { diagnostics: [] } });
  expect([title, editor.textsAfter(edit)]).toEqual([
    'Change to "weapon"',
    { "units/elf.xml": "<unit><weapon>axe</weapon></unit>" },
  ]);
  expect(await editor.ask("codeAction", ...at, { context: { diagnostics: [], only: ["refactor"] } })).toEqual([]);
});

test("a fix that is tried on the project gets its edit only when it is chosen, if the editor can wait", async () => {
  const capabilities = {
    workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ["create"] } },
    textDocument: { codeAction: { dataSupport: true, resolveSupport: { properties: ["edit"] } } },
  };
  const editor = await editing(armoury(), { capabilities });
  const [near, create] = await editor.ask("codeAction", "units/imp.json", '{ "weapon": "bo^x" }');
  expect([near.title, !!near.edit, create.title, !!create.edit]).toEqual([
    'Change to "bow"',
    true,
    'Create the Weapon "box"',
    false,
  ]);
  const resolve = () => editor.connection.sendRequest("codeAction/resolve", create);
  expect(Object.keys(editor.textsAfter((await resolve()).edit))).toEqual([expect.stringMatching(/^weapons\/box\./)]);
  editor.type("units/imp.json", "{}");
  await expect(resolve()).rejects.toThrow("no longer applies");
});

test("a linked file leads to itself and to the values that name it, and is not renamed", async () => {
  const editor = await editing(
    armoury({
      "art/a.png": "",
      "art/b.png": "",
      "units/elf.xml": '<unit icon="./a.png"/>',
      "units/imp.json": { icon: "b.png" },
    }),
  );
  const at = ["units/chief.ini", "icon = a.p^ng"];
  const places = await editor.ask("references", ...at, { context: { includeDeclaration: true } });
  expect(places.map((each) => editor.placeOf(each)).sort()).toEqual([
    "art/a.png:1:1",
    "units/chief.ini:1:8",
    "units/elf.xml:1:13",
  ]);
  expect(await editor.ask("prepareRename", ...at)).toBe(null);
});

test("a file that the editor shows in a wrong encoding is not edited, since saving it would lose letters", async () => {
  const editor = await editing(armoury({ "units/old.ini": Buffer.from("name = é\nweapon = axe", "latin1") }));
  editor.type("units/old.ini");
  await expect(editor.ask("rename", ...AXE, HATCHET)).rejects.toThrow("shows units/old.ini in another encoding");
});

test("users' text stays text in Markdown", () => {
  const parts = [{ text: "# 2 * <b>hp</b>.\n1. [x](http://y) &amp;" }, { text: "a ``` b", isCode: true }];
  expect(markupOf(parts, ["markdown"]).value).toBe(
    "\\# 2 \\* \\<b\\>hp\\</b\\>.  \n1\\. \\[x\\](http\\://y) \\&amp;\n\n````\na ``` b\n````",
  );
  expect(markupOf(parts, ["plaintext", "markdown"])).toEqual({
    kind: "plaintext",
    value: `${parts[0].text}\n\na \`\`\` b`,
  });
});
