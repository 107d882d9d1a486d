// What flatc's code cannot take: packs over the Verifier's limits, wide tables, and names that break its C#.
import fc from "fast-check";
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, list, object, string } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";

const NODE = object({ next: { $ref: "#" }, cells: list(object({})), pad: string });
/** The pack's root table and the asset's entry come on top of these objects. */
const nested = (objects, last = {}) => (objects === 1 ? last : { next: nested(objects - 1, last) });
const withCells = (count) => `{"cells":[${"{},".repeat(count - 1)}{}]}`;
const statsOf = (project) => JSON.parse(project.bake("stats", "--json").stdout);

const VERIFY = `#include <fstream>
#include <iostream>
#include <sstream>
#include "schema_generated.h"
int main(int count, char** words) {
  for (int i = 1; i < count; ++i) {
    std::stringstream stream;
    stream << std::ifstream(words[i], std::ios::binary).rdbuf();
    const std::string bytes = stream.str();
    flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    std::cout << verifier.VerifyBuffer<content::TPack>(nullptr);
  }
}`;

testWith(["flatc", "headers", "c++"], "packs are cut at the Verifier's limits, in a release too", async () => {
  const files = { "a.json": withCells(999_995), "b.json": {}, "c.json": {}, "d.json": nested(62) };
  const project = oneType(NODE, { ...files, "e.json": nested(63), "f.json": nested(70), "g.json": {} });
  const targets = { ship: { release: true } };
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), targets }, "verify.cpp": VERIFY });
  await project.build();
  await project.build({ target: "ship" });
  project.must("flatc", "--cpp", "build/schema.fbs");
  project.must("c++", "-std=gnu++17", `-I${TOOLS.headers}`, "verify.cpp", "-o", "verify");
  for (const out of ["build", "build-ship"]) {
    const { packs } = JSON.parse(project.read(`${out}/manifest.json`));
    const verdicts = project.must("./verify", ...packs.map(({ file }) => `${out}/${file}`));
    // The first pack has exactly 1,000,000 tables, and the second is exactly 64 deep.
    expect(packs.map(({ first }, i) => `${first} ${verdicts[i]}`)).toEqual(["a 1", "c 1", "e 0", "g 1"]);
  }
});

test("stats lists the assets that no cut can help", async () => {
  const project = oneType(NODE, { "a.json": withCells(999_998), "b.json": nested(62), "c.json": nested(63) });
  await project.build();
  expect(project.manifest().packs.map(({ first }) => first)).toEqual(["a", "b", "c"]);
  expect(project.bake("stats").stdout).toMatch(
    /default Verifier\n +T:a +needs max_tables 1000001\n +T:c +needs max_depth 65\n\n/,
  );
});

test("stats lists an object that is too wide for signed offsets", async () => {
  const fields = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, value]));
  const project = oneType(object(fields(4097, integer)), { "a.json": fields(4096, 1), "b.json": fields(4097, 1) });
  await project.build();
  expect(statsOf(project).oversized).toEqual([{ asset: "T:b", fieldOffset: 32_772 }]);
});

test("cuts for the Verifier fall in the same places in an incremental build as in a clean one", async () => {
  // The padding makes some assets start a run of packs.
  const value = fc.constantFrom(
    undefined,
    {},
    nested(63),
    { pad: "x".repeat(2 ** 18) },
    nested(63, { pad: "x".repeat(2 ** 18) }),
  );
  const edits = fc.sample(
    fc.array(fc.tuple(fc.constantFrom(..."abcdefgh"), value), { minLength: 1, maxLength: 3 }),
    seeded(25),
  );
  const project = oneType(NODE);
  for (const edit of edits) {
    for (const [key, asset] of edit)
      asset ? project.write({ [`t/${key}.json`]: JSON.stringify(asset) }) : project.remove(`t/${key}.json`);
    const fresh = oneType(NODE).write(
      Object.fromEntries(Object.entries(project.snapshot("t")).map(([file, text]) => [`t/${file}`, text])),
    );
    await Promise.all([project.load(), fresh.load()]);
    expect(project.manifest()).toEqual(fresh.manifest());
  }
});

testWith(["flatc"], "no method of flatc's C# has two parameters of one name", async () => {
  const fields = { builder: integer, name: string, nameOffset: integer, flat_buffer_constants: string };
  const fine = {
    tags: list(string),
    tags_offset: integer,
    role: { enum: ["builder"] },
    hut: object({ builder: string }),
  };
  const project = oneType(object({ ...fields, ...fine }));
  await project.load();
  project.must("flatc", "--csharp", "build/schema.fbs");
  const parameters = /CreateT\((.*?)\) \{/s
    .exec(project.read("content/T.cs"))[1]
    .split(",")
    .map((each) => each.trim().split(" ")[1]);
  expect(parameters).toHaveLength(9);
  expect(new Set(parameters).size).toBe(9);
  expect(project.read("build/schema.fbs").match(/\w+_2\b/g)).toEqual([
    "builder_2",
    "nameOffset_2",
    "flat_buffer_constants_2",
  ]);
});

test.each(["builder", "maker"])("the name %s stays once it is in the lock", async (name) => {
  const project = oneType(object({ builder: integer }), { "a.ini": "builder = 1" });
  await project.load();
  const before = project.manifest();
  await project.write({ "bake.lock": project.read("bake.lock").replace("builder_2", name) }).load();
  expect(project.read("build/schema.fbs")).toContain(`  ${name}: int64`);
  expect(project.manifest()).toEqual(before);
});
