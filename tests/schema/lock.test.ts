// bake.lock keeps each field's slot and name while the schema changes around it.
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";

/** Builds under each schema in turn, and returns the project. */
async function builtUnder(...schemas) {
  const project = oneType({}, { "a.json": {} });
  for (const schema of schemas) await project.write({ "t.schema.json": schema }).load();
  return project;
}

const slotsOf = (project, table = "T") =>
  JSON.parse(project.read("bake.lock")).tables[table].slots.map(({ name, removed }) => (removed ? `-${name}` : name));

test("fields keep their slots, and removed ones stay as nameless tombstones", async () => {
  const project = await builtUnder(object({ a: integer, b: integer }), object({ c: integer, b: integer }));
  expect(slotsOf(project)).toEqual(["-a", "b", "c"]);
  expect(project.read("build/schema.fbs")).toContain("  _0: ubyte (deprecated);\n  b: int64 = null;");
});

test("a field whose type changes gets a new slot, and takes back the old one", async () => {
  const [numbers, texts] = [integer, string].map((item) => object({ a: list(list(item)) }));
  expect(slotsOf(await builtUnder(numbers, texts))).toEqual(["-a", "a"]);
  expect(slotsOf(await builtUnder(numbers, texts, numbers))).toEqual(["a", "-a"]);
});

test("allowing null or other members is no change of type", async () => {
  const project = await builtUnder(object({ a: integer }), {
    type: "object",
    properties: { a: { type: ["integer", "null"] } },
  });
  expect(slotsOf(project)).toEqual(["a", "a_is_null", "entries"]);
});

test("moving schema text changes neither the lock nor the build", async () => {
  const bite = object({ damage: integer });
  const shared = object({ a: { $ref: "#/$defs/Bite" }, b: { $ref: "#/$defs/Bite" } }, { $defs: { Bite: bite } });
  const inline = object({ a: bite, b: bite });
  const parts = {
    allOf: [{ properties: { a: bite } }, { properties: { b: bite } }],
    type: "object",
    unevaluatedProperties: false,
  };
  for (const [first, ...later] of [
    [shared, inline, parts],
    [inline, shared],
  ]) {
    const project = await builtUnder(first);
    const output = project.snapshot();
    expect(project.read("build/schema.fbs").includes("a: Bite;\n  b: Bite;")).toBe(first === shared);
    for (const schema of later) {
      expect(await project.write({ "t.schema.json": schema }).faults({ frozen: true })).toEqual([]);
      expect(project.snapshot()).toEqual(output);
    }
  }
});

test("places that shared a table may part", async () => {
  const shared = object(
    { a: { $ref: "#/$defs/N" }, b: { $ref: "#/$defs/N" } },
    { $defs: { N: object({ n: integer }) } },
  );
  const project = await builtUnder(shared, object({ a: object({ n: integer }), b: object({ n: string }) }));
  expect(slotsOf(project, "T.a")).toEqual(["n", "n_2"]);
  const value = { a: { n: 1 }, b: { n: "x" } };
  expect(await project.write({ "t/a.json": value }).baked()).toEqual({ a: value });
});

test("names that collide stay distinct, and stay put", async () => {
  const fields = (...names) => object(Object.fromEntries(names.map((name) => [name, list(integer)])));
  const project = await builtUnder(
    fields("__type", "type", "<=", "maxHp", "tags"),
    fields("max_hp", "tags_length", "maxHp", "tags", "T"),
  );
  expect(slotsOf(project)).toEqual([
    "-type_2",
    "-type",
    "-less_equal",
    "maxHp",
    "tags",
    "max_hp_2",
    "tags_length_2",
    "T_2",
  ]);
});

test("only a successful build writes the lock, and --frozen never does", async () => {
  const project = await builtUnder(object({ a: integer }));
  const lock = project.read("bake.lock");
  expect(await project.write({ "t.schema.json": object({ b: integer }) }).faults({ frozen: true })).toEqual([
    "bake.lock:1:1 frozen-lock",
  ]);
  expect((await project.build({ checkOnly: true })).ok).toBe(true);
  expect((await project.write({ "t/a.json": "{" }).build()).ok).toBe(false);
  expect(project.read("bake.lock")).toBe(lock);
});

test("a lock checked out with CRLF is the same lock", async () => {
  const project = await builtUnder(object({ a: integer }));
  expect(
    await project.write({ "bake.lock": project.read("bake.lock").replaceAll("\n", "\r\n") }).faults({ frozen: true }),
  ).toEqual([]);
});

test.each([
  [(lock) => lock.replace('"format": 1', '"format": 2'), "format 2"],
  [(lock) => lock.replace('"slot": 1, "field"', '"slot": 0, "field"'), "two slots numbered 0"],
  [(lock) => `<<<<<<< ours\n${lock}`, "merge conflict"],
  [() => "{}", "not a lock"],
])("a lock that cannot be trusted is refused (%#)", async (spoil, words) => {
  const project = await builtUnder(object({ a: integer, b: integer }));
  const failure = await project
    .write({ "bake.lock": spoil(project.read("bake.lock")) })
    .build()
    .catch((error) => error);
  expect(failure.diagnostics[0].message).toContain(words);
});
