// The quick fixes that add missing fields and make missing assets, as an editor gets them. ^ marks the cursor.
import { expect, test } from "vitest";
import { editing } from "../support/editor.js";
import { TestProject } from "../support/project.js";
import { boolean, integer, list, object, string, variant } from "../support/schemas.js";

const required = (properties, more = {}) => object({ ...properties, ...more }, { required: Object.keys(properties) });
const weapon = { ...string, "x-ref": "Weapon" };

function game(unit, more = {}) {
  return new TestProject({
    "bake.json": {
      types: {
        Weapon: { schema: "weapon.json", sources: ["weapons/*"] },
        Unit: { schema: "unit.json", sources: ["units/*", { files: "many/*", records: "/*" }] },
      },
      scripts: { sources: ["s/*.zephyr"] },
    },
    "weapon.json": required({ damage: { ...integer, minimum: 1 } }),
    "unit.json": unit,
    "weapons/axe.ini": "damage=7\n",
    "s/main.zephyr": "",
    ...more,
  });
}

/** Returns the title of the last fix at the cursor, and the files after it. */
async function fix(editor, file, marked) {
  const { title, edit } = (await editor.ask("codeAction", file, marked, { context: { diagnostics: [] } })).at(-1) ?? {};
  const texts = edit && editor.textsAfter(edit);
  editor.closeFile(file);
  return [title, texts];
}

test("missing fields are added in each format's style, beside other errors", async () => {
  const unit = required({ hp: { ...integer, default: 10 }, name: string }, { id: string, speed: integer });
  const editor = await editing(game(unit));
  for (const [file, marked, after] of [
    ["units/a.ini", "^speed=fast\nnope=1\n", "speed=fast\nnope=1\nhp=10\nname=\n"],
    ["units/a.xml", "<^unit speed='fast'/>", "<unit speed='fast' hp='10' name=''/>"],
    ["units/a.json", '^{\n\t"speed": "fast"\n}', '{\n\t"speed": "fast",\n\t"hp": 10,\n\t"name": ""\n}'],
    ["units/a.yaml", "^speed: fast\n", 'speed: fast\nhp: 10\nname: ""\n'],
    ["units/a.csv", "^id,speed\na,1\nb,fast\n", "id,speed,hp,name\na,1,10,?\nb,fast,10,?\n"],
  ])
    expect.soft(await fix(editor, file, marked)).toEqual(['Add the missing fields "hp" and "name"', { [file]: after }]);
});

test("an added value is the simplest that is valid, or else a placeholder", async () => {
  const unit = required({
    level: { ...integer, exclusiveMinimum: 4, multipleOf: 3 },
    flying: boolean,
    weapon,
    icon: { ...string, "x-file": "art", pattern: "png$" },
    at: list(integer, { minItems: 2 }),
    effect: { oneOf: [{ ...variant("heal", { by: integer }), required: ["kind", "by"] }, variant("burn", {})] },
    code: { ...string, pattern: "^x-y$" },
  });
  const editor = await editing(game(unit, { "art/a.txt": "", "art/ui/b.png": "" }));
  const [, texts] = await fix(editor, "units/a.json", "^{}");
  expect(JSON.parse(texts["units/a.json"])).toEqual({
    level: 6,
    flying: false,
    weapon: "axe",
    icon: "ui/b.png",
    at: [0, 0],
    effect: { kind: "heal", by: 0 },
    code: "",
  });
});

test("a missing asset is made as a file or as a record, from data and from scripts", async () => {
  const editor = await editing(game(object({ hp: integer, weapon, script: { ...string, "x-ref": "Script" } })));
  const mace = ['Create the Weapon "mace"', { "weapons/mace.ini": "damage=1\n" }];
  expect(await fix(editor, "units/a.ini", "hp = many\nweapon = ma^ce\n")).toEqual(mace);
  expect(await fix(editor, "s/main.zephyr", 'Weapon held = Weapon("ma^ce")\nNumber n = true\n')).toEqual(mace);
  expect(await fix(editor, "many/a.ini", "[imp]\n$extends = de^mon\nhp = many\n")).toEqual([
    'Create the Unit "demon"',
    { "many/a.ini": "[imp]\n$extends = demon\nhp = many\n\n[demon]\n" },
  ]);
  expect(await fix(editor, "units/a.ini", "script = gu^ard")).toEqual([
    'Create the Script "guard"',
    { "s/guard.zephyr": "" },
  ]);
  expect(await fix(editor, "units/a.ini", "weapon = ../^x")).toEqual([undefined, undefined]);
});

test("a completion leaves the cursor between tags, in an editor that has snippets", async () => {
  const capabilities = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
  const editor = await editing(game(object({ hp: integer })), { capabilities });
  const { items } = await editor.ask("completion", "units/a.xml", "<unit><^</unit>");
  expect(items).toMatchObject([{ insertTextFormat: 2, textEdit: { newText: `hp>\${0}</hp>` } }]);
});
