// Many scalars of one record are replaced together: with the result of replacing them one by one, in a few passes.
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Transaction } from "../../src/edit/transaction.js";
import { oneType } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { list, object, string, variant } from "../support/schemas.js";

const number = { type: "number" };
const schema = object({ name: string, weights: list(number), tags: list(string) });
const FILES = [
  ["a.json", (all) => `{ "name": "a", "tags": ["a", "b"], "weights": [${all.join(", ")}] }\n`],
  ["a.ini", (all) => `name = a\ntags = a, b\nweights = ${all.join(", ")} ; kg\n`],
  ["a.yaml", (all) => `name: a\ntags: [a, 'b']\nweights:\n${all.map((each) => `  - ${each} # kg\n`).join("")}`],
  ["a.xml", (all) => `<t name="a" tags="a, b">\n${all.map((each) => `  <weights>${each}</weights>\n`).join("")}</t>\n`],
];
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const set = (path, value) => ({ op: "set", id: "T:a", path, value });
const oneByOne = (commands) => commands.map((command) => [command]);

async function edited(file, text, batches, type = schema) {
  const project = oneType(type, { [file]: text });
  const workspace = await project.workspace();
  for (const batch of batches) await workspace.apply(batch);
  return project.read(`t/${file}`);
}

test.each(FILES)("%s comes out as if each command ran alone", async (file, textOf) => {
  const text = textOf(times(40, (i) => (i === 0 ? "1.50" : "1.25")));
  const commands = [
    ...times(40, (i) => set(["weights", i], i === 0 ? 1.25 : 2.5)),
    set(["name"], "b"),
    set(["name"], "a"),
    set(["tags", "0"], "true"),
    { op: "insert", id: "T:a", path: ["tags"], index: 0, value: "c" },
    set(["tags", 1], "d"),
    set(["tags", 2], "e; f"),
  ];
  expect(await edited(file, text, [commands])).toBe(await edited(file, text, oneByOne(commands)));
});

test.each(FILES)("%s comes out so for any spellings and values", async (file, textOf) => {
  const spellings = ["1", "2.0", "1.50", "1e2", "-3", ...(file === "a.json" ? [] : ["0x1F", ".5", "+4"])];
  const property = fc.asyncProperty(chooser, async (choose) => {
    const pick = (all) => all[choose(all.length)];
    const text = textOf(times(8, () => pick(spellings)));
    const word = () => pick(["a", "b", "yes", "null", "No", "x/y.png", "e3", "two words", "7"]);
    const commands = times(10, () =>
      choose(3) > 0
        ? set(["weights", choose(8)], pick([0, 1, 2, 31, -7, 0.125, 1e21, 1e-7]))
        : set(pick([["name"], ["tags", 0], ["tags", 1]]), word()),
    );
    expect(await edited(file, text, [commands])).toBe(await edited(file, text, oneByOne(commands)));
  });
  await fc.assert(property, seeded(10));
});

test.each(FILES)("%s is not rewritten more often for more values", async (file, textOf) => {
  const edit = vi.spyOn(Transaction.prototype, "edit");
  onTestFinished(() => edit.mockRestore());
  const each = (weights) => weights.map((weight, i) => set(["weights", i], weight));
  const whole = (weights) => [set(["weights"], weights)];
  for (const commandsOf of [each, whole]) {
    const passes = [];
    for (const count of [40, 400]) {
      const [before, after] = [1, 2].map((weight) => Array(count).fill(weight));
      expect(await edited(file, textOf(before), [commandsOf(after)])).toBe(textOf(after));
      passes.push(edit.mock.calls.splice(0).length);
    }
    expect(passes[1], commandsOf.name).toBe(passes[0]);
  }
});

test("a tag that changes decides how the values after it are read", async () => {
  const type = { oneOf: [variant("heal", { power: string }), variant("hurt", { power: string, turns: number })] };
  const commands = [set(["power"], "high"), set(["kind"], "hurt"), set(["turns"], 2)];
  expect(await edited("a.ini", "kind = heal\npower = low\n", [commands], type)).toBe(
    "kind = hurt\npower = high\nturns = 2\n",
  );
});

test("a refused command among others gives its own message", async () => {
  const project = oneType(object({ id: string, hp: number }), { "a.ini": "id = a\nhp = 1\n" }, { key: "id" });
  await expect((await project.workspace()).apply([set(["hp"], 2), set(["id"], "b")])).rejects.toThrow(
    `"id" holds the asset's key`,
  );
});

test("several values are refused while the schema has errors, as one is", async () => {
  const commands = [set(["hp"], 5), set(["speed"], 6)];
  const broken = object({ hp: { type: "nmber" }, speed: number });
  await expect(edited("a.json", '{ "hp": 1, "speed": 2 }', [commands], broken)).rejects.toThrow(
    "the type's schema has errors",
  );
});
