// Plays examples/csharp beside a real `bake watch`.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { compileGame, start, testOnBoth } from "../support/csharp.js";
import { replaceIn } from "../support/game.js";
import { soon, startServer, toolFor } from "../support/live.js";
import { BAKE, PACKAGE, sample } from "../support/project.js";

const EXAMPLE = join(PACKAGE, "examples/csharp");
const SOURCES = readdirSync(EXAMPLE).flatMap((name) => (name.endsWith(".cs") ? [join(EXAMPLE, name)] : []));
const CRAB = "Entity/enemies/lurker:crab-1";

testOnBoth("the example sees an edited source, and keeps its entities' state", async (platform) => {
  const project = sample();
  const watcher = await startServer(project, [BAKE, "watch", "--port", "0"], /(baked) \d+ assets/);
  const child = start(platform, await compileGame(platform, [...SOURCES, project.path("build/Content.cs")]), [
    project.dir,
  ]);
  onTestFinished(() => void child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (printed += text));
  const sees = async (pattern) => {
    await soon(() => printed).toMatch(pattern);
    printed = "";
  };
  const type = (line, pattern) => child.stdin.write(`${line}\n`) && sees(pattern);
  await sees(/following bake watch/);
  await type("talk keeper", /The harbour lamp is out/);
  // The hero must outlive the test, however long that takes.
  const tool = await toolFor(project);
  await tool.apply([{ op: "set", id: CRAB, path: ["variables", "bite"], value: 0 }]);
  await type("hit crab-1\nlook", /crab-1 +Chase +Dock crab [1-9]\/10/);
  const { health } = (await tool.value(CRAB)).properties;

  replaceIn(
    project,
    "content/enemies/crab.ini",
    "health = 10\n\n[variables]\nspeed = 1.5",
    "health = 12\n\n[variables]\nspeed = 2.5",
  );
  await sees(/reloaded Enemy:crab\n/);
  await type("look", new RegExp(`crab-1 +Chase +Dock crab ${health}/12`));
  expect((await tool.value(CRAB)).variables).toMatchObject({ speed: 2.5, bite: 0 });

  await type("language de", /Die versunkene Laterne/);
  replaceIn(project, "content/locale/de.po", '"Gespeichert"', '"Gesichert"');
  await sees(/reloaded Settings:settings\n/);
  await type("save", /Gesichert/);
  await type(
    "touch market-gate\nload\nlook",
    new RegExp(`Geladen\nDer Anleger. 1 Feind\n[^]*crab-1 +Chase .* ${health}/12`),
  );

  const { stdout } = await promisify(execFile)(process.execPath, [BAKE, "live", "quests"], { cwd: project.dir });
  expect(JSON.parse(stdout)).toMatchObject({ Arrival: { status: "finished" }, ClearThePier: { state: "Hunt" } });
  expect(await tool.apply([{ op: "call", id: "Progress:player", path: ["give"], value: { item: "icicle" } }])).toEqual({
    ok: true,
  });
  expect(await tool.apply([{ op: "set", id: "Progress:player", path: ["bag", "boathook"], value: 4 }])).toEqual({
    ok: true,
  });
  expect((await tool.value("Progress:player")).bag).toMatchObject({ icicle: 1, boathook: 4 });
  expect(watcher.printed).not.toMatch(/warning|error/);
  await type("quit", /^/);
  await soon(() => child.exitCode).toBe(0);
});
