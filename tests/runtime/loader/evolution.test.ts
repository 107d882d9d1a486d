// These tests cover reflection, saves, and games that were compiled against other versions of their types.
import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../../src/formats/json/write.js";
import { ContentError, decodeSave, encodeSave, loadContent } from "../../../src/runtime/loader/node.js";
import { oneType, sample } from "../../support/project.js";
import { asWritten, randomAssets, seeded } from "../../support/random-types.js";
import { integer, list, number, object, string } from "../../support/schemas.js";
import { recording, withScripts } from "../../support/scripts.js";

const was = (schema, ...names) => ({ ...schema, "x-was": names });
const contentOf = (schema, value = {}) => oneType(schema, { "a.json": value }).load();
const variant = (tag, fields = {}, more = {}) =>
  object({ kind: { const: tag, ...more }, ...fields }, { required: ["kind"] });
const expectedBy = (project) => /EXPECTED: string = `(.*?)`;/s.exec(project.read("build/content.ts"))[1];

/** Whether a value matches its description in `content.types`. */
function isDescribed(type, value) {
  if (type.kind === "any" || (value === null && type.isNullable)) return true;
  const isObject =
    typeof value === "object" && value !== null && !("length" in value && typeof value.map === "function");
  const holds = ([name, member]) => {
    const field = type.fields.find((each) => each.name === name);
    const isFree = field ? field.isLoose : type.restPatterns?.every((pattern) => !new RegExp(pattern).test(name));
    return isFree || (!!(field ?? type.rest) && isDescribed(field?.type ?? type.rest, member));
  };
  switch (type.kind) {
    case "enum":
      return type.members.some(({ name }) => name === value);
    case "number":
      return typeof value === (type.width.endsWith("64") ? "bigint" : "number");
    case "list":
    case "tuple":
      return !!value?.every?.((item, i) => isDescribed(type.item ?? type.items[i] ?? type.rest, item));
    case "union":
      return type.isOpen || type.members.some((member) => isDescribed(member.type, value));
    case "object":
      return isObject ? Object.entries(value).every(holds) : type.isOpen;
    default:
      return typeof value === type.kind;
  }
}

test("for random schemas, the types describe every asset, a save gives it back, and a game fits its own build", async () => {
  await fc.assert(
    fc.asyncProperty(randomAssets, async ({ schema, values }) => {
      const project = oneType(schema, { "all.json": toJson({ ...asWritten(values) }) }, { records: "/*" });
      const content = await project.load();
      for (const asset of content.all("T")) {
        expect(isDescribed(content.types.T, asset)).toBe(true);
        expect(decodeSave(content, "T", encodeSave(content, "T", asset))).toEqual(asset);
      }
      expect(isDescribed(content.types.T, content.types.T.create())).toBe(true);
      const expected = expectedBy(project).replace(/\\(.)/g, "$1");
      expect((await loadContent(project.path("build"), { expected })).all("T")).toEqual(content.all("T"));
    }),
    seeded(40),
  );
});

test("types have fields, members, defaults and annotations, and make a new value", async () => {
  const project = sample();
  const { Ability, Settings } = (await project.load()).types;
  const effects = Ability.fields.find(({ name }) => name === "effects").type.item;
  expect(effects).toMatchObject({
    kind: "union",
    tag: "kind",
    members: [{ tags: ["hurt"] }, { tags: ["heal"] }, { tags: ["slow"] }],
  });
  expect(Ability.fields[2]).toMatchObject({
    name: "reach",
    isAlways: true,
    type: { width: "number", annotations: { default: 0, minimum: 0 } },
  });
  expect([effects.create(), Settings.create().audio]).toEqual([
    { kind: "hurt", amount: 1, element: "steel" },
    { volume: 1, muted: false },
  ]);
  expect(JSON.parse(project.bake("types", "Ability", "--json").stdout).Ability).toEqual(
    JSON.parse(JSON.stringify(Ability)),
  );
});

test("a checksum follows the shape, however deep, and nothing else", async () => {
  const tree = (leaf) => object({ leaf, children: list({ $ref: "#" }) });
  const checksumOf = async (schema) => (await contentOf(schema)).types.T.checksum;
  const same = [
    tree(integer),
    tree({ ...integer, title: "x" }),
    object({ children: list(tree(integer)), leaf: integer }),
  ];
  const others = [
    tree(number),
    tree({ enum: ["a"] }),
    tree({ enum: ["b"] }),
    tree(list(integer)),
    object({ leaf: integer, children: list(tree(string)) }),
  ];
  expect(new Set(await Promise.all(same.map(checksumOf))).size).toBe(1);
  expect(new Set(await Promise.all([same[0], ...others].map(checksumOf))).size).toBe(6);
});

/** Sets up a game that was compiled with the schema `before`, and content that was baked with `after`. */
async function apart(before, after, value = {}) {
  const project = oneType(before, { "a.json": {} }).remove("t");
  await project.load();
  const expected = expectedBy(project);
  await project.copy(project.path("build"), "shipped").write({ "t.schema.json": after, "t/a.json": value }).load();
  return { project, load: (options) => loadContent(project.path("build"), { expected, ...options }) };
}

test("a game sees renamed fields, members and tags under its own names, and saves that outlast it", async () => {
  const before = object({
    dmg: integer,
    element: { enum: ["ice"] },
    effect: { oneOf: [variant("chill", { amount: integer }), variant("hurt")] },
  });
  const after = object({
    added: { ...integer, default: 1 },
    damage: was(integer, "dmg"),
    element: { enum: ["frost"], "x-was-members": { ice: "frost" } },
    effect: {
      oneOf: [variant("hurt"), variant("slow", { by: was(integer, "amount") }, { "x-was-members": { chill: "slow" } })],
    },
  });
  const value = { added: 1, damage: 2, element: "frost", effect: { kind: "slow", by: 3 } };
  const { project, load } = await apart(before, after, value);
  const game = await load();
  const known = { added: 1, dmg: 2, element: "ice", effect: { kind: "chill", amount: 3 } };
  const latest = await project.load();
  expect(game.get("T", "a")).toEqual(known);
  expect([
    decodeSave(latest, "T", encodeSave(game, "T", known)),
    decodeSave(game, "T", encodeSave(latest, "T", value)),
  ]).toEqual([value, known]);
  expect(project.bake("check", "--against", "shipped").status).toBe(0);
});

test.each([
  [{ a: object({ b: integer }) }, { a: object({}) }, "T.a.b is gone"],
  [{ a: list(integer) }, { a: list(string) }, "T.a was a list of integer, and is now a list of string"],
  [{ a: { ...integer, default: 1 } }, { a: integer }, "T.a was always there, and may now be absent"],
  [{ a: { enum: ["x", "y"] } }, { a: { enum: ["x"] } }, 'T.a has lost the member "y"'],
  [
    { a: { additionalProperties: integer, type: "object" } },
    { a: { additionalProperties: string, type: "object" } },
    "T.a was integer, and is now string",
  ],
  [{ a: { enum: ["x"] } }, { a: { enum: ["x", "y"] } }, 'T.a has a new member, "y"'],
  [
    { a: { oneOf: [variant("p"), variant("q")] } },
    { a: { oneOf: [variant("p"), variant("q"), variant("r")] } },
    'T.a has a new member, "r"',
  ],
])("the loader and --against refuse alike: %j to %j", async (before, after, words) => {
  const { project, load } = await apart(object(before), object(after));
  await expect(load()).rejects.toMatchObject({ code: "mismatch", message: expect.stringContaining(words) });
  const check = (...more) => JSON.parse(project.bake("check", "--against", "shipped", "--json", ...more).stdout);
  expect(check().diagnostics).toMatchObject([{ code: "incompatible", file: "t.schema.json", message: words }]);
  const mayBeAllowed = words.includes("new member");
  expect([
    await load({ allowUnknownMembers: true }).then(Boolean, () => false),
    check("--allow-unknown-members").ok,
  ]).toEqual([mayBeAllowed, mayBeAllowed]);
});

test("--against also tells of a lost lock, a lost type and a new native", async () => {
  const { project, load } = await apart(object({ a: integer, b: integer }), object({ b: integer, a: integer }), {
    a: 1,
  });
  expect(project.remove("bake.lock").bake("check", "--against", "shipped").stderr).toContain(
    "T.a has moved from slot 0 to 1",
  );
  await project.load();
  expect((await load()).get("T", "a")).toEqual({ a: 1 });
  expect(project.write({ "bake.json": {} }).bake("check", "--against", "shipped").stderr).toContain("T is gone");
  expect(project.bake("check", "--against", "nowhere")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no build in nowhere/"),
  });
  const scripted = withScripts({ a: "Native Function Old()" });
  await scripted.load();
  scripted.copy(scripted.path("build"), "shipped").write({ "s/b.zephyr": "Native Function New()" });
  expect(scripted.bake("check", "--against", "shipped").stderr).toContain(
    's/b.zephyr:1:17: error: the native "New" is new',
  );
});

test("newer scripts read newer names while the game keeps its own, and a saved world follows redirects", async () => {
  const script = (field) =>
    `Native Function Show(T t) T mine State S { OnUpdate() { Print(mine.${field} + " " + mine) Show(mine) } }`;
  const project = withScripts(
    { a: script("dmg") },
    { "t.json": object({ dmg: integer }), "t/x.ini": "dmg = 3" },
    { T: { schema: "t.json", sources: ["t/*"] } },
  );
  const shown = [];
  const host = { Show: (_, { t }) => shown.push(t) };
  const { world } = recording(await project.load(), { host });
  world.spawn("a", { variables: { mine: "x" } });
  const expected = expectedBy(project);
  project.write({ "t.json": object({ damage: was(integer, "dmg") }) }).bake("migrate");
  for (const id of ["T:x", "Script:a"]) project.bake("rename", id, "new", "--redirect");
  await project.load();
  const { tick } = recording(await loadContent(project.path("build"), { expected }), { host, saved: world.save() });
  expect([tick(), shown]).toEqual([["3 new"], [{ dmg: 3 }]]);
});

const long = { ...integer, format: "int64" };

test.each([
  [integer, long, 5, 5n],
  [long, { ...integer, format: "int8" }, 5n, 5],
  [{ enum: ["x"] }, string, "x", "x"],
  [string, { enum: ["y"], "x-was-members": { x: "y" } }, "x", "y"],
  [list(number), { ...list(number), "x-packed": true }, [0.5], Float64Array.of(0.5)],
  [integer, { type: ["string", "number"] }, 1, 1],
  [
    variant("p", { n: integer }),
    { oneOf: [variant("q"), variant("p", { m: was(number, "n") })] },
    { kind: "p", n: 1 },
    { kind: "p", m: 1 },
  ],
  [{}, object({ b: integer, c: { ...string, default: "d" } }), { b: 1 }, { b: 1, c: "d" }],
  [number, integer, 0.5, /a: expected a number that fits integer, not 0.5/],
  [integer, { ...integer, format: "uint8" }, 256, /fits uint8, not 256/],
  [{ type: ["integer", "null"] }, integer, null, /not null/],
  [list({ enum: ["x", "y"] }), list({ enum: ["x"] }), ["x", "y"], /a\[1\]: expected a member of \w+, not "y"/],
  [
    object({}),
    object({ b: integer }, { required: ["b"] }),
    {},
    /a.b: expected a value, since the field is required and has no default/,
  ],
])("a saved %j under %j", async (before, after, value, outcome) => {
  const save = encodeSave(await contentOf(object({ a: before })), "T", { a: value });
  const content = await contentOf(object({ a: after }));
  if (outcome instanceof RegExp) expect(() => decodeSave(content, "T", save)).toThrow(outcome);
  else expect(decodeSave(content, "T", save)).toEqual({ a: outcome });
});

test("a type needs no sources, a long default keeps its digits, and a wrong value is refused by name", async () => {
  const schema =
    '{ "properties": { "seed": { "type": "integer", "format": "int64", "default": 9007199254740993 }, "next": { "$ref": "#" } }, "additionalProperties": false, "type": "object" }';
  const content = await oneType(schema)
    .write({ "bake.json": { types: { T: { schema: "t.schema.json" }, U: { schema: "t.schema.json" } } } })
    .load();
  expect(decodeSave(content, "T", encodeSave(content, "T", {}).buffer)).toEqual({ seed: 9007199254740993n });
  expect(() => encodeSave(content, "T", { next: { sed: 1 } })).toThrow(
    "this is no T: next.sed: expected no such field",
  );
  expect(() => decodeSave(content, "U", encodeSave(content, "T", {}))).toThrow("this is a save of T, and not of U");
  const loop = {};
  expect(() => encodeSave(content, "T", Object.assign(loop, { next: loop }))).toThrow("holds itself");
});

test("a save with any byte changed, or cut anywhere, is refused", async () => {
  const content = await contentOf(object({ a: string }));
  const save = encodeSave(content, "T", { a: "text" });
  for (const at of save.keys())
    for (const damaged of [save.with(at, save[at] ^ 4), save.subarray(0, at)])
      expect(() => decodeSave(content, "T", damaged)).toThrow(ContentError);
  expect(() => decodeSave(content, "T", save.with(4, 2))).toThrow("upgrade gamebake");
});

const members = (names, former) => ({ enum: names, "x-was-members": former });
const shared = {
  ...object({ p: { $ref: "#/$defs/v" }, q: { $ref: "#/$defs/v" } }),
  $defs: { v: object({ x: integer }) },
};
const [withX, renamedY, withY] = [{ x: integer }, { y: was(integer, "x") }, { y: integer }].map((each) => object(each));

/** The save is written under the first schema, and read under the last, which is built twice. */
async function afterHistory(value, first, ...later) {
  const project = oneType(first, {});
  const save = encodeSave(await project.load(), "T", value);
  for (const schema of later) await project.write({ "t.schema.json": schema }).load();
  const lock = project.read("bake.lock");
  const content = await project.load();
  expect(project.read("bake.lock")).toBe(lock);
  return decodeSave(content, "T", save);
}

test.each([
  [
    "a union is put around a renamed field's object",
    [object({ o: withX }), object({ o: renamedY }), object({ o: { anyOf: [withY, string] } })],
    [{ o: { x: 7 } }, { o: { y: 7 } }],
  ],
  [
    "a union is taken away from it",
    [
      object({ o: withX }),
      object({ o: { anyOf: [renamedY, string] } }),
      object({ o: { anyOf: [withY, string] } }),
      object({ p: was(withY, "o") }),
    ],
    [{ o: { x: 7 } }, { p: { y: 7 } }],
  ],
  [
    "one of two places that shared a definition renames a field",
    [shared, object({ p: renamedY, q: withX }), object({ p: withY, q: withX })],
    [
      { p: { x: 1 }, q: { x: 2 } },
      { p: { y: 1 }, q: { x: 2 } },
    ],
  ],
  [
    "both rename it, differently",
    [
      shared,
      object({ p: renamedY, q: object({ z: was(integer, "x") }) }),
      object({ p: withY, q: object({ z: integer }) }),
    ],
    [
      { p: { x: 1 }, q: { x: 2 } },
      { p: { y: 1 }, q: { z: 2 } },
    ],
  ],
  [
    "a field takes the name of a deleted one",
    [object({ x: integer, y: integer }), withX, renamedY, withY],
    [{ x: 1, y: 2 }, { y: 1 }],
  ],
  [
    "a new field takes a name that was given up",
    [withX, renamedY, object({ x: { ...integer, default: 9 } })],
    [{ x: 1 }, { x: 9 }],
  ],
  [
    "two members are merged",
    [members(["a", "b"]), members(["a"], { b: "a" }), members(["a"])].map((each) => object({ e: list(each) })),
    [{ e: ["a", "b"] }, { e: ["a", "a"] }],
  ],
])("a save reads rightly after %s", async (_, schemas, [value, expected]) => {
  expect(await afterHistory(value, ...schemas)).toEqual(expected);
});

test("two branches that gave one name to two fields keep them apart", async () => {
  const project = oneType(withX, {});
  await project.load();
  const ours = encodeSave(await project.write({ "t.schema.json": renamedY }).load(), "T", { y: 1 });
  const theirs = encodeSave(await contentOf(object({ x: integer, y: integer })), "T", { x: 2, y: 3 });
  const lock = JSON.parse(project.read("bake.lock"));
  const { slots } = Object.values(lock.tables).find((table) => table.kind === "object");
  slots.push({ slot: slots.length, field: "y", type: "integer", name: "y" });
  await project.write({ "bake.lock": lock, "t.schema.json": object({ z: was(integer, "x"), y: integer }) }).load();
  const content = await project.write({ "t.schema.json": object({ z: integer, y: integer }) }).load();
  expect([ours, theirs].map((save) => decodeSave(content, "T", save))).toEqual([{ z: 1 }, { z: 2, y: 3 }]);
});

test.each([new Map([["a", 1]]), new Set([1]), new Date(0)])("%o is not saved as an empty object", async (value) => {
  const content = await contentOf(object({ map: { type: "object", additionalProperties: integer }, free: {} }));
  for (const name of ["map", "free"])
    expect(() => encodeSave(content, "T", { [name]: value })).toThrow(new RegExp(`${name}.*plain data`));
});

test.each([
  [{ const: 5 }, 5],
  [{ enum: [2, 3] }, 2],
  [{ const: true }, true],
  [{ ...number, exclusiveMinimum: 0 }, 1],
  [{ ...number, exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5],
  [{ ...integer, minimum: 0.5 }, 1],
  [{ ...integer, maximum: -7, multipleOf: 5 }, -10],
])("a new value meets %j", async (schema, expected) => {
  const content = await oneType(object({ n: schema }, { required: ["n"] }), {}).load();
  expect(content.types.T.create()).toEqual({ n: expected });
});
