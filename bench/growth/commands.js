// The cases of bench/growth.js that run a command on content that is right.
import assert from "node:assert/strict";
import { integer, lines, many, object, oneFile, oneType, SCRIPTS, string, times, UNIT } from "./projects.js";

/** Every unit but the first extends the first and names it, so that one asset has all the uses. */
const unitAt = (i) => (i === 0 ? { name: "first", hp: 1 } : { $extends: "unit_0", hp: i, rival: "unit_0" });
const units = (n) => oneFile(UNIT, n, unitAt);
const fileEach = (n) =>
  oneType(
    UNIT,
    many(n, (i) => [`t/unit_${i}.ini`, `name = Unit ${i}\nhp = ${i}\nrival = unit_0\n`]),
  );
const scripts = (n) => ({
  "bake.json": SCRIPTS,
  ...many(n, (i) => [`s/s${i}.zephyr`, `Number v${i} = ${i}\nState A { OnEnter() { Print("is " + v${i}) } }`]),
});
const DROP = object({ item: { ...string, "x-ref": "T" }, count: integer });
const dropList = (n, count) => times(n, () => ({ item: "gold", count }));
/** One record has a list of `n` items, which all name the other. */
const drops = (n) =>
  oneType(object({ drops: { type: "array", items: DROP } }), {
    "t/gold.json": {},
    "t/chest.json": { drops: dropList(n, 1) },
  });
const built = (project) => project.bake("build");
const holds = (file, text, count) => (project) => assert.equal(project.read(file).split(text).length - 1, count);

/** Returns a case on `units`, unless `at` gives other files. */
const onUnits = (at, size = 1000) => ({ size, at: (n) => ({ files: units(n), ...at(n) }) });

function lockWithConflict(project) {
  const lockWith = (name) => {
    const schema = JSON.parse(project.read("t.json"));
    project.write({ "t.json": { ...schema, properties: { ...schema.properties, [name]: integer } } });
    built(project);
    return project.read("bake.lock");
  };
  const [ours, theirs] = [lockWith("ours"), lockWith("theirs")];
  project.write({ "bake.lock": `<<<<<<< ours\n${ours}=======\n${theirs}>>>>>>> theirs\n` });
}

export const COMMANDS = {
  build: onUnits((n) => ({ command: ["build"], shows: `baked ${n} assets` })),
  "build, a file each": onUnits((n) => ({ files: fileEach(n), command: ["build"], shows: `baked ${n} assets` })),
  "build after a change": onUnits((n) => ({
    before(project) {
      built(project);
      project.write({ "t/all.json": project.read("t/all.json").replace("first", "leader") });
    },
    command: ["build"],
    shows: `baked ${n} assets`,
  })),
  check: onUnits((n) => ({ command: ["check"], shows: `checked ${n} assets` })),
  "check, a chain of parents": onUnits((n) => ({
    files: oneFile(UNIT, n, (i) => (i === n - 1 ? { hp: 1 } : { $extends: `unit_${i + 1}` })),
    command: ["check"],
    shows: `checked ${n} assets`,
  })),
  infer: onUnits(() => ({
    before: (project) => project.remove("t.json"),
    command: ["infer"],
    shows: "t.json",
    after: holds("t.json", '"x-ref"', 1),
  })),
  init: {
    size: 500,
    at: (n) => ({
      files: many(n, (i) => [`units/unit_${i}.ini`, `hp = ${i}\nrival = unit_${n - 1 - i}\n`]),
      command: ["init"],
      shows: "bake.json",
      after: holds("bake.json", "units/", 1),
    }),
  },
  ls: onUnits((n) => ({ command: ["ls", "T", "--where", "hp>0", "--show", "name"], shows: `unit_${n - 1}` })),
  dump: onUnits((n) => ({ before: built, command: ["dump"], shows: `"hp": ${n - 1}` })),
  stats: onUnits((n) => ({ before: built, command: ["stats"], shows: ` ${n} ` })),
  refs: onUnits((n) => ({ command: ["refs", "T:unit_0"], shows: `T:unit_${n - 1}` })),
  "refs --unused": onUnits((n) => ({ command: ["refs", "--unused"], shows: `unit_${n - 1}` })),
  explain: onUnits((n) => ({ command: ["explain", `T:unit_${n - 1}`], shows: '"first"' })),
  graph: onUnits((n) => ({ command: ["graph", "T"], shows: `unit_${n - 1}` })),
  diff: onUnits((n) => ({
    before(project) {
      project.git("init");
      project.git("add", ".");
      project.git("commit", "-m", "Add units");
      project.write({ "t/all.json": project.read("t/all.json").replaceAll('"hp": ', '"hp": 9') });
    },
    command: ["diff", "HEAD"],
    shows: `9${n - 1}`,
  })),
  set: onUnits(() => ({
    command: ["set", "T:unit_0", "/name", '"leader"'],
    shows: "t/all.json",
    after: holds("t/all.json", "leader", 1),
  })),
  "set, many values of one record": {
    size: 300,
    at: (n) => ({
      files: drops(n),
      command: ["set", "T:chest", "/drops", JSON.stringify(dropList(n, 2))],
      shows: "t/chest.json",
      after: holds("t/chest.json", '"count":2', n),
    }),
  },
  unset: onUnits(() => ({
    command: ["unset", "T:unit_0", "/name"],
    shows: "t/all.json",
    after: holds("t/all.json", "first", 0),
  })),
  new: onUnits(() => ({
    command: ["new", "T:fresh", '{"hp":1}'],
    shows: "t/all.json",
    after: holds("t/all.json", "fresh", 1),
  })),
  rm: onUnits(() => ({ command: ["rm", "T:unit_1"], shows: "t/all.json", after: holds("t/all.json", '"unit_1"', 0) })),
  "rm, refused": onUnits((n) => ({ command: ["rm", "T:unit_0"], status: 1, shows: `and ${n - 9} more` })),
  "rename, uses in one file": onUnits(
    (n) => ({
      command: ["rename", "T:unit_0", "leader"],
      shows: "t/all.json",
      after: holds("t/all.json", "leader", 2 * n - 1),
    }),
    200,
  ),
  "rename, a file each": {
    size: 200,
    at: (n) => ({
      files: fileEach(n),
      command: ["rename", "T:unit_0", "leader"],
      shows: "t/leader.ini",
      after: holds(`t/unit_${n - 1}.ini`, "leader", 1),
    }),
  },
  "rename, uses in one record": {
    size: 1000,
    at: (n) => ({
      files: drops(n),
      command: ["rename", "T:gold", "coin"],
      shows: "t/chest.json",
      after: holds("t/chest.json", "coin", n),
    }),
  },
  "migrate, former names": {
    size: 200,
    at: (n) => ({
      files: oneFile(object({ health: { ...integer, "x-was": ["hp"] } }), n, (i) => ({ hp: i })),
      command: ["migrate"],
      shows: "t/all.json",
      after: holds("t/all.json", "health", n),
    }),
  },
  "migrate --with": {
    size: 100,
    at: (n) => ({
      files: {
        ...oneFile(UNIT, n, () => ({ hp: 1, name: "x".repeat(200) })),
        "m.mjs": "export default ({ value }) => { value.hp += 1; };",
      },
      command: ["migrate", "--with", "m.mjs"],
      shows: "t/all.json",
      after: holds("t/all.json", '"hp": 2', n),
    }),
  },
  "migrate --with, many values of one record": {
    size: 300,
    at: (n) => ({
      files: { ...drops(n), "m.mjs": "export default ({ value }) => value.drops?.forEach((drop) => drop.count++);" },
      command: ["migrate", "--with", "m.mjs"],
      shows: "t/chest.json",
      after: holds("t/chest.json", '"count":2', n),
    }),
  },
  types: {
    size: 700,
    at: (n) => ({
      files: oneType(object(many(n, (i) => [`field${i}`, integer])), { "t/a.json": {} }),
      command: ["types"],
      shows: `field${n - 1}`,
    }),
  },
  "mend-lock": {
    size: 300,
    at: (n) => ({
      files: oneType(object(many(n, (i) => [`field${i}`, integer])), { "t/a.json": {} }),
      before: lockWithConflict,
      command: ["mend-lock", "--keep", "ours"],
      shows: "1 asset",
      after: holds("bake.lock", "<<<<<<<", 0),
    }),
  },
  run: { size: 300, at: (n) => ({ files: scripts(n), command: ["run", `s${n - 1}`], shows: `is ${n - 1}` }) },
  disasm: { size: 300, at: (n) => ({ files: scripts(n), command: ["disasm"], shows: `v${n - 1}` }) },
  docs: {
    size: 1000,
    at: (n) => ({
      files: { "bake.json": SCRIPTS, "s/host.zephyr": lines(n, (i) => `Native Function Do${i}()`) },
      command: ["docs"],
      shows: `Do${n - 1}`,
    }),
  },
  clean: onUnits(() => ({
    before: built,
    command: ["clean"],
    shows: "removed",
    after: (project) => assert.throws(() => project.read("build/manifest.json")),
  })),
};
