// Tests what processors are given, what a game gets from them, and when they run again.
import { spawnSync } from "node:child_process";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ReadHistory } from "../../src/bake/derive/process/read-history.js";
import { watch } from "../../src/bake/index.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { BuildComparison } from "../../src/live/comparison.js";
import { findPluginCode } from "../../src/repo/plugins/code.js";
import { BUILD_REF } from "../../src/runtime/loader/build-ref.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { findLinkedFile } from "../../src/server/studio/files.js";
import { icon, JOIN, processed, processor, runsOf, textOf } from "../support/processors.js";
import { PACKAGE, TestProject } from "../support/project.js";
import { object } from "../support/schemas.js";

test("files are processed together by options and package, sorted, and only if shipped content names them", async () => {
  const project = processed(JOIN, {
    together: true,
    fields: { same: icon({ z: 1, gap: "|" }), icon: icon({ gap: "|", z: 1 }), wide: icon({ gap: "--" }) },
    settings: {
      packages: { dlc: { files: ["art/dlc/*", "t/dlc.json"] } },
      targets: { small: { release: { roots: ["T:heir"] }, processors: { p: { gap: "+" } } } },
    },
  }).write({
    "t/base.json": { $abstract: true, icon: "b.txt", same: "a.txt" },
    "t/heir.json": { $extends: "base" },
    "t/unused.json": { $abstract: true, icon: "u.txt" },
    "t/one.json": { icon: "c.txt", same: "a.txt", wide: "w.txt" },
    "t/dlc.json": { icon: "dlc/d.txt" },
    ...Object.fromEntries(["c", "u", "w", "dlc/d"].map((name) => [`art/${name}.txt`, name.at(-1).toUpperCase()])),
  });
  const content = await project.load();
  const seen = async (from, path) => [await textOf(from, path), from.fileData(path)];
  expect(await seen(content, "b.txt")).toEqual(["A|B|C", { index: 1 }]);
  expect(await seen(content, "art/dlc/d.txt")).toEqual(["D", { index: 0 }]);
  expect(await seen(content, "w.txt")).toEqual(["W", { index: 0 }]);
  expect(content.fileUrl("a.txt")).toBe(content.fileUrl("c.txt"));
  expect(Object.isFrozen(content.fileData("a.txt"))).toBe(true);
  expect(() => content.fileData("u.txt")).toThrow("no asset names");
  expect(readdirSync(project.path("build/files"))).toHaveLength(3);

  await project.build({ target: "small" });
  expect(await seen(await loadContent(project.path("build-small")), "b.txt")).toEqual([
    "A+B",
    { index: 1, target: "small" },
  ]);
});

test("every output ships under the name that emit gave, even if two runs or two spellings ask for one name", async () => {
  const project = processed(
    processor(`const { bytes } = files[0];
      const data = { small: emit("extra/Thumb.txt", bytes + "s"), large: emit("thumb.txt", bytes + "l") };
      return [{ file: emit("a.txt", bytes), data }];`),
  );
  const content = await project.load();
  const thumbs = ["a.txt", "b.txt"].flatMap((path) => Object.values(content.fileData(path)));
  expect(await Promise.all(thumbs.map((name) => textOf(content, name)))).toEqual(["As", "Al", "Bs", "Bl"]);
  expect(await textOf(content, "a.txt")).toBe("A");
  expect(new URL(thumbs[0], content.fileUrl("a.txt")).href).toBe(content.fileUrl(thumbs[0]));
});

test("a result lasts until its input, options, code or a file that it read changes", async () => {
  const project = processed(
    `import { mark } from "./mark.mjs"; let table;\n${processor(`table ??= read("table.txt");
      const [{ path, bytes }] = files;
      if (bytes.length > 1) warning(undefined, "it is long");
      return [{ file: emit("x.txt", [bytes, mark, table, read(path + ".meta"), options.n].join("")) }];`)}`,
  ).write({
    "mark.mjs": 'export const mark = "!";',
    "table.txt": "t",
    "t/c.json": { icon: "c.txt" },
    "art/c.txt": "C",
  });
  const after = async (files) => {
    const content = await project.write(files).load();
    const texts = await Promise.all(["a", "b", "c"].map((name) => textOf(content, `${name}.txt`)));
    return `${texts.join(" ")} after ${runsOf(project).length}`;
  };
  expect(await after({})).toBe("A!t B!t C!t after 3");
  expect(await after({ "art/a.txt": "AA" })).toBe("AA!t B!t C!t after 1");
  expect(await after({ "t/new.json": { icon: "a.txt" }, "art/u.txt": "" })).toBe("AA!t B!t C!t after 0");
  expect(await project.faults()).toEqual(["art/a.txt:1:1 plugin!"]);
  expect(await after({ "art/a.txt": "A" })).toBe("A!t B!t C!t after 0");
  expect(await after({ "art/b.txt.meta": "m" })).toBe("A!t B!tm C!t after 1");
  expect(await after({ "table.txt": "T" })).toBe("A!T B!Tm C!T after 3");
  expect(await after({ "mark.mjs": 'export const mark = "?";' })).toBe("A?T B?Tm C?T after 3");
  expect(await after({ "t.json": object({ icon: icon({ n: 1 }) }) })).toBe("A?T1 B?Tm1 C?T1 after 3");
  project.remove("build");
  expect(await after({})).toBe("A?T1 B?Tm1 C?T1 after 0");
  const { sha256 } = project.manifest().files[0];
  project.remove("build");
  expect(await after({ [`.bake/cache.processed/${sha256}`]: "damaged" })).toBe("A?T1 B?Tm1 C?T1 after 1");
});

test.each([
  "import(`./codecs/ogg.mjs`)",
  'import(/* a comment */ "./codecs/ogg.mjs")',
  'import(new URL("codecs/ogg.mjs", import.meta.url))',
  `import(\`./codecs/\${options.codec}.mjs\`)`,
  `import(\`./\${options.folder}/ogg.mjs\`)`,
  'import("./codecs/" + options.codec + ".mjs")',
  'import("./codecs/ogg.mjs?v=" + Date.now())',
  'import({ ogg: "./codecs/ogg.mjs" }[options.codec])',
  'import("#ogg")',
  'import("#codecs/ogg")',
])("a result lasts only until the module of %s changes", async (call) => {
  const project = processed(processor(`return { file: emit("x.txt", (await ${call}).default) };`), {
    fields: { icon: icon({ codec: "ogg", folder: "codecs" }) },
  }).remove("t/b.json");
  const imports = { "#ogg": { node: "./codecs/ogg.mjs" }, "#codecs/*": "./codecs/*.mjs" };
  await project.write({ "package.json": { imports }, "codecs/ogg.mjs": 'export default "old";' }).load();
  const content = await project.write({ "codecs/ogg.mjs": 'export default "new";' }).load();
  expect(await textOf(content, "a.txt")).toBe("new");
  await project.write({ "codecs/notes.txt": "" }).load();
  expect(runsOf(project)).toBe("xx");
});

test.each([
  [{}, "tools", "index.js"],
  [{ main: "lib/main" }, "tools", "lib/main.js"],
  [{}, "tools/lib/ogg.js", "lib/ogg.js"],
  [{ exports: "./ogg.js" }, "@studio/tools", "ogg.js"],
  [{ exports: { browser: "./web.js", default: "./ogg.js" } }, "tools", "ogg.js"],
  [{ exports: { ".": null, "./codecs/*": { node: "./lib/*.js" } } }, "@studio/tools/codecs/ogg", "lib/ogg.js"],
])("a result lasts only until a module of a linked package changes: %j, %s", async (manifest, name, entry) => {
  const call = `(await import("${name}")).default`;
  const project = processed(processor(`return { file: emit("x.txt", ${call}) };`)).remove("t/b.json");
  const [module, inner] = [`packages/tools/${entry}`, posix.join("packages/tools", entry, "../inner.js")];
  project.write({
    "packages/tools/package.json": manifest,
    [module]: 'module.exports = require("./inner.js");',
    [inner]: 'module.exports = "old";',
    "node_modules/@studio/.keep": "",
  });
  for (const link of ["tools", "@studio/tools"])
    symlinkSync(project.path("packages/tools"), project.path(`node_modules/${link}`), "junction");
  await project.load();
  expect(await textOf(await project.write({ [inner]: 'module.exports = "new";' }).load(), "a.txt")).toBe("new");
  await project.write({ "packages/tools/unused.js": "" }).load();
  expect(runsOf(project)).toBe("xx");
});

test("a native addon is part of a plugin's code, and so is a worker's module, but no file of an installed package", () => {
  const { dir } = new TestProject({
    "p.mjs":
      'import "dep"; require("./fast.node"); require("./bare"); new Worker(new URL("work.mjs", import.meta.url));',
    "fast.node": 'require("./bytes.js")',
    "bare.node": "",
    "bytes.js": "",
    "work.mjs": "",
    "node_modules/dep/package.json": {},
    "node_modules/dep/index.js": "",
  });
  const { files } = findPluginCode(dir, "p.mjs", new Recorder(new Disk(dir)));
  expect(files.toSorted()).toEqual(["bare.node", "fast.node", "node_modules/dep/package.json", "p.mjs", "work.mjs"]);
});

test("a linked package is looked up once for all the modules of a folder that import it", () => {
  const modules = Array.from({ length: 20 }, (_, i) => [`m${i}.js`, `require("tools"); require("./m${i + 1}.js");`]);
  const project = new TestProject({
    ...Object.fromEntries(modules),
    "tools/package.json": {},
    "node_modules/.keep": "",
  });
  symlinkSync(project.path("tools"), project.path("node_modules/tools"), "junction");
  const disk = new Disk(project.dir);
  const read = vi.spyOn(disk, "read");
  findPluginCode(project.dir, "m0.js", new Recorder(disk));
  expect(read.mock.calls.filter(([file]) => file.endsWith("package.json")).length).toBeLessThan(5);
});

/** Has files 0.txt, 1.txt and so on, each of which names the palette that it needs, or none. The module keeps them. */
function withPalettes(names) {
  const body = `const name = String(files[0].bytes);
    return { file: emit("x.txt", name && (kept[name] ??= read(name + ".pal"))) };`;
  const project = processed(`const kept = {};\n${processor(body)}`).remove("t/a.json", "t/b.json");
  for (const [i, name] of names.entries())
    project.write({ [`t/${i}.json`]: { icon: `${i}.txt` }, [`art/${i}.txt`]: name });
  return async (files) => {
    const content = await project.write(files).load();
    const texts = await Promise.all(names.map((_, i) => textOf(content, `${i}.txt`)));
    return [texts.join(), runsOf(project).length];
  };
}

test("a change to a file runs the processor again only for the inputs for which it was read", async () => {
  const after = withPalettes(["warm", "", "cold", "warm", ""]);
  expect(await after({ "warm.pal": "w", "cold.pal": "c" })).toEqual(["w,,c,w,", 5]);
  expect(await after({ "warm.pal": "W" })).toEqual(["W,,c,W,", 2]);
  expect(await after({ "cold.pal": "C" })).toEqual(["W,,C,W,", 1]);
});

test("no result is stale when runs share a process whose module keeps what it has read", async () => {
  const after = withPalettes(Array(26).fill("warm"));
  await after({ "warm.pal": "w" });
  expect(await after({ "warm.pal": "W" })).toEqual([Array(26).fill("W").join(), 26]);
});

test("what looked like one input's sidecar counts for later runs, once a run goes without one", () => {
  const history = new ReadHistory();
  const table = ["art/font.json", "1"];
  expect(history.add(["art/font.png"], [table])).toEqual({ own: [table], shared: [], group: undefined });
  expect(history.add(["art/hero.png"], [])).toEqual({ own: [], shared: [table], group: expect.any(String) });
});

test("the cache keeps no more old outputs than the build uses", async () => {
  const project = processed(processor('return [{ file: emit("x", Buffer.alloc(2e6, files[0].bytes)) }];'));
  for (const text of "1234") await project.remove("t/b.json").write({ "art/a.txt": text }).load();
  expect(readdirSync(project.path(".bake/cache.processed")).filter((name) => name.length === 64)).toHaveLength(2);
});

test("a check runs processors and writes nothing, and a build needs no cache folder", async () => {
  const project = processed(processor('warning("art/b.txt", "odd"); return [{ file: emit("x", "X") }];'));
  project.remove("t/b.json");
  expect(await project.faults({ checkOnly: true })).toEqual(["art/b.txt:1:1 plugin!"]);
  expect([project.has(".bake"), project.has("build")]).toEqual([false, false]);
  expect(await textOf(await project.write({ ".bake/cache.processed": "in the way" }).load(), "a.txt")).toBe("X");
  project.remove(".bake", "build").write({ ".bake": "in the way" });
  expect([await textOf(await project.load(), "a.txt"), project.read(".bake")]).toEqual(["X", "in the way"]);
});

test("runs overlap, and the order in which they end does not show", async () => {
  // The run for a.txt cannot end before the one for b.txt has.
  const project = processed(
    processor(`const [{ path, bytes }] = files;
      while (path === "art/a.txt" && !fs.existsSync("b.done")) await new Promise((resume) => setTimeout(resume, 5));
      fs.writeFileSync("b.done", "");
      return [{ file: emit("x.txt", bytes), data: emit("y.txt", bytes) }];`),
  );
  const progress = [];
  await project.build({ onProcess: (done, total) => progress.push(`${done}/${total}`) });
  expect([...new Set(progress)]).toEqual(["0/2", "1/2", "2/2"]);
  const first = project.snapshot();
  await project.remove(".bake", "build").build();
  expect(project.snapshot()).toEqual(first);
});

test("all that a processor logs arrives, though it is more than a pipe holds", () => {
  const project = processed(processor('console.log("x".repeat(8e6)); return { file: emit("x", "") };'));
  const command = [join(PACKAGE, "bin/bake.js"), "build", "--json"];
  const { stderr } = spawnSync(process.execPath, command, { cwd: project.remove("t/b.json").dir, maxBuffer: 1e7 });
  expect(stderr.length).toBe(8e6 + 1);
});

test("a reload names the files whose output or data changed", async () => {
  const project = processed(processor('return [{ file: emit("x", "same"), data: [String(files[0].bytes)] }];'));
  const before = await project.load();
  const after = await project.write({ "art/b.txt": "C" }).load();
  const { change } = new BuildComparison(before[BUILD_REF].current, after[BUILD_REF].current, true);
  expect(change.files).toEqual(["art/b.txt"]);
});

test("the studio previews the source of a processed file", async () => {
  const files = processed(JOIN);
  const { project } = await files.workspace();
  const found = findLinkedFile(project, new Disk(files.dir), { id: "T:b", folder: "art", name: "a.txt" });
  expect([found?.path, runsOf(files)]).toEqual(["art/a.txt", ""]);
});

test("a stored build with outputs and data still opens", async () => {
  const content = await loadContent(join(PACKAGE, "tests/fixtures/format-1-processed"), { verify: true });
  const { index, notes } = content.fileData("b.txt");
  expect([await textOf(content, "b.txt"), index, await textOf(content, notes)]).toEqual(["A|B", 1, "two"]);
});

test("an input that changes before its run is processed as it is now", async () => {
  const project = processed(JOIN, { together: true });
  let hasWritten = false;
  const onProcess = () => {
    if (!hasWritten) writeFileSync(project.path("art/b.txt"), "new");
    hasWritten = true;
  };
  await project.build({ onProcess });
  expect(await textOf(await loadContent(project.path("build")), "a.txt")).toBe("A,new");
});

test("the watcher follows inputs, folders and code, and does not wait for a processor that hangs", async () => {
  const listing = processor(`if (String(files[0].bytes) === "bad") throw new Error("bad image");
    return [{ file: emit("x.txt", files[0].bytes + list("extra").join("")) }];`);
  const project = processed(listing).remove("t/b.json").write({ "extra/1": "" });
  const reports = [];
  const onBuild = ({ ok }) => reports.push([ok, project.read(`build/${project.manifest().files[0].file}`)]);
  const watcher = await watch({ folder: project.dir, onBuild });
  onTestFinished(() => watcher.close());
  const until = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });
  const sees = (files, ...report) => project.write(files) && until(() => expect(reports.at(-1)).toEqual(report));
  const hang = async () => {
    project.remove("hung").write({ "p.mjs": processor('fs.writeFileSync("hung", ""); for (;;);') });
    await until(() => expect(project.has("hung")).toBe(true));
  };
  await sees({ "art/a.txt": "bad" }, false, "A1");
  await sees({ "art/a.txt": "B" }, true, "B1");
  await sees({ "extra/2": "" }, true, "B12");
  await hang();
  await sees({ "p.mjs": JOIN }, true, "B");
  await hang();
  await watcher.close();
  expect(reports.at(-1)).toEqual([true, "B"]);
});

test("gamebake's own code is no part of a plugin's, even if it is linked", () => {
  const project = new TestProject({ "p.mjs": '/** @type {import("gamebake").Check} */', "node_modules/.keep": "" });
  symlinkSync(PACKAGE, project.path("node_modules/gamebake"), "junction");
  const { files } = findPluginCode(project.dir, "p.mjs", new Recorder(new Disk(project.dir)));
  expect(files).toEqual(["p.mjs", "node_modules/gamebake/package.json"]);
});
