// Reading tables, whatever file their grid comes from.
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { boolean, integer, list, number, object, string } from "../support/schemas.js";

const drop = object({ item: string, count: integer, tags: list(string) });
const UNIT = object({
  id: string,
  name: string,
  hp: integer,
  speed: number,
  flying: boolean,
  tags: list(string),
  bite: object({ damage: integer }),
  drops: list(drop),
});
const table = (text, source = {}, schema = UNIT) => oneType(schema, { "a.csv": text }, source);

test("a row is a record, whose key is in the first column", async () => {
  const text = 'ID , Name,HP,Speed,Flying,Tags,Bite.Damage\nwolf,Wolf,12,1.5,no,"wild, pack",3';
  expect(await table(text).baked()).toEqual({
    wolf: { id: "wolf", name: "Wolf", hp: 12, speed: 1.5, flying: false, tags: ["wild", "pack"], bite: { damage: 3 } },
  });
});

test.each([
  "id,drops.item,drops.count\nwolf,fang,2\n,pelt,",
  "id,drops.item,drops.count,drops.item,drops.count\nwolf,fang,2,pelt,",
  "id,drops[0].item,drops[0].count,drops[1].item,drops[1].count\nwolf,fang,2,pelt,",
])("%j is a list of objects", async (text) => {
  expect((await table(text).baked()).wolf.drops).toEqual([{ item: "fang", count: 2 }, { item: "pelt" }]);
});
