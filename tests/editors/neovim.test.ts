// Runs the manual's own lines for Neovim in a headless one, on a project that has the package installed.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { oneType, PACKAGE, TestProject } from "../support/project.js";
import { unit } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";

testWith(["nvim"], "Neovim shows a diagnostic, completes, jumps, and renames an asset with its file", async () => {
  const project = oneType(unit, {
    "orc.ini": "hp = 5\n",
    "chief.ini": "$extends = orc\nsize = small\n",
    "grunt.json": { $extends: "orc" },
  }).write({ "node_modules/.keep": "" });
  symlinkSync(PACKAGE, project.path("node_modules/gamebake"));
  const [, lines] = /^```lua\n(.*?)^```$/ms.exec(readFileSync(join(PACKAGE, "docs/language-server.md"), "utf8"));
  const home = new TestProject({ "init.lua": lines });
  const folders = ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, home.dir]);
  const env = { ...process.env, ...Object.fromEntries(folders), STEPS: join(import.meta.dirname, "neovim.lua") };
  const words = ["--headless", "-n", "-u", home.path("init.lua"), "-c", "lua dofile(vim.env.STEPS)", "t/chief.ini"];
  const { stdout, stderr } = project.run(TOOLS.nvim, words, { env, timeout: 115_000 });

  expect(JSON.parse(stdout || "null"), stderr).toEqual({
    diagnostic: [1, 7, "not-allowed"],
    completed: "size = large",
    jump: "t/orc.ini",
    renamed: "$extends = troll",
  });
  expect(await project.baked()).toEqual({ troll: { hp: 5 }, chief: { hp: 5, size: "large" }, grunt: { hp: 5 } });
});
