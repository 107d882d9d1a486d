// An incremental build equals a clean one in a project that mixes all the options for existing games.
import fc from "fast-check";
import { expect, test } from "vitest";
import { publicResultOf } from "../../src/bake/result.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { Project } from "../../src/repo/project.js";
import { ALIASED, namedProject, prefixed } from "../support/names.js";
import { TestProject } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { integer, list, object, string } from "../support/schemas.js";

const FOLDERS = ["t", "patch", "base", "dlc"];

/** Writes or removes one file of a project whose few names meet in every way. */
function change(project, choose) {
  const pick = (all) => all[choose(all.length)];
  const name = () => pick(["xa", "Xa", "XA", "xb", "Xb", "core:xb"]);
  const text = () => pick(["", "", "core:"]) + name();
  const maybe = (odds, members) => (choose(odds) === 0 ? members : {});
  const index = choose(3);
  const own = `k${index}`;
  const record = {
    ...pick([{ id: name() }, { id: name() }, { id: own }, { Name: name() }, { id: own, Name: name() }]),
    ...maybe(3, { Parent: name() }),
    ...maybe(2, { hp: choose(100) - 10 }),
    ...maybe(2, { foe: text() }),
    ...maybe(3, { parts: [{ type: text(), hp: choose(9) }] }),
    ...maybe(6, { odds: { [text()]: text() } }),
    ...maybe(8, { icon: "x.png" }),
  };
  const section = `[${name()}]${pick(["", `:[${name()}]`])}\nhp=${pick([1, 2, "many"])}\nstray é`;
  const file = `${pick([...FOLDERS, "t", "base"])}/${index}.json`;
  pick([
    ...Array(8).fill(() => project.write({ [file]: [record] })),
    ...Array(3).fill(() => project.remove(file, `t/${index}.json`, `patch/${index}.json`)),
    () => project.write({ [file]: `{ # lenient\n a: ${JSON.stringify(record)}${pick(["}", "}", "]"])}` }),
    () => project.write({ [`u/${index}.json`]: { [pick(["foe", "any"])]: text() } }),
    () => project.write({ "rules.ini": Buffer.from(`[Units]\n0=${name()}\n${section}`, "latin1") }),
    () => (project.has("art/x.png") ? project.remove("art/x.png") : project.write({ "art/x.png": "x" })),
  ])();
}

function randomProject(choose) {
  const level = ["off", "warning"][choose(2)];
  const codes = ["missing-file", "out-of-range", "stray-line", ...(choose(4) > 0 ? ["unknown-reference"] : [])];
  const severity = Object.fromEntries(codes.map((code) => [code, level]));
  const json = { ...ALIASED, json: { lenient: true } };
  const T = {
    schema: "t.json",
    severity,
    ignoreCase: choose(4) > 0,
    externalKeys: [["*"], ["x?", "X?"], ["?b"]][choose(3)],
    sources: [
      json,
      { ...json, files: "patch/*", overlay: true },
      {
        files: "rules.ini",
        listedIn: "Units",
        external: true,
        encoding: "windows-1252",
        ini: { strayLines: "warning" },
      },
      { ...json, files: "base/*", external: true },
      { ...json, files: "dlc/*", external: true, overlay: true },
    ],
  };
  const fields = {
    hp: { ...integer, minimum: 0 },
    any: { anyOf: [prefixed, string] },
    icon: { ...string, "x-file": "art" },
    parts: { ...list(object({ type: prefixed, hp: integer })), "x-merge": { by: "type" } },
  };
  const U = { schema: "t.json", sources: ["u/*"], severity };
  return namedProject({}, {}, fields).write({ "bake.json": { types: { U, T } } });
}

test("in one process", async () => {
  let valid = 0;
  const follow = (project) => {
    const assets = new Map();
    const put = (type, key, value) =>
      void (value ? assets.set(`${type}:${key}`, value) : assets.delete(`${type}:${key}`));
    return async () => {
      project.recorder.refresh();
      const diagnostics = (await project.load({ put })).diagnostics();
      return { diagnostics, assets: diagnostics.every(({ severity }) => severity !== "error") && assets };
    };
  };
  await fc.assert(
    fc.asyncProperty(chooser, async (choose) => {
      const files = randomProject(choose);
      const open = () => follow(new Project(files.dir, new Recorder(new Disk(files.dir))));
      const update = open();
      for (let step = 0; step < 30; step += 1) {
        for (let changes = 1 + choose(2); changes > 0; changes -= 1) change(files, choose);
        const expected = await open()();
        expect(await update(), `step ${step}`).toEqual(expected);
        valid += Number(!!expected.assets);
      }
    }),
    { ...seeded(8), endOnFailure: true },
  );
  expect(valid).toBeGreaterThan(60);
});

test("through the cache", async () => {
  const outcome = async (project) => {
    const { baked: _, ...result } = publicResultOf(await project.build());
    return { ...result, output: result.ok && project.snapshot() };
  };
  await fc.assert(
    fc.asyncProperty(chooser, async (choose) => {
      const project = randomProject(choose);
      for (let step = 0; step < 15; step += 1) {
        for (let changes = 1 + choose(3); changes > 0; changes -= 1) change(project, choose);
        const expected = await outcome(new TestProject().copy(project.dir, ".").remove("build", ".bake"));
        expect(await outcome(project), `step ${step}`).toEqual(expected);
      }
    }),
    { ...seeded(3), endOnFailure: true },
  );
});
