// An edit is written as the file around it is, since a game's own reader may read the same file.
import { describe, expect, test, vi } from "vitest";
import { Disk } from "../../src/files/disk.js";
import { fromPointer } from "../../src/runtime/format/data/paths.js";
import { oneType } from "../support/project.js";
import { integer, list, map, number, object, string, unit, variant } from "../support/schemas.js";

const schema = object({
  ...unit.properties,
  id: string,
  mass: number,
  chance: number,
  odds: list(number),
  modes: list(string),
  words: list(string, { "x-split": " " }),
  grid: list(list(integer)),
  resists: map(number),
  pair: { type: "array", prefixItems: [number, number], items: false },
  either: { type: ["number", "string"] },
  effects: list({ oneOf: [variant("heal", { amount: integer }), variant("say", { amount: string })] }),
  notes: list(object({ item: string, lang: string, text: { ...string, "x-xml": "text" } })),
  needs: object({ li: string }),
  next: { ...integer, "x-ref": "T" },
});

const set = (pointer, value) => ({ op: "set", path: fromPointer(pointer), value });
const unset = (pointer) => ({ op: "unset", path: fromPointer(pointer) });

async function apply(project, command) {
  await (await project.workspace()).apply([{ id: "T:a", ...command }]);
  return project;
}

/** A name, another file of the type, the edited file, a command, and the edited file after it. */
// biome-ignore format: a case is easiest to read on one line
const CASES = {
  ini: [
    ["a percentage", "", "chance = 15% # c", set("/chance", 0.07), "chance = 7% # c"],
    ["an item's own spelling", "", "odds = 10%, 0.50", set("/odds/1", 1), "odds = 10%, 1.00"],
    ["a new item's spelling", "", "odds = 10%,20%", set("/odds/-", 0.3), "odds = 10%,20%,30%"],
    ["an added item's spelling", "odds = 1", "$extends = b\nodds += 5%", set("/odds/-", 0.3), "$extends = b\nodds += 5%, 30%"],
    ["a sum's operand", "chance = 1", "$extends = b\nchance += 5%", set("/chance", 0.3), "$extends = b\nchance = 30%"],
    ["but not a factor", "mass = 2", "$extends = b\nmass *= 150%", set("/mass", 4), "$extends = b\nmass = 4"],
    ["a field as another file spells it", "hp = 0x1f", "name = a", set("/hp", 171), "name = a\nhp = 0xab"],
    ["a boolean as another file spells it", "flying = Yes", "name = a", set("/flying", false), "name = a\nflying = No"],
    ["a point from other fields", "", "speed = 1.0\nhp = 1", set("/mass", 2), "speed = 1.0\nhp = 1\nmass = 2.0"],
    ["but not for an integer", "", "speed = 1.0", set("/hp", 2), "speed = 1.0\nhp = 2"],
    ["no percentage from other fields", "", "chance = 15%", set("/mass", 2), "chance = 15%\nmass = 2"],
    ["a map's other values", "", "[resists]\nfire = 5%", set("/resists/ice", 0.1), "[resists]\nfire = 5%\nice = 10%"],
    ["each place in a tuple", "pair = 1.0, 5%", "hp = 1", set("/pair", [2, 0.1]), "hp = 1\npair = 2.0, 10%"],
    ["plain where a point would make text", "", "either = 1.5", set("/either", 2), "either = 2"],
    ["repeated keys", "tags = x\ntags = y", "hp = 1", set("/tags", ["a", "b, c"]), 'hp = 1\ntags = a\ntags = "b, c"'],
    ["brackets", "tags[] = x", "hp = 1", set("/tags", ["a", "b"]), "hp = 1\ntags[] = a\ntags[] = b"],
    ["commas without spaces", "tags = x,y", "hp = 1", set("/tags", ["a", "b"]), "hp = 1\ntags = a,b"],
    ["one item, then a key", "tags = x\ntags = y", "tags = a\nhp = 1", set("/tags/-", "b"), "tags = a\ntags = b\nhp = 1"],
    ["one item, then brackets", "tags[] = x", "tags = a", set("/tags/-", "b"), "tags[] = a\ntags[] = b"],
    ["one item, then a comma", "tags = x,y", 'tags = "a"', set("/tags/-", "b"), 'tags = "a",b'],
    ["an empty list stays in its place", "tags = x\ntags = y", "tags = ; c\nhp = 1", set("/tags", ["a", "b"]), "tags = a ; c\ntags = b\nhp = 1"],
    ["the file's other lists", "", "modes = x\nmodes = y\ntags = a", set("/tags/-", "b"), "modes = x\nmodes = y\ntags = a\ntags = b"],
    ["the field before other lists", "tags = x,y", "modes[] = x", set("/tags", ["a", "b"]), "modes[] = x\ntags = a,b"],
    ["a list's own text before all else", "tags = x,y", "tags = a\ntags = b", set("/tags", ["c", "d", "e"]), "tags = c\ntags = d\ntags = e"],
    ["x-split before other lists", "", "modes[] = x", set("/words", ["a", "b"]), "modes[] = x\nwords = a b"],
    ["an inherited list", "tags = x\ntags = y", "$extends = b", set("/tags/-", "z"), "$extends = b\ntags = x\ntags = y\ntags = z"],
    ["an inherited item is removed", "tags[] = x\ntags[] = y", "$extends = b", unset("/tags/0"), "$extends = b\ntags[] = y"],
    ["rows", "grid = 1,2\ngrid = 3,4", "hp = 1", set("/grid", [[5, 6], [7]]), "hp = 1\ngrid = 5,6\ngrid = 7"],
    ["a dotted object", "bite.range = 1", "hp = 1", set("/bite/damage", 2), "hp = 1\nbite.damage = 2"],
  ],
  xml: [
    ["an attribute's spelling", "", '<u chance="15%"/>', set("/chance", 0.2), '<u chance="20%"/>'],
    ["an element's spelling", "", "<u><hp>0x1F</hp></u>", set("/hp", 10), "<u><hp>0x0A</hp></u>"],
    ["an element, as elsewhere", "<u><hp>1</hp></u>", '<u name="a"/>', set("/hp", 2), '<u name="a">\n  <hp>2</hp>\n</u>'],
    ["an attribute, as elsewhere", '<u hp="1"/>', "<u><name>a</name></u>", set("/hp", 2), '<u hp="2"><name>a</name></u>'],
    ["true as an empty element", "<u><flying/></u>", "<u><hp>1</hp></u>", set("/flying", true), "<u><hp>1</hp><flying/></u>"],
    ["a field of that name in another object", '<u><hp>1</hp><name>b</name><notes item="x"/></u>', "<u><hp>1</hp></u>", set("/drops/-", { item: "a" }), '<u><hp>1</hp><drops item="a"/></u>'],
    ["an attribute beside an element's text", "", "<u><hp>1</hp></u>", set("/notes/-", { lang: "en", text: "a" }), '<u><hp>1</hp><notes lang="en">a</notes></u>'],
    ["as most other fields are", '<u><drops item="x"/><drops item="y"/><drops item="z"/><hp>1</hp><name>b</name></u>', "<u/>", set("/speed", 2), "<u>\n  <speed>2</speed>\n</u>"],
    ["a wrapper", "<u><tags>\n<e>x</e>\n</tags></u>", "<u />", set("/tags/-", "a"), "<u>\n  <tags>\n    <e>a</e>\n  </tags>\n</u>"],
    ["an empty wrapper", "<u><tags><li>x</li></tags></u>", "<u><tags /></u>", set("/tags/-", "a"), "<u><tags><li>a</li></tags></u>"],
    ["repeated elements", "<u><tags>x</tags></u>", '<u hp="1"/>', set("/tags", ["a", "b"]), '<u hp="1">\n  <tags>a</tags>\n  <tags>b</tags>\n</u>'],
    ["an attribute with commas", '<u tags="x,y"/>', "<u><hp>1</hp></u>", set("/tags", ["a", "b"]), '<u tags="a,b"><hp>1</hp></u>'],
    ["an attribute with one item", '<u tags="x,y"/>', '<u tags="a"/>', set("/tags/-", "b"), '<u tags="a,b"/>'],
    ["an empty element gives way", '<u tags="x"/>', "<u><tags/></u>", set("/tags/-", "a"), '<u tags="a"/>'],
    ["an empty attribute gives way", "<u><tags><li>x</li></tags></u>", '<u tags=""><hp>1</hp></u>', set("/tags/-", "a"), "<u><hp>1</hp><tags><li>a</li></tags></u>"],
    ["but not to other fields", "", '<u modes="x,y"><tags/></u>', set("/tags/-", "a"), '<u modes="x,y"><tags>a</tags></u>'],
    ["items that an attribute cannot hold", '<u tags="x"/>', "<u><hp>1</hp></u>", set("/tags", ["a,b"]), "<u><hp>1</hp><tags>a,b</tags></u>"],
    ["the file's other lists", "", "<u><modes><li>x</li></modes></u>", set("/tags/-", "a"), "<u><modes><li>x</li></modes><tags><li>a</li></tags></u>"],
    ["a list that the schema takes for an object", "", "<u><needs><li>x</li></needs></u>", set("/tags/-", "a"), "<u><needs><li>x</li></needs><tags><li>a</li></tags></u>"],
    ["items named after their list", "", "<u><modes><mode>x</mode></modes></u>", set("/tags/-", "a"), "<u><modes><mode>x</mode></modes><tags><tag>a</tag></tags></u>"],
    ["an inherited list", "<u><tags><li>x</li></tags></u>", '<u extends="b"><hp>1</hp></u>', set("/tags/-", "a"), '<u extends="b"><hp>1</hp><tags><li>x</li><li>a</li></tags></u>'],
    ["an operator's own wrapper", "<u><tags>x</tags></u>", '<u extends="b"><tags op="add"><li>a</li></tags></u>', unset("/tags/0"), '<u extends="b"><tags><li>a</li></tags></u>'],
    ["the last item is removed", "", "<u><bite /><tags><li>a</li></tags></u>", unset("/tags/0"), "<u><bite /><tags /></u>"],
    ["an item of another variant keeps its tag", "", '<u><effects><li kind="heal" amount="1"/></effects></u>', set("/effects/0", { kind: "say", amount: "1" }), '<u><effects><li kind="say" amount="1"/></effects></u>'],
    ["all of a new item", '<u><drops><li item="x"><odds><day>5%</day></odds></li></drops></u>', "<u>\n <drops/>\n</u>", set("/drops/-", { item: "a", odds: { day: 0.1 } }), '<u>\n <drops>\n  <li item="a">\n   <odds>\n    <day>10%</day>\n   </odds>\n  </li>\n </drops>\n</u>'],
    ["rows", "<u><grid><r><c>1</c></r></grid></u>", "<u><grid/></u>", set("/grid", [[2, 3]]), "<u><grid><r><c>2</c><c>3</c></r></grid></u>"],
    ["x-split in a wrapper", "<u><words><li>x</li></words></u>", "<u><words/></u>", set("/words", ["a", "b"]), "<u><words><li>a</li><li>b</li></words></u>"],
    ["x-split in repeated elements", "<u><words>x</words><words>y</words></u>", "<u><words>a</words></u>", set("/words/-", "b"), "<u><words>a</words><words>b</words></u>"],
    ["x-split with a line each", "", "<u><words>\n  a\n</words></u>", set("/words/-", "b"), "<u><words>\n  a\n  b\n</words></u>"],
  ],
  json: [
    ["a point", "", '{"speed": 1.0}', set("/speed", 2), '{"speed": 2.0}'],
    ["an exponent", "", '{"speed": 1E3}', set("/speed", 2000), '{"speed": 2E3}'],
    ["a new item", "", '{"odds": [1.0, 2.5]}', set("/odds/-", 3), '{"odds": [1.0, 2.5, 3.0]}'],
    ["inside a new value", '{"drops": [{"odds": {"day": 0.50}}]}', '{"hp": 1}', set("/drops/-", { odds: { day: 1 } }), '{"hp": 1, "drops": [{ "odds": { "day": 1.00 } }]}'],
    ["the spacing of commas", '{"path": [1,2]}', '{"path": []}', set("/path", [3, 4]), '{"path": [3,4]}'],
    ["a line for each item", '{"tags": [\n"x"\n]}', '{\r\n\t"hp": 1\r\n}', set("/tags", ["a", "b"]), '{\r\n\t"hp": 1,\r\n\t"tags": [\r\n\t\t"a",\r\n\t\t"b"\r\n\t]\r\n}'],
  ],
};

describe.each(Object.entries(CASES))("%s", (format, cases) => {
  test.each(cases)("%s", async (_, other, before, command, after) => {
    const project = oneType(schema, { [`a.${format}`]: before, ...(other && { [`b.${format}`]: other }) });
    expect((await apply(project, command)).read(`t/a.${format}`)).toBe(after);
  });
});

test("the records of the same file come before other files, and most of them decide", async () => {
  const text = "[a]\nhp = 1\n[b]\ntags = x,y\n[c]\ntags[] = x\n[d]\ntags[] = x\n";
  const project = oneType(schema, { "1.ini": "[e]\ntags = x\ntags = y\n", "2.ini": text }, { records: "/*" });
  await apply(project, set("/tags", ["p", "q"]));
  expect(project.read("t/2.ini")).toBe(text.replace("[b]", "tags[] = p\ntags[] = q\n[b]"));
});

test("a file in another format is no example", async () => {
  const project = oneType(schema, { "a.json": "{}", "b.ini": "mass = 1.0" });
  expect((await apply(project, set("/mass", 2))).read("t/a.json")).toBe('{ "mass": 2 }');
});

test("a new record follows the others in its file", async () => {
  const record = (id, item, chance) =>
    `  <u id="${id}">\n    <chance>${chance}</chance>\n    <tags>\n      <li>${item}</li>\n    </tags>\n  </u>\n`;
  const project = oneType(
    schema,
    { "all.xml": `<all>\n${record("b", "x", "5%")}</all>` },
    { records: "/u", key: "id" },
  );
  await apply(project, { op: "create", value: { chance: 0.5, tags: ["y"] } });
  expect(project.read("t/all.xml")).toBe(`<all>\n${record("b", "x", "5%")}${record("a", "y", "50%")}</all>`);
});

test.each([
  ["ini", "mass=1.0\ntags=x\ntags=y\n", "mass=2.0\ntags=p\ntags=q\n"],
  ["json", '{\n  "mass": 1.0,\n  "tags": ["x","y"]\n}\n', '{\n  "mass": 2.0,\n  "tags": ["p","q"]\n}\n'],
])("a new %s file follows the others", async (format, other, expected) => {
  const project = oneType(schema, { [`b.${format}`]: other });
  await apply(project, { op: "create", value: { mass: 2, tags: ["p", "q"] } });
  expect(project.read(`t/a.${format}`)).toBe(expected);
});

test("a renamed key keeps its spelling, wherever it is written", async () => {
  const files = { "x.ini": "hp = 0x1F", "y.ini": "hp = 2\nnext = 031", "z.ini": "hp = 3\nnext = 31" };
  const project = await apply(oneType(schema, files, { key: "hp" }), { op: "rename", id: "T:31", key: "42" });
  expect(Object.values(project.snapshot("t"))).toEqual(["hp = 0x2A", "hp = 2\nnext = 042", "hp = 3\nnext = 42"]);
});

test("a migration follows the file too", () => {
  const project = oneType(schema, { "a.ini": "chance = 15%\nmodes = x\nmodes = y\n" }).write({
    "m.mjs": 'export default ({ value }) => { value.chance = 0.3; value.tags = ["p", "q"]; };',
  });
  expect(project.bake("migrate", "--with", "m.mjs").stderr).toBe("");
  expect(project.read("t/a.ini")).toBe("chance = 30%\nmodes = x\nmodes = y\ntags = p\ntags = q\n");
});

test("an edit reads a parent's file however far it is, and only a few others", async () => {
  const crowd = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`m${i}.ini`, "hp = 1"]));
  const project = oneType(schema, { ...crowd, "a.ini": "$extends = z", "z.ini": "chance = 5%" });
  const workspace = await project.workspace();
  workspace.isWatched = true;
  const read = vi.spyOn(Disk.prototype, "read");
  const othersRead = async (command) => {
    read.mockClear();
    await workspace.apply([{ id: "T:a", ...command }]);
    return new Set(read.mock.calls.map(([file]) => file).filter((file) => file.startsWith("t/m"))).size;
  };
  expect(await othersRead(set("/chance", 0.1))).toBe(0);
  expect(await othersRead(set("/tags", ["p", "q"]))).toBe(63);
  read.mockRestore();
  expect(project.read("t/a.ini")).toBe("$extends = z\nchance = 10%\ntags = p, q");
});
