// The commands that work with git: diff and mend-lock.
import { expect } from "vitest";
import { commit, git } from "../support/git.js";
import { oneType, TestProject } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const fields = { hp: integer, tags: list(string), icon: { ...string, "x-file": "art" } };
const START = {
  "brute.ini": "$abstract = yes\nhp = 30",
  "ogre.ini": "$extends = brute\ntags = a, b, c",
  "imp.ini": "hp = 1\nicon = i.png",
};
const started = () => commit(oneType(object(fields), START).write({ "art/i.png": "1" }));

testWith(["git"], "diff tells each change in effect, with its source, and touches nothing", () => {
  const project = started();
  project.bake("build");
  project.write({
    "t/brute.ini": "$abstract = yes\n\nhp = 45",
    "t/ogre.ini": "$extends = brute\ntags = new, a, c",
    "t/elf.json": {},
    "art/i.png": "2",
  });
  const before = project.snapshot(".");
  const lines = [
    "T:elf added, in t/elf.json:1",
    "T:ogre hp 30 -> 45, from t/brute.ini:3",
    'T:ogre tags[0] (none) -> "new", from t/ogre.ini:2',
    'T:ogre tags[1] "b" -> (none)',
    "art/i.png changed",
  ];
  expect(project.bake("diff", "HEAD").stdout).toBe(`${lines.join("\n")}\n`);
  expect(project.snapshot(".")).toEqual(before);
  commit(project).remove("t", "t.schema.json");
  expect(project.bake("diff", "HEAD~", "HEAD").stdout).toBe(`${lines.join("\n")}\n`);
  const { assets } = JSON.parse(project.bake("diff", "HEAD", "HEAD~", "--json").stdout);
  expect(assets).toMatchObject([
    { asset: "T:elf", kind: "removed" },
    { fields: [{ pointer: "/hp", before: 45, after: 30, origin: "inherited", line: 2 }, {}, {}] },
  ]);
  expect(project.bake("diff", "HEAD~", "HEAD", "--format", "markdown").stdout).toContain(
    '| T:ogre | tags\\[1\\] | "b" | (none) |  |\n',
  );
});

testWith(["git"], "reformatting, another format and a declared rename are no change, and a new default is", () => {
  const project = started().remove("t/imp.ini");
  project.write({
    "t/imp.xml": '<u icon="i.png"><health>1</health></u>',
    "t/ogre.ini": "; c\r\ntags=a,b,c\r\n$extends=brute",
  });
  const schema = (more) => ({
    "t.schema.json": object({ ...fields, hp: undefined, health: { ...integer, "x-was": ["hp"] }, ...more }),
  });
  expect(project.write(schema()).bake("diff", "HEAD")).toMatchObject({
    status: 0,
    stdout: "",
    stderr: "no asset has changed\n",
  });
  expect(project.write(schema({ mana: { default: 2 } })).bake("diff", "HEAD").stdout).toMatch(
    /^T:imp mana \(none\) -> 2, from the default at t.schema.json:\d+\nT:ogre mana/,
  );
});

testWith(["git"], "diff works below the repository's root, on scripts, and from before the project began", () => {
  const project = commit(new TestProject({ "readme.txt": "" }));
  commit(
    project.write({
      "game/bake.json": { scripts: { sources: ["../shared/*.zephyr"] } },
      "shared/a.zephyr": "Number n State S { OnEnter() { } OnExit() { } }",
    }),
  );
  project.write({ "shared/a.zephyr": "// c\nNumber n;\nState S { OnEnter() { n = 1 } }" });
  expect(project.bake("diff", "HEAD", "-C", "game").stdout).toBe(
    "Script:a S.OnEnter changed, in ../shared/a.zephyr\nScript:a S.OnExit removed, in ../shared/a.zephyr\n",
  );
  expect(project.bake("diff", "HEAD~", "-C", "game").stdout).toBe("Script:a added, in ../shared/a.zephyr:1\n");
  for (const revision of ["mian", "--output=x"])
    expect(project.bake("diff", "-C", "game", "--", revision)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`git has no revision "${revision}"`),
    });
});

/** Two branches, which each add a field at the given end of the schema and build. */
function merged(first, second) {
  const schema = (before, after) => ({
    "t.schema.json": object({ ...before, a: object({ x: integer }), m: integer, z: object({ y: integer }), ...after }),
  });
  const project = oneType({}, { "a.json": {} }).write(schema());
  const branch = (change) => {
    project.write(change(schema)).bake("build");
    commit(project);
  };
  branch((make) => make());
  git(project, "checkout", "-qb", "other");
  branch(second);
  git(project, "checkout", "-q", "main");
  branch(first);
  return { project, status: git(project, "merge", "other").status };
}

const slotsIn = (project) =>
  JSON.parse(project.read("bake.lock"))
    .tables.T.slots.map(({ field, role }) => field ?? role)
    .slice(3);

testWith(["git"], "fields that are added to different tables merge by themselves", () => {
  const { project, status } = merged(
    (make) => make({}, { z: object({ y: integer, more: integer }) }),
    (make) => make({}, { a: object({ x: integer, extra: integer }) }),
  );
  expect([status, project.bake("build", "--frozen").status]).toEqual([0, 0]);
});

testWith(["git"], "two fields in one slot are refused, and mended by one command", () => {
  const { project } = merged(
    (make) => make({ ours: integer }),
    (make) => make({}, { theirs: string }),
  );
  const conflicted = project.read("bake.lock");
  const bothKept = conflicted.replace(/^[<=>]{7}.*\n/gm, "");
  const cases = [
    [conflicted, [], ["retired", "ours", "theirs"]],
    [bothKept, [], ["retired", "ours", "theirs"]],
    [bothKept.replace(/"ours" \}\n/, '"ours" },\n'), ["--keep", "ours"], ["ours", "theirs"]],
    [conflicted.replaceAll("\n", "\r\n"), ["--keep", "theirs"], ["theirs", "ours"]],
  ];
  for (const [lock, flags, slots] of cases) {
    expect(project.write({ "bake.lock": lock }).bake("build")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("bake mend-lock"),
    });
    expect([
      project.bake("mend-lock", ...flags).status,
      slotsIn(project),
      project.bake("build", "--frozen").status,
    ]).toEqual([0, slots, 0]);
  }
});

testWith(["git"], "a rename in one variant, which only the lock remembers, is no change in either direction", () => {
  const variant = (kind, more) => object({ kind: { const: kind }, ...more }, { required: ["kind"] });
  const schema = (own) => object({ e: list({ oneOf: [variant("a", own), variant("b", { n: integer })] }) });
  const project = oneType(schema({ n: integer }), {
    "a.json": {
      e: [
        { kind: "a", n: 1 },
        { kind: "b", n: 2 },
      ],
    },
  });
  project.bake("build");
  commit(project).write({ "t.schema.json": schema({ dps: { ...integer, "x-was": ["n"] } }) });
  for (const command of ["migrate", "build"]) project.bake(command);
  commit(project.write({ "t.schema.json": schema({ dps: integer }) }));
  for (const revisions of [
    ["HEAD~", "HEAD"],
    ["HEAD", "HEAD~"],
  ])
    expect(project.bake("diff", ...revisions).stderr).toBe("no asset has changed\n");
});

testWith(["git"], "what cannot be read is not shown as a change", () => {
  for (const damage of [{ "t/imp.ini": "hp = zz\nicon = i.png" }, { "t.schema.json": "<<<<<<< ours" }]) {
    const { stdout } = started().write(damage).bake("diff", "HEAD", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ assets: [], isComplete: false });
  }
});
