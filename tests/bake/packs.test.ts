// The order of the assets in a pack, and which packs an edit makes again.
import { expect, test } from "vitest";
import { joinPack } from "../../src/bake/pack/pack-file.js";
import { repack } from "../../src/bake/pack/repack.js";
import { Encoder } from "../../src/runtime/format/encoder.js";
import { oneType } from "../support/project.js";
import { integer } from "../support/schemas.js";

test("keys are sorted as UTF-8, in which an emoji comes after the letters that UTF-16 puts last", async () => {
  const values = { "\u{1f600}": 1, "\uff21": 2, a: 3 };
  const baked = await oneType(integer, { "a.json": values }, { records: "/*" }).baked();
  expect(Object.entries(baked)).toEqual(Object.entries(values).reverse());
});

test("assets that are given again with the same bytes leave their packs alone", () => {
  const encoder = new Encoder({ definitions: [{ kind: "entry", value: { slot: 1, type: "int32" } }] });
  const blobsOf = (values) => new Map(values.map(([key, value]) => [key, encoder.encode(0, key, value).slice()]));
  const values = Array.from({ length: 3000 }, (_, i) => [`key${i}`, i]);
  const type = { name: "T", entrySlots: [], depthOfChanges: 1 };
  const whole = repack(type, [], blobsOf(values), true, () => undefined);
  const read = ({ file }) => joinPack(whole.newPacks.get(file)).slice();
  expect(whole.packs.length).toBeGreaterThan(3);

  const edited = blobsOf(values.with(1500, ["key1500", -1]));
  const changes = new Map([...edited, ["absent", undefined]]);
  const { packs, newPacks, bakedKeys } = repack(type, whole.packs, changes, false, read);
  expect([newPacks.size, bakedKeys]).toEqual([1, ["key1500"]]);
  expect(packs).toEqual(repack(type, [], edited, true, () => undefined).packs);
  expect(repack(type, whole.packs, blobsOf(values), false, () => undefined)).toBeUndefined();
});
