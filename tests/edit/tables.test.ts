// Edits of tables. Each case gives a file, the commands, and the file after them.
import { describe, expect, test, vi } from "vitest";
import { dropField, rewriteFormerNames } from "../../src/edit/migrate/migrate.js";
import { runMigration } from "../../src/edit/migrate/module.js";
import { Transaction } from "../../src/edit/transaction.js";
import { decodeWorkbook } from "../../src/formats/xlsx/decode.js";
import { oneType, TestProject } from "../support/project.js";
import { boolean, integer, list, number, object, string } from "../support/schemas.js";
import { workbook } from "../support/workbooks.js";

const reference = { type: "string", "x-ref": "T" };
const unit = object({
  id: string,
  name: string,
  hp: integer,
  speed: number,
  flying: boolean,
  tags: list(string),
  odds: list(number),
  grid: list(list(integer)),
  bite: object({ damage: integer, kind: string }),
  drops: list(object({ item: string, count: integer, tags: list(string) })),
  loot: { ...list(object({ item: string, count: integer })), "x-merge": { by: "item" } },
  resist: { type: "object", additionalProperties: integer },
  rival: reference,
  friends: list(reference),
  limit: { type: ["integer", "null"] },
  note: { type: ["string", "null"] },
});

const pathOf = (pointer) => pointer.split("/").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
const on = (op, address, more) => ({
  op,
  id: `T:${address.split(" ")[0]}`,
  path: pathOf(address.split(" ")[1]),
  ...more,
});
const set = (address, value) => on("set", address, { value });
const unset = (address) => on("unset", address);
const revert = (address) => on("revert", address);
const insert = (address, index, value) => on("insert", address, { index, value });
const remove = (address, index) => on("remove", address, { index });
const move = (address, index, to) => on("move", address, { index, to });
const create = (key, value = {}, more = {}) => ({ op: "create", id: `T:${key}`, value, ...more });
const rename = (key, to) => ({ op: "rename", id: `T:${key}`, key: to });
const duplicate = (key, to) => ({ op: "duplicate", id: `T:${key}`, key: to });
const del = (key) => ({ op: "delete", id: `T:${key}` });

/** Checks the file after the commands, and that undo brings back every byte. */
async function check(before, commands, after, { file = "a.csv", schema = unit, ...source } = {}) {
  const project = oneType(schema, { [file]: before }, source);
  const workspace = await project.workspace();
  expect(workspace.project.diagnostics().filter(({ severity }) => severity === "error")).toEqual([]);
  await workspace.apply([commands].flat());
  expect(project.read(`t/${file}`)).toBe(after);
  await workspace.undo();
  expect(project.read(`t/${file}`)).toBe(before);
}

function cases(rows) {
  test.each(rows)("%s", (_, before, commands, after, options = {}) => check(before, commands, after, options));
}

describe("a cell", () => {
  cases([
    [
      "changes, and no other byte does",
      '\ufeffid, name ,hp\r\na, "A" , 1 \r\nb,B,2',
      set("a hp", 7),
      '\ufeffid, name ,hp\r\na, "A" , 7 \r\nb,B,2',
    ],
    ["is filled", "id,name,hp\na,,1\n", set("a name", "A"), "id,name,hp\na,A,1\n"],
    ["is filled in a short row", "id,name,HP\na\nb,B", [set("a hp", 1), set("b hp", 2)], "id,name,HP\na,,1\nb,B,2"],
    ["is emptied, and its header stays", "id,hp,name\na,1,A\n", unset("a hp"), "id,hp,name\na,,A\n"],
    ["gets the quotes that it needs", "id,name\r\na,A\r\n", set("a name", ' 5", \nb'), 'id,name\r\na," 5"", \nb"\r\n'],
    ["loses quotes that it only needed", 'id,name\na,"x,y"\n', set("a name", "x"), "id,name\na,x\n"],
    ["keeps quotes that it did not need", 'id,name\na,"A"\nb,B\n', set("a name", "x"), 'id,name\na,"x"\nb,B\n'],
    [
      "is quoted as every cell is",
      '"id","hp","name"\n"a","1",""\n',
      [unset("a hp"), set("a name", "A"), set("a speed", 2)],
      '"id","hp","name","speed"\n"a","","A","2"\n',
    ],
    [
      "is quoted as the strings are",
      '"id","hp"\n"a",1\n',
      create("b", { hp: 2, name: "B" }),
      '"id","hp","name"\n"a",1,\n"b",2,"B"\n',
    ],
    [
      "needs no quotes for a comma among tabs",
      "id\tname\na\tA\n",
      set("a name", "x, y"),
      "id\tname\na\tx, y\n",
      { file: "a.tsv" },
    ],
    ["holds text that a spreadsheet would run", "id,name\na,A\n", set("a name", "=SUM(A1)"), "id,name\na,=SUM(A1)\n"],
    ["has a decimal comma", "id;speed\na;1,5\nb;2\n", set("b speed", 2.25), "id;speed\na;1,5\nb;2,25\n"],
    [
      "keeps its decimal places",
      "id;speed\na;1,50\nb;12,5%\n",
      [set("a speed", 2), set("b speed", 0.075)],
      "id;speed\na;2,00\nb;7,5%\n",
    ],
    [
      "has a point if the other numbers do",
      "id;speed\na;1.5\nb;\n",
      set("b speed", 2.125),
      "id;speed\na;1.5\nb;2.1250\n",
    ],
    [
      "has the mark that the option states",
      "id,speed\na,1\n",
      set("a speed", 0.5),
      'id,speed\na,"0,5"\n',
      { table: { decimal: "," } },
    ],
    [
      "has its column's word for a boolean",
      "id,flying\na,FALSE\nb,\n",
      [set("a flying", true), set("b flying", false)],
      "id,flying\na,TRUE\nb,FALSE\n",
    ],
    ["holds null", "id,limit\na,1\n", set("a limit", null), "id,limit\na,null\n"],
    [
      "of a nested field is found in any case",
      "id,Bite.Kind,bite.damage\na,,1\n",
      set("a bite/kind", "x"),
      "id,Bite.Kind,bite.damage\na,x,1\n",
    ],
    [
      "of a map is found by its exact key",
      "id,resist.Fire\na,\n",
      set("a resist/fire", 1),
      "id,resist.Fire,resist.fire\na,,1\n",
    ],
    [
      "is found under a former name",
      "id,health\na,\n",
      set("a hp", 1),
      "id,health\na,1\n",
      { schema: object({ id: string, hp: { ...integer, "x-was": ["health"] } }) },
    ],
    [
      "takes the place of an operator",
      "id,$extends,hp,hp *=\na,,4,\nb,a,,2\n",
      set("b hp", 5),
      "id,$extends,hp,hp *=\na,,4,\nb,a,5,\n",
    ],
  ]);
});

describe("a new column", () => {
  cases([
    [
      "keeps a file rectangular",
      "Units,\nid,hp\na,1\n\nb,2\n,\n",
      set("b name", "B"),
      "Units,,\nid,hp,name\na,1,\n\nb,2,B\n,,\n",
      { key: "id" },
    ],
    ["leaves short rows short", "id,hp,speed\na\nb,2\n", set("b name", "B"), "id,hp,speed,name\na\nb,2,,B\n"],
    ["takes a blank column at the right", "id,hp,,\na,1,,\n", set("a name", "A"), "id,hp,name,\na,1,A,\n"],
    [
      "is added once for many records",
      "id\na\nb\nc\n",
      [set("a hp", 1), set("b name", "B"), set("c hp", 3)],
      "id,hp,name\na,1,\nb,,B\nc,3,\n",
    ],
    [
      "is added for each field of an object",
      "id\na\n",
      set("a bite", { damage: 1, kind: "x" }),
      "id,bite.damage,bite.kind\na,1,x\n",
    ],
    [
      "names the parents",
      "id,hp\na,1\nb,\nc,\n",
      set("c $extends", ["a", "b"]),
      'id,hp,$extends\na,1,\nb,,\nc,,"a, b"\n',
    ],
    [
      "lists the dropped fields",
      "id,$extends,hp,bite.kind\na,,1,x\nb,a,,\n",
      [unset("b hp"), unset("b bite/kind")],
      'id,$extends,hp,bite.kind,$unset\na,,1,x,\nb,a,,,"hp, bite.kind"\n',
    ],
    [
      "gives a dropped field back",
      'id,$extends,hp,name,$unset\na,,1,A,\nb,a,,,"hp, name"\n',
      [revert("b hp"), set("b name", "B")],
      "id,$extends,hp,name,$unset\na,,1,A,\nb,a,,B,\n",
    ],
  ]);
});

describe("a list", () => {
  const rows = "id,drops.item,drops.count\na,fang,02\n,pelt,\n,paw,3\nb,wing,1\n";
  const merged = "id,$extends,loot.item,loot.count\na,,fang,2\n,,pelt,1\nb,a,,\n";
  cases([
    ["in one cell takes an item", "id;tags\na;x,y\n", insert("a tags", 1, "z"), "id;tags\na;x,z,y\n"],
    ["in one cell gets quotes with its second item", "id,tags\na,x\n", insert("a tags", 1, "y"), 'id,tags\na,"x, y"\n'],
    [
      "in one cell is changed among escapes",
      'id,tags\na,"5"",  x, y, z"\n',
      [set("a tags/2", "w"), remove("a tags", 1), move("a tags", 0, 2)],
      'id,tags\na,"w, z, 5"""\n',
    ],
    [
      "in one cell tells decimal commas from its own",
      "id;odds\na;0,5, 1,5\n",
      insert("a odds", 2, 2.5),
      "id;odds\na;0,5, 1,5, 2,5\n",
    ],
    [
      "gets columns for items that hold its separator",
      "id,tags\na,x\n",
      insert("a tags", 1, "y, z"),
      'id,tags,tags[0],tags[1]\na,,x,"y, z"\n',
    ],
    ["goes with its last item", "id,tags\na,x\n", remove("a tags", 0), "id,tags\na,\n"],
    [
      "that is inherited is dropped with its last item",
      "id,$extends,tags\na,,x\nb,a,\n",
      remove("b tags", 0),
      "id,$extends,tags,$unset\na,,x,\nb,a,,tags\n",
    ],
    [
      "that is added to grows in its own cell",
      "id;$extends;tags;tags +=\na;;x;\nb;a;;y\n",
      insert("b tags", 2, "z"),
      "id;$extends;tags;tags +=\na;;x;\nb;a;;y, z\n",
    ],
    [
      "in repeated columns moves along",
      "id,tags,tags,hp\na,x,y,1\n",
      insert("a tags", 0, "w"),
      "id,tags,tags,hp,tags\na,w,x,1,y\n",
    ],
    [
      "in repeated columns closes a gap",
      "id,tags[],tags[],tags[]\na,x,y,z\n",
      remove("a tags", 0),
      "id,tags[],tags[],tags[]\na,y,z,\n",
    ],
    [
      "in repeated columns is filled",
      "id,tags,tags,tags\na,,,\n",
      set("a tags", ["x", "y"]),
      "id,tags,tags,tags\na,x,y,\n",
    ],
    [
      "in repeated objects gives each a new column",
      "id,drops.item,drops.item\na,x,y\n",
      set("a drops/1/count", 2),
      "id,drops.item,drops.item,drops.count,drops.count\na,x,y,,2\n",
    ],
    [
      "with indexes gets the next",
      "id,drops[1].item,drops[1].count\na,x,01\n",
      insert("a drops", 0, { item: "y" }),
      "id,drops[1].item,drops[1].count,drops[2].item,drops[2].count\na,y,,x,01\n",
    ],
    [
      "with indexes is reordered",
      "id,drops[0].item,drops[0].count,drops[1].item,drops[1].count\na,x,1,y,\n",
      move("a drops", 0, 1),
      "id,drops[0].item,drops[0].count,drops[1].item,drops[1].count\na,y,,x,1\n",
    ],
    [
      "of objects is new",
      "id\na\n",
      set("a drops", [{ item: "x", tags: ["p"] }, { item: "y" }]),
      "id,drops[0].item,drops[0].tags,drops[1].item\na,x,p,y\n",
    ],
    [
      "of lists has a cell for each",
      "id;grid;grid\na;1, 2;3\n",
      insert("a grid", 2, [4, 5]),
      "id;grid;grid;grid\na;1, 2;3;4, 5\n",
    ],
    ["in rows gets a row", rows, insert("a drops", 1, { item: "x" }), rows.replace(",pelt", ",x,\n,pelt")],
    ["in rows gets a first item", rows, insert("a drops", 0, { item: "x" }), rows.replace("a,", "a,x,\n,")],
    ["in rows gets a last item", rows, insert("b drops", 1, { item: "x" }), `${rows},x,\n`],
    ["in rows loses a row", rows, remove("a drops", 1), rows.replace(",pelt,\n", "")],
    ["in rows loses its first item", rows, remove("a drops", 0), rows.replace("fang,02\n,", "")],
    ["in rows is reordered", rows, move("a drops", 0, 1), rows.replace("fang,02\n,pelt,", "pelt,\n,fang,02")],
    ["in rows has an item's cell filled", rows, set("a drops/1/count", 15), rows.replace("pelt,", "pelt,15")],
    ["in rows goes with its rows", rows, unset("a drops"), "id,drops.item,drops.count\na,,\nb,wing,1\n"],
    [
      "in rows uses the rows of a longer one",
      "id,tags,drops.item\na,p,x\n,q,\n",
      insert("a drops", 1, { item: "y" }),
      "id,tags,drops.item\na,p,x\n,q,y\n",
    ],
    [
      "of values in rows gets a row",
      "id,tags\na,p\n,q\nb,r\n",
      insert("b tags", 1, "s"),
      "id,tags\na,p\n,q\nb,r\n,s\n",
      { key: "id" },
    ],
    ["that merges writes only what differs", merged, set("b loot/1/count", 5), merged.replace("b,a,,", "b,a,pelt,5")],
    [
      "that merges loses inherited items",
      "id;$extends;loot.item\na;;x\n;;y\n;;z\nb;a;\n",
      [remove("b loot", 0), remove("b loot", 0)],
      "id;$extends;loot.item;loot -=\na;;x;\n;;y;\n;;z;\nb;a;;x, y\n",
    ],
  ]);
});

describe("a record", () => {
  const uses = 'id,$extends,rival,friends\na,,,\nb,a,a,"a, b, a"\n';
  cases([
    [
      "is added after the last",
      "name,id\r\nA,a\r\n,\r\n",
      create("b", { name: "B" }),
      "name,id\r\nA,a\r\nB,b\r\n,\r\n",
      { key: "id" },
    ],
    [
      "is added to a file with no last line end",
      "id,hp\ra,1",
      create("b", {}, { parents: ["a"] }),
      "id,hp,$extends\ra,1,\rb,,a",
    ],
    [
      "is the first below a header",
      "id;hp\ntext;int\n",
      create("a", { hp: 1 }),
      "id;hp\ntext;int\na;1\n",
      { table: { skip: 2 } },
    ],
    ["is the first in an empty file", "", create("a", { hp: 1 }), "id,hp\na,1\n"],
    [
      "is added with its rows",
      "id,drops.item\na,x\n",
      create("b", { drops: [{ item: "y" }, { item: "z" }] }),
      "id,drops.item\na,x\nb,y\n,z\n",
    ],
    [
      "is copied with its rows and notes",
      'id,drops.item,#why\na,"x",so\n,y,\nc,,\n',
      duplicate("a", "b"),
      'id,drops.item,#why\na,"x",so\n,y,\nb,"x",so\n,y,\nc,,\n',
      { table: { comment: "#" } },
    ],
    ["goes with its rows", "id,drops.item\na,x\n,y\nb,\nc,z", [del("a"), del("c")], "id,drops.item\nb,"],
    ["goes, and its file stays", "id,hp\na,1\n", del("a"), "id,hp\n"],
    ["is renamed wherever it is named", uses, rename("a", "z"), 'id,$extends,rival,friends\nz,,,\nb,z,z,"z, b, z"\n'],
    [
      "is renamed among escapes",
      'id,friends\na,\n5",\nb,"a, 5"", a"\n',
      rename("a", "z"),
      'id,friends\nz,\n5",\nb,"z, 5"", z"\n',
    ],
    ["loses its parents", uses, unset("b $extends"), uses.replace("b,a", "b,")],
  ]);

  test("is not added above a row that is skipped by its number", async () => {
    const project = oneType(unit, { "a.csv": "id,hp\na,1\ntotal,1\n" }, { table: { skip: 3 } });
    await expect((await project.workspace()).apply([create("b")])).rejects.toThrow("row 3 would move");
  });

  test("is renamed in tables and in other formats", async () => {
    const project = oneType(
      unit,
      { "a.csv": "id,rival\na,b\n", "b.json": '{"id": "b", "$extends": "a"}' },
      { key: "id" },
    );
    await (await project.workspace()).apply([rename("a", "x"), rename("b", "y")]);
    expect(project.snapshot("t")).toEqual({ "a.csv": "id,rival\nx,y\n", "y.json": '{"id": "y", "$extends": "x"}' });
  });

  test("starts the table that its source lacks, or that is asked for", async () => {
    const project = oneType(unit, {}, { files: "t/*.csv", table: { header: 2, separator: ";" } });
    const workspace = await project.workspace();
    await workspace.apply([create("a", { speed: 1.5 })]);
    await workspace.apply([create("b", { hp: 2 }, { file: "t/more.csv", parents: ["a"] })]);
    expect(project.snapshot("t")).toEqual({
      "T.csv": ";\nid;speed\na;1,5\n",
      "more.csv": ";;;\nid;speed;hp;$extends\nb;;2;a\n",
    });
  });

  test("is changed in the overlay that patches it", async () => {
    const sources = ["base.csv", { files: "mod.csv", overlay: true }];
    const project = new TestProject({
      "bake.json": { types: { T: { schema: "t.json", sources } } },
      "t.json": unit,
      "base.csv": "id,hp,name\na,1,A\n",
      "mod.csv": "id,hp +=\na,2\n",
    });
    await (await project.workspace()).apply([set("a speed", 3), duplicate("a", "b"), rename("a", "c")]);
    expect([project.read("base.csv"), project.read("mod.csv")]).toEqual([
      "id,hp,name\nc,1,A\nb,1,A\n",
      "id,hp +=,speed\nc,2,3\nb,2,3\n",
    ]);
  });
});

describe("a value that no cell can hold", () => {
  test.each([
    [set("a name", ""), "an empty string"],
    [set("a name", "  "), "only white space"],
    [set("a name", "x\r\ny"), "carriage return"],
    [set("a tags", []), "an empty list"],
    [set("a note", null), "null"],
    [insert("a drops", 0, {}), "an empty object"],
    [create("b", { bite: { kind: "" } }), "an empty string"],
    [rename("a", "#a"), "is a comment"],
  ])("is refused: %j", async (command, reason) => {
    const project = oneType(unit, { "a.csv": 'id,name,tags\na,A,"x, y"\n' }, { table: { comment: "#" } });
    await expect((await project.workspace()).apply([command])).rejects.toThrow(reason);
    expect(project.read("t/a.csv")).toBe('id,name,tags\na,A,"x, y"\n');
  });

  const schema = object({ id: string, name: { ...string, default: "" }, tags: { ...list(string), default: [] } });
  cases([
    [
      "is left to its default",
      "id,name,tags\na,A,x\n",
      [set("a name", ""), set("a tags", []), create("b", { name: "" })],
      "id,name,tags\na,,\nb,,\n",
      { schema },
    ],
    [
      "is left to its default, and not to a parent",
      "id,name,$extends\na,A,\nb,B,a\n",
      set("b name", ""),
      "id,name,$extends,$unset\na,A,,\nb,,a,name\n",
      { schema },
    ],
  ]);
});

describe("a migration", () => {
  const was = (schema, name) => ({ ...schema, "x-was": [name] });
  const schema = object({
    id: string,
    hp: was(integer, "health"),
    loot: was(list(object({ item: was(string, "thing"), count: integer })), "drops"),
    kinds: list({ enum: ["fire", "ice"], "x-was-members": { flame: "fire" } }),
  });
  const drop = (address) => (project, transaction) => dropField(project, transaction, address);
  cases([
    [
      "renames a header once",
      'id,"Health",drops.thing,drops.count\na,1,x,\nb,2,y,\n',
      rewriteFormerNames,
      'id,"hp",loot.item,loot.count\na,1,x,\nb,2,y,\n',
      { schema },
    ],
    [
      "renames headers with indexes and operators",
      "id,$extends,hp,health *=,drops[0].thing,drops[1].thing,$unset\na,,1,,x,y,\nb,a,,2,,,drops\n",
      rewriteFormerNames,
      "id,$extends,hp,hp *=,loot[0].item,loot[1].item,$unset\na,,1,,x,y,\nb,a,,2,,,loot\n",
      { schema },
    ],
    [
      "renames an enum's members",
      'id,kinds\na,"flame, ice, flame"\n',
      rewriteFormerNames,
      'id,kinds\na,"fire, ice, fire"\n',
      { schema },
    ],
    ["drops a field with its column", "id,hp,name\na,1,A\nb,,B\nc,3\n", drop("T.hp"), "id,name\na,A\nb,B\nc\n"],
    ["drops a list with its rows", "id,drops.item,drops.count,hp\na,x,,1\n,y,,\n", drop("T.drops"), "id,hp\na,1\n"],
  ]);

  test("changes thousands of cells in a few readings of the file", async () => {
    const keys = Array.from({ length: 1000 }, (_, i) => `k${i}`);
    const project = oneType(unit, { "a.csv": `id,hp\n${keys.map((key) => `${key},1\n`).join("")}` });
    project.write({ "m.mjs": "export default ({ value }) => { value.hp += 1; value.name = value.id; };" });
    const writes = vi.spyOn(Transaction.prototype, "edit");
    await (await project.workspace()).apply([(opened, transaction) => runMigration(opened, transaction, "m.mjs")]);
    expect(project.read("t/a.csv")).toBe(`id,hp,name\n${keys.map((key) => `${key},2,${key}\n`).join("")}`);
    expect(writes).toHaveBeenCalledTimes(2);
    writes.mockRestore();
  });
});

describe("a workbook", () => {
  const schema = object({ ...unit.properties, born: { type: "string", format: "date" } });

  /** Returns the workbook after the commands, as the text that shows each cell's type. */
  async function edited(sheets, commands, source = {}) {
    const project = oneType(schema, sheets ? { "a.xlsx": workbook(sheets) } : {}, source);
    await (await project.workspace()).apply(commands);
    const [[file, bytes]] = Object.entries(project.snapshot("t"));
    return decodeWorkbook(file, Buffer.from(bytes, "latin1"), () => {}, {})
      .text.split("\n")
      .slice(0, -1);
  }

  test("stores each value as what it is", async () => {
    const rows = [
      ["id", "name", "hp", "speed", "flying", "born"],
      ["a", 7, "3", { value: 0.5, format: "0%" }, "no", { value: 45000, format: 14 }],
      ["b"],
    ];
    const values = { name: "007", hp: 4, speed: 0.25, flying: true, born: "2024-03-01" };
    const commands = Object.entries(values).flatMap(([name, value]) => [
      set(`a ${name}`, value),
      set(`b ${name}`, value),
    ]);
    expect((await edited({ S: rows }, commands)).slice(2)).toEqual([
      'S!2 | a | "007" | 4 | 25% | yes | 2024-03-01',
      'S!3 | b | "007" | 4 | 0.25 | yes | 2024-03-01',
    ]);
  });

  test("gets columns and rows in the sheet of each record", async () => {
    const sheets = {
      S: [
        ["id", "drops.item"],
        ["a", "x"],
        ["b", "y"],
      ],
      U: [["id"], ["c"]],
    };
    const commands = [
      insert("a drops", 1, { item: "z" }),
      set("c flying", true),
      duplicate("c", "d"),
      create("e"),
      del("b"),
    ];
    expect(await edited(sheets, commands)).toEqual([
      ...['sheet "S"', "S!1 | id | drops.item", "S!2 | a | x", "S!3 |  | z"],
      ...['sheet "U"', "U!1 | id | flying", "U!2 | c | TRUE", "U!3 | d | TRUE", "U!4 | e"],
    ]);
  });

  test("is made for the first record of its source", async () => {
    const source = { files: "t/units.xlsx", table: { sheet: "Units" } };
    expect(await edited(undefined, [create("a", { hp: 1 })], source)).toEqual([
      'sheet "Units"',
      "Units!1 | id | hp",
      "Units!2 | a | 1",
    ]);
  });
});
