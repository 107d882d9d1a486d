// These tests open builds, sound and damaged, and read assets from them.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../../src/formats/json/write.js";
import { shortestFloat } from "../../../src/runtime/format/numbers.js";
import { ContentError, loadContent } from "../../../src/runtime/loader/node.js";
import { oneType } from "../../support/project.js";
import { asWritten, randomAssets, seeded } from "../../support/random-types.js";
import { integer, list, map, object, unit } from "../../support/schemas.js";

const readerOf = (project, change = (_file, bytes) => bytes) => ({
  read: async (file) => change(file, readFileSync(project.path(`build/${file}`))),
});

test("gives the same deeply frozen plain data each time", async () => {
  const content = await oneType(unit, { "wolf.json": { tags: ["a"], bite: { damage: 1 } } }).load();
  const wolf = content.get("T", "wolf");
  expect(wolf).toStrictEqual({ tags: ["a"], bite: { damage: 1 } });
  expect([wolf, wolf.tags, wolf.bite].every(Object.isFrozen)).toBe(true);
  expect(content.all("T")[0]).toBe(wolf);
});

test("finds every key across many packs, sorted by UTF-8 bytes", async () => {
  const keys = ["\u{1f5e1}", "\uff21", "__proto__", "", "é", ...Array.from({ length: 3000 }, (_, i) => `k${i}`)];
  const project = oneType(integer, { "a.json": Object.fromEntries(keys.map((key, i) => [key, i])) }, { records: "/*" });
  const content = await project.load();
  expect(project.manifest().packs.length).toBeGreaterThan(2);
  expect(keys.map((key) => content.get("T", key))).toEqual([...keys.keys()]);
  expect(content.keys("T")).toEqual(keys.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))));
  expect([content.find("T", "e\u0301"), content.find("T", "k3000")]).toEqual([4, undefined]);
});

test("names the nearest keys and types", async () => {
  const content = await oneType(unit, { "axe.json": {}, "bow.json": {} }).load();
  expect(() => content.get("T", "axxe")).toThrow('no T is called "axxe"; nearest: "axe"');
  expect(() => content.keys("t")).toThrow('the build has no type called "t"; nearest: "T"');
});

test("a map's members come in JavaScript's order", async () => {
  const { a } = await oneType(map(integer), { "a.ini": "z = 1\n10 = 2\nb = 3\n2 = 4" }).baked();
  expect(Object.keys(a)).toEqual(["2", "10", "z", "b"]);
});

test("a packed list lies over the pack's bytes, and is copied only if they are misaligned", async () => {
  const project = oneType(object({ ids: list({ ...integer, format: "int32" }, { "x-packed": true }) }), {
    "a.json": { ids: [1, -2] },
  });
  await project.load();
  for (const offset of [0, 1]) {
    const buffers = [];
    const shifted = (_, bytes) => {
      buffers.push(Uint8Array.from([...new Array(offset), ...bytes]).buffer);
      return new Uint8Array(buffers.at(-1), offset);
    };
    const { ids } = (await loadContent(readerOf(project, shifted))).get("T", "a");
    expect(ids).toEqual(Int32Array.of(1, -2));
    expect(buffers.includes(ids.buffer)).toBe(offset === 0);
  }
});

test("a float loads as the shortest decimal with its bits", () => {
  const property = fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), (float) => {
    const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].find((count) => Math.fround(Number(float.toPrecision(count))) === float);
    expect(Math.fround(shortestFloat(float))).toBe(float);
    expect(
      shortestFloat(float)
        .toExponential()
        .replace(/e.*|\D/g, "").length,
    ).toBeLessThanOrEqual(digits);
  });
  fc.assert(property, seeded(2000));
});

test("opens a file URL, and refuses a truncated, altered, missing or newer build by name", async () => {
  const project = oneType(unit, { "wolf.json": { hp: 1 } });
  await project.load();
  expect((await loadContent(pathToFileURL(project.path("build")))).get("T", "wolf")).toEqual({ hp: 1 });
  const { file } = project.manifest().packs[0];
  const open = (name, change, options) =>
    loadContent(
      readerOf(project, (each, bytes) => (each === name ? change(bytes) : bytes)),
      options,
    );
  await expect(open(file, (bytes) => bytes.subarray(1))).rejects.toMatchObject({ code: "damaged", file });
  await expect(open(file, (bytes) => bytes.fill(9, bytes.length - 1), { verify: true })).rejects.toThrow("hash");
  await expect(open(file, () => readFileSync(project.path("none")))).rejects.toMatchObject({
    code: "unreadable",
    file,
  });
  await expect(open("manifest.json", () => Buffer.from('{"format": 2}'))).rejects.toMatchObject({
    code: "newer-format",
  });
  await expect(open("manifest.json", () => Buffer.from("<html>"))).rejects.toMatchObject({ file: "manifest.json" });
});

test("starts again when a publish replaces the build while it opens", async () => {
  const project = oneType(unit, { "wolf.json": { hp: 1 } });
  await project.load();
  const manifests = [readFileSync(project.path("build/manifest.json"))];
  await project.write({ "t/wolf.json": { hp: 2 } }).load();
  const content = await loadContent(
    readerOf(project, (file, bytes) => (file === "manifest.json" && manifests.pop()) || bytes),
  );
  expect(content.get("T", "wolf")).toEqual({ hp: 2 });
});

test("a randomly damaged pack or type model gives values or a ContentError", async () => {
  const damages = fc.array(
    fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.nat(8))), { minLength: 1, maxLength: 6 }),
    { minLength: 60, maxLength: 60 },
  );
  const outcomes = new Set();
  const property = fc.asyncProperty(randomAssets, damages, async ({ schema, values }, all) => {
    const project = oneType(schema, { "a.json": toJson({ ...asWritten(values) }) }, { records: "/*" });
    await project.load();
    for (const [i, damage] of all.entries()) {
      const spoil = (file, bytes) => {
        if (!file.startsWith(i % 6 === 0 ? "types/" : "packs/")) return bytes;
        for (const [at, byte] of damage) bytes[at % bytes.length] = i % 6 === 0 ? 48 + (byte % 10) : byte;
        return bytes;
      };
      try {
        const content = await loadContent(readerOf(project, spoil));
        for (const key of content.keys("T")) content.find("T", key);
        outcomes.add(content.all("T").length > 0 && "values");
      } catch (error) {
        if (!(error instanceof ContentError)) throw error;
        outcomes.add("error");
      }
    }
  });
  await fc.assert(property, seeded(50));
  expect([...outcomes].sort()).toEqual(["error", "values"]);
});
