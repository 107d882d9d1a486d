// Installs the package as a newcomer does, and compiles and runs a game against it.
import { join } from "node:path";
import { expect, inject } from "vitest";
import { PACKAGE, TestProject } from "./project.js";

const GAME = `import { build } from "gamebake";
import { type Key, load, type Weapon } from "./build/content.js";

const content = await load("build");
const axe: Weapon = content.get("Weapon", "axe");
const element: "none" | "fire" | "ice" = axe.element;
const keys: Key<"Weapon">[] = content.keys("Weapon");
// @ts-expect-error: a weapon has no such field
axe.damge;
// @ts-expect-error: there is no such type
const wrong = () => content.get("Armour", "axe");
console.log(axe.name, axe.damage * axe.speed > 9, element, keys.join(), (await build()).baked);
`;

export function startFrom(source) {
  const project = new TestProject({ "package.json": { private: true, type: "module" } });
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: inject("extraCertificates") };
  const installed = project.run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source], { env });
  expect(installed.status, installed.stderr).toBe(0);
  project.must("npx", "bake", "init");
  expect(project.must("npx", "bake", "build")).toMatch(/^baked 3 assets into build\//);
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: [] };
  const settings = project.read("bake.json").replace("{", '{ "scripts": { "sources": ["*.zephyr"] },');
  project.write({ "bake.json": settings, "orc.zephyr": SCRIPT }).must("npx", "bake", "build");
  project.write({
    "game.ts": GAME,
    "scripted.ts": SCRIPTED_GAME,
    "linked.ts": LINKED_GAME,
    "tsconfig.json": { compilerOptions, files: ["game.ts", "scripted.ts", "linked.ts"] },
  });
  project.must(process.execPath, join(PACKAGE, "node_modules/typescript/bin/tsc"));
  return project.must(process.execPath, "game.js") + project.must(process.execPath, "scripted.js");
}

const SCRIPT = `/// Swing {weapon}.
Native Function Swing(Weapon weapon, List<Vec2> at): Number
Native Function Ask(): Entity Waits
Native Number health
Event OnHit(Number damage, Entity by = null)
Function OnHit(Number damage) { parentEntity.health -= Swing(Weapon("axe"), [Vec2(damage, 0)]) Print(Ask()) }`;

const SCRIPTED_GAME = `import { createWorld } from "gamebake/script";
import { load, type ScriptEvents, type ScriptHost } from "./build/content.js";

interface Sprite { health: number }
const host: ScriptHost<Sprite> = {
  Swing: (_self, { weapon, at }) => (weapon?.damage ?? 0) * at[0].x,
  Ask(self, _args, task) {
    task.onCancel(() => {});
    task.onCancel = () => {};
    task.finish(self);
  },
  health: { get: ({ data }) => data.health, set: ({ data }, value) => { data.health = value; } },
};
// @ts-expect-error: natives are missing
const partial: ScriptHost = { health: { get: () => 1 } };
const world = createWorld<Sprite, ScriptEvents<Sprite>>(await load("build"), { host });
const orc = world.spawn("orc", { id: "grok", data: { health: 30 } });
orc.send("OnHit", { damage: 2 });
// @ts-expect-error: there is no such event
const wrong = () => orc.send("OnHti");
console.log(orc.data.health);
`;

/** It is only compiled. */
const LINKED_GAME = `/// <reference types="gamebake/vite/client" />
import { connect as connectInVite, contentUrl } from "virtual:gamebake";
import { connect } from "gamebake/live";
import { load } from "./build/content.js";

const content = await load(contentUrl);
for (const link of [await connect(content, { folder: "." }), await connectInVite(content)]) {
  const changed: readonly string[] | undefined = link?.apply()?.changed;
  // @ts-expect-error: a link has no such method
  link?.aply();
}
`;

export const PRINTED = "Woodcutter's axe true none axe,bow,wand 0\ngrok\n6\n";

/** A copy, since packing builds dist/ again, and other tests are using it. */
export function copyOfPackage(...folders) {
  const copy = new TestProject();
  for (const folder of folders) copy.copy(join(PACKAGE, folder), folder);
  const files = [
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "tsconfig.declarations.json",
    "bake.schema.json",
    "LICENSE",
  ];
  for (const file of [...files, ".gitignore"]) copy.must("cp", join(PACKAGE, file), file);
  return copy;
}
