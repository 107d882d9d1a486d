// Edits of YAML keep every other byte, follow the file's style, and never change a value through an alias.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { dropField, rewriteFormerNames } from "../../src/edit/migrate/migrate.js";
import { oneType } from "../support/project.js";
import { randomEdit } from "../support/random-edits.js";
import { chooser, textType } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { writeYaml } from "../support/random-yaml.js";
import { integer, list, number, object, string, unit } from "../support/schemas.js";

const schema = object({
  ...unit.properties,
  id: string,
  rival: { ...string, "x-ref": "T" },
  at: list(number, { "x-split": "," }),
  does: {},
  mana: { ...integer, "x-was": ["mp"] },
});
const pathOf = (pointer) => pointer.split("/").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
const set = (pointer, value, id = "T:a") => ({ op: "set", id, path: pathOf(pointer), value });
const unset = (pointer, id = "T:a") => ({ op: "unset", id, path: pathOf(pointer) });
const insert = (pointer, index, value) => ({ ...set(pointer, value), op: "insert", index });

async function edited(text, command, source = {}, file = "a.yml") {
  const project = oneType(schema, { "a.yml": text }, source);
  await (await project.workspace()).apply([command].flat());
  return project.read(`t/${file}`);
}

test.each([
  ["name:   old  # c\n", set("name", "new one"), "name:   new one  # c\n"],
  ["name: old", set("name", "no"), 'name: "no"'],
  ["name: 007", set("name", "008"), "name: 008"],
  ["name: 'old'", set("name", "it's"), "name: 'it''s'"],
  ["size: 'small'\nname: x", set("name", "a: b"), "size: 'small'\nname: 'a: b'"],
  ["name: x # c\r\nhp: 1\r\n", set("name", "a\n\nb\n"), "name: | # c\r\n  a\r\n\r\n  b\r\nhp: 1\r\n"],
  ["name: x\n      # c\n", set("name", "a\nb"), 'name: "a\\nb"\n      # c\n'],
  ["name: >- # c\n  old\n  text\n\nhp: 1", set("name", "new"), "name: >- # c\n  new\n\nhp: 1"],
  ["name: |+\n  a\n\n", set("hp", 1), "name: |+\n  a\n\nhp: 1\n"],
  ["flying: Yes\nhp: 0x1F", [set("flying", false), set("hp", 255)], "flying: No\nhp: 0xFF"],
  ["hp:  # later\n", set("hp", 1), "hp: 1  # later\n"],
  ["# only a note", set("hp", 1), "# only a note\nhp: 1\n"],
  ["does: !!str 5", set("does", 6), "does: 6"],
  [
    "bite:\n    range: 1\ntags:\n- a\n",
    set("drops", [{ odds: { day: 1 } }]),
    "bite:\n    range: 1\ntags:\n- a\ndrops:\n- odds:\n      day: 1\n",
  ],
  ["tags: [a,b]", set("path", [1, 2]), "tags: [a,b]\npath: [1,2]"],
  ["drops:\n - { item: a }\n", insert("drops", 1, { item: "b, c" }), 'drops:\n - { item: a }\n - { item: "b, c" }\n'],
  ["tags: [\n  a, # c\n]\n", insert("tags", 1, "b"), "tags: [\n  a, # c\n  b,\n]\n"],
  ["tags: [] # c\n", insert("tags", 0, "a"), "tags: # c\n  - a\n"],
  ["tags: # c\n  - a\nhp: 1", unset("tags/0"), "tags: [] # c\nhp: 1"],
  ["drops:\n- item: a\n  odds: {}\n", unset("drops/0/item"), "drops:\n- odds: {}\n"],
  ["drops:\n- item: a\n  # c\n  odds: {}\n", unset("drops/0/item"), "drops:\n-\n  # c\n  odds: {}\n"],
  ["tags:\n# on a\n- a\n- b # on b\n", { ...insert("tags", 0), op: "move", to: 1 }, "tags:\n- b # on b\n# on a\n- a\n"],
  ["at: 1,  2, 3", unset("at/2"), "at: 1,  2"],
  ["at: 1, 2 # c", [set("at/1", 3), insert("at", 0, 0)], "at: 0, 1, 3 # c"],
  [
    "does:\n- !A\n  x: 1\n",
    [set("does/0/$tag", "B"), insert("does", 1, { $tag: "C", y: 2 })],
    "does:\n- !B\n  x: 1\n- !C\n  y: 2\n",
  ],
  ["does:\n- !A\n- !B {}\n", [set("does/0/x", 1), set("does/1/x", 2)], "does:\n- !A\n  x: 1\n- !B\n  x: 2\n"],
  ["does: !A\n  x: 1\n", unset("does/$tag"), "does:\n  x: 1\n"],
  ["does:\n- x: 1\n", set("does/0/$tag", "A"), "does:\n- !A\n  x: 1\n"],
  ["does: !Colour red", set("does/$value", "blue"), "does: !Colour blue"],
])("%j, case %#", async (text, command, expected) => {
  expect(await edited(text, command)).toBe(expected);
});

test("records are added, copied and removed as their neighbours stand", async () => {
  const byId = { records: "/*", key: "id" };
  const text = "- id: a\n  hp: &hp 1 # c\n\n- id: b\n  hp: *hp\n";
  const create = { op: "create", id: "T:c", value: { hp: 2 }, parents: ["a"] };
  expect(await edited(text, create, byId)).toBe(`${text}\n- $extends: a\n  id: c\n  hp: 2\n`);
  expect(await edited(text, [create, { op: "delete", id: "T:c" }], byId)).toBe(text);
  const copy = { op: "duplicate", id: "T:a", key: "c" };
  expect(await edited(text, copy, byId)).toBe(text.replace("\n\n", "\n\n- id: c\n  hp: 1 # c\n\n"));
  expect(await edited("a: {id: a}\n", copy, byId)).toBe("a: {id: a}\nc: {id: c}\n");
  expect(await edited("id: a\n", copy, byId)).toBe("id: a\n---\nid: c\n");
  expect(await edited("id: a\n---\nid: b\n", { op: "delete", id: "T:b" }, byId)).toBe("id: a\n");
  const file = { op: "create", id: "T:c", value: { tags: ["x"] } };
  expect(await edited("---\r\ntags:\r\n- a\r\n", file, {}, "c.yml")).toBe("---\r\ntags:\r\n- x\r\n");
});

test("a new record goes in a file that has records of its type", async () => {
  const project = oneType(
    schema,
    { "a.yml": "- {id: a, hp: 1}\n", "b.yml": "- {id: b, hp: 2}\n" },
    { records: "/*", key: "id", where: { hp: 2 } },
  );
  await (await project.workspace()).apply([{ op: "create", id: "T:c", value: {} }]);
  expect(project.read("t/b.yml")).toBe("- {id: b, hp: 2}\n- {id: c, hp: 2}\n");
});

const SHARED = "a: &a\n  hp: 1\n  bite: &bite {damage: 1, range: 2}\nb:\n  <<: *a\n  hp: 2\nc:\n  bite: *bite\n";
const inMap = { records: "/*" };

test.each([
  [set("bite/damage", 5, "T:b"), "  hp: 2\n", "  hp: 2\n  bite: {damage: 5, range: 2}\n"],
  [set("bite/damage", 5, "T:c"), "*bite", "{<<: *bite, damage: 5}"],
  [unset("bite/damage", "T:c"), "*bite", "{range: 2}"],
  [unset("hp", "T:b"), "  hp: 2\n", ""],
  [set("hp", 3), "hp: 1", "hp: 3"],
])("a shared value is overridden where it is used, case %#", async (command, before, after) => {
  expect(await edited(SHARED, command, inMap)).toBe(SHARED.replace(before, after));
});

test("a transform's copy of a record keeps its plain scalars and its aliases", async () => {
  const text = "a: &a {$abstract: true, name: 007, bite: {damage: 1}}\nb: {<<: *a}\n";
  const project = oneType(schema, { "a.yml": text }, { ...inMap, transform: "same.mjs" });
  project.write({ "same.mjs": "export default (node) => ({ ...node, children: [...node.children] });" });
  await (await project.workspace()).apply([set("bite/range", 2, "T:b")]);
  expect(project.read("t/a.yml")).toBe(text.replace("*a}", "*a, bite: {damage: 1, range: 2}}"));
  expect(await project.baked()).toEqual({ b: { name: "007", bite: { damage: 1, range: 2 } } });
});

test("a change that an alias would repeat is refused, even if the alias is in no record of the source", async () => {
  for (const command of [set("bite/damage", 5), set("speed", 1), unset("bite"), { op: "delete", id: "T:a" }])
    await expect(edited(SHARED, command, { ...inMap, where: { hp: 1 } })).rejects.toThrow(/the alias \*\w+ on line \d/);
  const split = "a:\n  at: &at 1, 2\nb:\n  at: *at\n";
  expect(await edited(split, unset("at/0", "T:b"), inMap)).toBe(split.replace("*at", "2"));
  await expect(edited(SHARED, unset("bite", "T:b"), inMap)).rejects.toThrow("the merge key on line 5");
});

test("a rename and a migration change a shared value once, where it is typed", async () => {
  const rename = { op: "rename", id: "T:a", key: "z" };
  const source = { records: "/units/*" };
  const text = "base: &base {rival: a, mp: 1}\nunits:\n  a: {}\n  b: {<<: *base}\n  c: *base\n";
  expect(await edited(text, rename, source)).toBe(text.replace("rival: a", "rival: z").replace("  a:", "  z:"));
  expect(await edited(text, rewriteFormerNames, source)).toBe(text.replace("mp", "mana"));
  const drop = (project, transaction) => dropField(project, transaction, "T.rival");
  expect(await edited(text, drop, source)).toBe(text.replace("rival: a, ", ""));
  expect(await edited("a: {name: &n a}\nb: {rival: *n}", rename, inMap)).toBe("z: {name: &n a}\nb: {rival: z}");
  await expect(edited("a: {}\nb: {rival: &n a, name: *n}", rename, inMap)).rejects.toThrow("the alias *n");
});

test("random edits among aliases change what they are meant to and nothing else, as another reader sees it", async () => {
  const scenes = textType.chain(({ schema, value }) => fc.tuple(fc.constant(schema), value, value, chooser));
  let [done, refused] = [0, 0];
  const property = fc.asyncProperty(scenes, async ([schema, first, second, choose]) => {
    let assets = {
      a: first,
      b: second,
      c: structuredClone(first),
      d: { ...structuredClone(first), ...structuredClone(second) },
    };
    const project = oneType(schema, { "a.yml": writeYaml(assets, choose, true) }, inMap);
    const workspace = await project.workspace();
    for (let step = 0; step < 6; step += 1) {
      const [key, wanted, text] = ["abcd"[choose(4)], structuredClone(assets), project.read("t/a.yml")];
      const command = { ...randomEdit(wanted[key], schema, choose), id: `T:${key}` };
      // To unset a field that has a merged value gives that value or an operator, and no plain absence.
      if (command.op === "unset" && text.includes("<<:")) continue;
      const log = `${text}\n${JSON.stringify(command)}`;
      const failure = await workspace.apply([command]).then(
        () => undefined,
        (cause) => cause,
      );
      if (failure) expect(failure.stack, log).toContain("the alias *n");
      else assets = wanted;
      [done, refused] = failure ? [done, refused + 1] : [done + 1, refused];
      expect(parse(project.read("t/a.yml"), { merge: true, maxAliasCount: -1 }), log).toEqual(assets);
    }
  });
  await fc.assert(property, { ...seeded(25), endOnFailure: true });
  expect(done).toBeGreaterThan(2 * refused);
  expect(refused).toBeGreaterThan(0);
});
