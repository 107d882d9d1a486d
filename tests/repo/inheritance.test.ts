import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer, object, unit } from "../support/schemas.js";

const base = {
  "base.json": { $abstract: true, hp: 5, speed: 0.1, tags: ["wild", "pack"], bite: { damage: 3, range: 1 } },
};

test("every operator means the same in each format", async () => {
  const baked = await oneType(unit, {
    ...base,
    "a.json": {
      $extends: "base",
      hp: { $mul: -1.5 },
      speed: { $add: 0.2 },
      tags: { $remove: ["pack"], $add: ["x"] },
      bite: { $replace: { range: 9 } },
    },
    "b.ini": "$extends = base\nhp *= -1.5\nspeed += 0.2\ntags -= pack\ntags += x\n$unset = bite\nbite.range = 9",
    "c.xml":
      '<u extends="base"><hp op="mul">-1.5</hp><speed op="add">0.2</speed><tags op="remove">pack</tags><tags op="add">x</tags><bite op="replace" range="9"/></u>',
    "d.xml": '<u extends="a, b, c"><bite op="unset"/></u>',
  }).baked();
  const { bite, ...rest } = { hp: -8, speed: 0.3, tags: ["wild", "x"], bite: { range: 9 } };
  expect(baked).toEqual({ a: { ...rest, bite }, b: { ...rest, bite }, c: { ...rest, bite }, d: rest });
});

test("a template's operator waits for an earlier parent", async () => {
  const files = { ...base, "elite.ini": "$abstract = yes\nhp *= 2", "a.ini": "$extends = base, elite" };
  expect((await oneType(unit, files).baked()).a.hp).toBe(10);
  expect(await oneType(unit, { ...files, "a.ini": "$extends = elite" }).faults()).toEqual([
    "t/elite.ini:2:1 bad-operator",
  ]);
});

test("constraints hold after inheritance, and are reported once, where the value was typed", async () => {
  const schema = object({ hp: { ...integer, maximum: 9 } }, { required: ["hp"] });
  const children = {
    "a.ini": "$extends = big",
    "b.ini": "$extends = big",
    "c.ini": "$extends = big\nhp = 1",
    "d.ini": "$extends = c\nhp *= 10",
  };
  expect(await oneType(schema, { "big.ini": "$abstract = yes\nhp = 10", ...children }).faults()).toEqual([
    "t/big.ini:2:6 out-of-range",
    "t/d.ini:2:7 out-of-range",
  ]);
});

test("a source's own directives, and a key that is not inherited", async () => {
  const records = [
    { abstract: "gun", hp: 1 },
    { name: "colt", "copy-from": "gun" },
    { name: "mine", "copy-from": "colt" },
  ];
  const project = oneType(
    unit,
    { "all.json": records },
    { records: "/*", key: "name", extends: "copy-from", abstract: "abstract" },
  );
  expect(await project.baked()).toEqual({ colt: { name: "colt", hp: 1 }, mine: { name: "mine", hp: 1 } });
});

test("a chain of 5,000 parents, and 500 diamonds on top of each other", async () => {
  const records = { c0: { hp: 0 }, d0: { hp: 7 } };
  for (let i = 5000; i > 0; i -= 1) records[`c${i}`] = { $extends: `c${i - 1}`, hp: { $add: 1 } };
  for (let i = 1; i <= 500; i += 1) {
    Object.assign(records, {
      [`l${i}`]: { $extends: `d${i - 1}` },
      [`r${i}`]: { $extends: `d${i - 1}` },
      [`d${i}`]: { $extends: [`l${i}`, `r${i}`] },
    });
  }
  const project = oneType(unit, { "all.json": records }, { records: "/*" });
  const content = await project.load();
  expect([content.get("T", "c5000").hp, content.get("T", "d500").hp]).toEqual([5000, 7]);
  expect(JSON.parse(project.bake("explain", "T:d500", "--json").stdout).values[0].record).toBe("d0");
  expect(project.bake("explain", "T:c5000").stdout.trim().split("\n")).toHaveLength(5001);
});

test("diamonds of templates whose operators wait", async () => {
  const records = { d0: { $abstract: true, hp: { $add: 1 } }, base: { hp: 1 }, a: { $extends: ["base", "d60"] } };
  for (let i = 1; i <= 60; i += 1) {
    for (const side of "lr") records[side + i] = { $abstract: true, $extends: `d${i - 1}` };
    records[`d${i}`] = { $abstract: true, $extends: [`l${i}`, `r${i}`] };
  }
  expect((await oneType(unit, { "all.json": records }, { records: "/*" }).baked()).a).toEqual({ hp: 2 });
});

test("a long cycle is one error", async () => {
  const records = Object.fromEntries(
    Array.from({ length: 1000 }, (_, i) => [`u${i}`, { $extends: `u${(i + 1) % 1000}` }]),
  );
  expect(await oneType(unit, { "all.json": records }, { records: "/*" }).message()).toMatch(
    /^inheritance goes in a cycle: "u0" extends "u1" .* 989 more extends "u999" extends "u0"$/,
  );
});

test("an operator inside a list has nothing to act on", async () => {
  const files = {
    "base.json": { $abstract: true, drops: [{ odds: { day: { $mul: 2 } } }] },
    "a.json": { $extends: "base" },
  };
  expect(await oneType(unit, files).faults()).toEqual(["t/base.json:6:9 bad-operator"]);
});
