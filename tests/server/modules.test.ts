// Tests which files of a project's widgets and previews the server gives out, and when their addresses change.
import { symlinkSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { connectToWatcher } from "../../src/server/connect-to-watcher.js";
import { soon, watching } from "../support/live.js";
import { oneType, TestProject } from "../support/project.js";

/** Watches the project's folder, and returns the modules by name as a page would have them. */
async function served(project, folder = project.dir) {
  const { addresses } = await watching(project, { folder });
  const { peer, close } = await connectToWatcher(folder, undefined);
  onTestFinished(close);
  const modules = {};
  peer.addMethods({ modules: (list) => void Object.assign(modules, ...list.map((each) => ({ [each.name]: each }))) });
  peer.notify("followModules");
  await soon(() => Object.keys(modules)).not.toEqual([]);
  const get = (name, relative = "", base = addresses.tools) =>
    fetch(new URL(relative, new URL(modules[name].url, base)));
  return { modules, get, addresses };
}

test("a module and what it imports are served, and nothing else", async () => {
  const project = new TestProject({
    "bake.json": { studio: { widgets: { a: "./tools/a.js" }, previews: { b: "tools\\b.mjs" } } },
    "tools/a.js": `import "../lib/é%20x.js?v=1";
      import data from "./data.json" with { type: "json" };
      // import "./comment.js";
      const text = 'import "./text.js"';
      export default () => [import("./lazy.js"), import("./gone.js"), import("./" + text + ".js")];`,
    "lib/é x.js": 'export * from "./deep.js";',
    "lib/deep.js": 'import "../tools/a.js";',
    "tools/data.json": {},
    ...Object.fromEntries(["b.mjs", "lazy.js", "comment.js", "text.js"].map((name) => [`tools/${name}`, ""])),
  });
  const { modules, get, addresses } = await served(project);
  const statuses = (...paths) => Promise.all(paths.map(async (path) => (await get("a", path)).status));
  expect([modules.a.error, modules.b.error, (await get("b")).status]).toEqual([undefined, undefined, 200]);
  expect(await statuses("", "../lib/é x.js", "../lib/deep.js", "data.json", "lazy.js")).toEqual(Array(5).fill(200));
  expect(await statuses("comment.js", "text.js", "../bake.json", "..%2Fbake.json", "%")).toEqual(Array(5).fill(404));
  expect((await get("a")).headers.get("content-type")).toBe("text/javascript; charset=utf-8");
  expect((await get("a", "", `${addresses.live.replace("ws:", "http:")}/`)).status).toBe(404);

  const before = structuredClone(modules);
  project.write({ "lib/deep.js": "// new" });
  await soon(async () => (await get("a", "../lib/deep.js")).text()).toBe("// new");
  expect([modules.a.url === before.a.url, modules.b.url === before.b.url]).toEqual([false, true]);
});

test("an import that leaves the project, or that a browser cannot load, is an error that says so", async () => {
  const sources = { up: "../private.js", link: "./link.js", folder: "./out/private.js", bare: "lit", typed: "./t.ts" };
  const widgets = Object.fromEntries(Object.keys(sources).map((name) => [name, `w-${name}.js`]));
  const project = new TestProject({
    "private.js": "",
    "game/bake.json": { studio: { widgets: { ...widgets, named: "../private.js" } } },
    ...Object.fromEntries(Object.entries(sources).map(([name, from]) => [`game/w-${name}.js`, `import "${from}";`])),
  });
  symlinkSync(project.path("private.js"), project.path("game/link.js"));
  symlinkSync(project.dir, project.path("game/out"));
  const { modules, get } = await served(project, project.path("game"));
  expect(Object.values(modules).map(({ error }) => error)).toEqual([
    "w-up.js names ../private.js, but it is outside the project's folder",
    "w-link.js names link.js, but it is outside the project's folder",
    "w-folder.js names out/private.js, but it is outside the project's folder",
    'w-bare.js imports "lit", but an import must start with ./ or ../',
    "w-typed.js names t.ts, but only .js, .mjs, .json and .css files can be imported",
    "bake.json names ../private.js, but it is outside the project's folder",
  ]);
  for (const name of ["up", "link", "folder"]) expect((await get(name, sources[name])).status).toBe(404);
  project.remove("game/link.js").write({ "game/link.js": "" });
  await soon(() => modules.link.error).toBe(undefined);
});

test("neither `studio` nor its modules affect a build", async () => {
  const project = oneType({ type: "object", "x-ui": { widget: "a", preview: "unknown" } }, { "a.json": {} });
  expect((await project.build()).baked).toBe(1);
  const built = project.snapshot();
  project.write({ "bake.json": { ...JSON.parse(project.read("bake.json")), studio: { widgets: { a: "gone.js" } } } });
  expect(await project.build()).toMatchObject({ baked: 0, diagnostics: [] });
  expect(project.snapshot()).toEqual(built);
});
