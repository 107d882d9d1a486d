import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fromPointer } from "../../src/runtime/format/data/paths.js";
import { oneType, TestProject } from "../support/project.js";
import { integer, list, map, object, string, unit, variant } from "../support/schemas.js";

const ref = { ...string, "x-ref": "T" };
const schema = object({
  ...unit.properties,
  rival: ref,
  friends: list(ref),
  spawns: map(integer, { propertyNames: ref }),
  maxHp: { ...integer, "x-name": "max-hp" },
  seed: { ...integer, format: "uint64" },
  words: list(string, { "x-split": " " }),
  grid: list(list(integer)),
  home: object({ x: integer, y: integer }, { default: { x: 1, y: 2 } }),
  effect: { oneOf: [variant("heal", { amount: integer }), variant("say", { amount: string })] },
});
const BASE = { "base.json": { $abstract: true, hp: 5, tags: ["wild"], bite: { damage: 3, range: 1 } } };

const set = (pointer, value) => ({ op: "set", path: fromPointer(pointer), value });
const unset = (pointer) => ({ op: "unset", path: fromPointer(pointer) });
const insert = (pointer, index, value) => ({ op: "insert", path: fromPointer(pointer), index, value });
const move = (pointer, index, to) => ({ op: "move", path: fromPointer(pointer), index, to });

async function apply(project, ...commands) {
  await (await project.workspace()).apply(commands.map((command) => ({ id: "T:a", ...command })));
  return project;
}

const CASES = {
  ini: [
    ["a number before a hash comment", "hp = 12 # tuned\n", set("/hp", 7), "hp = 7 # tuned\n"],
    ["the same words for a boolean", "Flying=Yes\n", set("/flying", false), "Flying=No\n"],
    ["quotes stay", 'name = "a"\n', set("/name", "b"), 'name = "b"\n'],
    ["quotes where needed", "name = a ; c\n", set("/name", "x ; y"), 'name = "x ; y" ; c\n'],
    ["an empty value is filled", "hp = ; soon\nname = a", set("/hp", 3), "hp = 3 ; soon\nname = a"],
    [
      "a field before the sections",
      "hp=1\n\n; teeth\n[bite]\nrange=1\n",
      set("/maxHp", 2),
      "hp=1\nmax-hp=2\n\n; teeth\n[bite]\nrange=1\n",
    ],
    [
      "a dotted neighbour",
      "bite.range = 1\nhp = 1\n",
      set("/bite/damage", 2),
      "bite.range = 1\nbite.damage = 2\nhp = 1\n",
    ],
    ["a new section", "hp = 1\r\n", set("/bite/damage", 2), "hp = 1\r\n\r\n[bite]\r\ndamage = 2\r\n"],
    ["an operator gives way", "$extends = base\nhp *= 2 ; elite\n", set("/hp", 4), "$extends = base\nhp = 4 ; elite\n"],
    ["an operator stays", "$extends = base\ntags += a\n", set("/tags/-", "b"), "$extends = base\ntags += a, b\n"],
    ["an inherited field is dropped", "$extends = base\n", unset("/hp"), "$extends = base\n$unset = hp\n"],
    [
      "and is set again",
      "$extends = base\n$unset = hp, tags\n",
      set("/hp", 1),
      "$extends = base\n$unset = tags\nhp = 1\n",
    ],
    ["an emptied override goes", "$extends = base\n\n[bite]\nrange = 2\n", unset("/bite/range"), "$extends = base\n"],
    ["a list's own separator", "tags = a,b ; c\n", insert("/tags", 1, "x, y"), 'tags = a,"x, y",b ; c\n'],
    ["a list of lines", "tags[] = a\ntags[] = b\n", insert("/tags", 2, "c"), "tags[] = a\ntags[] = b\ntags[] = c\n"],
    ["the last item", "tags = a ; c\n", unset("/tags/0"), "tags =  ; c\n"],
    [
      "comments move with their items",
      "; one\ntags = a ; A\ntags = b\n",
      move("/tags", 0, 1),
      "tags = b\n; one\ntags = a ; A\n",
    ],
    [
      "sections move",
      "[drops]\nitem = a\n[drops.odds]\nday = 1\n\n; rare\n[drops]\nitem = b\n",
      move("/drops", 1, 0),
      "; rare\n[drops]\nitem = b\n\n[drops]\nitem = a\n[drops.odds]\nday = 1\n",
    ],
    ["rows", "hp = 1\n", set("/grid", [[1, 2], [3]]), "hp = 1\ngrid[] = 1, 2\ngrid[] = 3\n"],
    ["the rest of a default", "hp = 1\n", set("/home/x", 5), "hp = 1\n\n[home]\nx = 5\ny = 2\n"],
    [
      "another variant",
      "[effect]\nkind = heal\namount = 1\n",
      set("/effect", { kind: "say", amount: "1" }),
      "[effect]\nkind = say\namount = 1\n",
    ],
  ],
  xml: [
    [
      "an added item is added too",
      '<u extends="base"><tags op="add">a</tags></u>',
      set("/tags/-", "b"),
      '<u extends="base"><tags op="add">a</tags><tags op="add">b</tags></u>',
    ],
    [
      "the first of two operators",
      '<u extends="base"><tags op="add">a</tags><tags op="add">b</tags></u>',
      unset("/tags/1"),
      '<u extends="base"><tags op="add">b</tags></u>',
    ],
    [
      "an attribute like the last",
      "<u name='a'\n   hp = '1'/>",
      set("/speed", 2),
      "<u name='a'\n   hp = '1'\n   speed = '2'/>",
    ],
    [
      "an element among elements",
      "<u>\n\t<hp>1</hp> <!-- c -->\n</u>",
      set("/name", "a<b"),
      "<u>\n\t<hp>1</hp> <!-- c -->\n\t<name>a&lt;b</name>\n</u>",
    ],
    ["CDATA stays", "<u><name><![CDATA[a]]></name></u>", set("/name", "<b>"), "<u><name><![CDATA[<b>]]></name></u>"],
    ["unless it cannot", "<u><name><![CDATA[a]]></name></u>", set("/name", "]]>"), "<u><name>]]&gt;</name></u>"],
    ["a line break", '<u name="a"/>', set("/name", "a\nb"), '<u name="a&#10;b"/>'],
    ["an empty element opens", '<u hp="1"/>\n', set("/bite/range", 2), '<u hp="1">\n  <bite range="2"/>\n</u>\n'],
    ["and closes", '<u hp="1">\n  <bite range="2"/>\n</u>\n', unset("/bite"), '<u hp="1"/>\n'],
    [
      "an operator gives way",
      '<u extends="base"><hp op="mul">2</hp></u>',
      set("/hp", 4),
      '<u extends="base"><hp>4</hp></u>',
    ],
    [
      "an inherited field is dropped",
      '<u extends="base"><name>a</name></u>',
      unset("/hp"),
      '<u extends="base"><name>a</name><hp op="unset"/></u>',
    ],
    [
      "a wrapper",
      "<u>\n <tags>\n  <t>a</t>\n </tags>\n</u>",
      insert("/tags", 0, "b"),
      "<u>\n <tags>\n  <t>b</t>\n  <t>a</t>\n </tags>\n</u>",
    ],
    [
      "split text",
      "<u><words>\n  a\n  b\n</words></u>",
      insert("/words", 2, "c"),
      "<u><words>\n  a\n  b\n  c\n</words></u>",
    ],
    [
      "an item that an attribute cannot hold",
      '<u tags="a"/>',
      insert("/tags", 1, "b,c"),
      "<u>\n  <tags>a</tags>\n  <tags>b,c</tags>\n</u>",
    ],
  ],
  json: [
    ["every digit", '{"seed": 1}', set("/seed", 2n ** 64n - 1n), '{"seed": 18446744073709551615}'],
    [
      "after a comment",
      '{\n\t"hp": 1 // c\n}',
      set("/bite/range", 2),
      '{\n\t"hp": 1, // c\n\t"bite": { "range": 2 }\n}',
    ],
    ["a trailing comma", '{\n  "hp": 1,\n}', set("/name", "a"), '{\n  "hp": 1,\n  "name": "a",\n}'],
    ["minified", '{"hp":1}', set("/name", "a"), '{"hp":1,"name":"a"}'],
    ["the first of two", '{"path": [1, /* c */ 2]}', unset("/path/0"), '{"path": [/* c */ 2]}'],
    ["the last of two", '{"path":[1,2]}', unset("/path/1"), '{"path":[1]}'],
    [
      "only what differs",
      '{"bite": {"range": 1.0, /* c */ "damage": 2}}',
      set("/bite", { damage: 3, range: 1 }),
      '{"bite": {"range": 1.0, /* c */ "damage": 3}}',
    ],
    [
      "comments move with their items",
      '{"path": [\n  1, // one\n  2\n]}',
      move("/path", 0, 1),
      '{"path": [\n  2,\n  1 // one\n]}',
    ],
    [
      "inside a replacement",
      '{"$extends": "base", "bite": {"$replace": {"range": 1}}}',
      set("/bite/damage", 2),
      '{"$extends": "base", "bite": {"$replace": {"range": 1, "damage": 2}}}',
    ],
    [
      "an object without what it would inherit",
      '{"$extends": "base"}',
      set("/bite", { range: 2 }),
      '{"$extends": "base", "bite": { "range": 2, "damage": { "$unset": true } }}',
    ],
  ],
};

describe.each(Object.entries(CASES))("%s", (format, cases) => {
  test.each(cases)("%s", async (_, before, command, after) => {
    const project = await apply(oneType(schema, { ...BASE, [`a.${format}`]: before }), command);
    expect(project.read(`t/a.${format}`)).toBe(after);
  });
});

describe("records in one file", () => {
  const FILES = {
    ini: ["; units\n[a]\nhp = 1 ; c\n\n[b]\nrival = a\n", { records: "/*" }],
    json: ['{\n  "a": { "hp": 1 }, // c\n  "b": { "rival": "a" }\n}\n', { records: "/*" }],
    xml: [
      '<all>\n  <u name="a" hp="1"/> <!-- c -->\n  <u name="b" rival="a"/>\n</all>\n',
      { records: "/u", key: "name" },
    ],
  };
  const AFTER = {
    ini: "; units\n[z]\nhp = 1 ; c\nbite.range = 2\n\n[c]\nhp = 1 ; c\nbite.range = 2\n\n[d]\n$extends = z\ntags = x, y\n",
    json: '{\n  "z": { "hp": 1, "bite": { "range": 2 } }, // c\n  "c": { "hp": 1, "bite": { "range": 2 } },\n  "d": { "$extends": "z", "tags": ["x", "y"] }\n}\n',
    xml: '<all>\n  <u name="z" hp="1">\n    <bite range="2"/>\n  </u> <!-- c -->\n  <u name="c" hp="1">\n    <bite range="2"/>\n  </u>\n  <u extends="z" name="d" tags="x, y"/>\n</all>\n',
  };
  test.each(Object.entries(FILES))("%s", async (format, [text, source]) => {
    const project = await apply(
      oneType(schema, { [`all.${format}`]: text }, source),
      set("/bite/range", 2),
      { op: "duplicate", key: "c" },
      { op: "create", id: "T:d", parents: ["a"], value: { tags: ["x", "y"] } },
      { op: "rename", key: "z" },
      { op: "delete", id: "T:b" },
    );
    expect(project.read(`t/all.${format}`)).toBe(AFTER[format]);
  });
});

test("rename reaches templates, operators and names, and leaves text that only looks alike", async () => {
  const files = {
    "a.ini": "name = a\nrival = a\n",
    "lone.xml": '<u abstract="true" rival="a" name="a"><spawns a="1"/></u>',
    "pack.ini": "friends = pack, a ; a\n[spawns]\na = 2\n",
    "stray.json": '{"$extends": ["a", "pack"], "friends": {"$remove": "a"}, "spawns": {"a": {"$unset": true}}}',
  };
  const project = await apply(oneType(schema, files), { op: "rename", key: "z" });
  expect(project.snapshot("t")).toEqual({
    "z.ini": "name = a\nrival = z\n",
    "lone.xml": '<u abstract="true" rival="z" name="a"><spawns z="1"/></u>',
    "pack.ini": "friends = pack, z ; a\n[spawns]\nz = 2\n",
    "stray.json": '{"$extends": ["z", "pack"], "friends": {"$remove": "z"}, "spawns": {"z": {"$unset": true}}}',
  });
});

test("rename keeps integer keys integers, and tells types apart", async () => {
  const project = new TestProject({
    "bake.json": {
      types: {
        T: { schema: "t.json", sources: [{ files: "ts.json", records: "/*", key: "id" }] },
        U: { schema: "u.json", sources: ["1.json"] },
      },
    },
    "t.json": object({ id: integer }),
    "u.json": object({ t: { ...integer, "x-ref": "T" }, u: { ...integer, "x-ref": "U" } }),
    "ts.json": '[{"id": 1}]',
    "1.json": '{"t": 1, "u": 1}',
  });
  await apply(project, { op: "rename", id: "T:1", key: "20" });
  expect([project.read("ts.json"), project.read("1.json")]).toEqual(['[{"id": 20}]', '{"t": 20, "u": 1}']);
});

test.each([
  ["a wrong type", set("/hp", "many"), '"hp" must be a whole number, not "many"'],
  ["digits as text", set("/hp", "12"), '"hp" must be a whole number, not "12"'],
  ["an unknown field", set("/nme", "a"), /no field "nme"|1 error/],
  ["a broken reference", set("/rival", "nobody"), "would cause 1 error"],
  ["a line break in INI", set("/name", "a\nhp = 9"), "an INI value cannot hold a line break"],
  ["a name that is markup", set("/spawns/a]\n[x", 1), "cannot be written"],
  ["a control character in XML", { ...set("/name", "\x01"), id: "T:b" }, "XML does not allow this control character"],
  ["an index past the end", set("/tags/3", "x"), "/tags has 1 item"],
  ["a field of a number", set("/hp/x", 1), '/hp is 1, which has no "x"'],
  ["nothing to unset", unset("/speed"), "nothing is written or inherited at /speed"],
  ["a number that is none", set("/speed", Number.NaN), "NaN is no value"],
  ["a used asset", { op: "delete" }, "T:a is used by T:b"],
  ["a taken key", { op: "rename", key: "b" }, 'another T is called "b" already'],
  ["a key that leaves the folder", { op: "rename", key: "../x" }, "cannot be a file's name"],
  ["a file that differs only in case", { op: "duplicate", key: "A" }, "there is a file t/a.ini already"],
  ["a file outside the sources", { op: "create", id: "T:x", value: {}, file: "x.ini" }, "no source of T takes x.ini"],
])("refused, with nothing changed: %s", async (_, command, reason) => {
  const project = oneType(schema, { "a.ini": "hp = 1\ntags = x\n", "b.xml": '<u rival="a"/>' });
  const before = project.snapshot(".");
  await expect(apply(project, { ...set("/hp", 2), id: "T:b" }, command)).rejects.toThrow(reason);
  expect(project.snapshot(".")).toEqual(before);
});

test("an error that is there already does not stop an edit, and can be mended by one", async () => {
  const project = oneType(schema, { "a.ini": "hp = many\n", "b.ini": "rival = nobody\n" });
  await apply(project, set("/name", "x"));
  await apply(project, set("/hp", 3));
  expect(project.read("t/a.ini")).toBe("hp = 3\nname = x\n");
});

test("a file that changed since it was read is left alone, by an edit and by undo", async () => {
  const project = oneType(schema, { "a.ini": "tags = x, y\n", "b.ini": "hp = 1\n" });
  const workspace = await project.workspace();
  await workspace.apply([{ id: "T:b", ...set("/hp", 2) }]);
  const command = { id: "T:a", ...unset("/tags/0") };
  project.write({ "t/a.ini": "tags = y, x\n" });
  await expect(workspace.apply([command])).rejects.toThrow("t/a.ini has changed since it was read");
  await workspace.apply([command]);
  project.write({ "t/a.ini": "tags = mine\n" });
  await expect(workspace.undo()).rejects.toThrow("t/a.ini has changed");
  await workspace.undo();
  expect(project.snapshot("t")).toEqual({ "a.ini": "tags = mine\n", "b.ini": "hp = 1\n" });
});

test("if one file cannot be written, none is", async () => {
  const project = oneType(schema, { "a.ini": "hp = 1\n", "b.ini": "rival = a\n", sub: "" }, { files: "t/**/*.ini" });
  const before = project.snapshot("t");
  await expect(apply(project, { op: "rename", key: "sub/a" })).rejects.toThrow("t/sub/a.ini cannot be written");
  expect(project.snapshot("t")).toEqual(before);
});

test("a file keeps its encoding, its permissions and its link", async () => {
  const project = oneType(schema, { "b.ini": "hp = 1" }).write({
    "real.ini": Buffer.from("name = caf\xe9\n", "latin1"),
  });
  chmodSync(project.path("real.ini"), 0o640);
  symlinkSync("../real.ini", project.path("t/a.ini"));
  await apply(project, set("/tags", ["5 €"]));
  expect(project.snapshot(".")["real.ini"]).toBe("name = caf\xe9\ntags = 5 \x80\n");
  expect([
    lstatSync(project.path("t/a.ini")).isSymbolicLink(),
    statSync(project.path("real.ini")).mode & 0o777,
  ]).toEqual([true, 0o640]);
  await expect(apply(project, set("/name", "名"))).rejects.toThrow("the file is in windows-1252");
});

test("a key is not taken away while a file that does not parse may use it", async () => {
  const project = oneType(schema, { "a.ini": "", "other.ini": "", "bad.xml": '<u rival="a" hp="1 & 2"/>' });
  for (const command of [{ op: "rename", key: "z" }, { op: "delete" }]) {
    await expect(apply(project, command)).rejects.toThrow("a file that cannot be read may use T:a");
  }
  expect((await apply(project, { op: "delete", id: "T:other" })).has("t/other.ini")).toBe(false);
});
