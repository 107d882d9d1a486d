// Real games that have no schemas: `infer`, and the adapters in examples/. nothing-lost.test.ts runs `init` on them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadContent } from "../../src/runtime/loader/node.js";
import { BAKE, PACKAGE, TestProject } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";

const corpus = (path) => join(TOOLS.corpora, path);
const example = (name) => new TestProject().copy(join(PACKAGE, "examples", name), ".");
const must = (project, ...words) => project.must(process.execPath, BAKE, ...words);
const told = (project) => JSON.parse(project.bake("build", "--json").stdout).diagnostics;

testWith(["corpora"], "0 A.D.'s templates", async () => {
  const project = example("0ad").copy(corpus("0ad-0abc/templates"), "templates");
  const orphans = readFileSync(corpus("0ad-0abc/UNRESOLVED.txt"), "utf8").match(/^templates.*/gm);
  must(project, "infer");
  expect(
    told(project)
      .filter(({ code }) => code === "unknown-parent")
      .map(({ file }) => file),
  ).toEqual(orphans);
  expect(told(project.remove(...orphans)).map(({ file, line, message }) => `${file}:${line} ${message}`)).toEqual([
    "templates/units/athen/infantry_javelineer.xml:15 <Actor> is given twice",
  ]);
  const content = await loadContent(project.path("build"));
  expect(content.keys("Entity")).toHaveLength(1324);
  expect(content.get("Entity", "gaia/fauna_bear").UnitMotion).toMatchObject({ WalkSpeed: 6, Run: { Speed: 9 } });
  expect(content.get("Entity", "structures/cart/wall_tower").Auras).toEqual(["structures/wall_05"]);
});

testWith(["corpora"], "Flare's items", async () => {
  const project = example("flare").copy(corpus("flare"), "mods");
  must(project, "infer", "--force");
  expect(told(project).map(({ severity, message }) => `${severity}: ${message}`)).toEqual(
    Array(3).fill("warning: quality is given again below, so this is not used"),
  );
  const content = await loadContent(project.path("build"));
  expect(content.keys("Item")).toHaveLength(484);
  expect(content.get("Item", "96")).toMatchObject({
    name: "Leather Hood",
    item_type: "head",
    abs: [1, 2],
    requires_stat: [["defense", 6]],
  });
  expect(must(project, "explain", "Item:96", "/item_type")).toContain("items/base/armor/leather/head.txt:");
});
