// What `init` proposes for games of many conventions.
import fc from "fast-check";
import iconv from "iconv-lite";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { GlobWriter } from "../../src/adopt/init/globs.js";
import { proposeProject } from "../../src/adopt/init/propose.js";
import { Disk } from "../../src/files/disk.js";
import { Glob } from "../../src/files/glob.js";
import { infer } from "../support/infer.js";
import { TestProject } from "../support/project.js";

async function propose(files) {
  const { dir } = new TestProject(files);
  const proposal = await proposeProject(dir, new Disk(dir));
  const { types } = parse(proposal.text);
  const sources = Object.entries(types).map(([name, { sources }]) => [name, sources.length > 1 ? sources : sources[0]]);
  const leftOut = proposal.leftOut.map(({ path, reason }) => `${path}: ${reason}`);
  return { ...proposal, types, leftOut, sources: Object.fromEntries(sources) };
}

const proposes = async (_, files, expected) => expect((await propose(files)).sources).toEqual(expected);
const UNITS = "[a]\nhp = 1\n[b]\nhp = 2\n";
const inFolders = (folders, filesOf) => Object.assign({}, ...folders.map(filesOf));

test("YAML: tools' files are no content, and a `type` with ids of its own is a type", async () => {
  const job = "on: push\njobs: {test: {steps: []}}";
  const tools = [
    ".github/workflows/a.yml",
    ".gitlab-ci.yml",
    "ci/test.yml",
    "docker-compose.dev.yaml",
    "pnpm-lock.yaml",
  ];
  const kinds = ["tile", "job", "sound", "recipe"];
  const { sources } = await propose({
    ...Object.fromEntries(tools.map((file) => [file, file.startsWith("ci/") ? job : "a: {b: 1}"])),
    ...inFolders(kinds, (kind) => ({ [`data/${kind}.yml`]: `- {type: ${kind}, id: a}\n- {type: ${kind}, id: b}` })),
    "data/later.yaml": "# nothing yet",
    "data/mobs.yml": "- {type: mob, id: a, abstract: true, hp: 1}\n- {type: mob, id: b, parent: a, hp: 2}",
  });
  expect(Object.keys(sources)).toEqual(["Job", "Mob", "Recipe", "Sound", "Tile"]);
  expect(sources.Mob).toMatchObject({ where: { type: "mob" }, key: "id", extends: "parent", abstract: "abstract" });
});

describe("types", () => {
  test.each([
    [
      "a folder of assets",
      { "units/a.ini": "hp = 1", "units/big/b.json": { hp: 2 }, "package.json": {} },
      { Unit: "units/**/*.{ini,json}" },
    ],
    [
      "folders of one asset each",
      { "data/walls/brick.json": { hp: 1 }, "data/dummies/straw.json": { hp: 2 } },
      { Wall: "data/walls/*.json", Dummy: "data/dummies/*.json" },
    ],
    ["sections", { "foes.ini": UNITS }, { Foe: { files: "foes.ini", records: "/*" } }],
    ["settings", { "game.ini": "[audio]\nvolume = 1\n[video]\nwidth = 2" }, { Game: "game.ini" }],
    [
      "folders whose files have the same names",
      inFolders(["north", "south", "east"], (name) => ({
        [`heroes/${name}.json`]: { [`${name}Knight`]: { hp: 1, speed: 2 }, [`${name}Mage`]: { hp: 2, speed: 3 } },
        [`towns/${name}.json`]: { [name]: { people: 90, walls: true } },
      })),
      { Hero: { files: "heroes/*.json", records: "/*" }, Town: { files: "towns/*.json", records: "/*" } },
    ],
    [
      "alike files that are named after kinds",
      { "data/roads.ini": UNITS, "data/rivers.ini": "[c]\nhp = 1\n[d]\nhp = 2\n" },
      { Road: { files: "data/roads.ini", records: "/*" }, River: { files: "data/rivers.ini", records: "/*" } },
    ],
    [
      "a list in a wrapper",
      { "d.xml": '<d><items><item ID="1" w="1"/><item ID="2"/></items></d>' },
      { Item: { files: "d.xml", records: "/items/item", key: "ID" } },
    ],
    ["a list beside other data", { "d.xml": '<d v="2"><item id="1" w="1"/><item id="2"/></d>' }, { D: "d.xml" }],
    [
      "several lists in a file",
      {
        "db.json": {
          version: 2,
          weapons: [{ id: "axe", dps: 2 }, { id: "bow" }],
          foes: { orc: { hp: 1 }, elf: { hp: 2 } },
        },
      },
      { Weapon: { files: "db.json", records: "/weapons/*", key: "id" }, Foe: { files: "db.json", records: "/foes/*" } },
    ],
    [
      "levels, whose things are no records",
      inFolders(["a", "b"], (name) => ({
        [`levels/${name}.json`]: {
          title: name,
          things: Array.from({ length: 30 }, (_, i) => ({ id: name + i, x: i })),
        },
      })),
      { Level: "levels/*.json" },
    ],
    [
      "a folder for each level",
      inFolders(["a", "b"], (name) => ({ [`levels/${name}/map.ini`]: "w = 1", [`levels/${name}/units.ini`]: UNITS })),
      { Map: "levels/**/map.ini", Units: "levels/**/units.ini" },
    ],
    [
      "versions of the same records",
      inFolders(["1.9", "1.10"], (name) => ({ [`${name}/units.ini`]: UNITS })),
      { Unit1_9: { files: "1.9/units.ini", records: "/*" }, Unit1_10: { files: "1.10/units.ini", records: "/*" } },
    ],
    [
      "an extension of the game's own",
      { "gear/axe.item": { itemName: "axe" }, "food/pie.item": { itemName: "pie", heals: 2 } },
      { Item: { files: ["food/*.item", "gear/*.item"], format: "json" } },
    ],
    [
      "kinds that a tag tells apart",
      {
        "all.json": [
          { type: "gun", id: "a", range: 1, clip: 2 },
          { type: "gun", id: "b", range: 1 },
          { type: "monster", id: "a", hp: 1, speed: 2 },
        ],
      },
      {
        Gun: { files: "all.json", records: "/*", where: { type: "gun" }, key: "id" },
        Monster: { files: "all.json", records: "/*", where: { type: "monster" }, key: "id" },
      },
    ],
    [
      "a tag that is only a field",
      {
        "guns.json": [
          { type: "long", id: "a", range: 9 },
          { type: "short", id: "b", range: 1 },
        ],
      },
      { Gun: { files: "guns.json", records: "/*", key: "id" } },
    ],
    [
      "kinds that indexes list",
      {
        "rules.ini": "[VehicleTypes]\n0=TANK\n[InfantryTypes]\n0=GI\n[TANK]\nCost=8\n[GI]\nCost=1\n[General]\nFog=no\n",
      },
      {
        VehicleType: { files: "rules.ini", records: "/*", listedIn: "VehicleTypes" },
        InfantryType: { files: "rules.ini", records: "/*", listedIn: "InfantryTypes" },
        RuleSection: { files: "rules.ini", records: "/*", listedIn: ["!VehicleTypes", "!InfantryTypes"] },
      },
    ],
  ])("%s", proposes);
});

describe("keys and parents", () => {
  const source = async (records, others = {}) => (await propose({ "units.json": records, ...others })).sources.Unit;

  test("the key is the field that others name, whatever it is called", async () => {
    const units = ["orc", "elf", "imp"].map((code, i) => ({ id: i, code, title: `Unit ${i}` }));
    const army = { "army.json": { troops: ["orc", "elf", "imp"] } };
    expect((await source(units)).key).toBe("id");
    expect(
      (
        await source(
          units.map(({ id, ...rest }) => rest),
          army,
        )
      ).key,
    ).toBe("code");
    expect(
      (
        await source(
          units.map(({ code, id }) => ({ id, name: code })),
          army,
        )
      ).key,
    ).toBe("name");
  });

  test("a title does not stand in for an id that repeats once", async () => {
    const units = Array.from({ length: 20 }, (_, i) => ({ id: Math.min(i, 18), title: `Unit ${i}` }));
    const files = { "units.json": units, "army.json": { troops: units.map(({ title }) => title) } };
    expect((await propose(files)).doubts).toEqual([expect.stringContaining('repeats "18"')]);
  });

  test("a reference whose values happen to differ is no key", async () => {
    const files = {
      "units.ini": UNITS,
      "spawns.json": [
        { unit: "a", x: 1 },
        { unit: "b", x: 1 },
      ],
    };
    expect((await propose(files)).sources.Spawns).toBe("spawns.json");
  });

  const base = { id: "orc", hp: 1, speed: 2, size: 3, sight: 4 };
  const children = (field, values) => ["a", "b", "c"].map((id) => ({ id, [field]: "orc", ...values }));

  test.each([
    ["copy-from", { hp: 2 }, "copy-from"],
    ["like", { hp: 2 }, "like"],
    ["upgrades", { hp: 2, speed: 2, size: 3, sight: 4 }, undefined],
    ["parent", { hp: 2, speed: 2, size: 3, sight: 4 }, undefined],
  ])("%s, in children with %j, gives extends: %s", async (field, values, expected) => {
    expect((await source([base, ...children(field, values)])).extends).toBe(expected);
  });

  test("a template may have its name in its mark", async () => {
    const units = [
      { abstract: "beast", hp: 1 },
      { id: "wolf", "copy-from": "beast" },
      { id: "pup", "copy-from": "wolf" },
    ];
    expect(await source(units)).toEqual({
      files: "units.json",
      records: "/*",
      key: "id",
      extends: "copy-from",
      abstract: "abstract",
    });
  });

  test("parents by alias, of which one is in a base game", async () => {
    const { types, doubts } = await propose({
      "Defs/Beds.xml": `<Defs>
        <ThingDef Name="BedBase" ParentName="Furniture" Abstract="True"><size>2</size></ThingDef>
        <ThingDef ParentName="bedbase"><defName>Cot</defName></ThingDef>
        <ThingDef ParentName="BedBase"><defName>Bunk</defName></ThingDef>
        <JobDef><defName>Sleep</defName><hours>8</hours></JobDef>
      </Defs>`,
    });
    expect(types.ThingDef).toMatchObject({
      ignoreCase: true,
      externalKeys: ["Furniture"],
      sources: [{ records: "/ThingDef", key: "defName", extends: "ParentName", alias: "Name", abstract: "Abstract" }],
    });
    expect(types.JobDef.sources).toEqual([{ files: "Defs/Beds.xml", records: "/JobDef", key: "defName" }]);
    expect(doubts).toEqual([expect.stringContaining('ThingDef extends "Furniture"')]);
  });

  test.each([
    [{}, { y: 100, rotation: 90 }],
    [{ cost: 1, starter: true }, { cost: 2 }],
    [
      { x: 0, y: 0, w: 9, h: 9, title: "Bag" },
      { x: 1, y: 1, w: 2, h: 2 },
    ],
  ])("a root with %j and children with %j are a tree, and init says that it may not be", async (root, child) => {
    const units = [
      { name: "a", ...root },
      { name: "b", parent: "a", ...child },
      { name: "c", parent: "b", length: 5 },
    ];
    const { sources, doubts } = await propose({ "units.json": units });
    expect(sources.Unit).toEqual({ files: "units.json", records: "/*", key: "name" });
    expect(doubts).toEqual([expect.stringMatching(/^Unit has no inheritance, and bakes "parent" at units.json:/)]);
  });

  test("a game's own operators are pointed out", async () => {
    const { doubts } = await propose({ "units.json": [base, { id: "a", "copy-from": "orc", relative: { hp: 2 } }] });
    expect(doubts).toEqual([expect.stringMatching(/change what they inherit by "relative", as at units.json:12:5/)]);
  });

  test.each([
    [{ "base.ltx": "[item]\nmass=2\n", "weapons.ltx": "[ak]:item\ncost=1\n[ak_hud]\nmodel=ak\n" }, "Weapon"],
    [
      {
        "Defs.xml": `<Defs>
          <ThingDef Name="B" Abstract="True"><mass>2</mass></ThingDef>
          <ThingDef><defName>rock</defName><mass>9</mass></ThingDef>
          <GunDef ParentName="B"><defName>ak</defName><cost>1</cost></GunDef>
        </Defs>`,
      },
      "GunDef",
    ],
  ])("a parent of another type gives its values: %#", async (files, type) => {
    const project = new TestProject(files);
    await infer(project.write({ "bake.json": (await propose(files)).text }));
    expect((await project.baked(type)).ak).toMatchObject({ mass: 2, cost: 1 });
  });

  test("null in a list is a gap between ids", async () => {
    const files = { "Items.json": [null, { id: 1, price: 5 }, null, { id: 3, price: 6 }] };
    const project = new TestProject(files);
    await infer(project.write({ "bake.json": (await propose(files)).text }));
    expect(Object.keys(await project.baked("Item"))).toEqual(["1", "3"]);
  });

  test("a name that repeats is no key, and init says where", async () => {
    const { sources, doubts } = await propose({ "recipes.json": ["a", "b", "a"].map((name) => ({ name, time: 1 })) });
    expect(sources).toEqual({ Recipes: "recipes.json" });
    expect(doubts).toEqual([expect.stringContaining('the record at recipes.json:10:3 repeats "a"')]);
  });

  test("whole files get the keys by which children name them", async () => {
    const files = (parent) => ({
      "units/base/orc.xml": '<Unit hp="1"/>',
      "units/foes/chief.xml": `<Unit parent="${parent}"/>`,
    });
    expect((await propose(files("base/orc"))).sources.Unit.files).toBe("units/**/*.xml");
    expect((await propose(files("orc"))).sources.Unit.files).toEqual(["units/base/*.xml", "units/foes/*.xml"]);
  });
});

describe("options", () => {
  const japanese = Buffer.from("8c9582f08e9d82c182bd979d90ab82cc82a082e98bb382a682cc90ed8e6d82c582b78142", "hex");

  test.each([
    ["a.ini", "// size\nw = 1\n", { ini: { inlineComments: [";", "//"] } }],
    ["a.ini", 'dive={\n"deadzone": 1\n}\n', { ini: { multiline: true } }],
    ["a.ini", "w = 1\nlost its sign\n", { ini: { strayLines: "warning" } }],
    ["a.ini", `${UNITS}[a]\nmp = 3`, { records: "/*", duplicates: "last" }],
    ["a.ini", Buffer.concat([Buffer.from("name="), japanese]), { encoding: "shift_jis" }],
    ["a.ini", Buffer.from("name=Épée légère de la forêt", "latin1"), { encoding: "windows-1252" }],
    ["a.json", "{ # modded\n hp: 1 }", { json: { lenient: true } }],
    ["a.json", '{ "hp": 1, "hp": 2 }', { duplicates: "last" }],
    ["a.json", '{ "//": "a", "hp": 1, "//": "b" }', { ignore: ["//*"] }],
    ["a.cfg", "[video]\nw = 1\n", { format: "ini" }],
  ])("%s with %j", async (file, text, options) => {
    const proposal = await propose({ [file]: text });
    expect(proposal.sources).toEqual({ A: { files: file, ...options } });
    expect(proposal.text).toMatch(
      /\/\/ .*\.\n +"(inlineComments|multiline|strayLines|duplicates|encoding|lenient|ignore|format)"/,
    );
  });

  test("each file gets its own code page", async () => {
    const texts = {
      "windows-1252": "Grüße, Reisender! Möchtest du über die Brücke gehen?",
      "windows-1250": "Witaj, podróżniku, jak się dziś masz? Czy chcesz przejść przez most?",
      "windows-1251": "Привет, путник! Как твои дела сегодня?",
    };
    const files = Object.entries(texts).map(([page, text]) => [
      `texts/${page}.ini`,
      iconv.encode(`hello=${text}`, page),
    ]);
    const { sources } = await propose(Object.fromEntries(files));
    expect(sources.Text.map(({ encoding }) => encoding).sort()).toEqual(Object.keys(texts).sort());
  });

  const schema = {
    type: "array",
    items: { properties: { id: { type: "string" }, hp: { type: "integer" } }, required: ["hp"] },
  };
  const withSchema = (...units) =>
    propose({ "units.json": [{ id: "a", hp: 1 }, ...units], "schemas/units_schema.json": schema });

  test("the game's own schema is used, and relaxed where the content needs it", async () => {
    expect((await withSchema({ id: "b", hp: 2 })).types.Unit).toEqual({
      schema: "schemas/units_schema.json#/items",
      sources: expect.anything(),
    });
    expect((await withSchema({ id: "b" })).types.Unit.severity).toEqual({ "missing-field": "warning" });
  });

  test("one that the content cannot pass is not, and init says where", async () => {
    const { types, doubts } = await withSchema({ id: "b", hp: "many" });
    expect(types.Unit.schema).toBe("schemas/unit.schema.json");
    expect(doubts).toEqual([
      expect.stringMatching(/units_schema.json#\/items is not used for Unit, since units.json:8:/),
    ]);
  });
});

describe("what is in no type", () => {
  test("each file is named with its reason", async () => {
    const { sources, leftOut } = await propose({
      "package.json": {},
      "web/manifest.json": { start_url: "/" },
      "packs/reef/manifest.json": { UniqueID: "reef" },
      "data/biome.json": { rain: 1 },
      "data/broken.json": "{",
      "data/prices.tab": "a,b\n1,2\n",
      "art/axe.png": "",
    });
    expect(Object.values(sources).sort()).toEqual(["data/biome.json", "packs/reef/manifest.json"]);
    expect(leftOut.sort()).toEqual([
      expect.stringMatching(/^art\/axe.png: media/),
      expect.stringMatching(/^data\/broken.json: /),
      expect.stringMatching(/^data\/prices.tab: in no format/),
      "package.json: a tool's settings",
      "web/manifest.json: a tool's settings",
    ]);
  });

  test("the files of .NET, Unity and Godot are tools', but a game's own bin, obj and global.json are not", async () => {
    const [xml, json] = ['<configuration><add key="a"/></configuration>', { a: 1 }];
    const content = ["Assets/global.json", "Assets/obj/a.json", "bin/data/b.json"];
    const { sources, leftOut } = await propose({
      ...inFolders(content, (file) => ({ [file]: json })),
      ...inFolders(["NuGet.Config", "Game.slnx", "app/Game.csproj", "app/Game.csproj.user"], (at) => ({ [at]: xml })),
      ...inFolders(
        ["app/obj/project.assets.json", "app/bin/Debug/a.json", "app/Properties/launchSettings.json", "Game.asmdef"],
        (file) => ({ [file]: json }),
      ),
      ...inFolders(["Library", "Packages/tool", "ProjectSettings"], (at) => ({ [`client/${at}/a.json`]: json })),
      "client/ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.1f1",
      "global.json": { sdk: {} },
      "export_presets.cfg": UNITS,
    });
    expect(Object.values(sources).sort()).toEqual(content);
    expect(leftOut.filter((line) => !/: (code|a tool's|a build's|Unity's)/.test(line))).toEqual([]);
  });

  test("the values beside records are named too, and skipped lines", async () => {
    const foes = Array.from({ length: 12 }, (_, i) => `<foe id="${i}" hp="1"/>`).join("");
    const { doubts } = await propose({
      "foes.xml": `<foes offset="2">${foes}</foes>`,
      "a.ini": "w = 1\nINCLUDE a\nINCLUDE b\nINCLUDE c",
    });
    expect(doubts).toEqual([
      expect.stringMatching(/^3 lines with INCLUDE are skipped, as at a.ini:2:1; .* importer$/),
      '"offset" is outside the records, and is not baked: at foes.xml:1:7',
    ]);
  });

  test.each([[{ "rules.ini": "[TANK\nCost=8" }], [{ "units.tab": "id,hp\norc,1" }]])("%j gets no sample", (files) => {
    const project = new TestProject(files);
    const { status, stdout } = project.bake("init");
    expect([status, stdout.startsWith(`left out ${Object.keys(files)[0]}`)]).toEqual([1, true]);
    expect(Object.keys(project.snapshot("."))).toEqual(Object.keys(files));
  });
});

test("globs match the files that they were written for, and no others", () => {
  const step = fc.constantFrom(
    "a",
    "b",
    "{old}",
    "[x]",
    "(1)",
    "+(y)",
    "!z",
    "a,b",
    "c d",
    "$e",
    "f|g",
    "*",
    "@(h)",
    '"q"',
  );
  const file = fc.tuple(fc.array(step, { minLength: 1, maxLength: 3 }), fc.constantFrom("ini", "xml"), fc.boolean());
  fc.assert(
    fc.property(fc.array(file, { minLength: 1, maxLength: 12 }), (entries) => {
      const files = new Map(entries.map(([steps, extension, isOwn]) => [`${steps.join("/")}.${extension}`, isOwn]));
      const all = [...files.keys()].sort();
      const own = all.filter((each) => files.get(each));
      fc.pre(own.length > 0);
      const writer = new GlobWriter(all);
      for (const patterns of [writer.shortest(own), writer.byFolder(own), writer.from(".", own)]) {
        const glob = new Glob(".", patterns);
        expect(
          all.filter((each) => glob.covers(each)),
          patterns.join(" "),
        ).toEqual(own);
      }
    }),
    { seed: 18, numRuns: 500 },
  );
});
