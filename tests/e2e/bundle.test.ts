// The bundles in dist/: what they load, what their caches depend on, and that a game can bundle them again.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { watching } from "../support/live.js";
import { BAKE, oneType, PACKAGE, TestProject } from "../support/project.js";
import { integer, object } from "../support/schemas.js";

const GAME = `import { connect } from "gamebake/live";
import { loadContent } from "gamebake/runtime";
import { createWorld } from "gamebake/script";
loadContent("build").then(async (content) => {
  const link = await connect(content, { folder: "." });
  createWorld(content, { host: {} }).spawn("orc").send("OnHit");
  console.log(content.get("T", "orc").hp, link.isConnected);
  link.close();
});`;

const orc = () => oneType(object({ hp: integer }), { "orc.ini": "hp = 7" });

test.for(["esm", "cjs"])("esbuild's %s bundle for Node loads a build, runs a script and links", async (format) => {
  const project = orc();
  project.write({
    "bake.json": { ...JSON.parse(project.read("bake.json")), scripts: { sources: ["*.zephyr"] } },
    "orc.zephyr": 'Event OnHit()\nFunction OnHit() { Print("grr") }',
  });
  const outfile = project.path(format === "esm" ? "game.mjs" : "game.cjs");
  const stdin = { contents: GAME, resolveDir: PACKAGE };
  const { warnings } = await build({ stdin, bundle: true, platform: "node", format, outfile, tsconfigRaw: {} });
  await watching(project);
  const { stdout } = await promisify(execFile)(process.execPath, [outfile], { cwd: project.dir });
  expect([stdout, warnings]).toEqual(["grr\n7 true\n", []]);
  // webpack cannot follow a `require` that is made at run time.
  expect(readFileSync(outfile, "utf8")).not.toMatch(/createRequire|Dynamic require/);
});

/** Copies the command alone, with none of its dependencies, so that its bytecode cache is the test's own. */
function copyOfCommand() {
  const copy = new TestProject();
  for (const file of ["launch.cjs", "cli.cjs"]) copy.write({ [file]: readFileSync(join(PACKAGE, "dist", file)) });
  return copy;
}

test("a build needs no dependency, and replaces bytecode that V8 rejects", () => {
  const [project, command] = [orc(), copyOfCommand()];
  const bytecodeAfter = (...flags) => {
    project.remove(".bake").must(process.execPath, ...flags, command.path("launch.cjs"), "build");
    const [cache] = readdirSync(command.dir).filter((file) => file.endsWith(".cache"));
    return readFileSync(command.path(cache));
  };
  const underOtherFlags = bytecodeAfter("--no-opt");
  const replaced = bytecodeAfter();
  expect(replaced.equals(underOtherFlags)).toBe(false);
  expect(bytecodeAfter().equals(replaced)).toBe(true);
});

/** Runs builds with a copy of the command, and tells after each what its bytecode cache holds. */
function withOwnBytecode() {
  const command = copyOfCommand();
  const file = () => command.path(readdirSync(command.dir).find((name) => name.endsWith(".cache")));
  const buildFromNothing = (project) => {
    project.remove(".bake").must(process.execPath, command.path("launch.cjs"), "build");
    const { blocks } = JSON.parse(readFileSync(file(), "latin1").split("\n", 1)[0]);
    return {
      readers: String(Object.keys(blocks)).match(/(?<=formats\/)[\w/-]+/g),
      writtenAt: statSync(file()).mtimeMs,
    };
  };
  return { file, buildFromNothing };
}

test("a build loads only the readers that it needs, and stores bytecode only when it has run other code", () => {
  const { buildFromNothing } = withOwnBytecode();
  const [ini, xml] = [orc(), oneType(object({ hp: integer }), { "orc.xml": "<orc><hp>7</hp></orc>" })];
  const first = buildFromNothing(ini);
  expect(first.readers).toEqual(["ini/read"]);
  // The reader is loaded while the optimiser has changed V8's flags, under which its bytecode would be rejected.
  expect(buildFromNothing(ini)).toEqual(first);
  const both = buildFromNothing(xml);
  expect(both.readers).toEqual(["ini/read", "xml/read"]);
  expect([buildFromNothing(ini), buildFromNothing(xml)]).toEqual([both, both]);
});

test.for([
  ["is cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ["has other bytes", (bytes) => bytes.fill(7, bytes.length >> 1)],
  ["has no index", () => "null\n"],
  ["has an index of nonsense", () => '{"runs":[],"blocks":{"start":[-9,-9,""],"stages":3}}\n'],
])("bytecode that %s is replaced", ([, damage]) => {
  const [project, { file, buildFromNothing }] = [orc(), withOwnBytecode()];
  buildFromNothing(project);
  const damaged = Buffer.from(damage(readFileSync(file())));
  writeFileSync(file(), damaged);
  const replaced = buildFromNothing(project);
  expect(readFileSync(file()).equals(damaged)).toBe(false);
  expect(buildFromNothing(project)).toEqual(replaced);
});

test("the cache is not used after a library that reads sources is updated", () => {
  const [project, command] = [orc(), copyOfCommand()];
  const baked = () => JSON.parse(project.must(process.execPath, command.path("launch.cjs"), "build", "--json")).baked;
  expect([baked(), baked()]).toEqual([1, 0]);
  for (const name of ["fast-xml-parser", "fast-xml-validator", "iconv-lite"]) {
    command.write({ [`node_modules/${name}/package.json`]: { version: "99.0.0" } });
    expect(baked(), name).toBe(1);
  }
});

test("a build's process ends only when a slow reader has all of its diagnostics", () => {
  const files = Array.from({ length: 200 }, (_, i) => [`${"long ".repeat(40)}${i}.ini`, `hp = ${"many ".repeat(20)}`]);
  const project = oneType(object({ hp: integer }), Object.fromEntries(files));
  const script = '"$0" "$1" build 2>&1 | (head -c 1; sleep 0.2; cat)';
  const printed = project.must("sh", "-c", script, process.execPath, BAKE);
  // A pipe holds 64 KiB.
  expect(printed.length).toBeGreaterThan(2 ** 16);
  expect(printed).toMatch(/200 errors; nothing was written/);
});

test("a build's process waits for what a plugin has left to do", () => {
  const project = orc();
  project.write({
    "bake.json": { ...JSON.parse(project.read("bake.json")), checks: ["late.mjs"] },
    "late.mjs": `import { writeFile } from "node:fs/promises";
      export default () => void setTimeout(() => writeFile("late.txt", "done"), 50);`,
  });
  project.must(process.execPath, BAKE, "build");
  expect(project.read("late.txt")).toBe("done");
});
