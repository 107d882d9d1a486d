// Which fields inference marks for translation.
import { expect, test } from "vitest";
import { isProse } from "../../src/schema/infer/prose.js";
import { infer } from "../support/infer.js";
import { oneType } from "../support/project.js";

test.each([
  ["him", ["Greetings, wanderer. Sit down.", "Who goes there?"], true],
  ["displayName", ["Leather Boots", "Gold"], true],
  ["desc", ["狼の毛皮"], true],
  ["name", ["idle", "run fast", "jump"], false],
  ["name", ["IronSword", "OakShield"], false],
  ["name", ["Main Layer", "Main Layer", "Main Layer"], false],
  ["name", ["Bronze Working", "Mining"], false],
  ["title", ["item.sword.title", "item.axe.title"], false],
  ["text", ["Data/My Texts/intro.txt"], false],
  ["comment", ["This is far too strong."], false],
  ["category", ["Heavy Armour", "Light Armour"], false],
  ["text", ["12", ""], false],
])("%s with %j: %s", (field, values, expected) => {
  const file = '[{ "name": "Mining" }, { "name": "Bronze Working", "needs": ["Mining"] }]';
  expect(isProse(values, field, () => file)).toBe(expected);
});

test("a key gets no mark, and a mark causes no warning", async () => {
  const units = ["Dire Wolf", "Cave Bear"].map((name) => ({ name, lines: [`I am the ${name}.`] }));
  const { properties } = await infer(oneType({}, { "all.json": units }, { records: "/*", key: "name" }));
  expect([properties.name, properties.lines.items]).toEqual([
    { type: "string" },
    { type: "string", "x-translate": true },
  ]);
});
