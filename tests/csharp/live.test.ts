// A C# game follows a watcher: swaps, deltas, refusals, languages, and watchers that misbehave or go away.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { testOnBoth } from "../support/csharp.js";
import { linkedInCSharp } from "../support/csharp-live.js";
import { replaceIn } from "../support/game.js";
import { soon, watching } from "../support/live.js";
import { oneType } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";
import { GERMAN, poText, translatedGame } from "../support/translated.js";

const FIELDS = { hp: integer, notes: list(string), icon: { ...string, "x-file": "." } };
const changed = (...ids) => ({ added: [], changed: ids, removed: [] });
const configure = (project, more) =>
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), ...more } });

async function fakeWatcher(serveFile) {
  const http = createServer(serveFile);
  const sockets = new WebSocketServer({ server: http });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  return { address: `ws://127.0.0.1:${http.address().port}/token`, sockets };
}

testOnBoth("a build waits until it is applied, comes as a delta, and survives the watcher", async (platform) => {
  const notes = Array.from({ length: 4000 }, (_, i) => `note ${(i * 7919) % 10007}`);
  const project = oneType(object(FIELDS), { "a.json": { hp: 1, notes }, "b.json": { icon: "a.txt" }, "c.json": {} });
  await project.write({ "a.txt": "old" }).load();
  const { ask, until, next } = await linkedInCSharp(platform, project);
  await until({ isConnected: false, error: expect.stringContaining("no `bake watch` is running") });
  const first = await watching(project);
  await until({ isConnected: true, error: null });

  project.write({ "t/a.json": { hp: 2, notes } });
  await until({ isWaiting: true });
  expect((await ask("get", "T", "a")).hp).toBe(1);
  expect(await ask("apply")).toEqual(changed("T:a"));
  expect(await ask("get", "T", "a")).toEqual({ hp: 2, notes });
  const [[, sent]] = (await ask("downloads")).filter(([folder]) => folder === "packs/");
  expect(sent).toBeLessThan(project.manifest().packs[0].size / 4);

  project.write({ "t/c.json": { hp: "many" } });
  await until({ isWaiting: false, diagnostics: [expect.stringMatching(/^t\/c.json:2:\d+: error: /)] });
  await first.close();
  await until({ isConnected: false });
  project.remove("t/c.json").write({ "t/d.json": {}, "a.txt": "new" });
  const second = await watching(project);
  expect(await next()).toEqual({ added: ["T:d"], changed: [], removed: ["T:c"], files: ["a.txt"] });
  await second.close();
  project.remove("build");
  expect(await ask("file", "a.txt")).toBe("new");
  expect((await ask("status")).changes).toBeGreaterThan(4);
});

testOnBoth("worlds keep their state, and the terminal hears what is lost or refused", async (platform) => {
  const script = "Number speed = 2  Number ticks  Number gone\nState Run { OnUpdate() { ticks += 1  Print(speed) } }";
  const project = configure(oneType(object(FIELDS), { "a.json": { hp: 1 } }), { scripts: { sources: ["*.zephyr"] } });
  const { addresses, news } = await watching(project.write({ "main.zephyr": script }));
  const expected = project.read(`build/${project.manifest().model.file}`);
  const { ask, until, next } = await linkedInCSharp(platform, project, { address: addresses.live, expected });
  for (const world of [0, 1]) {
    await ask("world");
    await ask("spawn", "main", "m");
    expect(await ask("update", world)).toEqual(["2"]);
  }
  await until({ isConnected: true, warnings: [] });

  replaceIn(project, "main.zephyr", "2  Number ticks  Number gone", "3  Number ticks");
  expect(await next()).toEqual(changed("Script:main"));
  await soon(() => news.join()).toMatch(/m: .*gone/);
  // The first world counts as replaced, until it is updated again.
  expect([await ask("variable", 0, "m", "speed"), await ask("variable", 1, "m", "speed")]).toEqual(["2", "3"]);
  expect([await ask("update", 0), await ask("variable", 0, "m", "ticks")]).toEqual([["3"], "2"]);

  project.write({ "main.zephyr": `Native Function Jump()\n${script.replace("Print(speed)", "Jump()")}` });
  expect(await next()).toBe(null);
  await soon(() => news).toContain("the new build is not taken: the host lacks these natives: Jump");
  expect(await ask("update", 1)).toEqual(["3"]);

  project.write({ "main.zephyr": script.replace("Print(speed)", "List<Number> none  Print(none[4])") });
  expect(await next()).toEqual(changed("Script:main"));
  await ask("update", 1);
  await soon(() => news.at(-1)).toMatch(/^main.zephyr:2: .*\n {4}at Run.OnUpdate \(main.zephyr:2\)\n {2}m is stopped$/);

  project.write({ "t.schema.json": object({ ...FIELDS, hp: string }), "t/a.json": { hp: "one" } });
  await until({ warnings: [expect.stringContaining("the type T has the checksum"), expect.stringContaining("T.hp")] });
  await soon(() => news.at(-1)).toMatch(/not taken: the content does not fit this game/);
  expect([await ask("apply"), await ask("get", "T", "a")]).toEqual([null, { hp: 1 }]);
});

testWith(["dotnet"], "a translation arrives, and a switch of language while a build waits is kept", async () => {
  const project = translatedGame();
  const watch = await watching(project);
  const { ask, until, next } = await linkedInCSharp("dotnet", project);
  await ask("language", "de");
  await ask("world");
  await ask("spawn", "main", "m");
  const german = { ...Object.fromEntries(GERMAN), Fox: "Reineke", "Hello, {who}!": "Servus, {who}!" };
  project.write({ "locale/de.po": poText(...Object.entries(german)) });
  expect(await next()).toEqual(changed("Script:main", "Unit:fox"));
  expect(await ask("update", 0)).toEqual(["Servus, Reineke!"]);

  project.write({ "locale/ru.po": poText(["Fox", "Лис"]) });
  await until({ isWaiting: true });
  await ask("language", "en");
  expect(await ask("apply")).toEqual(changed());
  await watch.close();
  await ask("language", "ru");
  expect((await ask("get", "Unit", "fox")).name).toBe("Лис");

  await watching(configure(project, { languages: undefined }));
  expect((await next()).changed).toContain("Unit:fox");
  expect((await ask("get", "Unit", "fox")).name).toBe("Fox");
});

testWith(["dotnet"], "a game with an asynchronous reader follows a target, and loads a package later", async () => {
  const project = oneType(object(FIELDS), { "a.json": { hp: 1 }, "b.json": { hp: 1 }, "c.json": { hp: 1 } });
  const packages = { b: { files: "t/b.json" }, c: { files: "t/c.json" } };
  await configure(project, { packages, targets: { phone: {} } }).load();
  const options = { isAsync: true, mainOnly: true, target: "phone" };
  const { ask, next } = await linkedInCSharp("dotnet", project, options);
  await watching(project.write({ "t/a.json": { hp: 2 }, "t/b.json": { hp: 2 } }), { target: "phone" });
  expect(await next()).toEqual(changed("T:a"));
  expect(await ask("get", "T", "b")).toBeUndefined();
  for (const name of ["b", "c"]) await ask("package", name);
  expect([await ask("get", "T", "b"), await ask("get", "T", "c")]).toEqual([{ hp: 2 }, { hp: 1 }]);
});

testWith(["dotnet"], "a package that a loaded one comes to need is loaded with the build", async () => {
  const packages = { caves: { files: "units/caves/**" }, fields: { files: "units/fox.json" } };
  const project = translatedGame({ "s/main.zephyr": "Number n" }, { packages });
  await watching(project);
  const { ask, next } = await linkedInCSharp("dotnet", project, { mainOnly: true });
  await ask("language", "de");
  await ask("package", "caves");
  configure(project, { packages: { ...packages, caves: { ...packages.caves, needs: ["fields"] } } });
  expect(await next()).toEqual({ ...changed(), added: ["Unit:fox"] });
  expect((await ask("get", "Unit", "fox")).name).toBe("Fuchs");
});

testWith(["dotnet"], "a file of the first build that a waiting build has deleted is reported once", async () => {
  const project = oneType(object(FIELDS), { "a.json": { icon: "a.txt" } }).write({ "a.txt": "old" });
  await watching(project);
  const { ask, until, next } = await linkedInCSharp("dotnet", project);
  project.write({ "t/b.json": {} });
  await next();
  project.write({ "a.txt": "new" });
  await until({ isWaiting: true });
  await expect(ask("file", "a.txt")).rejects.toThrow(/^[^(]*\(files\/[^(]*: cannot be read \(Could not find/);
  await ask("apply");
  expect(await ask("file", "a.txt")).toBe("new");
});

testWith(["dotnet"], "a script takes a view that the game has kept since before a swap", async () => {
  const script = "Unit unit  Place place\nState S { OnUpdate() { Print(unit.name)  Print(unit.hp) } }";
  const project = translatedGame({ "s/main.zephyr": script });
  await watching(project);
  const { ask, next } = await linkedInCSharp("dotnet", project);
  for (const step of [["language", "de"], ["world"], ["spawn", "main", "m"], ["keep", "Unit", "fox"]])
    await ask(...step);
  project.write({ "units/rock.json": { name: "Rock", hp: 9 } });
  expect(await next()).toEqual(changed("Unit:rock"));
  await ask("give", "m", "unit");
  expect(await ask("update", 0)).toEqual(["Fuchs", "3"]);

  project.write({ "units/fox.json": { name: "Fox", hp: 4 } });
  expect(await next()).toEqual(changed("Unit:fox"));
  await ask("give", "m", "unit");
  expect(await ask("update", 0)).toEqual(["Fuchs", "4"]);
  await expect(ask("give", "m", "place")).rejects.toThrow("must be a Place");
});

testWith(["dotnet"], "an edit that is undone during a download does not stay in the game", async () => {
  const projectWith = (hp) => oneType(object(FIELDS), { "a.json": { hp } });
  const [project, wanted, undone] = [1, 2, 3].map(projectWith);
  for (const each of [project, wanted, undone]) await each.load();
  const stateOf = (version) => ({ version, diagnostics: [], checksums: {} });
  let served = undone;
  let manifestsRead = 0;
  const { address, sockets } = await fakeWatcher(async (request, response) => {
    const isManifest = request.url.endsWith("manifest.json");
    if (isManifest && manifestsRead++ > 0) served = wanted;
    else if (isManifest) {
      // A watcher's version is a digest, so undoing an edit brings the earlier version back.
      const [socket] = sockets.clients;
      socket.send(JSON.stringify({ method: "build", value: stateOf("undone") }));
      socket.send(JSON.stringify({ call: 1, method: "build", value: stateOf("wanted") }));
      await once(socket, "message");
    }
    const bytes = readFileSync(served.path(request.url.replace("/token/", "")));
    const length = Buffer.alloc(4);
    length.writeInt32BE(bytes.length);
    response.end(request.method === "POST" ? Buffer.concat([length, bytes]) : bytes);
  });
  sockets.on("connection", (socket) =>
    socket.once("message", () => socket.send(JSON.stringify({ call: 1, value: stateOf("wanted") }))),
  );
  const { ask } = await linkedInCSharp("dotnet", project, { address });
  await soon(() => ask("apply").then(() => ask("get", "T", "a"))).toEqual({ hp: 2 });
});

testOnBoth("malformed messages and damaged files leave the game as it was", async (platform) => {
  const project = oneType(object(FIELDS), { "a.json": { hp: 1 } });
  await project.load();
  const { address, sockets } = await fakeWatcher((_, response) => response.end(Buffer.from([0x80, 0, 0, 0])));
  const heard = [];
  const welcomes = [{ failure: "another version" }, { value: 7 }, { value: { diagnostics: [], checksums: {} } }];
  sockets.on("connection", (socket) => {
    socket.on("error", () => {}).on("message", (text) => heard.push(JSON.parse(text)));
    socket.once("message", () => socket.send(JSON.stringify({ call: 1, ...welcomes.shift() })));
  });
  const { ask, until } = await linkedInCSharp(platform, project, { address });
  await until({ isConnected: true });

  const socket = [...sockets.clients].at(-1);
  const methods = ["build", "objects.read", "objects.apply", "nothing", 5];
  const values = [null, 3, [null], [{ op: "set", id: "T:a", path: 1 }], { diagnostics: [{}] }];
  const requests = methods.flatMap((method) => values.map((value) => ({ method, value })));
  for (const text of ["", "{", "null", "[]", "[".repeat(100_000), '{"call":9}', Buffer.from([255])]) socket.send(text);
  for (const [i, request] of requests.entries()) socket.send(JSON.stringify({ call: 100 + i, ...request }));
  const refusals = () => heard.filter(({ call, failure, value }) => call >= 100 && (failure || value.ok === false));
  await soon(() => refusals().length).toBe(requests.length);

  socket.send(JSON.stringify({ method: "build", value: { version: "1", diagnostics: [], checksums: {} } }));
  await until({ warnings: ["the new build is not taken: what the watcher sent is damaged"] });
  socket.terminate();
  await until({ isConnected: false });
  expect([await ask("apply"), await ask("get", "T", "a")]).toEqual([null, { hp: 1 }]);
  await ask("close");
});
