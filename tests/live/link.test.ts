// These tests link a game to a watcher, and check what the game sees as the sources change.
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { applyDelta, chunksOf, deltaOf, hashesOf } from "../../src/live/delta.js";
import { connect } from "../../src/live/node.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { createWorld } from "../../src/runtime/vm/index.js";
import { linked, soon, watching } from "../support/live.js";
import { oneType } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

const UNIT = object({ hp: integer, rival: { ...string, "x-ref": "T" }, icon: { ...string, "x-file": "art" } });

function withSettings(project, settings) {
  return project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), ...settings } });
}

async function started(files, settings = {}) {
  const project = withSettings(oneType(UNIT, { "orc.ini": "hp = 1", "elf.ini": "hp = 5" }), settings).write(files);
  const watch = await watching(project);
  return { project, watch, ...(await linked(project, watch.addresses.live)) };
}

test("a build with errors is never seen, and the next good one is seen whole, when the game chooses", async () => {
  const { project, content, link, next } = await started({});
  project.write({ "t/orc.ini": "hp = 2\nrival = imp" });
  await soon(() => link.diagnostics).toMatchObject([{ code: "unknown-reference", file: "t/orc.ini", line: 2 }]);
  expect(link.apply()).toBe(undefined);
  project.write({ "t/imp.ini": "hp = 3" });
  await soon(() => link.isWaiting).toBe(true);
  // The elf is first decoded after the new build has arrived, and must still be the same object after the swap.
  const elf = content.get("T", "elf");
  expect([content.get("T", "orc").hp, content.find("T", "imp"), link.diagnostics]).toEqual([1, undefined, []]);
  expect(link.apply()).toEqual({ added: ["T:imp"], changed: ["T:orc"], removed: [] });
  expect([content.get("T", "orc").hp, content.get("T", "elf") === elf, link.apply()]).toEqual([2, true, undefined]);
  project.remove("t/elf.ini");
  expect(await next()).toEqual({ added: [], changed: [], removed: ["T:elf"] });
});

test("a change that is taken back before the game looks is no change", async () => {
  const { project, link } = await started({ "t/orc.ini": "hp = 1" });
  project.write({ "t/orc.ini": "hp = 2" });
  await soon(() => link.isWaiting).toBe(true);
  project.write({ "t/orc.ini": "hp = 1" });
  await soon(() => link.isWaiting).toBe(false);
});

test("an edit that is undone during a download does not stay in the game", async () => {
  const { project, content, link } = await started({ "t.schema.json": { properties: { hp: integer } } });
  // The line of a warning shows that the link has heard of a build, and has no effect on the build's version.
  const save = async (hp, line) => {
    project.write({ "t/orc.ini": `hp = ${hp}${"\n".repeat(line - 1)}unknown = 1` });
    await soon(() => link.diagnostics).toMatchObject([{ severity: "warning", line }]);
  };
  const realFetch = globalThis.fetch;
  let step = "edit";
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (url, request) => {
    if (step === "edit") {
      step = "undo";
      await save(3, 3);
    }
    const response = await realFetch(url, request);
    const bytes = await response.arrayBuffer();
    if (step === "undo" && url.includes("/packs/")) {
      await save(2, 4);
      step = "done";
    }
    return new Response(bytes, { status: response.status });
  });
  onTestFinished(() => spy.mockRestore());
  project.write({ "t/orc.ini": "hp = 2\nunknown = 1" });
  await soon(() => step).toBe("done");
  await soon(() => link.apply() && content.get("T", "orc").hp).toBe(2);
});

test.each([undefined, "release"])("after any edits the game has what a fresh load has (target %s)", async (target) => {
  const schema = object({ hp: integer, text: string, marks: { type: "object", additionalProperties: integer } });
  const project = oneType(schema, {}, { records: "/*" });
  withSettings(project, { targets: { release: { release: true, out: "build-release" } } });
  // The records are large enough to fill several packs.
  const records = Object.fromEntries(
    Array.from({ length: 60 }, (_, i) => [`k${i}`, { hp: i, text: `${i} `.repeat(12_000), marks: { a: 1, b: 2 } }]),
  );
  project.write({ "t/all.json": records });
  const out = target ? "build-release" : "build";
  const watch = await watching(project, { target });
  const { content, next } = await linked(project, watch.addresses.live, {}, out);
  const edits = fc.array(fc.tuple(fc.nat(70), fc.constantFrom("hp", "order", "remove")), {
    minLength: 1,
    maxLength: 6,
  });
  for (const [round, batch] of fc.sample(edits, { seed: 5, numRuns: 10 }).entries()) {
    const before = new Map(content.keys("T").map((key) => [key, content.get("T", key)]));
    for (const [i, kind] of batch) {
      const { hp = 0, text = "", marks = {} } = records[`k${i}`] ?? {};
      if (kind === "remove") delete records[`k${i}`];
      else if (kind === "hp") records[`k${i}`] = { hp: hp + 1, text, marks };
      else records[`k${i}`] = { hp, text, marks: Object.fromEntries(Object.entries(marks).reverse()) };
    }
    records[`round${round}`] = { hp: round };
    project.write({ "t/all.json": records });
    const change = await next();
    const ids = (keys) => keys.map((key) => `T:${key}`).sort();
    const isSame = (key) => JSON.stringify(before.get(key)) === JSON.stringify(records[key]);
    const kept = Object.keys(records).filter((key) => before.has(key));
    expect(change).toEqual({
      added: ids(Object.keys(records).filter((key) => !before.has(key))),
      changed: ids(kept.filter((key) => !isSame(key))),
      removed: ids([...before.keys()].filter((key) => !records[key])),
    });
    expect(kept.filter((key) => isSame(key) !== (content.get("T", key) === before.get(key)))).toEqual([]);
    const fresh = await loadContent(project.path(out));
    expect(JSON.stringify(content.all("T")) === JSON.stringify(fresh.all("T"))).toBe(true);
  }
});

test("a delta gives the file back, and is small where the files are alike", () => {
  const bytes = fc.uint8Array({ minLength: 40_000, maxLength: 60_000 });
  const property = fc.property(fc.noBias(bytes), fc.nat(40_000), fc.nat(50), fc.uint8Array(), (old, at, cut, put) => {
    const now = Uint8Array.from([...old.subarray(0, at), ...put, ...old.subarray(at + cut)]);
    const known = chunksOf(old);
    const delta = deltaOf(now, hashesOf(known));
    expect(Buffer.compare(applyDelta(delta, known), now)).toBe(0);
    expect(delta.length).toBeLessThan(now.length / 2);
    expect(() => applyDelta(delta.subarray(0, -1), known)).toThrow(RangeError);
  });
  fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
});

test("a new field changes no asset, and a linked file is told apart and read from the watcher", async () => {
  const { project, content, next } = await started({ "t/orc.ini": "icon = a.png", "art/a.png": "old" });
  const orc = content.get("T", "orc");
  project.write({ "t.schema.json": { ...UNIT, properties: { ...UNIT.properties, mana: integer } } });
  expect(await next()).toEqual({ added: [], changed: [], removed: [] });
  expect([content.get("T", "orc") === orc, content.types.T.fields.at(-1).name]).toEqual([true, "mana"]);
  project.write({ "art/a.png": "new" });
  expect((await next()).files).toEqual(["art/a.png"]);
  expect(Buffer.from(await content.readFile("a.png")).toString()).toBe("new");
  expect(await (await fetch(content.fileUrl("a.png"))).text()).toBe("new");
});

test("only loaded packages follow, and one that is loaded while a build waits is not lost", async () => {
  const project = withSettings(oneType(UNIT, { "orc.ini": "hp = 1", "elf.ini": "hp = 5" }), {
    packages: { wood: { files: "t/elf.ini" } },
  });
  const { addresses } = await watching(project);
  const { content, link, next } = await linked(project, addresses.live, { packages: ["main"] });
  project.write({ "t/orc.ini": "hp = 2" });
  await soon(() => link.isWaiting).toBe(true);
  await content.loadPackage("wood");
  expect(link.apply()).toBe(undefined);
  expect([(await next()).changed, content.keys("T")]).toEqual([["T:orc"], ["elf", "orc"]]);
  content.unloadPackage("wood");
  project.write({ "t/elf.ini": "hp = 6" });
  expect(await next()).toEqual({ added: [], changed: [], removed: [] });
  await content.loadPackage("wood");
  expect(content.get("T", "elf").hp).toBe(6);
});

test("a game that was compiled against other types is told so, and takes no build that would break it", async () => {
  const project = oneType(object({ hp: integer }), { "orc.ini": "hp = 1" });
  await project.build();
  const expected = project.read(`build/${project.manifest().model.file}`);
  project.write({ "t.schema.json": object({ hp: integer, mana: integer }) });
  const watch = await watching(project);
  const { content, link } = await linked(project, watch.addresses.live, { expected });
  expect(link.warnings).toEqual([expect.stringMatching(/^the type T has the checksum \w{8} in the game, and \w{8}/)]);
  await soon(() => watch.news).toContain(link.warnings[0]);
  project.write({ "t.schema.json": object({ hp: string }) });
  await soon(() => watch.news.at(-1)).toMatch(/^the new build is not taken: the content does not fit this game/);
  expect([link.apply(), content.get("T", "orc").hp]).toEqual([undefined, 1]);
});

test("a link finds a restarted watcher, and catches up", async () => {
  const project = oneType(UNIT, { "orc.ini": "hp = 1" });
  const first = await watching(project);
  const content = await loadContent(project.path("build"));
  const seen = [];
  const onStatus = (link) => seen.push([link.isConnected, link.apply()?.changed]);
  const link = await connect(content, { folder: project.path("t") }, { onStatus });
  onTestFinished(() => link.close());
  await first.close();
  await soon(() => link.isConnected).toBe(false);
  await expect(connect(await loadContent(project.path("build")), first.addresses.live)).rejects.toThrow(
    "cannot connect",
  );
  await watching(project.write({ "t/orc.ini": "hp = 2" }));
  await soon(() => seen).toContainEqual([true, ["T:orc"]]);
  expect(seen.slice(0, 2)).toEqual([
    [true, undefined],
    [false, undefined],
  ]);
});

const SCRIPTS = { scripts: { sources: ["*.zephyr"] } };
const counter = (step) => `Number count\nState S {\n OnUpdate() { count += ${step} } }`;

test("scripts reload with their state, and their errors reach the terminal", async () => {
  const { project, watch, content, link, next } = await started({ "a.zephyr": counter("1") }, SCRIPTS);
  const world = createWorld(content, { onError() {} });
  const [entity] = [world.spawn("a", { id: "one" }), world.spawn("a")];
  const after = async (text) => {
    project.write({ "a.zephyr": text });
    await next();
    world.update(1);
    return entity.get("count");
  };
  world.update(1);
  expect(await after(counter('T("elf").hp'))).toBe(6);
  expect(await after(counter("1 / (count - 6)"))).toBe(6);
  await soon(() => watch.news.slice(1)).toEqual([
    "a.zephyr:3: this divides by zero\n    at S.OnUpdate (a.zephyr:3)\n  one is stopped",
  ]);
  expect(await after(counter("10"))).toBe(16);

  project.write({ "t/orc.ini": "hp = 9" });
  await soon(() => link.isWaiting).toBe(true);
  await next();
  expect(await after(`Native Function Jump()\n${counter("100")}`)).toBe(26);
  expect(link.warnings).toEqual(["the new build is not taken: the host lacks these natives: Jump"]);
});

test("a world that was replaced is not reloaded, unless it is used again", async () => {
  const { project, content, next } = await started({ "a.zephyr": counter("1") }, SCRIPTS);
  const printed = [];
  const [old] = ["old", "new"].map((name) => {
    const world = createWorld(content, { print: (text) => printed.push(`${name} ${text}`) });
    world.spawn("a");
    return world;
  });
  project.write({ "a.zephyr": 'Function Greet(): Bool { Print("hello") return true }\nBool hasGreeted = Greet()' });
  await next();
  expect(printed).toEqual(["new hello"]);
  old.update(1);
  expect(printed).toEqual(["new hello", "old hello"]);
});
