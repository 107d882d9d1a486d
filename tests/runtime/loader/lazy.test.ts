// These tests open builds lazily, from a folder and over HTTP, and hold them to what an eager load gives.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../../src/live/node.js";
import { loadContent as loadInBrowser } from "../../../src/runtime/loader/browser.js";
import { loadContent } from "../../../src/runtime/loader/node.js";
import { linked, watching } from "../../support/live.js";
import { PACKAGE, TestProject } from "../../support/project.js";
import { integer, object, string } from "../../support/schemas.js";
import { recording } from "../../support/scripts.js";

const LAZY = { lazy: true };
const COUNT = 2000;
const units = (changes = {}) => ({
  ...Object.fromEntries(Array.from({ length: COUNT }, (_, i) => [`k${i}`, { hp: i }])),
  ...changes,
});

/** T has several packs in the main package, and one in `caves`. */
async function built(files = {}) {
  const project = new TestProject({
    "bake.json": {
      types: {
        T: { schema: "t.json", sources: [{ files: "t/**/*.json", records: "/*" }] },
        U: { schema: "t.json", sources: ["u/*.ini"] },
      },
      scripts: { sources: ["s/*.zephyr"] },
      packages: { caves: { files: "t/caves/**" } },
      targets: { release: { release: true, out: "release" } },
      redirects: { T: { former: "k7" } },
    },
    "t.json": object({ hp: integer, rival: { ...string, "x-ref": "T" } }),
    "t/all.json": units(),
    "t/caves/all.json": { k5bat: { hp: -1 } },
    "u/boss.ini": "hp = 9\nrival = k7",
    "s/main.zephyr": 'Number hp = U("boss").rival.hp',
    ...files,
  });
  await project.load();
  return project;
}

function outcomeOf(work) {
  try {
    return { value: work() };
  } catch ({ code, message }) {
    return { code, message };
  }
}

/** Serves the build. `takePacks` returns the type and package of the packs that were asked for since its last call. */
async function served(project) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    const file = `build${url}`;
    asked.push(url.slice(1));
    response.writeHead(project.has(file) ? 200 : 404).end(project.has(file) ? readFileSync(project.path(file)) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { packs } = project.manifest();
  const takePacks = () => {
    const files = asked.splice(0);
    return [...new Set(packs.filter(({ file }) => files.includes(file)).map((pack) => `${pack.type} ${pack.package}`))];
  };
  return { url: `http://127.0.0.1:${server.address().port}/`, takePacks };
}

test("lazy content gives what eager content gives, or says that it is stale, whatever is rebuilt", async () => {
  const project = await built();
  const versions = [];
  for (const changes of [{}, { k3: { hp: -3 }, k900: { hp: 0 } }, { k1500: undefined, a: {}, k77x: {} }]) {
    await project.write({ "t/all.json": units(changes) }).load();
    versions.push(Object.entries(project.snapshot()).map(([file, text]) => [file, Buffer.from(text, "latin1")]));
  }
  const publish = (version) =>
    project.remove("out").write(Object.fromEntries(versions[version].map(([file, bytes]) => [`out/${file}`, bytes])));
  const key = fc.oneof(
    fc.nat(COUNT).map((i) => `k${i}`),
    fc.constantFrom("k3", "k900", "k1500", "a", "k77x", "k5bat", "former", "boss"),
  );
  const read = fc.tuple(fc.constantFrom("get", "find", "find", "keys", "all"), fc.constantFrom("T", "T", "U"), key);
  const step = fc.oneof(
    { arbitrary: read, weight: 5 },
    fc.tuple(fc.constant("publish"), fc.nat(2)),
    fc.tuple(fc.constantFrom("loadPackage", "unloadPackage"), fc.constant("caves")),
    fc.tuple(fc.constant("loadTypes"), fc.subarray(["T", "U"])),
  );
  let staleCount = 0;
  const property = fc.asyncProperty(
    fc.nat(2),
    fc.array(step, { minLength: 8, maxLength: 16 }),
    async (first, steps) => {
      publish(first);
      let published = first;
      const [lazy, eager] = [await loadContent(project.path("out"), LAZY), await loadContent(project.path("out"))];
      const seen = new Map();
      const noteStale = (code) => {
        expect([code, published === first]).toEqual(["stale", false]);
        staleCount += 1;
      };
      for (const [method, ...args] of steps) {
        if (method === "publish") {
          published = args[0];
          publish(published);
        } else if (method === "loadTypes") await lazy.loadTypes(args[0]).catch(({ code }) => noteStale(code));
        else if (method.endsWith("Package")) await Promise.all([lazy[method](args[0]), eager[method](args[0])]);
        else {
          const [got, wanted] = [lazy, eager].map((content) => outcomeOf(() => content[method](...args)));
          if (got.code === "stale" && !seen.has(String(args))) noteStale(got.code);
          else if (wanted.code && published !== first) expect(got.code).toBe(wanted.code);
          else expect(JSON.stringify(got)).toBe(JSON.stringify(wanted));
          if (method === "get" && got.value && args[1] !== "k5bat") {
            expect(got.value).toBe(seen.get(String(args)) ?? got.value);
            seen.set(String(args), got.value);
          }
        }
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
  expect(staleCount).toBeGreaterThan(0);
});

test("a look-up needs only the pack that holds its key, and reflection needs none", async () => {
  const project = await built();
  const [kept, ...others] = project.manifest().packs.filter(({ type, package: name }) => type + name === "Tmain");
  project.remove(...others.map(({ file }) => `build/${file}`));
  const content = await loadContent(project.path("build"), LAZY);
  expect([content.get("T", kept.first), content.types.T.kind]).toEqual([{ hp: 0 }, "object"]);
  expect(() => content.get("T", "k0x")).toThrow('no T is called "k0x"; nearest: "k0"');
  expect(outcomeOf(() => content.get("T", others[0].first)).code).toBe("unreadable");
});

test("`verify` checks a pack when it is read, and a size is always checked", async () => {
  const project = await built({ "t/all.json": { k7: {} } });
  const file = `build/${project.manifest().packs.find(({ type }) => type === "U").file}`;
  const sound = readFileSync(project.path(file));
  const content = await loadContent(project.path("build"), { lazy: true, verify: true });
  project.write({ [file]: sound.map((byte) => (byte === 9 ? 8 : byte)) });
  expect(() => content.get("U", "boss")).toThrow("its hash is not the manifest's");
  project.write({ [file]: sound.subarray(1) });
  const unverified = await loadContent(project.path("build"), LAZY);
  expect(() => unverified.get("U", "boss")).toThrow(`the manifest says ${sound.length}`);
  project.write({ [file]: sound });
  expect(content.get("U", "boss").hp).toBe(9);
});

test("a release and a stored build of format 1 load lazily", async () => {
  const project = await built();
  await project.build({ target: "release" });
  for (const source of [project.path("release"), join(PACKAGE, "tests/fixtures/format-1/baked")]) {
    const [lazy, eager] = [await loadContent(source, LAZY), await loadContent(source)];
    for (const type of Object.keys(eager.types))
      expect(eager.keys(type).map((key) => lazy.get(type, key))).toEqual(eager.all(type));
  }
});

test("from a folder, a script reads the packs that it reaches", async () => {
  const project = await built({ "t/all.json": { k7: { hp: 7 } } });
  const { world } = recording(await loadContent(project.path("build"), LAZY));
  expect(world.spawn("main").get("hp")).toBe(7);
});

test("over HTTP, only the chosen types of the loaded packages are fetched", async () => {
  const project = await built();
  const { url, takePacks } = await served(project);
  const content = await loadInBrowser(url, { lazy: true, verify: true, packages: [] });
  const message = 'the type T is not loaded yet; call `await content.loadTypes(["T"])` first';
  for (const method of ["get", "find", "keys", "all"])
    expect(outcomeOf(() => content[method]("T", "a"))).toEqual({ code: "not-loaded", message });
  await expect(content.loadTypes(["T", "t"])).rejects.toMatchObject({ code: "unknown-type" });
  await expect(content.loadTypes("T")).rejects.toThrow("takes a list of type names");
  expect(takePacks()).toEqual([]);

  const progress = [];
  await content.loadTypes(["T"], { onProgress: (done, total) => progress.push(done / total) });
  expect([takePacks(), progress.length > 1, progress.at(-1)]).toEqual([["T main"], true, 1]);
  await content.loadTypes(["T"]);
  await content.loadPackage("caves");
  expect([takePacks(), content.get("T", "k5bat"), content.keys("T").length]).toEqual([["T caves"], { hp: -1 }, 2001]);

  expect(() => recording(content)).toThrow('loadTypes(["Script"])');
  await content.loadTypes(["Script"]);
  const { world, errors } = recording(content);
  world.spawn("main");
  expect(errors.map((error) => error.message)).toEqual([expect.stringContaining('loadTypes(["U"])')]);

  await project.write({ "u/boss.ini": "hp = 10" }).load();
  await expect(content.loadTypes(["U"])).rejects.toMatchObject({ code: "stale" });
  expect([outcomeOf(() => content.keys("U")).code, content.get("T", "k7")]).toEqual(["not-loaded", { hp: 7 }]);
});

test("a load that has failed reports no more progress, which would disturb that of the next try", async () => {
  const project = await built();
  const held = [];
  const read = async (file) => {
    if (file.startsWith("packs/U")) throw new Error("offline");
    if (file.startsWith("packs/")) await new Promise((release) => held.push(release));
    return readFileSync(project.path(`build/${file}`));
  };
  const content = await loadContent({ read }, LAZY);
  const progress = [];
  const loading = content.loadTypes(["T", "U"], { onProgress: (done) => progress.push(done) });
  await expect(loading).rejects.toMatchObject({ code: "unreadable" });
  for (const release of held) release();
  await new Promise((resolve) => setImmediate(resolve));
  expect([held.length > 0, progress]).toEqual([true, []]);
});

test("a damaged pack of the right size fails its load and is not kept, so a later try reads it again", async () => {
  const project = await built({ "t/all.json": { k7: {} } });
  const file = `build/${project.manifest().packs.find(({ type }) => type === "U").file}`;
  const sound = readFileSync(project.path(file));
  const onDisk = await loadContent(project.path("build"), LAZY);
  const overHttp = await loadContent((await served(project)).url, LAZY);
  project.write({ [file]: Buffer.alloc(sound.length) });
  await expect(overHttp.loadTypes(["U"])).rejects.toMatchObject({ code: "damaged" });
  expect(outcomeOf(() => onDisk.get("U", "boss")).code).toBe("damaged");
  project.write({ [file]: sound });
  await overHttp.loadTypes(["U"]);
  expect([onDisk.get("U", "boss").hp, overHttp.get("U", "boss").hp]).toEqual([9, 9]);
});

test.each([404, 200])("a bad answer with status %i that a cache has kept does not fail the load", async (status) => {
  const project = await built({ "t/all.json": { k7: {} } });
  // This server stands for a cache that got a host's fallback page while the packs were still being uploaded.
  const server = createServer(({ url = "", headers }, response) => {
    if (url.startsWith("/packs/") && headers["cache-control"] !== "no-cache") response.writeHead(status).end("<html>");
    else response.end(readFileSync(project.path(`build${url}`)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const [lazy, eager] = [await loadInBrowser(url, LAZY), await loadInBrowser(url)];
  await lazy.loadTypes(["U"]);
  expect([lazy.get("U", "boss").hp, eager.get("U", "boss").hp]).toEqual([9, 9]);
});

test("linked lazy content keeps its build until it applies the next, and still needs `loadTypes`", async () => {
  const project = await built({ "t/all.json": { k7: { hp: 7 }, k8: {} } });
  const watch = await watching(project);
  const { url } = await served(project);
  const onDisk = await linked(project, watch.addresses.live, LAZY);
  const overHttp = await linked({ path: () => url }, watch.addresses.live, LAZY);
  await overHttp.content.loadTypes(["T"]);
  project.write({ "t/all.json": { k7: { hp: 70 }, k9: {} } });
  const change = { added: ["T:k9"], changed: ["T:k7"], removed: ["T:k8"] };
  expect([await overHttp.next(), overHttp.content.get("T", "k7").hp]).toEqual([change, 70]);
  expect(onDisk.content.get("T", "k7").hp).toBe(7);
  expect([await onDisk.next(), onDisk.content.get("T", "k7").hp]).toEqual([change, 70]);
  expect(outcomeOf(() => overHttp.content.get("U", "boss")).code).toBe("not-loaded");
  await overHttp.content.loadTypes();
  expect(overHttp.content.get("U", "boss").hp).toBe(9);
});

test("`loadTypes` with no list also covers a type that the link adds later", async () => {
  const project = await built({ "t/all.json": { k7: {} } });
  const watch = await watching(project);
  const { url } = await served(project);
  const { content, next } = await linked({ path: () => url }, watch.addresses.live, LAZY);
  await content.loadTypes();
  const config = JSON.parse(readFileSync(project.path("bake.json"), "utf8"));
  config.types.V = { schema: "t.json", sources: ["u/*.ini"] };
  project.write({ "bake.json": config });
  expect([(await next()).added, content.get("V", "boss").hp]).toEqual([["V:boss"], 9]);
});

test("lazy content that is stale already is mended by the link", async () => {
  const project = await built({ "t/all.json": { k7: { hp: 7 } } });
  const content = await loadContent(project.path("build"), LAZY);
  const watch = await watching(project.write({ "u/boss.ini": "hp = 10" }));
  const link = await connect(content, watch.addresses.live);
  onTestFinished(() => link.close());
  expect(outcomeOf(() => content.get("U", "boss")).code).toBe("stale");
  expect([link.apply(), content.get("U", "boss").hp]).toEqual([{ added: [], changed: ["U:boss"], removed: [] }, 10]);
});

test.each([
  ["a variable", 'T held = T("k3")  State S { OnUpdate() { turns += 1  Print(turns + " " + held.hp) } }'],
  [
    "a list in a waiting handler",
    'State S { OnEnter() { List<T> all = [T("k3")]  while (true) { turns += 1  Print(turns + " " + all[0].hp)  Wait(1) } } }',
  ],
])("a reload that cannot read the asset in %s leaves the world as it was", async (_, script) => {
  const project = await built({ "s/main.zephyr": `Number turns  ${script}` });
  const { world, tick, errors } = recording(await loadContent(project.path("build")));
  world.spawn("main");
  expect(tick()).toEqual(["1 3"]);
  const next = await loadContent(project.path("build"), LAZY);
  project.remove(...project.manifest().packs.flatMap(({ type, file }) => (type === "T" ? `build/${file}` : [])));
  const saved = world.save();
  expect(outcomeOf(() => world.reload(next)).code).toBe("unreadable");
  expect(world.save()).toEqual(saved);
  expect([tick(), errors]).toEqual([["2 3"], []]);
});
