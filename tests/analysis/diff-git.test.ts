// `bake diff` in the ways that real repositories are set up: LFS, filters, hooks, links and submodules.
import fs from "node:fs";
import { expect } from "vitest";
import { commit, diffData, diffLines, mustGit } from "../support/git.js";
import { BAKE, oneType, TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const schema = object({ hp: integer, note: string, icon: { ...string, "x-file": "art" } });
const HP_CHANGED = "T:imp hp 1 -> 2, from t/imp.ini:1";
const NO_CHANGE = { assets: [], files: [], isComplete: true };

function touch(project, ...files) {
  for (const file of files) fs.lutimesSync(project.path(file), 1e9, 1e9);
  return project;
}

function link(project, path, target) {
  fs.rmSync(project.path(path), { force: true });
  fs.symlinkSync(target, project.path(path));
  return project;
}

function diffWith(project, env, cwd, ...words) {
  const options = { cwd: project.path(cwd), env: { ...process.env, FORCE_COLOR: "0", ...env } };
  return project.run(process.execPath, [BAKE, "diff", ...words], options);
}

/** A project in the folder game/, with a second source beside that. */
const inSubfolder = () =>
  new TestProject({
    "game/bake.json": { types: { T: { schema: "t.schema.json", sources: ["t/*.ini", "../shared/*.ini"] } } },
    "game/t.schema.json": schema,
    "game/t/imp.ini": "hp = 1",
    "shared/orc.ini": "hp = 7",
  });

/** Two commits, between which a source and its art change. Both are in LFS. */
function inLfs() {
  const project = oneType(schema, { "imp.ini": "hp = 1\nicon = i.png" }).write({ "art/i.png": "one" });
  mustGit(project, "init", "-qb", "main");
  mustGit(project, "lfs", "install", "--local");
  mustGit(project, "lfs", "track", "*.png", "*.ini");
  commit(project).write({ "t/imp.ini": "hp = 2\nicon = i.png", "art/i.png": "two" });
  return commit(project);
}

/** Takes a file's object out of the local store, and returns its pointer. A fetch would bring it back from `origin`. */
function unfetch(project, name) {
  const origin = new TestProject();
  mustGit(origin, "init", "-q", "--bare");
  fs.cpSync(project.path(".git/lfs"), origin.path("lfs"), { recursive: true });
  mustGit(project, "config", "remote.origin.url", `file://${origin.dir}`);
  const pointer = mustGit(project, "cat-file", "blob", name);
  const [, oid] = /sha256:(\w+)/.exec(pointer);
  fs.rmSync(project.path(`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`));
  return pointer;
}

testWith(["git", "git-lfs"], "files in LFS are compared by their content", () => {
  const project = touch(inLfs(), "t/imp.ini", "art/i.png");
  expect(diffData(project, "HEAD")).toEqual(NO_CHANGE);
  expect(diffLines(project, "HEAD~")).toEqual([HP_CHANGED, "art/i.png changed"]);
  project.write({ "t/imp.ini": "hp = 3\nicon = i.png", "art/i.png": "one" });
  expect(diffLines(project, "HEAD~", "HEAD")).toEqual([HP_CHANGED, "art/i.png changed"]);
  expect(diffLines(project, "HEAD~")).toEqual(["T:imp hp 1 -> 3, from t/imp.ini:1"]);
});

testWith(["git", "git-lfs"], "art that LFS has not fetched is compared by its pointer, and stays unfetched", () => {
  const project = inLfs();
  unfetch(project, "HEAD~:art/i.png");
  const pointer = unfetch(project, "HEAD:art/i.png");
  touch(project, "t/imp.ini", "art/i.png");
  const before = project.snapshot(".");
  expect(diffLines(project, "HEAD")).toEqual([]);
  expect(diffLines(project, "HEAD~")).toEqual([HP_CHANGED, "art/i.png changed"]);
  expect(project.snapshot(".")).toEqual(before);
  // A clone that skips LFS has the pointer in its working tree.
  project.write({ "art/i.png": pointer });
  expect(diffLines(project, "HEAD")).toEqual([]);
  expect(diffLines(project, "HEAD~", "HEAD")).toEqual([HP_CHANGED, "art/i.png changed"]);
});

testWith(["git", "git-lfs"], "a source that LFS has not fetched makes the answer incomplete, and not wrong", () => {
  const project = inLfs();
  const types = { T: { schema: "t.schema.json", sources: [{ files: "t/*.ini", records: "*" }] } };
  commit(project.write({ "bake.json": { types }, "t/imp.ini": "[imp]\nhp = 1" }));
  unfetch(project, "HEAD:t/imp.ini");
  expect(diffData(touch(project, "t/imp.ini"), "HEAD")).toEqual(NO_CHANGE);
  const { stdout, stderr } = project.write({ "t/imp.ini": "[imp]\nhp = 22" }).bake("diff", "HEAD", "--json");
  expect(JSON.parse(stdout)).toEqual({ ...NO_CHANGE, isComplete: false });
  expect(stderr).toMatch(/t\/imp.ini.*git lfs fetch/);
});

const FILTERS = {
  "core.autocrlf": { config: { "core.autocrlf": "true" }, attributes: "", end: "\r\n" },
  "an eol attribute": { config: {}, attributes: "* text eol=crlf", end: "\r\n" },
  "a filter": {
    config: { "filter.pad.clean": "sed 's/ *$//'", "filter.pad.smudge": "sed 's/$/  /'" },
    attributes: "*.txt filter=pad\n*.mjs filter=pad\n*.svg filter=pad",
    end: "  \n",
  },
};

for (const [name, { config, attributes, end }] of Object.entries(FILTERS)) {
  testWith(["git"], `under ${name}, touching a source, a plugin or a linked file is no change`, () => {
    // The importer keeps the line's end in a value, so it would tell a blob from a checkout.
    const importer = [
      "export default ({ file, read }) => ({ children: [",
      '{ name: "hp", text: read(file)[0] }, { name: "note", value: read(file).slice(1) }, { name: "icon", text: "i.svg" }',
      "] });",
    ].join("");
    const files = {
      "t/imp.txt": `1${end}`,
      "t/orc.txt": `7${end}`,
      "read.mjs": importer + end,
      "art/i.svg": `a${end}`,
    };
    const project = oneType(schema).write({ ...files, ".gitattributes": attributes });
    project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), importers: { ".txt": "read.mjs" } } });
    mustGit(project, "init", "-qb", "main");
    for (const setting of Object.entries(config)) mustGit(project, "config", ...setting);
    touch(commit(project), ...Object.keys(files));
    const before = project.snapshot(".");
    expect(diffData(project, "HEAD")).toEqual(NO_CHANGE);
    expect(project.snapshot(".")).toEqual(before);
    // An editor that saves in the repository's own form changes nothing either.
    expect(diffData(project.write({ "art/i.svg": "a\n", "read.mjs": `${importer}\n` }), "HEAD")).toEqual(NO_CHANGE);
    project.write({ "t/imp.txt": `2${end}`, "t/orc.txt": `8${end}`, "art/i.svg": `b${end}` });
    expect(diffLines(project, "HEAD")).toEqual([
      "T:imp hp 1 -> 2, from t/imp.txt:1",
      "T:orc hp 7 -> 8, from t/orc.txt:1",
      "art/i.svg changed",
    ]);
  });
}

testWith(["git"], "a change in a file that a plugin imports makes the answer incomplete", () => {
  const project = oneType(schema, { "imp.ini": "hp = 1" }, { transform: "main.mjs" });
  project.write({ "main.mjs": 'export { default } from "./part.mjs";', "part.mjs": "export default (node) => node;" });
  const { stdout, stderr } = commit(project)
    .write({ "part.mjs": "export default (n) => n;" })
    .bake("diff", "HEAD", "--json");
  expect([JSON.parse(stdout).isComplete, stderr]).toEqual([false, expect.stringContaining("part.mjs differs")]);
});

testWith(["git"], "a change shows though git was told not to look at the file", () => {
  for (const flag of ["--assume-unchanged", "--skip-worktree"]) {
    const project = commit(oneType(schema, { "imp.ini": "hp = 1" }));
    mustGit(project, "update-index", flag, "t/imp.ini");
    expect(diffLines(project.write({ "t/imp.ini": "hp = 2" }), "HEAD")).toEqual([HP_CHANGED]);
  }
});

testWith(["git"], "diff is right in a real hook, of the main working tree and of another", () => {
  const project = commit(inSubfolder());
  const other = new TestProject();
  mustGit(project, "worktree", "add", "-qb", "other", other.dir);
  const bake = `FORCE_COLOR=0 "${process.execPath}" "${BAKE}" diff HEAD`;
  const hook = `#!/bin/sh\n${bake} -C game && cd game && ${bake}\n`;
  fs.writeFileSync(project.write({ ".git/hooks/keep": "" }).path(".git/hooks/pre-commit"), hook, { mode: 0o755 });
  for (const tree of [other, project]) {
    const words = ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-qam", "A change"];
    const { status, stderr } = tree.write({ "game/t/imp.ini": "hp = 2" }).run("git", words);
    expect([status, stderr]).toEqual([0, `${HP_CHANGED}\n${HP_CHANGED}\n`]);
  }
});

testWith(
  ["git"],
  "git's variables may be relative or absolute, and may name a repository that is kept elsewhere",
  () => {
    const project = commit(inSubfolder()).write({ "game/t/imp.ini": "hp = 2" });
    const relative = { GIT_DIR: ".git", GIT_WORK_TREE: ".", GIT_INDEX_FILE: ".git/index", GIT_PREFIX: "game/" };
    const absolute = { GIT_DIR: project.path(".git"), GIT_WORK_TREE: project.dir };
    const foreign = commit(new TestProject());
    for (const env of [relative, absolute, { GIT_DIR: foreign.path(".git"), GIT_WORK_TREE: foreign.dir }]) {
      expect(diffWith(project, env, ".", "HEAD", "-C", "game").stdout).toBe(`${HP_CHANGED}\n`);
      expect(diffWith(project, env, "game", "HEAD").stdout).toBe(`${HP_CHANGED}\n`);
    }
    fs.renameSync(project.path(".git"), foreign.path("kept.git"));
    const GIT_DIR = foreign.path("kept.git");
    for (const env of [{ GIT_DIR }, { GIT_DIR, GIT_WORK_TREE: "." }, { GIT_DIR, GIT_WORK_TREE: project.dir }])
      expect(diffWith(project, env, ".", "HEAD", "-C", "game").stdout).toBe(`${HP_CHANGED}\n`);
  },
);

testWith(["git"], "-C may go through a link, from outside the repository or inside it", () => {
  const project = commit(inSubfolder()).write({ "game/t/imp.ini": "hp = 2", "shared/orc.ini": "hp = 8" });
  const lines = [HP_CHANGED, "T:orc hp 7 -> 8, from ../shared/orc.ini:1"];
  expect(diffLines(link(new TestProject(), "to", project.path("game")), "HEAD", "-C", "to")).toEqual(lines);
  expect(diffLines(link(project, "shared/to", "../game"), "HEAD", "-C", "shared/to")).toEqual(lines);
});

testWith(["git"], "git's own reason for refusing a repository is passed on", () => {
  const project = oneType(schema, { "imp.ini": "hp = 1" });
  const refusal = (env, reason) =>
    expect(diffWith(project, { LC_ALL: "C", ...env }, ".", "HEAD")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(reason),
    });
  refusal({}, /bake.json is not in a git repository/);
  commit(project);
  const noSafeFolders = { GIT_CONFIG_GLOBAL: project.path("none"), GIT_CONFIG_NOSYSTEM: "1" };
  refusal({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", ...noSafeFolders }, /dubious ownership[\s\S]*safe\.directory/);
  project.write({ ".git/config": "[broken" });
  refusal({}, /bad config line/);
});

testWith(["git"], "a change behind a link that stays the same is shown", () => {
  const project = oneType(schema, { "elf.ini": "" }).write({ "lib/imp.ini": "hp = 1", "more/orc.ini": "hp = 7" });
  commit(link(link(project, "t/imp.ini", "../lib/imp.ini"), "t/more", "../more"));
  expect(diffData(touch(project, "t/imp.ini", "t/more"), "HEAD")).toEqual(NO_CHANGE);
  project.remove("more/orc.ini").write({ "lib/imp.ini": "hp = 2", "more/bat.ini": "hp = 3" });
  expect(diffLines(project, "HEAD")).toEqual([
    HP_CHANGED,
    "T:more/bat added, in t/more/bat.ini:1",
    "T:more/orc removed, in t/more/orc.ini",
  ]);
});

function expectIncomplete(project, what, ...revisions) {
  const { stdout, stderr } = project.bake("diff", ...revisions, "--json");
  expect([JSON.parse(stdout).isComplete, stderr]).toEqual([false, expect.stringContaining(`the ${what} differs`)]);
}

testWith(["git"], "a changed link makes the answer incomplete only if content is read through it", () => {
  const project = oneType(schema, { "elf.ini": "" }).write({ "a/imp.ini": "hp = 1", "b/imp.ini": "hp = 2" });
  commit(link(link(link(project, "t/imp.ini", "../a/imp.ini"), "t/more", "../a"), "unused", "a"));
  expect(diffData(link(project, "unused", "b"), "HEAD")).toEqual(NO_CHANGE);
  for (const [path, target] of [
    ["t/imp.ini", "../b/imp.ini"],
    ["t/more", "../b"],
  ]) {
    expectIncomplete(link(project, path, target), `symbolic link ${path}`, "HEAD");
    fs.unlinkSync(project.path(path));
    expectIncomplete(project, `symbolic link ${path}`, "HEAD");
  }
  expectIncomplete(link(project, "t/new", "../a"), "symbolic link t/new", "HEAD");
});

testWith(["git"], "a changed submodule makes the answer incomplete only if the project reads it", () => {
  const library = commit(new TestProject({ "imp.ini": "hp = 1" }));
  const project = commit(oneType(schema, { "elf.ini": "" }));
  for (const path of ["t/lib", "engine"])
    mustGit(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, path);
  mustGit(project, "config", "submodule.t/lib.ignore", "all");
  commit(project).write({ "engine/imp.ini": "hp = 2" });
  const before = touch(project, "t/lib/imp.ini").snapshot(".");
  expect(diffData(project, "HEAD")).toEqual(NO_CHANGE);
  expect(project.snapshot(".")).toEqual(before);
  expectIncomplete(project, "submodule t/lib", "HEAD~");
  expectIncomplete(project.write({ "t/lib/new.ini": "" }), "submodule t/lib", "HEAD");
  expectIncomplete(project.remove("t/lib/new.ini").write({ "t/lib/imp.ini": "hp = 2" }), "submodule t/lib", "HEAD");
  mustGit(project, "-C", "t/lib", "commit", "-qam", "A change");
  expectIncomplete(commit(project), "submodule t/lib", "HEAD~", "HEAD");
  expectIncomplete(project.remove("t/lib"), "submodule t/lib", "HEAD");
});
