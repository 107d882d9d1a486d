// Reading tables, whatever file their grid comes from.
import { inspect } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { Project } from "../../src/repo/project.js";
import { readSource } from "../../src/repo/sources/read-source.js";
import { SourceMap } from "../../src/schema/bind/source-map.js";
import { typeOverviewsOf } from "../../src/server/studio/queries.js";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { boolean, integer, list, map, number, object, string, variant } from "../support/schemas.js";
import { workbook } from "../support/workbooks.js";

const drop = object({ item: string, count: integer, tags: list(string) });
const FIELDS = {
  id: string,
  name: string,
  hp: integer,
  speed: number,
  flying: boolean,
  tags: list(string),
  bite: object({ damage: integer, range: integer }),
  drops: list(drop),
  loot: object({ gold: integer, drops: list(drop) }),
  grid: list(list(integer)),
  pos: { type: "array", prefixItems: [integer, integer], items: false },
  born: { ...string, format: "date" },
  seen: { ...string, format: "date-time" },
};
const UNIT = object(FIELDS);
const table = (text, source = {}, schema = UNIT) => oneType(schema, { "a.csv": text }, source);
const faults = async (...parts) => (await table(...parts).faults()).map((fault) => fault.replace("t/a.csv:", ""));
const wolf = async (...parts) => {
  const { id, ...fields } = (await table(...parts).baked()).wolf;
  return fields;
};

describe("records", () => {
  test("a row is a record, whose key is in the first column", async () => {
    const text = 'ID , Name,HP,Speed,Flying,Tags,Bite.Damage\nwolf,Wolf,12,1.5,no,"wild, pack",3';
    expect(await table(text).baked()).toEqual({
      wolf: {
        id: "wolf",
        name: "Wolf",
        hp: 12,
        speed: 1.5,
        flying: false,
        tags: ["wild", "pack"],
        bite: { damage: 3 },
      },
    });
  });

  test("an empty cell inherits, and a column may have an operator", async () => {
    const text = "$extends,$abstract,id,name,hp,hp *=,$unset\n,yes,base,Base,3,,\nbase,,wolf,  ,,2,\nwolf,,pup,,,,name";
    const { base, ...baked } = await table(text).baked();
    expect([base, baked]).toEqual([
      undefined,
      { wolf: { id: "wolf", name: "Base", hp: 6 }, pup: { id: "pup", hp: 6 } },
    ]);
  });

  test("one glob takes tables and other files, and a table patches in an overlay", async () => {
    const project = oneType(UNIT, { "bat.ini": "hp = 1\nname = Bat", "a.csv": "id,hp\nwolf,2" });
    const sources = ["t/*", { files: "mod.tsv", overlay: true }];
    project.write({ "mod.tsv": "id\thp\nbat\t7", "bake.json": { types: { T: { schema: "t.schema.json", sources } } } });
    expect(await project.baked()).toEqual({ bat: { id: "bat", name: "Bat", hp: 7 }, wolf: { id: "wolf", hp: 2 } });
  });

  test("where, ignore, alias and duplicates work as in other files", async () => {
    const text = "note,id,kind,nick,$extends,hp,hp\nfirst,,,,,,\n,,1.5,Base,,1,2\nx,wolf,1.5,,Base,,\n,bat,2,,,lots,";
    const source = { where: { kind: 1.5 }, ignore: ["kind", "note"], alias: "nick", duplicates: "last" };
    const project = table(text.replaceAll(",", ";").replaceAll(".", ","), source);
    expect(await project.baked()).toEqual({ wolf: { id: "wolf", hp: 2 } });
  });

  test("a transform sees a record's cells, and its later rows stay items", async () => {
    const module = 'export default (r) => ({ ...r, children: [...r.children, { name: "hp", text: "4" }] });';
    const project = table("id,drops.item\nwolf,a\n,b", { transform: "t.mjs" }).write({ "t.mjs": module });
    expect((await project.baked()).wolf).toEqual({ id: "wolf", hp: 4, drops: [{ item: "a" }, { item: "b" }] });
  });

  test("the studio is told which field holds the key", async () => {
    const { dir } = table("NAME,hp\nwolf,1");
    const project = await new Project(dir, new Recorder(new Disk(dir))).load();
    expect(typeOverviewsOf(project)[0].keyField).toBe("name");
  });

  test("a table may have no records, but one with no header gets a warning", async () => {
    const project = table("id\nwolf").write({ "t/b.csv": "id,hp\n", "t/c.csv": "\n,,\n" });
    expect(await project.faults()).toEqual(["t/c.csv:1:1 no-records!"]);
  });
});

describe("lists", () => {
  const [fang, pelt] = [{ item: "fang", count: 2 }, { item: "pelt" }];
  test.each([
    ["id,drops.item,drops.count\nwolf,fang,2\n\n,pelt,", { drops: [fang, pelt] }],
    ["id,drops[].item,drops[].count\nwolf\n,fang,2\n,pelt", { drops: [fang, pelt] }],
    ["id,drops.item,drops.count\nwolf,pelt,\n,,2", { drops: [pelt, { count: 2 }] }],
    ["id,drops.item,drops.count,drops.item,drops.count\nwolf,pelt,,,2", { drops: [pelt, { count: 2 }] }],
    ["id,drops[9].item,drops[5].item,drops[1].item,drops[1].count\nwolf,pelt,,fang,2", { drops: [fang, pelt] }],
    ["id,drops.item,tags\nwolf,pelt,a\n,,b\n,pelt,c", { drops: [pelt, pelt], tags: ["a", "b", "c"] }],
    ["id,drops.item,drops.tags\nwolf,pelt,a\n,,b\n,pelt", { drops: [{ ...pelt, tags: ["a", "b"] }, pelt] }],
    ["id,loot.gold,loot.drops.item\nwolf,1,pelt\n,,pelt", { loot: { gold: 1, drops: [pelt, pelt] } }],
    ["id,loot.gold,loot.drops.item,loot.drops.item\nwolf,1,pelt,pelt", { loot: { gold: 1, drops: [pelt, pelt] } }],
    ['id,tags,tags,tags[]\nwolf,"a, b",,"c, d"', { tags: ["a", "b", "c, d"] }],
    ["id,grid[0][0],grid[0][1],grid[1][0],grid[1][1]\nwolf,1,2,3,", { grid: [[1, 2], [3]] }],
    ['id,grid\nwolf,"1, 2"\n,3', { grid: [[1, 2], [3]] }],
    ["id,drops[0].tags[0],drops[0].tags[1]\nwolf,a,b", { drops: [{ tags: ["a", "b"] }] }],
  ])("%j", async (text, expected) => expect(await wolf(text)).toEqual(expected));

  test.each([
    ["id,hp\nwolf,1\n,2", "3:2 repeated-field"],
    ["id,tags,bite.damage\nwolf,a,\n,b,2", "3:4 repeated-field"],
    ["id,tags\n,a\nwolf,b", "2:2 missing-key"],
    ["id,$extends\nwolf,\n,wolf", "3:1 missing-key"],
    ["id,pos[0],pos[1]\nwolf,,2", "2:7 wrong-type"],
    ["id,pos,pos\nwolf,,2", "2:7 wrong-type"],
    ["id,grid[0][0],grid[0][1]\nwolf,,2", "2:7 wrong-type"],
    ["id,tags +=\nwolf,a", "2:6 bad-operator"],
    ["id,drops.count\nwolf,1\n,many", "3:2 wrong-type"],
  ])("%j is an error at %s", async (text, fault) => expect(await faults(text)).toEqual([fault]));
});

describe("the header", () => {
  test.each([
    ["id,hitp", "1:4 unknown-field"],
    ["id,bite.harm", "1:9 unknown-field"],
    ["id,drops.harm", "1:10 unknown-field"],
    ["id,drops[0].harm", "1:4 unknown-field"],
    ["id,hp.max", "1:4 unknown-field"],
    ["id,hp[0]", "1:4 wrong-type"],
    ["id,bite", "1:4 wrong-type"],
    ["id,drops", "1:4 wrong-type"],
    ["id,", "2:3 bad-table"],
    ["id,hp,HP", "1:7 repeated-field"],
    ["id,tags[0],tags[0]", "1:12 repeated-field"],
    ["id[0],hp", "1:1 bad-table"],
    ["loot.gold,hp", "1:1 missing-key"],
    ["uid,hp", "1:1 unknown-field"],
  ])("%s is one error for all rows", async (header, fault) => {
    const rows = [1, 2, 3].map((key) => header.split(",").fill(key).join());
    expect(await faults([header, ...rows].join("\n"))).toEqual([fault]);
  });

  test("a missing column is one error, and a missing cell is an error in its row", async () => {
    const bite = object({ damage: integer, range: integer }, { required: ["damage"] });
    const schema = object({ ...FIELDS, bite }, { required: ["name"] });
    expect(await faults("id,hp\na,1\nb,2", {}, schema)).toEqual(["1:1 missing-field"]);
    expect(await faults("id,nmae\na,A\nb,B", {}, schema)).toEqual(["1:4 unknown-field"]);
    expect(await faults("id,name,bite.range\na,A,1\nb,B,2", {}, schema)).toEqual(["1:9 missing-field"]);
    const text = "id,name,bite.range,bite.damage\na,,1,1\nb,B,2,";
    expect(await faults(text, {}, schema)).toEqual(["2:1 missing-field", "3:5 missing-field"]);
  });

  test("a value under no name is never dropped, unless an option says so", async () => {
    const text = "id,,hp\nwolf,old,1,extra\nbat,new,2";
    expect(await faults(text)).toEqual(["2:6 bad-table", "2:12 bad-table"]);
    expect(await wolf(text, { ignore: [""] })).toEqual({ hp: 1 });
  });

  test("a key that no row names is one error, which lists the columns", async () => {
    expect(await table("uid,hp\na,1", { key: "id" }).message()).toContain('this row has "uid" and "hp"');
  });

  test("a title may be the key's name", async () => {
    expect(await wolf("Id\nid,hp\nwolf,1", { key: "id" })).toEqual({ hp: 1 });
  });
});

describe("the option table", () => {
  test("comment skips rows and columns, but not the header or a value", async () => {
    const text = "##var,id,#why,tags\n##type,string,,list\n,wolf,x,#a\n,,,#b\n,#bat,,c";
    expect(await wolf(text, { key: "id", table: { comment: "#" } })).toEqual({ tags: ["#a", "#b"] });
  });

  test("header and skip count rows, not lines", async () => {
    const text = '"two\nlines",b,c\n\nid,hp\nstring,int\nwolf,1';
    expect(await wolf(text, { table: { header: 3, skip: [4] } })).toEqual({ hp: 1 });
    expect(await table(text, { table: { header: 2 } }).message()).toContain("is 2, and that row is empty");
  });

  test("without comment, a row that starts with # is read, with a warning", async () => {
    const text = "id,hp\n#1,1";
    expect([await faults(text), Object.keys(await table(text).baked())]).toEqual([["2:1 ambiguous-text!"], ["#1"]]);
    expect(await faults(text, { table: { comment: [] } })).toEqual([]);
  });

  test.each([
    [{ files: "t/*.json", table: {} }, "is for tables"],
    [{ files: "t/*.csv", table: { sheet: "A" } }, "is for workbooks"],
    [{ files: "t/*.xlsx", table: { separator: ";" } }, "is for tables in text"],
    [{ files: "t/*.csv", table: { header: 1, skip: 1 } }, "cannot be skipped"],
    [{ files: "t/*.csv", records: "/units/*" }, "records are its rows"],
    [{ files: "t/*.csv", listedIn: "Units" }, "is for INI files"],
  ])("%j is refused", async (source, words) => {
    const diagnostics = [{ code: "bad-project", message: expect.stringContaining(words) }];
    await expect(table("id\na", source).build()).rejects.toMatchObject({ diagnostics });
  });
});

describe("in a workbook", () => {
  const book = (sheets, source = {}) => oneType(UNIT, { "a.xlsx": workbook(sheets) }, source);
  const rowsOf = (text) => text.split("\n").map((line) => line.split(",").map((cell) => cell || undefined));

  test("each sheet has its own header, and an unknown sheet is told the real ones", async () => {
    const sheets = { A: rowsOf("id,hp\nwolf,1"), B: rowsOf("Bats\nname,hp\nbat,2"), Empty: [] };
    expect(await book(sheets).baked()).toEqual({ wolf: { id: "wolf", hp: 1 }, bat: { name: "bat", hp: 2 } });
    expect(await book(sheets, { table: { sheet: "C" } }).message()).toContain('are "A", "B" and "Empty"');
    expect(await book(sheets, { key: "id" }).message()).toContain('"sheet"');
  });

  test("merged cells mean what they show", async () => {
    const rows = rowsOf("Units\nid,hp,tags,,drops.item,drops.count\nwolf,5,a,b,fang,1\n,,c,,,2\n,,d\nbat,,e");
    const merged = ["A1:F1", "C2:D2", "A3:A5", "B3:B6", "E3:E5", "C6:D6"];
    const drops = [1, 2].map((count) => ({ item: "fang", count }));
    expect(await book({ A: { rows, merged } }).baked()).toEqual({
      wolf: { id: "wolf", hp: 5, tags: ["a", "b", "c", "d"], drops },
      bat: { id: "bat", hp: 5, tags: ["e"] },
    });
  });

  test("a cell with no value is an error only if it is read", async () => {
    const bad = { error: "#DIV/0!", formula: "1/0" };
    const source = { ignore: ["name"], table: { comment: "#", skip: 3 } };
    const rows = [
      ["id", "name", "#sum", "tags"],
      ["a", bad, bad],
      ["b", "", "", bad],
      ["#c", "", "", bad],
    ];
    expect(await book({ A: rows }, source).faults()).toEqual([]);
    for (const name of ["tags", "$extends", "$abstract", "kind"]) {
      const where = name === "kind" ? { kind: "a" } : undefined;
      expect(
        await book(
          {
            A: [
              ["id", name],
              ["a", bad],
            ],
          },
          { where },
        ).message(),
      ).toContain("#DIV/0!");
    }
  });

  test("a stored number ignores decimal, and a date needs a field for dates", async () => {
    const [day, noon] = [45352, 45352.5].map((value) => ({ value, format: 22 }));
    const project = book(
      {
        A: [
          ["id", "speed", "born", "seen"],
          ["a", 1.234, day, noon],
        ],
      },
      { table: { decimal: "," } },
    );
    expect((await project.baked()).a).toEqual({
      id: "a",
      speed: 1.234,
      born: "2024-03-01",
      seen: "2024-03-01T12:00:00Z",
    });
    expect(
      await book({
        A: [
          ["id", "born"],
          ["a", noon],
        ],
      }).message(),
    ).toContain("no time of day");
    expect(
      await book({
        A: [
          ["id", "name"],
          ["a", day],
        ],
      }).message(),
    ).toContain("is no date");
  });
});

test("rows that are bound by a plan of the header equal those that the binder reads alone", async () => {
  const schema = object(
    {
      ...FIELDS,
      size: { enum: ["Big", "a", "1"] },
      mixed: { type: ["string", "number"] },
      maybe: { type: ["array", "null"], items: string },
      stats: map(integer),
      does: { oneOf: [variant("a", { by: integer }), variant("Big", { by: string })] },
      level: { ...integer, "x-was": "rank" },
    },
    { additionalProperties: true },
  );
  const names = `name HP speed flying tags tags tags[] size mixed maybe other other.a bite.damage bite.range bite.note stats.a
    stats.b does.kind does.by drops.item drops[0].count loot.gold loot.drops.item rank $extends $abstract $unset hp+= note`;
  const text = fc.constantFrom(
    ..."|||1|1|1|-0|007|1.5|1,5|1.234|50%|9007199254740993|a|big|TRUE|null|a, b|a,,b|(a, b)|a ,b".split("|"),
  );
  const rows = fc.array(fc.array(text, { minLength: 4, maxLength: 4 }), { minLength: 12, maxLength: 12 });
  const header = fc.array(fc.constantFrom(...names.split(/\s+/)), { minLength: 4, maxLength: 4 });
  const project = table("", { ignore: ["note"] }, schema);
  const recorder = () => new Recorder(new Disk(project.dir));
  const [source] = (await new Project(project.dir, recorder()).load()).setup.types.get("T").sources;
  const asText = (name, each) => (name === "traced" ? 0 : typeof each === "object" ? each : inspect(each));
  const read = (sourceMap = undefined) => {
    const { records, diagnostics } = readSource(source, "t/a.csv", recorder(), sourceMap);
    // As text, the values also show the order of their members, and which of them are invalid.
    const shown = records.map(({ key, value, parents, isAbstract, hasPatches, hasLongNumbers }) =>
      JSON.stringify([key, value, parents.map((each) => each.key), isAbstract, hasPatches, hasLongNumbers], asText),
    );
    return { shown, diagnostics };
  };
  const property = fc.property(header, rows, fc.constantFrom(";", "\t"), (columns, cells, separator) => {
    const lines = [["id", ...columns], ...cells.map((row, i) => [i, ...row])];
    project.write({ "t/a.csv": lines.map((line) => line.join(separator)).join("\n") });
    expect(read()).toEqual(read(new SourceMap()));
  });
  fc.assert(property, seeded(150));
});
