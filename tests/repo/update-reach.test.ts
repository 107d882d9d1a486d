// An update that lists no folder visits only the records that its changes can reach, and must still miss none.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Disk } from "../../src/files/disk.js";
import { Overlay } from "../../src/files/overlay.js";
import { Recorder } from "../../src/files/recorder.js";
import { Project } from "../../src/repo/project.js";
import { restoreCatalogs, storeCatalogs } from "../../src/repo/stored-catalogs.js";
import { TestProject } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { object, string } from "../support/schemas.js";

const FILES = ["t/0.json", "t/1.json", "t/2.json", "far/3.json", "base/4.json", "u/5.json", "u/6.json"];
const SCRIPTS = [
  "",
  'T foe = T("wolf")',
  "Native Function Go()",
  "Native Function Go(Number n = 2)",
  "Native Function Go(",
  "Number pace\nFunction Hit(Number n) { }",
  "String pace\nQuest A { }",
];
const ref = (more) => ({ ...string, "x-ref": "T", ...more });
const SCHEMA = object({
  id: string,
  foe: ref(),
  either: ref({ "x-ref": ["U", "T"] }),
  prefixed: ref({ "x-ref-prefix": "core:" }),
  any: { anyOf: [ref(), string] },
  icon: { ...string, "x-file": "art" },
});

function projectOf({ hasPackages, ...options }) {
  const source = (files, more) => ({ files, records: "/*", key: "id", alias: "Name", ...more });
  const T = { schema: "t.json", sources: [source(["t/*", "far/*"]), source("base/*", { external: true })], ...options };
  const U = { schema: "t.json", sources: [source("u/*")], severity: options.severity };
  // With this many names, suggestions come from an index.
  const crowd = Array.from({ length: 40 }, (_, i) => ({ id: `crowd${i}` }));
  return new TestProject({
    "bake.json": {
      types: { U, T },
      packages: hasPackages ? { far: { files: "far/*" } } : {},
      scripts: { sources: ["*.zephyr"] },
    },
    "t.json": SCHEMA,
    "t/crowd.json": crowd,
    "art/x.png": "x",
    "a.zephyr": 'T foe = T("wolf")',
    "b.zephyr": "",
    // These use what the first two may declare.
    "c.zephyr": "Function G() { Go() }",
    "d.zephyr": "Function H(Entity e) { Print(e.pace + 1) }",
    "e.zephyr": "Function I(Entity e) { e.Hit(2) }",
    "f.zephyr": "Function J() { Print(Finished(A)) }",
    ...Object.fromEntries(FILES.map((file) => [file, []])),
  });
}

/** Returns the project that a new process would make from the cache. */
function restarted({ root, recorder, catalogs, currentListing }) {
  const [stored, listing] = JSON.parse(JSON.stringify([storeCatalogs(catalogs), currentListing]));
  return new Project(root, new Recorder(recorder.files, recorder.seen), restoreCatalogs(stored), undefined, listing);
}

/** Returns a function that writes one file in memory, and gives what the project then holds. */
async function follow({ dir }, unsaved = [], restarts = false) {
  const files = new Overlay(new Disk(dir));
  for (const entry of unsaved) files.unsaved.set(...entry);
  let project = new Project(dir, new Recorder(files));
  const values = new Map();
  const put = (type, key, value) =>
    void (value ? values.set(`${type}:${key}`, value) : values.delete(`${type}:${key}`));
  const state = async () => {
    const diagnostics = (await project.load({ put })).diagnostics();
    return { diagnostics, values: diagnostics.every(({ severity }) => severity !== "error") && values };
  };
  const write = (file, text) => {
    if (restarts) project = restarted(project);
    files.unsaved.set(file, Buffer.from(text));
    project.recorder.refresh([file]);
    return state();
  };
  return { project, files, write, first: await state() };
}

function randomText(choose) {
  const pick = (all) => all[choose(all.length)];
  const name = () => pick(["wolf", "Wolf", "wolg", "bear", "beer", "crowd1"]);
  const maybe = (odds, members) => (choose(odds) === 0 ? members : {});
  const record = () => ({
    id: choose(2) ? name() : `own${choose(99)}`,
    ...maybe(5, { Name: name() }),
    ...maybe(5, { $extends: name() }),
    ...maybe(8, { $abstract: true }),
    ...maybe(2, { [pick(["foe", "either", "any", "prefixed"])]: name() }),
    ...maybe(6, { prefixed: `core:${name()}` }),
    ...maybe(4, { icon: pick(["x.png", "y.png"]) }),
  });
  const text = " ".repeat(choose(3)) + JSON.stringify(Array.from({ length: choose(3) }, record));
  return choose(8) === 0 ? text.slice(0, -2) : text;
}

test.each([
  ["one process", false],
  ["a new process", true],
])("in %s, it equals an update from nothing", async (_, restarts) => {
  const property = fc.asyncProperty(chooser, async (choose) => {
    const level = ["off", "warning", "error"][choose(3)];
    const severity = { "unknown-reference": level, "missing-file": "warning" };
    const files = projectOf({ hasPackages: choose(2) === 0, ignoreCase: choose(2) === 0, severity });
    const followed = await follow(files, [], restarts);
    for (let step = 0; step < 25; step += 1) {
      const file = [...FILES, "a.zephyr", "b.zephyr"][choose(FILES.length + 2)];
      const change = [file, file.endsWith(".json") ? randomText(choose) : SCRIPTS[choose(SCRIPTS.length)]];
      const state = await followed.write(...change);
      expect(state, `step ${step}`).toEqual((await follow(files, followed.files.unsaved)).first);
    }
  });
  await fc.assert(property, { ...seeded(5), endOnFailure: true });
});

test("a change to a key reads its users alone, and walks over no catalog", async () => {
  const files = projectOf({ hasPackages: true, severity: { "missing-file": "warning" } });
  files.write({
    "t/1.json": [{ id: "user", foe: "boar" }],
    "t/2.json": [{ id: "bare", icon: "y.png" }],
    "a.zephyr": "",
  });
  files.remove(...[..."cdef"].map((name) => `${name}.zephyr`));
  const { project, write } = await follow(files);
  // The first such change builds the indexes.
  await write("t/0.json", '[{ "id": "boar" }]');
  const catalog = project.catalogs.get("T");
  const [read, keys, get] = [
    vi.spyOn(project.recorder, "read"),
    vi.spyOn(catalog, "keys"),
    vi.spyOn(catalog, "packageFileOf"),
  ];
  const { diagnostics } = await write("t/0.json", '[{ "id": "boor" }]');
  expect(
    diagnostics
      .filter(({ code }) => /^(unknown-reference|missing-file)$/.test(code))
      .map(({ file, notes }) => [file, notes[0]?.message]),
  ).toEqual([
    ["t/1.json", 'did you mean "boor"?'],
    ["t/2.json", 'did you mean "x.png"?'],
  ]);
  expect(new Set(read.mock.calls.flat())).toEqual(new Set(["t/0.json", "t/1.json"]));
  expect([keys.mock.calls, new Set(get.mock.calls.map(([{ key }]) => key))]).toEqual([[], new Set(["user"])]);
});
