import { parse } from "ini";
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { boolean, integer, list, map, number, object, string, unit, variant } from "../support/schemas.js";

const read = async (schema, text, source = {}) => (await oneType(schema, { "a.ini": text }, source).baked()).a;

test.each([
  [string, "007", "007"],
  [string, "#ff8800", "#ff8800"],
  [string, "Halt; who goes there ; remark", "Halt; who goes there"],
  [string, '"number # one"', "number # one"],
  [string, '5" sword ; was 6"', '5" sword'],
  [string, "C# or #1", "C# or #1"],
  [string, "800;was 700", "800;was 700"],
  [string, "\u3000朝\u00a0", "\u3000朝\u00a0"],
  [string, "朝\u3000; remark", "朝"],
  [string, '\u00a0"a"\u00a0', "a"],
  [string, '"Run," he said', '"Run," he said'],
  [string, '"C:\\new\\" ; the "new" one', "C:\\new\\"],
  [integer, "800;was 700", 800],
  [integer, "800;700", 800],
  [integer, "\u00a05\u00a0; remark", 5],
  [integer, ";none yet", undefined],
  [number, "15%;a, b", 0.15],
  [boolean, "false;", false],
  [{ type: ["string", "boolean"] }, "false;", false],
  [{ type: ["string", "number"] }, "1;2", "1;2"],
  [list(integer), "1, 2;was 3, 4", [1, 2]],
  [list(integer, { "x-split": " " }), "1 2;was 3", [1, 2]],
  [list(integer, { "x-split": ";" }), "1;2 ;was 3", [1, 2]],
  [list(list(integer)), "1, 2;", [[1, 2]]],
  [{ oneOf: [integer, list(integer, { "x-split": ";" })] }, "1;2", [1, 2]],
  [{ type: "array", prefixItems: [string, integer] }, "5;a, 6;remark", ["5;a", 6]],
  [list(string), "1;a, 2;b", ["1;a", "2;b"]],
  [
    list(string),
    "(R=1,G=0.5), Vector2(3, 4), [0, 1), {a,(b,c)}",
    ["(R=1,G=0.5)", "Vector2(3, 4)", "[0, 1)", "{a,(b,c)}"],
  ],
  [list(string), '(N="a),b",X=1), (5", 6), c', ['(N="a),b",X=1)', '(5", 6)', "c"]],
  [list(string), "a), (b, c ; d", ["a)", "(b", "c"]],
  [list(string, { "x-split": "," }), '"f(a, b), \u3000c"', ["f(a, b)", "\u3000c"]],
  [string, '" x ; ""y"" "', ' x ; "y" '],
  [string, 'the "big" one', 'the "big" one'],
  [string, '"a" and "b"', '"a" and "b"'],
  [string, "C:\\new\\", "C:\\new\\"],
  [string, "a = b", "a = b"],
  [string, "", ""],
  [integer, "", undefined],
  [integer, "+12 # remark", 12],
  [integer, "-0x1F", -31],
  [integer, "5.0", 5],
  [integer, "1e3", 1000],
  [number, ".25", 0.25],
  [number, "7%", 0.07],
  [boolean, "OFF", false],
  [boolean, "1 # remark", true],
  [{ enum: ["Fire", "ice"] }, "FIRE", "Fire"],
  [{ enum: [1, 2] }, "2", 2],
  [{ type: ["string", "number"] }, "1.5", 1.5],
  [{ type: ["string", "number"] }, "1.50", "1.50"],
  [{ type: ["string", "number"] }, '"2"', "2"],
  [{ type: ["string", "integer"] }, "1.5", "1.5"],
  [{ type: ["string", "boolean"] }, "yes", "yes"],
  [{ type: ["string", "boolean"] }, "true", true],
  [{ type: ["integer", "null"] }, "null", null],
  [{}, "12", "12"],
  [list(string), "", []],
  [list(string), 'a, "b, c" , "; d" ; remark', ["a", "b, c", "; d"]],
  [list(string), '"a, b"', ["a, b"]],
  [list(string, { "x-split": "|" }), '"a|b"', ["a", "b"]],
  [list(integer, { "x-split": " " }), "1  2\t3 # four, five", [1, 2, 3]],
  [
    list(list(integer), { "x-split": ";" }),
    "5,4;5,2",
    [
      [5, 4],
      [5, 2],
    ],
  ],
  [list(list(integer)), "1, 2", [[1, 2]]],
  [{ type: "array", prefixItems: [string, integer] }, "torso, 6", ["torso", 6]],
  [{ oneOf: [integer, list(integer)] }, "1", 1],
  [{ oneOf: [integer, list(integer)] }, "1, 2", [1, 2]],
])("%j reads `%s`", async (schema, text, value) => {
  const project = oneType(object({ v: schema }), { "a.ini": `v = ${text}\n` });
  expect(await project.faults()).toEqual([]);
  expect((await project.baked()).a.v).toEqual(value);
});

test.each([
  ["name = Iron Sword  # checked", 20, "inlineComments"],
  ["name = # checked", 8, "inlineComments"],
  ['name = "Axe" # checked', 14, "inlineComments"],
  ['tags = "a # b", c # checked', 19, "inlineComments"],
  ["name = Oui\u00a0; non", 12, "a plain space"],
  ['name = "Shout \\"dive\\" ; then hold on"', 8, '"escapes": true'],
  ['name = "a\\" ; b"', 10, '"escapes": true'],
  ['name = "Axe ; old', 8, 'end the value with "'],
  ['name = "He said "hi" twice"', 8, 'a quote inside it as ""'],
  ['name = "Axe";old', 8, 'end the value with "'],
  ['name = (Text="a ; b",X=1)', 17, "put the value in quotes"],
  ['tags = a, "b, c', 11, 'end the value with "'],
])("`%s` is baked as typed, with a warning", async (text, column, mend) => {
  const project = oneType(unit, { "a.ini": text });
  expect(await project.faults()).toEqual([`t/a.ini:1:${column} ambiguous-text!`]);
  expect(await project.message()).toContain(mend);
});

test.each([
  [[";"], "a # b"],
  [[";", "#"], "a"],
])("with the inlineComments %j, a hash needs no warning", async (inlineComments, name) => {
  const project = oneType(unit, { "a.ini": "name = a # b" }, { ini: { inlineComments } });
  expect([await project.faults(), await project.baked()]).toEqual([[], { a: { name } }]);
});

test("a source's own markers, and no others, may follow a number directly", async () => {
  const project = oneType(unit, { "a.ini": "hp = 1//was 2\nspeed = 1;2" }, { ini: { inlineComments: ["//"] } });
  expect(await project.faults()).toEqual(["t/a.ini:2:9 wrong-type"]);
});

test("a marker that a number could hold cuts a short number, as it does a long one", async () => {
  const files = { "short.ini": "speed = 1.5", "long.ini": "speed = 1.5e0" };
  const project = oneType(unit, files, { ini: { inlineComments: ["."] } });
  expect(await project.baked()).toEqual({ short: { speed: 1 }, long: { speed: 1 } });
});

test("with escapes, the mend for a quote works, and an open quote is still a warning", async () => {
  const project = oneType(
    unit,
    { "a.ini": 'name = "a \\"b\\" ; c"', "b.ini": 'name = "a' },
    { ini: { escapes: true } },
  );
  expect(await project.faults()).toEqual(["t/b.ini:1:8 ambiguous-text!"]);
  expect((await project.baked()).a).toEqual({ name: 'a "b" ; c' });
});

test.each([
  ["TAGS = a, b\ntags = c\ntags[] = d, e", { tags: ["a", "b", "c", "d, e"] }],
  ["bite.damage = 1\n[Bite]\nrange = 2", { bite: { damage: 1, range: 2 } }],
  ["[bite]\ndamage = 1\n[drops]\n[bite] ; again\nrange = 2", { bite: { damage: 1, range: 2 }, drops: [{}] }],
  [
    "[drops]\nitem = a\n[drops]\nitem = b\n[drops.odds]\nday = 5%",
    { drops: [{ item: "a" }, { item: "b", odds: { day: 0.05 } }] },
  ],
  ["; nothing yet", {}],
])("%j", async (text, value) => {
  expect(await read(unit, text)).toEqual(value);
});

test("a dot nests only where it can", async () => {
  const schema = object({
    "a.b": integer,
    a: object({ b: integer }),
    m: map(integer),
    units: map(object({ hp: integer })),
  });
  expect(await read(schema, "a.b = 1\nm.v1.5 = 2\n[units.Sword v1.5]\nhp = 3")).toEqual({
    "a.b": 1,
    m: { "v1.5": 2 },
    units: { "Sword v1.5": { hp: 3 } },
  });
});

test("a tag, or a condition, decides what its neighbours mean", async () => {
  expect(
    await read({ oneOf: [variant("a", { v: string }), variant("b", { v: integer })] }, "v = 12\nkind = A"),
  ).toEqual({ kind: "a", v: "12" });
  const conditional = JSON.parse(
    '{"type": "object", "if": {"required": ["a"]}, "then": {"properties": {"v": {"type": "integer"}}}}',
  );
  expect(await read(conditional, "a = x\nv = 12")).toEqual({ a: "x", v: 12 });
});

test("options: markers, ignored names, and the last repeat", async () => {
  const source = { ini: { inlineComments: ["//"] }, ignore: ["_*"], duplicates: "last" };
  const project = oneType(unit, { "a.ini": "name = a ; b // c\n_note = x\nhp = 1\nhp = 2" }, source);
  expect(await project.faults()).toEqual(["t/a.ini:4:1 repeated-field!"]);
  expect(await project.baked()).toEqual({ a: { name: "a ; b", hp: 2 } });
});

test("with escapes, values are what the ini package reads", async () => {
  const text = `a = x\\;y;z\nb = "tab\\there"\nc = 'single'\nd = back\\\\slash # remark\n`;
  expect(await read(map(string), text, { ini: { escapes: true } })).toEqual({ ...parse(text) });
});

test.each([
  ["hp = 1\nspeed 2\n[bite\n= 3", ["2:1 syntax", "3:1 syntax", "4:1 syntax"]],
  ["hp = 1\nHP = 2", ["2:1 repeated-field"]],
  ["hp = 50%\nspeed = 1,5\nflying = maybe", ["1:6 wrong-type", "2:9 wrong-type", "3:10 wrong-type"]],
  ["hp = 1.5", ["1:6 wrong-type"]],
  ["path = 1, , x", ["1:11 wrong-type", "1:13 wrong-type"]],
  ["path = 5,4;5,2", ["1:10 wrong-type"]],
  ["size=;large", ["1:6 not-allowed"]],
  ["bite = 3", ["1:8 wrong-type"]],
  ["[hp]\na = 1", ["1:2 wrong-type"]],
  ["bite.damge = 1", ["1:6 unknown-field"]],
  ["hp = 1\n=======\nhp = 2", ["2:1 merge-conflict"]],
])("refuses %j", async (text, diagnostics) => {
  expect(await oneType(unit, { "a.ini": text }).faults()).toEqual(
    diagnostics.map((diagnostic) => `t/a.ini:${diagnostic}`),
  );
});

test("a bracket that ends its item opens nothing", async () => {
  const project = oneType(object({ v: list(string) }), {
    "a.ini": "v = Sad :(, Neutral :|, Happy :)",
    "b.ini": "v=(, ), [, ]",
    "c.ini": "v=glad (:, x, m[:, 0], y :)",
  });
  expect(await project.baked()).toEqual({
    a: { v: ["Sad :(", "Neutral :|", "Happy :)"] },
    b: { v: ["(", ")", "[", "]"] },
    c: { v: ["glad (:", "x", "m[:, 0]", "y :)"] },
  });
});

test("a comment between single quotes is warned of, and one after an apostrophe is not", async () => {
  const files = { "a.ini": "v='Halt ; who goes'", "b.ini": "v='Tis late ; a greeting", "c.ini": "v='x' ; not 'y'" };
  expect(await oneType(object({ v: string }), files).faults()).toEqual(["t/a.ini:1:9 ambiguous-text!"]);
});
