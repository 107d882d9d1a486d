// An edit of many files is all or nothing, wherever it is stopped, and files keep their links and modes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, type MockInstance, onTestFinished, test, vi } from "vitest";
import { watch } from "../../src/bake/index.js";
import { init } from "../../src/cli/init.js";
import { writeChanges } from "../../src/files/journal/write.js";
import { EditGate } from "../../src/repo/edit-gate.js";
import { stoppedAt, withFileOperations } from "../support/interrupt.js";
import { BAKE, oneType, PACKAGE, TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const schema = object({ hp: integer, rival: { ...string, "x-ref": "T" } });
const MIGRATION = { "m.mjs": "export default ({ value }) => { value.hp += 1; };" };
const THREE = { "a.ini": "hp = 1", "b.ini": "hp = 1", "c.ini": "hp = 1" };
const JOURNAL = ".bake-edit/0--0-1@elsewhere/journal";
const LOG = `${dirname(JOURNAL)}/written`;

let warn: MockInstance;
beforeEach(() => {
  warn = vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(() => warn.mockRestore());
const notices = () => warn.mock.calls.splice(0).join("\n");
const recover = (project) => new EditGate(project.dir).pass();
const hitPoints = async (project) => Object.values(await project.baked()).map(({ hp }) => hp);

/** Every name in the project, with all that an edit must keep. */
function treeOf(project) {
  const describe = (path) => {
    const stats = fs.lstatSync(path);
    if (stats.isSymbolicLink()) return `-> ${fs.readlinkSync(path)}`;
    return stats.isFile() ? `${stats.mode.toString(8)} ${stats.nlink} ${fs.readFileSync(path)}` : "folder";
  };
  const names = fs.readdirSync(project.dir, { recursive: true }).filter((name) => !/^\.bake(\/|$)/.test(name));
  return Object.fromEntries(names.map((name) => [name, describe(project.path(name))]));
}

function change(project, file, after, movedFrom) {
  const before = project.has(file) ? fs.readFileSync(project.path(file)) : undefined;
  return { file, before, after: after && Buffer.from(after), movedFrom };
}

/** A project, and an edit of it with each kind of step, in an order that the seed gives. */
function mixedEdit(seed) {
  const project = oneType(schema, {
    "a.ini": "hp = 1",
    "old/gone.ini": "hp = 2",
    "m.ini": "hp = 3",
    "h.ini": "hp = 4",
  });
  project.write({ "common/x.ini": "hp = 5" });
  fs.chmodSync(project.path("t/m.ini"), 0o750);
  fs.linkSync(project.path("t/h.ini"), project.path("common/h.ini"));
  fs.symlinkSync("../common/x.ini", project.path("t/x.ini"));
  const changes = [
    ["t/a.ini", "hp = 11"],
    ["t/old/gone.ini"],
    ["t/new/deep/n.ini", "hp = 6"],
    ["t/m.ini"],
    ["t/m2.ini", "hp = 13", "t/m.ini"],
    ["t/h.ini", "hp = 14 ; longer"],
    ["t/x.ini"],
    ["t/sub/y.ini", "hp = 15", "t/x.ini"],
  ].map((each, i) => [Math.sin(seed * (i + 1)), change(project, ...each)]);
  const shuffled = changes.sort(([a], [b]) => a - b).map(([, each]) => each);
  return { project, write: (onWritten) => writeChanges(project.dir, shuffled, { onWritten }) };
}

function bothTrees() {
  const { project, write } = mixedEdit(0);
  const none = treeOf(project);
  write();
  return { none, all: treeOf(project) };
}

test.each([
  ["a kill", true],
  ["one failure", false],
])("after %s at any file operation, the next run finds all of an edit or none, and says which", async (_, isKill) => {
  const trees = bothTrees();
  expect(trees.all).toMatchObject({
    "t/sub/y.ini": "-> ../../common/x.ini",
    "t/m2.ini": "100750 1 hp = 13",
    "common/h.ini": expect.stringContaining(" 2 hp = 14"),
  });
  const outcomes = [];
  for (let at = 0, isStopped = true; isStopped; at += 1) {
    const { project, write } = mixedEdit(at);
    let isReported = false;
    isStopped = await stoppedAt(at, () => write(() => (isReported = true)), { isKill, fraction: (at % 3) / 3 });
    const stopped = treeOf(project);
    expect(
      Object.keys(stopped).filter((name) => !(name in trees.all || name in trees.none || /^\.bake-edit/.test(name))),
    ).toEqual([]);
    await recover(project);
    const { ".bake-edit": _empty, ...found } = treeOf(project);
    const outcome = isReported ? "all" : "none";
    // An edit does not fail over an emptied folder that cannot be removed.
    if (!isKill && isReported) delete found["t/old"];
    expect(found, `operation ${at}`).toEqual(trees[outcome]);
    const said = notices();
    if (Object.keys(trees[outcome]).some((name) => stopped[name] !== found[name]))
      expect(said).toContain("rolled back");
    expect(said).not.toContain(isReported ? "rolled back" : "finished");
    outcomes.push(outcome);
  }
  expect([outcomes.length > 30, outcomes[0], outcomes.at(-1)]).toEqual([true, "none", "all"]);
});

/** Stops an edit at the operation that `isIt` picks out, as a kill would. */
async function killAt(isIt, work) {
  let isKilled = false;
  const stop = (name, args) => {
    isKilled ||= isIt(name, String(args[1]));
    if (isKilled) throw new Error("killed");
  };
  await expect(withFileOperations(stop, async () => work())).rejects.toThrow("killed");
}
const renameTo = (end) => (name, to) => name === "renameSync" && to.endsWith(end);

test("recovery can be killed at any of its own operations", async () => {
  const { none } = bothTrees();
  let at = 0;
  for (let isStopped = true; isStopped; at += 1) {
    const { project, write } = mixedEdit(at);
    await killAt(renameTo("finished"), write);
    isStopped = await stoppedAt(at, () => recover(project), { fraction: (at % 3) / 3 });
    await recover(project);
    const { ".bake-edit": _empty, ...found } = treeOf(project);
    expect(found, `operation ${at}`).toEqual(none);
    expect(notices()).toContain("is rolled back, so none of it is made");
  }
  expect(at).toBeGreaterThan(30);
});

test("sources on another disk are written in place, and recovered", async () => {
  const project = oneType(schema, THREE);
  const none = treeOf(project);
  const elsewhere = (name, [path, to], real) => {
    if (name === "renameSync" && to.endsWith(".ini")) throw Object.assign(new Error("far"), { code: "EXDEV" });
    if (name === "writeFileSync" && String(path).endsWith("b.ini")) real(path, "hp");
    if (project.read("t/b.ini") === "hp") throw new Error("killed");
  };
  const write = async () =>
    writeChanges(
      project.dir,
      ["t/a.ini", "t/b.ini"].map((f) => change(project, f, "hp = 2")),
    );
  await expect(withFileOperations(elsewhere, write)).rejects.toThrow("killed");
  expect(project.read("t/a.ini")).toBe("hp = 2");
  await recover(project);
  expect(treeOf(project)).toEqual(none);
});

/** Another process would wait for this one, which is still alive, so the edit's folder loses its owner. */
function disown(project) {
  const [name] = fs.readdirSync(project.path(".bake-edit"));
  fs.renameSync(project.path(`.bake-edit/${name}`), project.path(dirname(JOURNAL)));
}

/** Leaves a project in which an edit of three files has changed the first two. */
async function halfEdited() {
  const project = oneType(schema, THREE).write(MIGRATION);
  const changes = Object.keys(THREE).map((file) => change(project, `t/${file}`, "hp = 2"));
  await killAt(renameTo("c.ini"), () => writeChanges(project.dir, changes));
  expect(Object.values(project.snapshot("t"))).toEqual(["hp = 2", "hp = 2", "hp = 1"]);
  disown(project);
  return project;
}

test("checks, questions and watchers recover before they read", async () => {
  const readers = [
    (project) => project.build({ checkOnly: true }),
    (project) => project.workspace(),
    async (project) => (await watch({ folder: project.dir, poll: true })).close(),
  ];
  for (const read of readers) {
    const project = await halfEdited();
    await read(project);
    expect([project.snapshot("t"), project.has(".bake-edit")]).toEqual([THREE, false]);
    expect(notices()).toContain("rolled back");
  }
});

test("a file that has changed since is left, its old text is kept, and a migration does not run over it", async () => {
  const project = (await halfEdited()).write({ "t/a.ini": "hp = 2 ; mine" });
  const { status, stderr } = project.bake("migrate", "--with", "m.mjs");
  expect([status, project.snapshot("t")]).toEqual([1, { ...THREE, "a.ini": "hp = 2 ; mine" }]);
  expect(stderr).toContain("m.mjs may have been applied already");
  expect(project.read(/t\/a\.ini has changed since.* is in (\S+)/.exec(stderr)[1])).toBe("hp = 1");
});

/** Writes files as another program would some time later. */
function rewrite(project, files, text) {
  for (const file of files) {
    fs.writeFileSync(project.path(`t/${file}`), text);
    fs.utimesSync(project.path(`t/${file}`), new Date(), new Date(Date.now() + 5000));
  }
}

test("files that someone else has given the edit's result are left, even under the same inode", async () => {
  const project = await halfEdited();
  rewrite(project, ["a.ini", "c.ini"], "hp = 2");
  expect(await hitPoints(project)).toEqual([2, 1, 2]);
  expect(notices()).toMatch(/except in 2 files\s+the edit's result was left in 2 files \(t\/a.ini, t\/c.ini\)/);
});

test("a merge of the whole edit stays, with its moves, removals and hard links", async () => {
  const { project, write } = mixedEdit(1);
  await killAt(renameTo("finished"), write);
  rewrite(project, ["a.ini"], "hp = 11");
  rewrite(project, ["m2.ini"], "hp = 13");
  rewrite(project, ["h.ini"], "hp = 14 ; longer");
  await recover(project);
  const found = [project.has("t/m.ini"), project.has("t/old/gone.ini"), project.read("t/h.ini")];
  expect(found).toEqual([false, false, "hp = 14 ; longer"]);
});

test("a copy of the project whose files have other times is left as it is", async () => {
  const copy = new TestProject().copy((await halfEdited()).dir, ".");
  rewrite(copy, ["a.ini", "b.ini"], "hp = 2");
  expect(await hitPoints(copy)).toEqual([2, 2, 1]);
  expect(notices()).toContain("this copy of the project does not show who wrote it");
});

test("a stashed part of an edit is warned of, and stops a migration when it is back", async () => {
  const project = await halfEdited();
  const isStopped = () => new EditGate(project.dir).warnOfKeptEdit();
  rewrite(project, ["a.ini", "b.ini"], "hp = 1");
  await recover(project);
  const said = notices();
  expect(said).toMatch(/put back 2 files .* a stash or a commit may hold a part of the edit/);
  expect([said.includes("none of it"), isStopped()]).toEqual([false, false]);
  rewrite(project, ["a.ini", "b.ini"], "hp = 2");
  expect([isStopped(), notices()]).toEqual([true, expect.stringContaining("is back in 2 files")]);
  rewrite(project, ["c.ini"], "hp = 2");
  expect(isStopped()).toBe(false);
});

test("an init that was stopped can be run again", async () => {
  const project = new TestProject();
  await killAt(renameTo("bow.xml"), () => init({ folder: project.dir }));
  expect(project.has("bake.json")).toBe(true);
  disown(project);
  const { status, stdout, stderr } = project.bake("init");
  expect([status, stdout.match(/^created /gm).length]).toEqual([0, 5]);
  expect(stderr).toContain("`bake init` was interrupted");
});

/** Starts the real command, which blocks on its standard input just after the rename to a path with this end. */
async function pausedMigration(project, end) {
  project.write({
    "pause.cjs": `const fs = require("fs"), { renameSync } = fs;
      fs.renameSync = (from, to) => {
        renameSync(from, to);
        if (to.endsWith(${JSON.stringify(end)})) fs.writeSync(1, "paused"), fs.readSync(0, Buffer.alloc(1));
      };`,
  });
  const child = spawn(process.execPath, ["-r", "./pause.cjs", BAKE, "migrate", "--with", "m.mjs"], {
    cwd: project.dir,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

test("a watcher waits for a live edit, publishes no part of it, and rolls it back when it is killed", async () => {
  const project = oneType(schema, THREE).write(MIGRATION);
  const manifests = new Set();
  const onBuild = () => manifests.add(project.read("build/manifest.json"));
  const watcher = await watch({ folder: project.dir, poll: true, onBuild });
  onTestFinished(() => watcher.close());
  const child = await pausedMigration(project, "b.ini");
  const said = (text) => vi.waitFor(() => expect(warn.mock.calls.join()).toContain(text), { timeout: 60_000 });
  await said(`waiting for process ${child.pid}`);
  expect(project.read("t/b.ini")).toBe("hp = 2");
  child.kill("SIGTERM");
  await said("`bake migrate --with m.mjs` was interrupted while it changed 3 files, and is rolled back");
  await watcher.close();
  expect([project.snapshot("t"), manifests.size]).toEqual([THREE, 1]);
});

test("a build that an edit overtakes starts over", async () => {
  const project = oneType(schema, THREE);
  const changes = Object.keys(THREE).map((file) => change(project, `t/${file}`, "hp = 2"));
  const onProgress = (done) => done === 1 && changes.length > 0 && writeChanges(project.dir, changes.splice(0));
  await project.build({ onProgress });
  const published = project.manifest();
  expect([await hitPoints(project), project.manifest()]).toEqual([[2, 2, 2], published]);
});

test("a migration that was killed before it could report is not run twice", async () => {
  const project = oneType(schema, THREE).write(MIGRATION);
  const child = await pausedMigration(project, "finished");
  child.kill("SIGKILL");
  await once(child, "exit");
  const { status, stderr } = project.bake("migrate", "--with", "m.mjs");
  expect([status, await hitPoints(project)]).toEqual([1, [2, 2, 2]]);
  expect(stderr).toContain("was interrupted, and is finished");
});

test("a journal of format 1 is rolled back", async () => {
  const project = oneType(schema, { "a.ini": "hp = 11", "m.ini": "hp = 13", "m2.ini": "hp = 13", "n.ini": "hp = 6" });
  project.write({ [JOURNAL]: fs.readFileSync(join(PACKAGE, "tests/fixtures/journal-1/journal")) });
  project.write({ [LOG]: fs.readFileSync(join(PACKAGE, "tests/fixtures/journal-1/written")) });
  for (const key of ["a", "m", "m2", "n"]) fs.utimesSync(project.path(`t/${key}.ini`), 1000, 1000);
  expect(await project.baked()).toEqual({ a: { hp: 1 }, gone: { hp: 2 }, m: { hp: 3 } });
});

test("the digests of a put-back edit of format 1 are read", () => {
  const project = oneType(schema, { "a.ini": "hp = 2", "b.ini": "hp = 1" });
  const digests = fs.readFileSync(join(PACKAGE, "tests/fixtures/journal-1/put-back"));
  project.write({ ".bake-edit/put-back/digests.json": digests });
  expect(new EditGate(project.dir, () => {}).warnOfKeptEdit()).toBe(true);
});

const lines = (version, ...steps) =>
  [{ version, title: "x", steps: steps.length }, ...steps].map((line) => `${JSON.stringify(line)}\n`).join("");
const restoring = (file, more) => ({ file, kind: "entry", before: { bytes: "", ...more } });

test.each([
  [lines(1, restoring("../out.ini")), "no source"],
  [lines(1, restoring("t/../../out.ini")), "no source"],
  [lines(1, restoring("plugin.mjs")), "no source"],
  [lines(1, restoring("t/.git/x.ini")), "no source"],
  [lines(1, { ...restoring("t/z.ini"), twin: "../out.ini" }), "no source"],
  [lines(1, restoring("t/linked/out.ini")), "leads elsewhere"],
  [lines(1, restoring("t/l.ini/out.ini"), restoring("t/l.ini", { link: "../.." })), "leads elsewhere"],
  [lines(1, restoring("t/z.ini", { mode: 0o4755 })), "damaged"],
  [lines(1, restoring("t/z.ini")).slice(0, -9), "damaged"],
  [lines(2), "a later version"],
])("a journal that cannot be trusted is refused: %s", async (journal, reason) => {
  const files = { [JOURNAL]: journal, [LOG]: '["removing","","","t/l.ini"]' };
  const outer = new TestProject().copy(oneType(schema, THREE).write(files).dir, "game");
  const root = outer.path("game");
  fs.symlinkSync(dirname(root), join(root, "t/linked"));
  await expect(new EditGate(root).pass()).rejects.toThrow(reason);
  expect([fs.readdirSync(outer.dir), outer.has("game/plugin.mjs")]).toEqual([["game"], false]);
});

test("renames and deletions keep links and modes, also through undo and redo", async () => {
  const project = oneType(schema, { "h.ini": "rival = h", "m.ini": "hp = 3", "d.ini": "hp = 4" });
  project.write({ "common/x.ini": "rival = x", "common/e.ini": "hp = 1" });
  for (const file of ["t/m.ini", "t/d.ini"]) fs.chmodSync(project.path(file), 0o751);
  fs.linkSync(project.path("t/h.ini"), project.path("common/h.ini"));
  for (const name of ["x", "e"]) fs.symlinkSync(`./../common/${name}.ini`, project.path(`t/${name}.ini`));
  const before = treeOf(project);
  const workspace = await project.workspace();
  await workspace.apply([
    ...["h", "m", "x"].map((key) => ({ op: "rename", id: `T:${key}`, key: `sub/${key}` })),
    ...["d", "e"].map((key) => ({ op: "delete", id: `T:${key}` })),
  ]);
  const after = treeOf(project);
  expect(after).toMatchObject({
    "t/sub/x.ini": "-> ../../common/x.ini",
    "common/x.ini": expect.stringContaining("rival = sub/x"),
    "common/h.ini": expect.stringContaining(" 2 rival = sub/h"),
    "t/sub/m.ini": "100751 1 hp = 3",
  });
  for (const [verb, tree] of [
    ["undo", before],
    ["redo", after],
    ["undo", before],
  ]) {
    await workspace[verb]();
    expect(treeOf(project)).toEqual(tree);
  }
});
