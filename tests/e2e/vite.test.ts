// Loads a build in each of the ways that Vite can deliver it.
import { once } from "node:events";
import { readFileSync, renameSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage } from "../support/browser.js";
import { VITE } from "../support/game.js";
import { soon, startServer } from "../support/live.js";
import { oneType, PACKAGE, TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const LOAD = `import { contentUrl } from "virtual:gamebake";
import { load } from "../build/content.js";
const hp = load(contentUrl).then((content) => content.get("T", "orc").hp, String);
`;
/** It is large enough to be copied into the output, and not emitted. */
const VIDEO = Buffer.alloc(9_000_000, "0123456789");

function game(config = "", files = {}) {
  const schema = object({ hp: integer, video: { ...string, "x-file": "art" }, code: { ...string, "x-file": "art" } });
  const project = oneType(schema, { "orc.ini": "hp = 7" }).write({
    "package.json": { type: "module" },
    "node_modules/.keep": "",
    "vite.config.js": `import gamebake from "gamebake/vite";\nexport default { plugins: [gamebake()], ${config} };`,
    "src/server.js": `${LOAD}hp.then((value) => console.log("hp " + value));\nexport { hp };`,
    ...files,
  });
  project.must("ln", "-s", PACKAGE, "node_modules/gamebake");
  project.must("ln", "-s", join(PACKAGE, "node_modules/vite"), "node_modules/vite");
  return project;
}

const LINKED_FILES = {
  "t/film.ini": "video = intro.mp4\ncode = worklet.js",
  "art/intro.mp4": VIDEO,
  "art/worklet.js": "export {};",
};
const storedName = (project, name) => project.manifest().files.find((each) => each.name === name).file;
const serve = (project, ...words) => startServer(project, [VITE, ...words, "--port", "0"], /Local: +(http\S+)/);

testWith(["browser"], "with a relative base, a nested page and its worker load through `vite preview`", async () => {
  const config = `base: "./", worker: { plugins: () => [gamebake()] },
    build: { rollupOptions: { input: "levels/one/index.html" } }`;
  const project = game(config, {
    ...LINKED_FILES,
    "levels/one/index.html": '<!doctype html><script type="module" src="/src/page.js"></script>',
    "src/worker.js": `${LOAD}hp.then(postMessage);`,
    "src/page.js": `${LOAD}const worker = new Worker(new URL("./worker.js", import.meta.url));
      worker.onmessage = async ({ data }) => (document.title = [await hp, data]);`,
  });
  project.must(process.execPath, VITE, "build", "--outDir", "dist/site");
  const { url } = await serve(project, "preview");
  const page = await openPage(`${url}site/levels/one/`);
  await soon(() => page.title()).not.toBe("");
  expect(await page.title()).toBe("7,7");
  const video = await fetch(`${url}site/baked/${storedName(project, "intro.mp4")}`);
  expect(VIDEO.equals(Buffer.from(await video.arrayBuffer()))).toBe(true);
});

test("SSR loads the build in development", () => {
  const project = game('base: "/play/"', {
    "dev.js": `import { createServer } from "vite";
      const vite = await createServer({ server: { middlewareMode: true, ws: false }, logLevel: "error" });
      await (await vite.ssrLoadModule("/src/server.js")).hp;
      await vite.close();`,
  });
  expect(project.must(process.execPath, "dev.js")).toBe("hp 7\n");
});

test("an SSR build loads after it is moved, as a module and as CommonJS", () => {
  const output =
    '[{ format: "es", entryFileNames: "a/b/server.mjs" }, { format: "cjs", entryFileNames: "server.cjs" }]';
  const project = game(`ssr: { noExternal: true }, build: { rollupOptions: { output: ${output} } }`);
  project.must(process.execPath, VITE, "build", "--ssr", "src/server.js");
  const host = new TestProject();
  renameSync(project.path("dist"), host.path("app #1"));
  project.remove("build");
  for (const file of ["a/b/server.mjs", "server.cjs"])
    expect(host.must(process.execPath, `app #1/${file}`)).toBe("hp 7\n");
});

test("`vite build --watch` follows a new file, an error and its repair", async () => {
  const project = game("", { "index.html": '<script type="module" src="/src/server.js"></script>' });
  const vite = await startServer(project, [VITE, "build", "--watch"], /(built in)/);
  const shipped = () => project.has("dist/baked/manifest.json") && project.read("dist/baked/manifest.json");
  const count = () => JSON.parse(shipped()).packs?.[0].count;
  expect(count()).toBe(1);
  project.remove(".bake").write({ "t/deep/elf.ini": "hp = 1" });
  await soon(count).toBe(2);
  project.write({ "t/imp.ini": "hp = many" });
  await soon(() => vite.printed).toMatch(/t\/imp.ini:1:6: error/);
  project.write({ "t/imp.ini": "hp = 3" });
  await soon(count).toBe(3);
  expect(shipped()).toBe(project.read("build/manifest.json"));
});

test("development serves ranges and media types, and checks the host itself", async () => {
  // In Vite 6 the routes of plugins come before the check of the host, which this imitates.
  const config = `import gamebake from "gamebake/vite";
    function configureServer({ middlewares: { stack } }) {
      const at = stack.findIndex(({ handle }) => /host/i.test(handle.name));
      if (at < 0) throw new Error("Vite's check of the host has another name");
      return () => stack.push(...stack.splice(at, 1));
    }
    export default { plugins: [{ configureServer }, gamebake()], server: { allowedHosts: ["game.test"] } };`;
  const project = game("", { ...LINKED_FILES, "vite.config.js": config });
  const { url } = await serve(project);
  const urlOf = (name) => `${url}baked/${storedName(project, name)}`;
  const part = await fetch(urlOf("intro.mp4"), { headers: { Range: "bytes=8000002-8000004" } });
  expect([part.status, part.headers.get("Content-Type"), await part.text()]).toEqual([206, "video/mp4", "234"]);
  const { headers } = await fetch(urlOf("worklet.js"), { method: "HEAD" });
  expect(["Content-Type", "Content-Length", "Content-Security-Policy"].map((name) => headers.get(name))).toEqual([
    "text/javascript; charset=utf-8",
    "10",
    null,
  ]);
  const statusFor = async (host) =>
    (await once(request(`${url}baked/manifest.json`, { headers: { host } }).end(), "response"))[0].resume().statusCode;
  expect([await statusFor("game.test"), await statusFor("other.test")]).toEqual([200, 403]);
});

test("the manual's steps build a fresh clone of Vite's TypeScript template", () => {
  const manual = readFileSync(join(PACKAGE, "docs/live.md"), "utf8");
  const block = (name) => new RegExp(`\n(// ${name}\n.*?)\`\`\``, "s").exec(manual)[1];
  const settingsIn = (name) => JSON.parse(block(name).replace(/^\/\/.*/, ""));
  const template = {
    ...{ target: "es2023", module: "esnext", moduleResolution: "bundler", lib: ["ES2023", "DOM"], skipLibCheck: true },
    ...{ verbatimModuleSyntax: true, erasableSyntaxOnly: true, noUnusedLocals: true, noEmit: true },
  };
  const project = game().remove("vite.config.js", "src");
  project.write({
    "package.json": { type: "module", ...settingsIn("package.json") },
    "tsconfig.json": {
      compilerOptions: { ...template, ...settingsIn("tsconfig.json").compilerOptions },
      include: ["src"],
    },
    "index.html": '<script type="module" src="/src/main.ts"></script>',
    "vite.config.mjs": block("vite.config.mjs"),
    "src/main.ts": block("src/main.ts"),
    "node_modules/.bin/.keep": "",
  });
  const commands = { bake: "bin/bake.js", tsc: "node_modules/.bin/tsc", vite: "node_modules/.bin/vite" };
  for (const [name, path] of Object.entries(commands))
    project.must("ln", "-s", join(PACKAGE, path), `node_modules/.bin/${name}`);
  project.must("npm", "run", "build");
  expect(project.read("dist/baked/manifest.json")).toBe(project.read("build/manifest.json"));
});
