// Runs the loader, the script machine and the property tree in Chromium, on pages whose policy forbids eval.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { Peer } from "../../src/rpc/peer.js";
import { serve } from "../../src/rpc/remote.js";
import { visit } from "../support/browser.js";
import { oneType, PACKAGE, sample } from "../support/project.js";
import { integer, object } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const GAME = `import { loadContent } from "./runtime.js";
const content = await loadContent("build", { verify: true });
const { createWorld } = await import("./script.js");
const said = [];
const host = new Proxy({ Carries: () => false, Say: (_, { text }) => said.push(text) }, { get: (own, name) => own[name] ?? Object.assign(() => {}, { get() {}, set() {} }) });
createWorld(content, { host }).spawn("door", { variables: content.get("Level", "landing").things[2].variables }).send("OnTouch");
let evalIsForbidden = false;
try { new Function(""); } catch { evalIsForbidden = true; }
document.title = JSON.stringify([evalIsForbidden, content.get("Ability", "chill").effects[1], content.keys("Level"), said]);
`;

testWith(["browser"], "the sample loads, and its scripts run, in a page whose policy forbids eval", async () => {
  const project = sample().write({
    "index.html": '<!doctype html><script type="module" src="game.js"></script>',
    "game.js": GAME,
    "runtime.js": readFileSync(join(PACKAGE, "dist/runtime.js")),
    "script.js": readFileSync(join(PACKAGE, "dist/script.js")),
  });
  await project.load();
  const page = await visit(project);
  await expect.poll(() => page.title(), { timeout: 20_000 }).not.toBe("");
  expect(JSON.parse(await page.title())).toEqual([
    true,
    { kind: "slow", by: 0.4, lasts: 2 },
    ["cellar", "cistern", "landing", "market"],
    ["Locked. It needs the Cellar key."],
  ]);
});

const TOOL = `import { Peer } from "../rpc/peer.js";
import { remoteProvider } from "../rpc/remote.js";
import { multiplex } from "./transforms.js";
import { Tree } from "./tree.js";
const socket = new WebSocket("ws://" + location.host);
await new Promise((opened) => socket.addEventListener("open", opened));
const tree = await Tree.over(remoteProvider(new Peer(socket), "sources"));
const [seed] = multiplex(await tree.open(...tree.index.ids)).children;
const seen = [seed.isMixed, await seed.edit({ op: "set", value: 2n ** 60n + 1n }), String(seed.value)];
socket.close();
document.title = JSON.stringify([...seen, (await seed.edit({ op: "revert" })).ok]);
`;

testWith(["browser"], "the property tree edits sources from a page, across a socket", async () => {
  const stdin = { contents: TOOL, resolveDir: join(PACKAGE, "src/tree") };
  const project = oneType(object({ seed: { ...integer, format: "int64" } }), {
    "a.ini": "seed = 1 ; c",
    "b.xml": '<u seed="2"/>',
  }).write({
    "index.html": '<!doctype html><script type="module" src="tool.js"></script>',
    "tool.js": buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles[0].text,
  });
  const provider = new SourceProvider(await project.workspace());
  const page = await visit(project, "", (socket) => serve(provider, new Peer(socket), "sources"));
  await expect.poll(() => page.title(), { timeout: 20_000 }).not.toBe("");
  expect(JSON.parse(await page.title())).toEqual([
    true,
    { ok: true, result: ["t/a.ini", "t/b.xml"] },
    "1152921504606846977",
    false,
  ]);
  expect(project.snapshot("t")).toEqual({
    "a.ini": "seed = 1152921504606846977 ; c",
    "b.xml": '<u seed="1152921504606846977"/>',
  });
});

const LEVELS = `import { loadContent } from "./runtime.js";
window.held = [];
const read = async (file) => {
  const buffer = await (await fetch("build/" + file)).arrayBuffer();
  if (file.startsWith("packs/")) held.push(new WeakRef(buffer));
  return new Uint8Array(buffer);
};
window.content = await loadContent({ read }, { packages: ["main"] });
await content.loadPackage("a");
const fetched = performance.getEntriesByType("resource").map(({ name }) => name.split("/build/")[1]);
document.title = JSON.stringify([content.all("T"), fetched.filter((file) => file?.startsWith("packs/"))]);
`;

testWith(
  ["browser"],
  "a page that loads one package requests no other's files, and frees it when it unloads",
  async () => {
    const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1", "b.ini": "hp = 2" });
    const packages = { a: { files: "t/a.ini" }, b: { files: "t/b.ini" } };
    await project
      .write({
        "bake.json": { ...JSON.parse(project.read("bake.json")), packages },
        "index.html": '<!doctype html><script type="module" src="game.js"></script>',
        "game.js": LEVELS,
        "runtime.js": readFileSync(join(PACKAGE, "dist/runtime.js")),
      })
      .load();
    const page = await visit(project);
    await expect.poll(() => page.title(), { timeout: 20_000 }).not.toBe("");
    const { file } = JSON.parse(project.read("build/manifest.json")).packs.find((pack) => pack.package === "a");
    expect(JSON.parse(await page.title())).toEqual([[{ hp: 1 }], [file]]);
    const isHeld = () => page.requestGC().then(() => page.evaluate("!!held[0].deref()"));
    expect(await isHeld()).toBe(true);
    await page.evaluate('content.unloadPackage("a")');
    await expect.poll(isHeld, { timeout: 20_000 }).toBe(false);
  },
);
