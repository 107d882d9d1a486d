// Bakes as processes: side by side, killed, watching, and driven by other build tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, renameSync, symlinkSync, utimesSync, watch as watchFolder } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { BuildLock } from "../../src/bake/build-lock.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { BAKE, oneType, TestProject } from "../support/project.js";
import { integer, object } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const schema = object({ hp: integer });
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });
const generation = (hp) => ({
  "t/all.json": JSON.stringify(Object.fromEntries(Array.from({ length: 8000 }, (_, i) => [`u${i}`, { hp }]))),
});
const hpsIn = async (project) => [...new Set((await loadContent(project.path("build"))).all("T").map(({ hp }) => hp))];

function start(project, ...words) {
  const child = spawn(process.execPath, [BAKE, ...words, "--json"], { cwd: project.dir });
  const told = { child, results: [], errors: "", ended: once(child, "close") };
  createInterface({ input: child.stdout }).on("line", (line) => told.results.push(JSON.parse(line)));
  child.stderr.on("data", (text) => {
    told.errors += text;
  });
  onTestFinished(() => child.kill("SIGKILL"));
  return told;
}

function cleanOutput(project) {
  const copy = new TestProject().copy(project.dir, ".").remove("build", ".bake");
  copy.bake("build");
  return copy.snapshot();
}

test("bakes take turns, and only the first has work", async () => {
  const project = oneType(schema, {}, { records: "/*" }).write(generation(1));
  const turn = await BuildLock.take(project.dir);
  const bakes = [1, 2, 3].map(() => start(project, "build"));
  await eventually(() =>
    expect(bakes.map(({ errors }) => errors)).toEqual(
      bakes.map(() => `waiting for another bake, process ${process.pid}\n`),
    ),
  );
  expect(project.has("build")).toBe(false);
  turn.release();
  await Promise.all(bakes.map(({ ended }) => ended));
  expect(bakes.map(({ results }) => results[0].baked).sort()).toEqual([0, 0, 8000]);
});

test("a killed bake's turn is taken over and its litter removed, even if the edit is taken back", async () => {
  const project = oneType(schema, {}, { records: "/*" }).write(generation(0));
  project.bake("build");
  const good = project.snapshot();
  for (const moment of [1, 4, 12, 30]) {
    const { child, ended } = start(project.write(generation(moment)), "build");
    let events = 0;
    const spy = watchFolder(project.path("build/packs"), () => ++events === moment && child.kill("SIGKILL"));
    await ended;
    spy.close();
    expect([[0], [moment]]).toContainEqual(await hpsIn(project));
    expect(project.write(generation(0)).bake("build").status).toBe(0);
    expect(project.snapshot()).toEqual(good);
    expect(readdirSync(project.path(".bake")).sort()).toEqual([".gitignore", "cache"]);
  }
});

test("a loader gets a whole build while a watcher and other bakes publish", async () => {
  const project = oneType(schema, {}, { records: "/*" }).write(generation(0));
  const { results } = start(project, "watch");
  await eventually(() => expect(results).toHaveLength(1));
  for (let hp = 1; hp <= 6; hp += 1) {
    renameSync(project.write({ next: generation(hp)["t/all.json"] }).path("next"), project.path("t/all.json"));
    const other = hp % 2 === 0 && start(project, "build");
    for (let seen = []; seen[0] !== hp; await sleep(1)) {
      seen = await hpsIn(project);
      expect(seen).toHaveLength(1);
    }
    if (other) expect(await other.ended).toEqual([0, null]);
  }
  await eventually(() => expect(project.snapshot()).toEqual(cleanOutput(project)));
});

test("a watcher outlives a bad bake.json, a blocked out folder, new plugin code and a branch switch", async () => {
  const project = oneType(schema, { "a.ini": "hp = 1" }, { transform: "x.mjs" }).write({
    "x.mjs":
      'import { by } from "./by.mjs"; export default (r) => ({ ...r, children: r.children.map((c) => ({ ...c, text: String(c.text * by) })) });',
    "by.mjs": "export const by = 1;",
  });
  const settings = project.read("bake.json");
  const { child, results, ended } = start(project, "watch");
  const comesTo = (result, hps) =>
    eventually(async () => {
      expect(results.at(-1)).toMatchObject(result);
      if (hps) expect(await hpsIn(project)).toEqual(hps);
    });
  await comesTo({ ok: true }, [1]);
  project.write({ "bake.json": "{" });
  await comesTo({ ok: false, failure: "bake.json has errors" }, [1]);
  project.write({ "t/a.ini": "hp = 2" }).write({ "bake.json": settings });
  await comesTo({ ok: true }, [2]);
  project.write({ "by.mjs": "export const by = 10;" });
  await comesTo({ ok: true }, [20]);
  // Held still, or it would mend the folder meanwhile.
  child.kill("SIGSTOP");
  // Its threads may run on for a moment after the signal.
  await eventually(() => project.remove("build").write({ build: "in the way" }));
  child.kill("SIGCONT");
  await comesTo({ ok: false, failure: expect.stringContaining("cannot be") });
  project.remove("build");
  await comesTo({ ok: true }, [20]);
  for (const hp of [3, 4]) {
    project
      .remove("t")
      .write(Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`t/${i % 50}/${i}.ini`, `hp = ${hp}`])));
    await comesTo({ ok: true, assets: 3000 }, [10 * hp]);
  }
  // A watcher that is still working through the burst's events when the signal comes may be cut short. An answer to one
  // more save shows that it has caught up.
  project.write({ "t/last.ini": "hp = 4" });
  await comesTo({ ok: true, assets: 3001 });
  child.kill("SIGINT");
  expect(await ended).toEqual([0, null]);
  expect(JSON.parse(project.bake("build", "--json").stdout)).toMatchObject({ ok: true, baked: 0 });
});

test("a watcher runs a plugin as it is now, and outlives its faults", async () => {
  const plugin = `import linked from "./linked.cjs";
    import packaged from "pkg";
    let kept;
    export default (record, { read }) => {
      kept ??= read("kept.txt");
      if (kept === "0") Promise.reject(new Error("late"));
      return { children: [{ name: "hp", text: "" + linked + packaged + kept }] };
    };`;
  const installed = (version) => ({
    "node_modules/pkg/package.json": { version, type: "module", exports: "./index.js" },
    "node_modules/pkg/index.js": `export default ${version};`,
  });
  const project = oneType(schema, { "a.ini": "hp = 0" }, { transform: "tools/x.mjs" }).write({
    "real/x.mjs": plugin,
    "lib/real.cjs": "module.exports = 1;",
    "tools/readme": "",
    "kept.txt": "1",
    ...installed("1"),
  });
  symlinkSync("../real/x.mjs", project.path("tools/x.mjs"));
  symlinkSync("../lib/real.cjs", project.path("real/linked.cjs"));
  const watcher = start(project, "watch");
  const gives = (hp) => eventually(async () => expect(await hpsIn(project)).toEqual([hp]));
  await gives(111);
  project.write({ "lib/real.cjs": "module.exports = (" });
  await eventually(() => expect(watcher.results.at(-1).ok).toBe(false));
  for (const [files, hp] of [
    [{ "lib/real.cjs": "module.exports = 2;" }, 211],
    [installed("3"), 231],
    [{ "kept.txt": "0" }, 230],
    [{ "kept.txt": "4" }, 234],
  ]) {
    project.write(files);
    await gives(hp);
  }
  expect(watcher.errors).toContain("bake: a plugin left an error uncaught: late\n");
});

const COMMAND = `"${process.execPath}" "${BAKE}" build --depfile deps/content.d`;
const DRIVERS = {
  ninja: {
    "build.ninja": `rule bake\n  command = ${COMMAND}\n  depfile = deps/content.d\nbuild build/manifest.json: bake\n`,
  },
  make: {
    Makefile:
      "build/manifest.json: $(if $(wildcard deps/content.d),,FORCE)\n" +
      `\t${COMMAND}\nFORCE:\n-include deps/content.d\n`,
  },
};

for (const [tool, files] of Object.entries(DRIVERS)) {
  testWith([tool], `${tool} misses no edit during a build, and none to a file with an odd name`, async () => {
    const editing = `import fs from "node:fs";
      export default (record) => (fs.writeFileSync("t/a.ini", "hp = 2"), record);`;
    const project = oneType(schema, { "a.ini": "hp = 1" }, { transform: "x.mjs" }).write({
      ...files,
      "x.mjs": editing,
    });
    project.must(tool);
    project.must(tool);
    expect(await hpsIn(project)).toEqual([2]);

    const odd = oneType(schema).write(files);
    for (const hp of [1, 2]) {
      odd.write({ "t/Tom's & co; 5%.ini": `hp = ${hp}` }).must(tool);
      expect(await hpsIn(odd)).toEqual([hp]);
    }
  });

  testWith([tool], `${tool} bakes when there is a build and no depfile`, async () => {
    const project = oneType(schema, { "a.ini": "hp = 1" }).write(files);
    await project.load();
    project.write({ "t/a.ini": "hp = 2" }).must(tool);
    expect(await hpsIn(project)).toEqual([2]);
  });

  testWith([tool], `${tool} takes no folder for a program to compile, and notices one that is removed`, async () => {
    const project = oneType(schema, { "a.ini": "hp = 1", "old (2)/b.ini": "hp = 2" }).write(files);
    project.must(tool);
    // This file is newer than the folder t, and one of make's built-in rules makes a `t` from a `t.c`.
    project.write({ "t.c": "not C" });
    utimesSync(project.path("t.c"), new Date(), new Date(Date.now() + 60_000));
    expect(project.must(tool)).not.toContain("t.c");
    project.remove("t/old (2)").must(tool);
    expect(await hpsIn(project)).toEqual([1]);
  });

  testWith([tool], `${tool} runs bake when it must, and only then`, async () => {
    const project = oneType(schema, { "a b$#.ini": "hp = 1", "c.ini": "hp = 2" }).write(files);
    const runs = async () => {
      const printed = project.must(tool);
      // File times are coarse.
      await sleep(20);
      return /assets?/.test(printed);
    };
    expect([await runs(), await runs()]).toEqual([true, false]);
    const changes = [
      { "t/a b$#.ini": "hp = 3" },
      { "t/c.ini": "hp = 2 ; a comment" },
      { "t/new/d.ini": "hp = 4" },
      { "t.schema.json": { ...schema, title: "T" } },
    ];
    for (const change of changes) {
      project.write(change);
      expect([change, await runs(), await runs()]).toEqual([change, true, false]);
    }
    project.remove("t/c.ini");
    expect([await runs(), await runs(), await hpsIn(project)]).toEqual([true, false, [3, 4]]);
  });
}
