// What `bake import` makes of a table that remembers nothing. import-workbooks.test.ts has what a snapshot adds.
import { describe, expect, test } from "vitest";
import { oneType, sample } from "../support/project.js";
import { exportTo, importFrom, importOf } from "../support/round-trip.js";
import { integer, list, machine, number, object, string, unit, variant } from "../support/schemas.js";

/** Imports a CSV text, and returns the outcome with the text of each source that changed. */
async function imported(project, csv) {
  const outcome = await importFrom(project.write({ "x.csv": csv }), "x.csv");
  return { ...outcome, texts: Object.fromEntries(outcome.files.map((file) => [file.slice(2), project.read(file)])) };
}
const textsAfter = async (...parts) => {
  const { texts, faults } = await imported(...parts);
  expect(faults).toEqual([]);
  return texts;
};

const withDefault = object({
  ...unit.properties,
  speed: { ...number, default: 1 },
  rival: { ...string, "x-ref": "T" },
});
const pack = () =>
  oneType(withDefault, {
    "wolf.ini": "; the leader\nhp = 12\ntags = wild,pack\nbite.damage = 3\n",
    "pup.ini": "$extends = wolf\n",
    "alpha.ini": "$extends = wolf\nhp *= 2\ntags += boss\n",
  });

describe("edits", () => {
  test("equal cells are left alone, however they are spelled, and so is all that the table lacks", async () => {
    const csv = 'A title\n\n# note,Tags,$KEY,hp,speed\nx,"wild,pack, boss",alpha,24.0,100%\n,,,,\n';
    expect(await imported(pack(), csv)).toMatchObject({ files: [], faults: [], said: [] });
  });

  test("a changed cell is written in its own asset, and a changed item alone", async () => {
    expect(await textsAfter(pack(), '$key,bite.damage,tags\npup,4,"wild, pack"\nalpha,3,"wild, pack, king"')).toEqual({
      "pup.ini": "$extends = wolf\nbite.damage = 4\n",
      "alpha.ini": "$extends = wolf\nhp *= 2\ntags += king\n",
    });
  });

  test("items are changed, removed and added in place, and keep what has no column", async () => {
    const items = [
      '{ "item": "a" }, // first',
      '{ "item": "b", "odds": { "day": 1.50 } }, // second',
      '{ "item": "c" }',
    ];
    const text = (lines) => `{ "drops": [\n  ${lines.join("\n  ")}\n] }`;
    const after = async (row) => {
      const csv = `$key,drops[0].item,drops[1].item,drops[3].item\n${row}`;
      return (await textsAfter(oneType(unit, { "a.json": text(items) }), csv))["a.json"];
    };
    expect(await after("a,a,x,")).toBe(text(items).replace('"b"', '"x"'));
    expect(await after("a,,b,")).toBe(text(items.slice(1)));
    expect(await after("a,a,b,d")).toBe(text(items.with(2, `${items[2]},`).concat('{ "item": "d" }')));
  });

  test("an emptied cell reverts, and one that the asset does not write stays", async () => {
    const project = pack();
    const { texts, said } = await imported(project, "$key,hp,speed\nalpha,,1\npup,,\n");
    expect(texts).toEqual({ "alpha.ini": "$extends = wolf\ntags += boss\n" });
    expect(said.slice(1)).toEqual([
      "2 cells emptied, and still inherited or a default:",
      "  pup hp: 12",
      "  pup speed: 1",
    ]);
    expect((await importFrom(project, "x.csv")).files).toEqual([]);
  });

  test("a member that is left out of a cell's JSON is dropped", async () => {
    const project = pack();
    await textsAfter(project, '$key,bite\npup,"{ ""range"": 2 }"');
    expect((await project.baked()).pup.bite).toEqual({ range: 2 });
  });

  test("a new item does not write the defaults that its cells show", async () => {
    const item = object({ name: string, count: { ...integer, default: 1 } });
    const project = oneType(object({ drops: list(item) }), { "a.json": '{ "drops": [{ "name": "x" }] }' });
    await textsAfter(project, "$key,drops[0].name,drops[0].count,drops[1].name,drops[1].count\na,x,1,y,1\nb,z,1");
    const sources = ["a", "b"].map((key) => JSON.parse(project.read(`t/${key}.json`)).drops);
    expect(sources).toEqual([[{ name: "x" }, { name: "y" }], [{ name: "z" }]]);
  });

  test("an object changes its variant", async () => {
    const does = { oneOf: [variant("heal", { by: integer }), variant("say", { text: string })] };
    const project = oneType(object({ does }), { "a.xml": '<u><does kind="heal" by="2"/></u>' });
    await textsAfter(project, "$key,does.kind,does.by,does.text\na,say,,12");
    expect(await project.baked()).toEqual({ a: { does: { kind: "say", text: "12" } } });
  });

  test("an asset changes its variant, and drops what it inherits of the old one", async () => {
    const schema = {
      oneOf: [variant("heal", { name: string, by: integer }), variant("say", { name: string, text: string })],
    };
    const project = oneType(schema, { "a.ini": "kind = heal\nname = A\nby = 1\n", "b.json": { $extends: "a" } });
    await textsAfter(project, "$key,kind,name,by,text\nb,say,A,,hi");
    expect(JSON.parse(project.read("t/b.json"))).toEqual({
      $extends: "a",
      by: { $unset: true },
      kind: "say",
      text: "hi",
    });
  });

  test("an asset that is no object is changed as a whole", async () => {
    const project = oneType({}, { "a.json": "// none yet\n[]\n", "b.json": "5\n", "c.yaml": "x: 1\n" });
    expect(await textsAfter(project, "$key,$value\na,[1]\nb,six\nc,7")).toEqual({
      "a.json": "// none yet\n[1]\n",
      "b.json": '"six"\n',
      "c.yaml": "7\n",
    });
  });

  test("a patched asset is changed in the layer that has the value", async () => {
    const project = sample();
    const before = project.snapshot("content");
    await exportTo(project, "x.csv", "Enemy");
    project.write({ "x.csv": "$key,name,health\ncrab,Party crab,77" });
    const { files } = await importFrom(project, "x.csv", "Enemy");
    const writer = (field) => (new RegExp(`^${field}`, "m").test(before["festival/crab.ini"]) ? "festival" : "enemies");
    expect(files.sort()).toEqual(
      [...new Set(["name", "health"].map((field) => `content/${writer(field)}/crab.ini`))].sort(),
    );
    expect((await project.baked("Enemy")).crab).toMatchObject({ name: "Party crab", health: 77 });
  });

  test("an import is one step for undo", async () => {
    const project = pack().write({ "x.csv": "$key,$extends,hp\nwolf,,13\ncub,pup,1\nalpha,pup,5" });
    const [before, workspace] = [project.snapshot("t"), await project.workspace()];
    expect(await workspace.apply([(await importOf(project, "x.csv")).edit])).toHaveLength(3);
    await workspace.undo();
    expect(project.snapshot("t")).toEqual(before);
  });
});

describe("inheritance", () => {
  test("heirs whose cells are left alone follow their parent, and the summary says so", async () => {
    const { files, said } = await imported(pack(), "$key,hp\nalpha,24\npup,12\nwolf,20");
    expect(files).toEqual(["t/wolf.ini"]);
    expect(said).toEqual([
      "1 changed value in 1 asset",
      "2 cells left alone, and changing by inheritance:",
      "  alpha hp: 24 to 40",
      "  pup hp: 12 to 20",
      expect.stringContaining("export again"),
    ]);
  });

  test("a column that is scaled as a whole changes only the parent", async () => {
    expect((await imported(pack(), "$key,hp\nalpha,36\npup,18\nwolf,18")).files).toEqual(["t/wolf.ini"]);
  });

  test("an item of a merged list is changed, while the parent adds another", async () => {
    const project = oneType(machine, {
      "a.json": '{ "parts": [{ "type": "lid", "size": 1 }] }',
      "b.json": '{ "$extends": "a", "parts": [{ "type": "arm", "size": 2 }] }',
    });
    const csv = "$key,parts[0].type,parts[0].size,parts[1].type,parts[1].size\na,lid,5,leg,6\nb,lid,1,arm,3";
    expect((await textsAfter(project, csv))["b.json"]).toBe(
      '{ "$extends": "a", "parts": [{ "type": "arm", "size": 3 }] }',
    );
  });

  test("a new row writes only what it would not inherit, and may use later rows", async () => {
    const csv = "$key,$extends,hp,speed,rival,name\nruntling,runt,2,1,runt,Tiny\nrunt,wolf,2,1,,\npup,runt,12,1,,";
    expect(await textsAfter(pack(), csv)).toEqual({
      "runt.ini": "$extends = wolf\nhp = 2\n",
      "runtling.ini": "$extends = runt\nrival = runt\nname = Tiny\n",
      "pup.ini": "$extends = runt\n",
    });
  });

  test("many records of one file get new parents, and new ones are added to it", async () => {
    const records = [{ id: 1, hp: 1 }, { id: 2 }, { id: 3 }];
    const schema = object({ id: integer, hp: integer }, { required: ["id"] });
    const project = oneType(schema, { "a.json": records }, { records: "/*", key: "id" });
    await textsAfter(project, "id,$extends,hp\n2,1,\n3,1,\n4,,4\n5,,5\n6,5,");
    expect(Object.values(await project.baked()).map(({ hp }) => hp)).toEqual([1, 1, 1, 4, 5, 5]);
  });
});

describe("errors", () => {
  test("all are reported at their cells, and nothing is changed", async () => {
    const project = pack().write({ "t/beast.ini": "$abstract = yes" });
    const before = project.snapshot("t");
    const rows = [
      "$key,hitp,hp,size,rival,$extends,name,HP",
      "wolf,,lots,huge,wulf,,,",
      "wolf,,1,,,,,",
      ",,1,,,,,",
      "new,,1.5,,nobody,,,",
      "child,,1,,new,new,,",
      "orphan,,,,,gone,,",
      'pup,,12,,,wolf,"a\nb",,stray',
      "beast,,1",
      "fine,,1",
    ];
    const { faults, diagnostics } = await imported(project, rows.join("\n"));
    expect(faults.map((fault) => fault.slice("x.csv:".length))).toEqual([
      "1:6 unknown-field",
      "1:39 repeated-field",
      "2:7 wrong-type",
      "2:12 not-allowed",
      "2:17 unknown-reference",
      "3:1 duplicate-key",
      "4:1 missing-key",
      "5:6 wrong-type",
      "5:11 unknown-reference",
      "7:12 unknown-parent",
      "8:16 cannot-edit",
      "9:5 unknown-field",
      "10:1 cannot-edit",
    ]);
    expect(diagnostics[4].notes[0].message).toBe('did you mean "wolf"?');
    expect(project.snapshot("t")).toEqual(before);
  });

  test.each([
    ["name,hp\nwolf,1", "1:1 missing-key"],
    ['$key,bite\nwolf,"{ ""damage"": }"', "2:6 wrong-type"],
    ["$key,bite,bite.damage\nwolf,,3", "1:11 repeated-field"],
    ["$key,bite (empty),bite.damage\nwolf,{},3", "2:6 repeated-field"],
    ["$key,drops.item\nwolf,a", "1:6 unknown-field"],
    ["$key,$extends\nwolf,pup", "2:6 cannot-edit"],
    ["$key,hp\nwolf,1.23457E+11", "2:6 wrong-type"],
    ["$key\na/../b", "2:1 cannot-edit"],
    ["$key;speed\nwolf;1.125", "2:6 wrong-type"],
  ])("%j is refused", async (csv, fault) => expect((await imported(pack(), csv)).faults).toEqual([`x.csv:${fault}`]));

  test("an heir that its parent's change would break is an error at the heir's cell", async () => {
    const files = { "a.ini": "hp = 1", "b.ini": "$extends = a\nhp *= 2" };
    const project = oneType(object({ hp: { ...integer, format: "int8" } }), files);
    expect((await imported(project, "$key,hp\na,100\nb,2")).faults).toEqual(["x.csv:3:3 out-of-range"]);
  });

  test("a script's variables are checked at their cells", async () => {
    const project = sample().write({ "x.csv": "$key,variables.speed,variables.nothing\neel,fast,1" });
    expect((await importFrom(project, "x.csv", "Enemy")).faults).toEqual([
      "x.csv:2:5 wrong-type",
      "x.csv:2:10 unknown-field",
    ]);
  });

  test("a row makes no asset that was renamed, or that a broken file may hold", async () => {
    const project = oneType(unit, { "a.json": { dog: {} }, "b.json": '{ "bat": {' }, { records: "/*" });
    project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), redirects: { T: { wolf: "dog" } } } });
    expect((await imported(project, "$key,hp\nwolf,1\nbat,1")).faults).toEqual([
      "x.csv:2:1 conflict",
      "x.csv:3:1 cannot-edit",
    ]);
  });

  test("a required value that is emptied is an error at the empty cell", async () => {
    const project = oneType(object({ name: string, hp: integer }, { required: ["hp"] }), { "a.ini": "hp = 1" });
    expect((await imported(project, "$key,name,hp\na,x,")).faults).toEqual(["x.csv:2:5 missing-field"]);
  });
});

describe("a file that a spreadsheet has saved", () => {
  const schema = object({ code: string, rate: number, any: {}, sizes: list(number) });
  const agents = () =>
    oneType(schema, {
      "007.json": { code: "007", rate: 0.123456789012, any: true },
      "b.json": { rate: 1.5, any: 2.5 },
    });

  test("may have semicolons and decimal commas", async () => {
    const project = agents();
    expect((await imported(project, "$key;rate;any\nb;1,5;2,5")).files).toEqual([]);
    await textsAfter(project, "$key;rate;code\nb;2,25;1,5");
    expect((await project.baked()).b).toMatchObject({ rate: 2.25, code: "1,5" });
    expect((await imported(project, "$key;sizes\nb;1,5")).faults).toEqual(["x.csv:2:3 wrong-type"]);
  });

  test("has what it retyped left alone, with a warning", async () => {
    const outcome = await imported(agents(), '$key,code,rate,any\n"""007""",7,0.123456789,TRUE');
    expect(outcome).toMatchObject({ files: [], faults: ["x.csv:2:11 ambiguous-text!", "x.csv:2:13 ambiguous-text!"] });
    expect((await imported(agents(), "$key,code\n7,x")).faults).toEqual(["x.csv:2:1 ambiguous-text"]);
  });

  test("says in quotes what only looks retyped", async () => {
    const project = agents();
    await textsAfter(project, '$key,code,rate\n007,"""7""","""0.123456789"""');
    expect((await project.baked())["007"]).toMatchObject({ code: "7", rate: 0.123456789 });
  });
});
