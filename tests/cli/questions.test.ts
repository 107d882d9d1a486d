import { expect, test } from "vitest";
import { sample } from "../support/project.js";

test("ls, refs and explain, as JSON", () => {
  const project = sample();
  const ask = (...words) => JSON.parse(project.bake(...words, "--json").stdout);
  expect(
    ask("ls", "Item", "--where", "price>=45", "--where", "kind==weapon", "--where", "tags!=light", "--show", "price"),
  ).toEqual([{ type: "Item", key: "icicle", file: "content/items/weapons.xml", line: 15, values: { price: 45 } }]);
  expect(ask("ls", "--where", "effects.element=frost").map(({ key }) => key)).toEqual(["chill"]);
  expect(ask("refs", "Item:icicle")).toMatchObject({
    usedBy: [{ asset: "Level:market", by: "/things/3/variables/item", file: "content/levels/market.json", line: 23 }],
    uses: [
      { asset: "Item:weapon", by: "extends" },
      { asset: "Ability:chill", by: "/ability" },
    ],
  });
  expect(ask("refs", "--unused")).toEqual(["Script:hero"]);
  expect(ask("explain", "Item:icicle", "/price").values).toMatchObject([
    { pointer: "/price", value: 45, line: 17, operator: "add", operand: 25, before: [{ record: "weapon", line: 3 }] },
  ]);
});

test.each([
  [["ls", "Item", "--where", "prise=1"], 'did you mean "price"'],
  [["explain", "Item:icicle", "/prise"], 'nearest: "/price"'],
  [["refs", "Itm:icicle"], 'nearest: "Item"'],
  [["set", "Item:icicle", "/name", "Spike"], `text is written in quotes, as '"Spike"'`],
])("a slip in %j", (words, hint) => {
  expect(sample().bake(...words)).toMatchObject({ status: 2, stderr: expect.stringContaining(hint) });
});
