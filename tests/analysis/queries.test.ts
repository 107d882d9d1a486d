import { expect, test } from "vitest";
import { sample, TestProject } from "../support/project.js";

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

test("graph draws quests, states and references", () => {
  const quests = `Quest A { State S { OnEnter() { ChangeState(T) } } State T { OnUpdate() { Finish() } } }
    Off Quest B { When Finished(A) State S { OnEnter() { Finish() } } }`;
  const project = new TestProject().write({
    "bake.json": { scripts: { sources: ["s/**"] } },
    "s/bay/q.zephyr": quests,
  });
  const linesOf = ({ stdout }) => stdout.split("\n").map((line) => line.trim());
  const edgesOf = (result) => linesOf(result).filter((line) => line.includes("->"));
  expect(linesOf(project.bake("graph"))).toEqual(
    expect.arrayContaining(['subgraph "cluster bay" {', '"B" [style=dashed]', '"A" -> "B"']),
  );
  expect(edgesOf(project.bake("graph", "A"))).toEqual([
    '"S" -> "T" [label="OnEnter"]',
    '"T" -> "(finished)" [label="OnUpdate"]',
  ]);
  expect(project.bake("graph", "bay/q")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("name one: A, B"),
  });
  expect(edgesOf(sample().bake("graph", "Item:icicle"))).toEqual(
    expect.arrayContaining([
      '"Item:icicle" -> "Item:weapon" [label="extends", style=dashed]',
      expect.stringMatching(/^"Ability:chill" -> "Sound:/),
    ]),
  );
});

test.each([
  [["ls", "Item", "--where", "prise=1"], 'did you mean "price"'],
  [["explain", "Item:icicle", "/prise"], 'nearest: "/price"'],
  [["refs", "Itm:icicle"], 'nearest: "Item"'],
  [["set", "Item:icicle", "/name", "Spike"], `text is written in quotes, as '"Spike"'`],
])("a slip in %j", (words, hint) => {
  expect(sample().bake(...words)).toMatchObject({ status: 2, stderr: expect.stringContaining(hint) });
});
