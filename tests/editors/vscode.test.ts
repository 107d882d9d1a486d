// The parts of the VS Code extension that need no editor: finding `bake`, starting the studio, and packing.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { commandFor, findScript } from "../../editors/vscode/src/bake.js";
import { Studios } from "../../editors/vscode/src/studios.js";
import { BAKE, oneType, PACKAGE, TestProject } from "../support/project.js";
import { unit } from "../support/schemas.js";

const SCRIPT = "node_modules/gamebake/bin/bake.js";

test("a project's bake is the nearest that is installed, or the one that the setting names", () => {
  const repository = new TestProject({ [SCRIPT]: "", [`own/${SCRIPT}`]: "", "games/a/bake.json": "", "b/tool.js": "" });
  symlinkSync(repository.path("own/node_modules"), repository.path("b/node_modules"));
  const find = (root, setting = "") => findScript(repository.path(root), setting);
  expect(find("games/a")).toBe(repository.path(SCRIPT));
  expect([find("own"), find("b")]).toEqual(Array(2).fill(repository.path(`own/${SCRIPT}`)));
  expect(find("own", "../b/tool.js")).toBe(repository.path("b/tool.js"));
  expect(() => find("own", "gone.js")).toThrow(`names ${repository.path("own/gone.js")}, which does not exist`);
  expect(() => findScript(new TestProject().dir, "")).toThrow("gamebake is not installed");
});

test("a bake that is old or broken is named, and the editor's Node serves if the PATH has none", async () => {
  const folder = new TestProject({ "old.js": 'console.log("Commands:\\n  ls  list")', "broken.js": 'require("./x")' });
  await expect(commandFor(folder.path("old.js"))).rejects.toThrow("old.js is too old");
  await expect(commandFor(folder.path("broken.js"))).rejects.toThrow("cannot be run: Error: Cannot find module './x'");
  expect(await commandFor(BAKE, { PATH: folder.dir })).toMatchObject({ command: process.execPath, args: [BAKE] });
});

test("one studio serves every request, and stops with the window", async () => {
  const bake = { command: process.execPath, args: [BAKE], env: process.env };
  const { dir } = oneType(unit, { "big/orc.ini": "hp = 1" });
  const studios = new Studios();
  onTestFinished(() => studios.close());
  const [home, page] = await Promise.all([undefined, "T:big/orc"].map((id) => studios.addressOf(bake, dir, id)));
  expect(page).toBe(`${home}#/asset/T:big%2Forc`);
  expect((await fetch(home)).status).toBe(200);
  await expect(studios.addressOf(bake, new TestProject().dir, undefined)).rejects.toThrow("there is no bake.json");
  await studios.close();
  await expect(fetch(home)).rejects.toThrow();
});

test("npm run extension packs all that the manifest names, and no source", () => {
  const folder = new TestProject();
  folder.must("npm", "run", "--prefix", PACKAGE, "extension", "--", "--out", folder.path("packed.vsix"));
  const files = unzipSync(readFileSync(folder.path("packed.vsix")));
  const read = (file) => strFromU8(files[join("extension", file)]);
  const { main, engines, contributes } = JSON.parse(read("package.json"));
  expect(JSON.parse(read(contributes.grammars[0].path)).scopeName).toBe("source.zephyr");
  expect(JSON.parse(read(contributes.languages[0].configuration))).toHaveProperty("brackets");
  for (const { command } of contributes.commands) expect(read(main)).toContain(`registerCommand("${command}"`);
  expect(read("dist/THIRD-PARTY-LICENSES.txt")).toContain("vscode-languageclient");
  expect(Object.keys(files).filter((file) => /\.ts$|node_modules/.test(file))).toEqual([]);
  // With newer types, tsc would pass calls that the oldest supported editor lacks.
  const { devDependencies } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  expect(engines.vscode.slice(1)).toBe(devDependencies["@types/vscode"].slice(1));
});
