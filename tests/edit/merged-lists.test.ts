// Edits of lists with `x-merge`.
import fc from "fast-check";
import { expect, test } from "vitest";
import { runMigration } from "../../src/edit/migrate/module.js";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { fromPointer } from "../../src/runtime/format/data/paths.js";
import { assignmentOf, withAssignment } from "../../src/tree/edits.js";
import { oneType } from "../support/project.js";
import { integer, list, machine, object, string } from "../support/schemas.js";

const [LID, BOX] = [
  { type: "lid", size: 1, mass: 2, marks: ["m"] },
  { type: "box", size: 5 },
];
const base = { $abstract: true, tags: ["a", "b"], parts: [LID, BOX], body: { coats: ["red"] } };
const at = (op, pointer, more) => ({ op, id: "T:c", path: fromPointer(pointer), ...more });
const set = (pointer, value) => at("set", pointer, { value });
const insert = (pointer, index, value) => at("insert", pointer, { index, value });
const remove = (pointer, index) => at("remove", pointer, { index });
const move = (pointer, index, to) => at("move", pointer, { index, to });

const FILES = {
  json: (own) => `{"$extends": "base"${own && ", "}${own}}`,
  ini: (own) => `$extends = base\n${own}`,
  xml: (own) => `<t extends="base">${own}</t>`,
};
const TWO = '"parts": [{"type": "pin"}, /* c */ {"type": "box", "size": {"$mul": 2}}]';

test.each([
  ["json", "", set("/parts/1/size", 6), '"parts": [{ "type": "box", "size": 6 }]'],
  ["json", "", set("/parts/1/size", 5), '"parts": [{ "type": "box", "size": 5 }]'],
  [
    "json",
    "",
    set("/parts/1", { type: "box", mass: 1 }),
    '"parts": [{ "type": "box", "mass": 1, "size": { "$unset": true } }]',
  ],
  ["json", "", set("/parts/0/marks/-", "n"), '"parts": [{ "type": "lid", "marks": ["n"] }]'],
  ["json", "", set("/tags", ["a", "z"]), '"tags": { "$replace": ["a", "z"] }'],
  ["json", "", set("/body", { coats: ["tan"] }), '"body": { "coats": { "$replace": ["tan"] } }'],
  ["json", "", insert("/body/coats", 1, "tan"), '"body": { "coats": ["tan"] }'],
  ["json", "", insert("/tags", 0, "z"), '"tags": { "$replace": ["z", "a", "b"] }'],
  ["json", "", move("/tags", 0, 1), '"tags": { "$replace": ["b", "a"] }'],
  ["json", "", remove("/parts", 0), '"parts": { "$remove": [{ "type": "lid" }] }'],
  ["json", '"tags": ["x"]', remove("/tags", 0), '"tags": { "$remove": ["a"], "$add": ["x"] }'],
  ["json", '"tags": ["x"]', remove("/tags", 2), ""],
  ["json", '"tags": {"$replace": ["x" /* c */]}', set("/tags/0", "y"), '"tags": {"$replace": ["y" /* c */]}'],
  ["json", TWO, set("/parts/2/type", "nut"), TWO.replace("pin", "nut")],
  ["json", TWO, set("/parts/1/mass", 3), TWO.replace("2}}", '2}, "mass": 3}')],
  ["json", TWO, set("/parts/0/mass", 3), TWO.replace("}]", '}, { "type": "lid", "mass": 3 }]')],
  ["json", TWO, at("revert", "/parts/0/size"), TWO],
  ["json", TWO, at("revert", "/parts/1"), '"parts": [{"type": "pin"} /* c */]'],
  [
    "json",
    TWO,
    remove("/parts", 0),
    '"parts": { "$remove": [{ "type": "lid" }], ' +
      '"$add": [{ "type": "pin" }, { "type": "box", "size": { "$mul": 2 } }] }',
  ],
  ["ini", "", set("/parts/1/size", 6), "\n[parts]\ntype = box\nsize = 6\n"],
  ["ini", "", set("/tags", ["z"]), "$unset = tags\ntags = z\n"],
  ["ini", "", at("unset", "/parts/0/mass"), "\n[parts]\ntype = lid\n$unset = mass\n"],
  ["ini", "[parts]\ntype = box\nsize = 6\n", at("unset", "/parts/1/size"), ""],
  ["ini", "[parts] ; c\ntype = pin\n", remove("/parts", 0), "parts -= lid\n[parts] ; c\ntype = pin\n"],
  ["ini", "tags = x ; c\n", remove("/tags", 0), "tags = x ; c\ntags -= a\n"],
  ["ini", "tags = x, y ; c\n", move("/tags", 2, 3), "tags = y, x ; c\n"],
  ["ini", "tags += x ; c\n", insert("/tags", 2, "w"), "tags += w, x ; c\n"],
  ["xml", '<parts type="pin"/>', set("/parts/1/size", 6), '<parts type="pin"/><parts type="box" size="6"/>'],
  ["xml", "<tags>x</tags>", remove("/tags", 1), '<tags>x</tags><tags op="remove">b</tags>'],
  ["xml", "<tags>x</tags>", set("/tags", ["y", "z"]), '<tags op="replace">y</tags><tags>z</tags>'],
  ["xml", "<tags>x</tags>", set("/tags", []), '<tags op="replace"/>'],
])("%s %j: %j", async (format, before, command, after) => {
  const project = oneType(machine, { "base.json": base, [`c.${format}`]: FILES[format](before) });
  await (await project.workspace()).apply([command]);
  expect(project.read(`t/c.${format}`)).toBe(FILES[format](after));
});

const word = fc.constantFrom("a", "b", "m", "x");
const part = fc.record(
  {
    type: fc.constantFrom("lid", "box", "pin"),
    size: fc.nat(3),
    marks: fc.array(word, { minLength: 1, maxLength: 2 }),
  },
  { requiredKeys: ["size"] },
);
const gesture = fc.record({ kind: fc.nat(6), place: fc.nat(3), i: fc.nat(9), j: fc.nat(9), word, part });

/** Turns random numbers into a command that suits the value. */
function commandFor(value, { kind, place, i, j, word, part }) {
  const item = `/parts/${j % (value.parts.length || 1)}`;
  const pointer = ["/tags", "/parts", "/parts", value.parts.length > 0 ? `${item}/marks` : "/body/coats"][place];
  const { length } = fromPointer(pointer).reduce((outer, step) => outer[step] ?? [], value);
  const added = pointer === "/parts" ? part : word;
  if (kind < 2 || length === 0) return insert(pointer, kind === 0 ? i % (length + 1) : length, added);
  if (kind === 2) return remove(pointer, i % length);
  if (kind === 3) return i > 6 ? set(pointer, [added]) : move(pointer, i % length, j % length);
  return kind === 4 || pointer !== "/parts" ? set(`${pointer}/${i % length}`, added) : set(`${item}/mass`, i);
}

test.each(Object.keys(FILES))("any edit in %s gives the value that it gives a plain list", async (format) => {
  const parent = { ...base, parts: [LID, BOX, { size: 0 }, { type: "lid", size: 2 }] };
  const project = oneType(machine, { "base.json": parent, [`c.${format}`]: FILES[format]("") });
  const provider = new SourceProvider(await project.workspace());
  const current = async () => (await provider.read(["T:c"]))[0].value;
  for (const gestures of fc.sample(fc.array(gesture, { minLength: 5, maxLength: 5 }), { seed: 7, numRuns: 8 })) {
    project.write({ [`t/c.${format}`]: FILES[format]("") });
    await provider.reload();
    for (const each of gestures) {
      const before = await current();
      const command = commandFor(before, each);
      const story = `${JSON.stringify(command)} in ${project.read(`t/c.${format}`)}`;
      expect((await provider.apply([command])).reason, story).toBeUndefined();
      expect(await current(), story).toEqual(withAssignment(before, assignmentOf(before, command)));
    }
  }
});

test("a list of <li> items is edited in its own style", async () => {
  const project = oneType(machine, {
    "base.xml":
      '<t abstract="true"><parts><li><type>lid</type></li><li><type>box</type><size>1</size></li></parts></t>',
    "c.xml": FILES.xml(""),
  });
  const workspace = await project.workspace();
  const after = async (command) => (await workspace.apply([command])) && project.read("t/c.xml").replace(/\n */g, "");
  const box = "<li><type>box</type><size>6</size></li>";
  expect(await after(set("/parts/1/size", 6))).toBe(FILES.xml(`<parts>${box}</parts>`));
  expect(await after(remove("/parts", 0))).toBe(
    FILES.xml(`<parts>${box}</parts><parts op="remove"><li><type>lid</type></li></parts>`),
  );
  expect(await after(set("/parts", [{ type: "pin" }]))).toBe(
    FILES.xml('<parts op="replace"><li><type>pin</type></li></parts>'),
  );
});

test("the records of one file are edited together", async () => {
  const project = oneType(
    machine,
    { "a.json": { base, c: { $extends: "base" }, d: { $extends: "base" } } },
    { records: "/*" },
  );
  const commands = [set("/parts/1/size", 6), insert("/tags", 2, "x"), set("/body", { coats: [], hp: 1 })];
  await (await project.workspace()).apply([...commands, ...commands.map((each) => ({ ...each, id: "T:d" }))]);
  const own = {
    $extends: "base",
    parts: [{ type: "box", size: 6 }],
    tags: ["x"],
    body: { coats: { $replace: [] }, hp: 1 },
  };
  expect(JSON.parse(project.read("t/a.json"))).toEqual({ base, c: own, d: own });
});

test("a list that must be an attribute cannot take an operator, and the edit says so", async () => {
  const schema = object({ tags: { ...machine.properties.tags, "x-xml": "attribute" } });
  const project = oneType(schema, { "base.json": { tags: ["a"] }, "c.xml": FILES.xml("") });
  await expect((await project.workspace()).apply([remove("/tags", 0)])).rejects.toThrow("written as an attribute");
});

test("the studio sees a field that an item drops, and can bring it back", async () => {
  const own = '"parts": [{"type": "box", "size": {"$unset": true}}]';
  const project = oneType(machine, { "base.json": base, "c.json": FILES.json(own) });
  const provider = new SourceProvider(await project.workspace());
  expect((await provider.read(["T:c"]))[0].origins["/parts/1/size"]).toMatchObject({ operator: "unset" });
  await provider.apply([at("revert", "/parts/1/size")]);
  expect(project.read("t/c.json")).toBe(FILES.json(""));
});

test.each(Object.keys(FILES))("a new asset in %s gets each inherited item once", async (format) => {
  const project = oneType(machine, { "base.json": base });
  const create = (key, value, more) => ({
    op: "create",
    id: `T:${key}`,
    file: `t/${key}.${format}`,
    parents: ["base"],
    value,
    ...more,
  });
  const whole = { tags: ["a", "b", "x"], parts: [{ ...BOX, size: 6 }], body: { coats: ["tan", "red"] } };
  await (await project.workspace()).apply([create("c", { tags: ["x"] }), create("d", whole, { hasWholeLists: true })]);
  const { c, d } = await project.baked();
  expect([c.tags, d]).toEqual([whole.tags, whole]);
});

test("a rename reaches the field that items are merged and removed by", async () => {
  const drops = list(object({ item: { ...string, "x-ref": "T" }, odds: integer }), { "x-merge": { by: "item" } });
  const files = (key) => ({
    [`${key}.ini`]: "",
    "base.ini": `[drops]\nitem = base\n[drops]\nitem = ${key}\nodds = 1`,
    "c.xml": `<t extends="base"><drops item="${key}" odds="2"/></t>`,
    "d.ini": `$extends = c\ndrops -= base, ${key}`,
    "e.json": `{"$extends": "c", "drops": {"$remove": ["${key}"]}}`,
    "f.ini": "$extends = c\ndrops -= base",
  });
  const project = oneType(object({ drops }), files("fang"));
  await (await project.workspace()).apply([{ op: "rename", id: "T:fang", key: "tooth" }]);
  expect(project.snapshot("t")).toEqual(files("tooth"));
});

test("a migration changes the items that each record writes", async () => {
  const project = oneType(machine, {
    "base.json": base,
    "c.ini": FILES.ini("tags = x\n[parts]\ntype = box\nsize = 6\n"),
  });
  project.write({
    "m.mjs": `export default ({ value }) => {
      value.tags.push("new");
      for (const part of value.parts) [part.mass, part.size] = [part.size * 10, undefined];
    };`,
  });
  await (await project.workspace()).apply([(opened, transaction) => runMigration(opened, transaction, "m.mjs")]);
  expect(project.read("t/c.ini")).toBe(FILES.ini("tags = x, new\n[parts]\ntype = box\nmass = 60\n"));
  expect((await project.baked()).c.parts).toEqual([
    { type: "lid", mass: 10, marks: ["m"] },
    { type: "box", mass: 60 },
  ]);
});
