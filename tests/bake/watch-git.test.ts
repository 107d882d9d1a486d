// A watcher beside git, which must find the files that it tracks as it left them.
import { expect, onTestFinished, test, vi } from "vitest";
import { DERIVE_STEPS } from "../../src/bake/derive/derive.js";
import { watch } from "../../src/bake/index.js";
import { gitActivity, gitFoldersOf } from "../../src/files/git/activity.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { commit, git, mustGit } from "../support/git.js";
import { oneType, TestProject } from "../support/project.js";
import { integer, object } from "../support/schemas.js";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const withFields = (...names) => ({
  "t.schema.json": object(Object.fromEntries(names.map((name) => [name, integer]))),
});
const tracked = (project) => [project.read("bake.lock"), project.read("content.ts")];
const comesTo = (project, value) =>
  eventually(async () => expect((await loadContent(project.path("build"))).get("T", "a")).toEqual(value));

async function committed() {
  const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1" });
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), generate: { ts: "content.ts" } } });
  await project.load();
  return commit(project);
}

async function watching(project) {
  const told = { results: [], notices: [] };
  const watcher = await watch({
    folder: project.dir,
    onBuild: (result) => told.results.push(result),
    onNotice: (notice) => told.notices.push(notice),
  });
  onTestFinished(() => watcher.close());
  return { ...told, close: () => watcher.close() };
}

test("a stale index.lock is named, stops no build, and holds the tracked files until it is deleted", async () => {
  const project = await committed();
  const before = tracked(project);
  const { notices } = await watching(project);
  project.write({ ".git/index.lock": "", ...withFields("hp", "mana"), "t/a.ini": "mana = 2" });
  await comesTo(project, { mana: 2 });
  await eventually(() =>
    expect(notices).toEqual([
      "content.ts and bake.lock will not be written while .git/index.lock exists; " +
        "if git is not running, delete that file",
    ]),
  );
  expect(tracked(project)).toEqual(before);
  project.remove(".git/index.lock");
  await eventually(() => expect(tracked(project).map((text) => text.includes("mana"))).toEqual([true, true]));
});

test("a watcher builds while a rebase is stopped for a conflict, and leaves the lock to the next build", async () => {
  const project = await committed();
  mustGit(project, "branch", "side");
  commit(project.write({ "t/a.ini": "hp = 2" }));
  mustGit(project, "checkout", "-q", "side");
  commit(project.write({ "t/a.ini": "hp = 3" }));
  const before = tracked(project);
  const watcher = await watching(project);
  expect(git(project, "rebase", "main").stdout).toContain("CONFLICT");
  project.write({ ...withFields("hp", "mana"), "t/a.ini": "mana = 5" });
  await comesTo(project, { mana: 5 });
  await watcher.close();
  expect(tracked(project)).toEqual(before);
  await project.load();
  expect(project.read("bake.lock")).toContain("mana");
});

test("a build that git overtakes leaves no field of the former tree in the lock", async () => {
  const project = await committed();
  const before = tracked(project);
  const pending = [];
  DERIVE_STEPS.push(async () => {
    await pending.pop()?.();
    return { files: [], diagnostics: [] };
  });
  onTestFinished(() => void DERIVE_STEPS.pop());
  pending.push(async () => {
    mustGit(project, "stash");
    await eventually(() => expect(gitActivity(gitFoldersOf([project.dir]))).toBeUndefined());
  });
  await watching(project.write({ ...withFields("hp", "mana"), "t/a.ini": "mana = 2" }));
  await comesTo(project, { hp: 1 });
  expect(tracked(project)).toEqual(before);
});

test("a committed build is not written during a bisect, and is afterwards", async () => {
  const project = await committed();
  mustGit(project, "add", "--force", "build");
  mustGit(commit(project), "bisect", "start");
  const before = project.snapshot();
  const { results } = await watching(project.write({ "t/a.ini": "hp = 2" }));
  expect(results[0].failure).toContain("build/ is under version control, and is not written until git's bisect");
  expect(project.snapshot()).toEqual(before);
  mustGit(project, "bisect", "reset");
  await comesTo(project, { hp: 2 });
});

test("git is seen from below the root, in a linked worktree, and in a submodule or the repository around it", () => {
  const inner = commit(new TestProject({ "game/a": "" }));
  const outer = commit(new TestProject());
  mustGit(outer, "-c", "protocol.file.allow=always", "submodule", "add", inner.dir, "sub");
  const elsewhere = new TestProject();
  mustGit(inner, "worktree", "add", elsewhere.path("tree"));
  for (const [folder, project, lock] of [
    [inner.path("game"), inner, ".git/index.lock"],
    [elsewhere.path("tree/game"), inner, ".git/worktrees/tree/index.lock"],
    [outer.path("sub/game"), outer, ".git/modules/sub/index.lock"],
    [outer.path("sub/game"), outer, ".git/index.lock"],
  ]) {
    project.write({ [lock]: "" });
    expect(gitActivity(gitFoldersOf([folder]))).toEqual({ kind: "locked", lock: project.path(lock) });
    project.remove(lock);
  }
});
