// Saves cross between C# and JavaScript in both directions, and follow changes of the schema in the same way.
import { expect } from "vitest";
import { toJson } from "../../src/formats/json/write.js";
import { decodeSave, encodeSave } from "../../src/runtime/loader/node.js";
import { expectedBy, inCSharp, loadsAlike } from "../support/both-loaders.js";
import { testOnAll } from "../support/csharp.ts";
import { built, filesOfTypes, randomTypes } from "../support/many-types.js";
import { TestProject } from "../support/project.js";
import { integer, list, map, number, object, string, variant } from "../support/schemas.js";

const base64 = (bytes) => Buffer.from(bytes).toString("base64");
const was = (schema, ...names) => ({ ...schema, "x-was": names });
const members = (names, former) => ({ enum: names, "x-was-members": former });
const width = (format) => ({ ...integer, format });

testOnAll("random values are saved in one runtime and read in the other", async (platforms) => {
  const project = new TestProject(filesOfTypes(randomTypes(36)));
  const content = await project.load();
  const build = project.path("build");
  // JSON, by which a value reaches the driver, has no negative zero.
  const hasNoMinusZero = (value) => !/-0\b(?!\.)/.test(toJson(value));
  const assets = Object.keys(content.types).flatMap((type) =>
    content.all(type).flatMap((value) => (hasNoMinusZero(value) ? [[type, value]] : [])),
  );
  const reads = assets.flatMap(([type, value], i) => [
    ["decodeSave", type, base64(encodeSave(content, type, value))],
    ["view", type, value],
    // Another type's value seldom fits, and must be refused in the same words.
    ["view", type, assets[(i * 7) % assets.length][1]],
  ]);
  const writes = assets.map((asset) => ["encodeSave", ...asset]);
  const [[[, ...saves]]] = await Promise.all([
    inCSharp(platforms, [{ build, calls: [["open", {}], ...writes] }]),
    loadsAlike(platforms, [{ build, calls: [["open", {}], ...reads] }]),
  ]);
  expect(saves.map((save, i) => decodeSave(content, assets[i][0], Buffer.from(save, "base64")))).toEqual(
    assets.map(([, value]) => value),
  );
});

const [x, y, xAsY] = [{ x: integer }, { y: integer }, { y: was(integer, "x") }].map((fields) => object(fields));
const chill = variant("chill", { amount: integer });
const slow = object(
  { sort: was({ const: "slow", "x-was-members": { chill: "slow" } }, "kind") },
  { required: ["sort"] },
);
const hurt = object({ sort: was({ const: "hurt" }, "kind") }, { required: ["sort"] });

/** Each case is a value, and its field's schema in three builds, or in two if the last is like the second. */
const HISTORIES = [
  [5, integer, width("int64")],
  [2n ** 60n, width("int64"), number],
  [256, integer, width("uint8")],
  [0.5, number, integer],
  [[0.1], list(number), list({ ...number, format: "float" }, { "x-packed": true })],
  [null, { type: ["integer", "null"] }, integer],
  [1, integer, { type: ["string", "number"] }],
  ["x", string, members(["y"], { x: "y" })],
  [["x", "y"], list({ enum: ["x", "y"] }), list({ enum: ["x"] })],
  [["x", "y"], list({ enum: ["x", "y"] }), list(members(["y"], { x: "y" }))],
  ["x", { enum: ["x"] }, members(["z", "y"], { x: "y" }), { enum: ["x", "z", "y"] }],
  [{ b: 1 }, {}, object({ b: integer, c: { ...string, default: "d" } })],
  [{}, x, object({ x: integer }, { required: ["x"] })],
  [{ x: 1 }, x, object({})],
  [{ x: 1 }, x, map(integer)],
  [{ k: { x: 1 } }, map(x), map(xAsY), map(y)],
  [{ x: 7 }, x, xAsY, { anyOf: [y, string] }],
  [{ x: 1, y: 2 }, object({ x: integer, y: integer }), x, xAsY],
  [{ x: 1 }, x, xAsY, object({ x: { ...integer, default: 9 }, y: integer })],
  [{ x: 1 }, x, xAsY, object({ x: was(integer, "y") })],
  [[1, "a"], { type: "array", prefixItems: [integer, string], items: false }, list(integer)],
  [{ kind: "chill", amount: 3 }, { oneOf: [chill, variant("hurt")] }, { oneOf: [hurt, slow] }],
  [{ kind: "hurt" }, { oneOf: [chill, variant("hurt")] }, { oneOf: [variant("new"), variant("hurt"), chill] }],
];

testOnAll("saves and shipped games follow changes of the schema alike", async (platforms) => {
  const project = new TestProject();
  const versions = [];
  for (const step of [1, 2, 3]) {
    const types = HISTORIES.map((history) => ({ schema: object({ a: history[step] ?? history[2] }) }));
    const content = await project.write(filesOfTypes(types)).load();
    const build = project.copy(project.path("build"), `v${step}`).path(`v${step}`);
    versions.push({ content, build, model: JSON.parse(await expectedBy(build)) });
  }
  const [first, , last] = versions;
  const values = HISTORIES.map(([a], i) => [`T${i}`, { a }]);
  const [[, ...ours]] = await inCSharp(platforms, [
    { build: first.build, calls: [["open", {}], ...values.map((each) => ["encodeSave", ...each])] },
  ]);
  const theirs = values.map((each) => base64(encodeSave(first.content, ...each)));
  const reads = (saves) => [["open", {}], ...saves.map((save, i) => ["decodeSave", `T${i}`, save])];
  const games = [false, true].flatMap((allowUnknownMembers) =>
    first.model.types.flatMap((type) => [
      ["open", {}],
      ["open", { expected: JSON.stringify({ ...first.model, types: [type] }), allowUnknownMembers }],
      ["decodeSave", type.name, theirs[type.name.slice(1)]],
      ["checksum", type.name],
    ]),
  );
  const sessions = [reads(ours), reads(theirs), games].map((calls) => ({ build: last.build, calls }));
  const [fromOurs, fromTheirs] = await loadsAlike(platforms, sessions);
  expect(fromOurs).toEqual(fromTheirs);
  expect(fromOurs.slice(-2).map((text) => JSON.parse(text).a)).toEqual([{ sort: "slow" }, { kind: "hurt" }]);
});

testOnAll("a save that is cut, changed, newer or of another type is refused alike", async (platforms) => {
  const project = new TestProject(filesOfTypes([{ schema: x }, { schema: {} }]));
  const save = encodeSave(await project.load(), "T0", { x: 1 });
  const damaged = [...save.keys()].flatMap((at) => [save.with(at, save[at] ^ 4), save.subarray(0, at)]);
  const calls = [
    ["open", {}],
    ...damaged.map((bytes) => ["decodeSave", "T0", base64(bytes)]),
    ...["T1", "T2"].map((type) => ["decodeSave", type, base64(save)]),
  ];
  const [[, ...results]] = await loadsAlike(platforms, [{ build: await built(project), calls }]);
  expect(new Set(results.map(({ code }) => code))).toEqual(
    new Set(["damaged", "newer-format", "mismatch", "unknown-type"]),
  );
});
