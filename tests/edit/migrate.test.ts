import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";
import { withScripts } from "../support/scripts.js";

const was = (schema, ...names) => ({ ...schema, "x-was": names });
const element = { enum: ["fire", "frost"], "x-was-members": { ice: "cold", cold: "frost" } };
const effect = (tag, more) =>
  object({ kind: { const: tag, ...more }, by: was(integer, "amount") }, { required: ["kind"] });
const RENAMED = object({
  damage: was(integer, "dmg"),
  element,
  resists: was(list(element), "immune"),
  bite: was(object({ damage: was(integer, "dmg") }), "teeth"),
  effects: list({ oneOf: [effect("hurt"), effect("slow", { "x-was-members": { chill: "slow" } })] }),
});

const STORIES = {
  "base.ini": [
    "$abstract = yes\r\nDMG  = 3 ; c\r\nimmune = fire,ICE\r\n[teeth] ; d\r\ndmg = 1\r\n",
    "$abstract = yes\r\ndamage  = 3 ; c\r\nresists = fire,frost\r\n[bite] ; d\r\ndamage = 1\r\n",
  ],
  "a.ini": [
    "$extends = base\ndmg *= 2\nimmune -= ice\nteeth.dmg = 5\n",
    "$extends = base\ndamage *= 2\nresists -= frost\nbite.damage = 5\n",
  ],
  "b.ini": ["$extends = base\n$unset = dmg, teeth\n", "$extends = base\n$unset = damage, bite\n"],
  "c.xml": [
    "<t dmg='1' element='cold'><teeth><!-- c --><dmg>2</dmg></teeth><immune>ice</immune><immune>fire</immune><effects kind='chill' amount='1'/></t>",
    "<t damage='1' element='frost'><bite><!-- c --><damage>2</damage></bite><resists>frost</resists><resists>fire</resists><effects kind='slow' by='1'/></t>",
  ],
  "d.json": [
    '{ "$extends": "base", "dmg": { "$add": 1 }, /* c */ "effects": [{ "amount": 2, "kind": "chill" }] }',
    '{ "$extends": "base", "damage": { "$add": 1 }, /* c */ "effects": [{ "by": 2, "kind": "slow" }] }',
  ],
};
const texts = (side) => Object.fromEntries(Object.entries(STORIES).map(([file, pair]) => [file, pair[side]]));

test("former names bake to the same bytes as new ones, and migrate changes nothing else", async () => {
  const project = oneType(RENAMED, texts(0));
  expect((await project.baked()).a).toEqual({ damage: 6, resists: ["fire"], bite: { damage: 5 } });
  const built = project.snapshot();
  expect(project.bake("migrate", "--dry-run").stdout).toContain(
    "-dmg *= 2\n-immune -= ice\n-teeth.dmg = 5\n+damage *= 2",
  );
  expect(project.snapshot("t")).toEqual(texts(0));
  expect(project.bake("migrate").status).toBe(0);
  expect(project.snapshot("t")).toEqual(texts(1));
  expect([await project.faults({ frozen: true }), project.snapshot(), project.bake("migrate").stdout]).toEqual([
    [],
    built,
    "nothing to change\n",
  ]);
});

test("scripts go on working under former names, and are rewritten", async () => {
  const script = (damage, ice) =>
    `State S { OnEnter() { T t = T("a") Print(t${damage} + " " + (t.element == ${ice}) + t.resists.Contains(${ice}) + "ice") } }`;
  const files = {
    "t.json": object({ "max-hit": was(integer, "dmg"), element, resists: list(element) }),
    "t/a.ini": "max-hit = 4\nelement = frost\nresists = frost",
  };
  const project = withScripts({ a: script(".dmg", '"ice"') }, files, { T: { schema: "t.json", sources: ["t/*"] } });
  expect(project.bake("run", "a")).toMatchObject({
    stdout: "4 truetrueice\n",
    stderr: expect.stringContaining("former-name"),
  });
  project.bake("migrate");
  expect(project.read("s/a.zephyr")).toBe(script('["max-hit"]', '"frost"'));
  expect(project.bake("run", "a")).toMatchObject({ stdout: "4 truetrueice\n", stderr: "" });
});

test("dropped fields go from every source, with their operators", async () => {
  const project = oneType(object({ hp: integer, drops: list(object({ item: string })) }), {
    "a.ini": "hp = 1\nweight = 2\n\n[drops]\nitem = x\nodds = 1\n",
    "b.ini": "$extends = a\nweight += 2\n",
    "c.xml": '<t weight="1" hp="2"><drops item="y" odds="2"/></t>',
    "d.json": '{ "drops": [{ "odds": 1, "item": "z" }, { "odds": 2 }], "weight": 3 }',
  });
  expect(project.bake("migrate", "--drop", "T.wieght")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no source has T.wieght"),
  });
  project.bake("migrate", "--drop", "T.weight", "--drop", "T.drops.odds");
  expect(project.snapshot("t")).toEqual({
    "a.ini": "hp = 1\n\n[drops]\nitem = x\n",
    "b.ini": "$extends = a\n",
    "c.xml": '<t hp="2"><drops item="y"/></t>',
    "d.json": expect.stringMatching(/^\{ "drops": \[\{ "item": "z" \}, \{ *\}\] \}$/),
  });
  expect(await project.faults()).toEqual([]);
});

const DICE = `export default ({ value }) => {
  const [count, sides] = value.damage?.split("d").map(Number) ?? [];
  if (count) value.damage = { count, sides };
};`;
const dice = object({ name: string, damage: object({ count: integer, sides: { ...integer, maximum: 20 } }) });

test("a module migrates what the new schema cannot read", async () => {
  const project = oneType(dice, {
    "a.ini": "damage = 2d6\nname = A ; c\n",
    "b.json": '{ "damage": "1d4" }',
    "c.xml": '<t extends="a" damage="3d8"/>',
    "d.ini": "$extends = a",
  }).write({ "dice.mjs": DICE });
  expect(project.bake("migrate", "--with", "dice.mjs").stderr).toBe("");
  expect(Object.values(await project.baked()).map(({ damage }) => Object.values(damage).join("d"))).toEqual([
    "2d6",
    "1d4",
    "3d8",
    "2d6",
  ]);
  expect([project.read("t/a.ini"), project.read("t/d.ini")]).toEqual([
    expect.stringContaining("name = A ; c\n"),
    "$extends = a",
  ]);
});

test.each([
  [DICE, "at most 20"],
  [
    'export default ({ key, value }) => { if (key === "b") throw new Error("no"); value.name = "x"; };',
    "dice.mjs failed: no",
  ],
])("a migration that fails anywhere writes nothing", (code, words) => {
  const project = oneType(dice, { "a.json": { damage: "1d6" }, "b.json": { damage: "1d100" } }).write({
    "dice.mjs": code,
  });
  const before = project.snapshot(".");
  expect(project.bake("migrate", "--with", "dice.mjs")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(words),
  });
  expect(project.snapshot(".")).toEqual(before);
});

test.each([
  [{ a: was(integer, "b"), b: integer }, '"b" is the name, or a former name, of another field'],
  [{ a: { enum: ["x"], "x-was-members": { y: "z" } } }, '"z" is no member'],
  [{ a: { enum: ["x", "y"], "x-was-members": { y: "x" } } }, '"y" is still a member'],
])("a former name that could be misread is refused: %j", async (fields, words) => {
  expect(await oneType(object(fields), { "a.ini": "" }).message()).toContain(words);
});

test("a field under both its names is given twice", async () => {
  expect(await oneType(RENAMED, { "a.json": { dmg: 1, damage: 2 } }).faults()).toEqual([
    "t/a.json:2:3 former-name!",
    "t/a.json:3:3 repeated-field",
  ]);
});

test("a redirect follows later renames, and guards its target", async () => {
  const project = oneType(object({ hp: integer }), { "orc.ini": "hp = 1" });
  const redirects = () => JSON.parse(project.read("bake.json")).redirects.T;
  project.bake("rename", "T:orc", "ogre", "--redirect");
  project.bake("rename", "T:ogre", "troll", "--redirect");
  const content = await project.load();
  expect([redirects(), content.keys("T")]).toEqual([{ orc: "troll", ogre: "troll" }, ["troll"]]);
  expect(content.get("T", "orc")).toBe(content.get("T", "troll"));
  expect(project.bake("rm", "T:troll")).toMatchObject({ status: 1, stderr: expect.stringContaining("bake.json") });
  project.bake("rename", "T:troll", "orc");
  expect(redirects()).toEqual({ ogre: "orc" });
  expect(await project.write({ "t/ogre.ini": "hp = 2" }).message()).toContain("T:ogre exists again");
  expect((await project.baked()).ogre).toEqual({ hp: 2 });
});

test("a module sees all of an element, and of a repeated name, that the schema no longer reads", async () => {
  const project = oneType(object({ o: integer, l: string }), {
    "a.xml": '<t><o x="7"/><l>p</l><l>q</l></t>',
    "b.ini": "l = p\nl = q\n",
  }).write({
    "m.mjs":
      'export default ({ value }) => { value.l = value.l.join("+"); if (value.o) value.o = Number(value.o.x); };',
  });
  expect(project.bake("migrate", "--with", "m.mjs").stderr).toBe("");
  expect(await project.baked()).toEqual({ a: { o: 7, l: "p+q" }, b: { l: "p+q" } });
});

test("a module that changes an operator is refused, with where and why", () => {
  const project = oneType(object({ n: integer }), { "a.ini": "n = 1", "b.ini": "$extends = a\nn += 2" });
  project.write({ "m.mjs": "export default ({ value }) => { if (value.n.$add) value.n.$add = 4; };" });
  expect(project.bake("migrate", "--with", "m.mjs").stderr).toMatch(/T:b \/n: .*operator/);
});

test("a field is dropped from INI in any case", () => {
  const project = oneType(object({ hp: integer }), { "a.ini": "Dmg = 1\nhp = 1\n", "b.json": '{ "Dmg": 1 }' });
  project.bake("migrate", "--drop", "T.dmg");
  expect(project.snapshot("t")).toEqual({ "a.ini": "hp = 1\n", "b.json": '{ "Dmg": 1 }' });
});

test.each([{ element: "frost" }, { element: "ice" }, { kind: "frost" }])(
  "where %j follows former names",
  async (where) => {
    const schema = object({ element: was(element, "kind") });
    const project = oneType(schema, {
      "a.json": { kind: "ice" },
      "b.ini": "element = ICE",
      "c.json": { kind: "fire" },
    });
    project.write({ "bake.json": { types: { T: { schema: "t.schema.json", sources: [{ files: "t/*", where }] } } } });
    const expected = { a: { element: "frost" }, b: { element: "frost" } };
    expect(await project.baked()).toEqual(expected);
    expect(project.bake("migrate").status).toBe(0);
    expect([await project.baked(), project.read("t/b.ini")]).toEqual([expected, "element = frost"]);
  },
);

test("former names of a map's keys are said not to work", async () => {
  const project = oneType({ type: "object", propertyNames: element }, { "a.json": { fire: 1 } });
  expect(await project.message()).toContain("the keys of a map do not follow former names");
});
