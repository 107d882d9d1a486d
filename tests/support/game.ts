// Copies the sample game into a temporary project, runs it under Vite, and plays it.
import { join } from "node:path";
import { soon, startServer } from "./live.js";
import { PACKAGE, sample } from "./project.js";

export const VITE = join(PACKAGE, "node_modules/vite/bin/vite.js");

export function sampleGame() {
  const project = sample().write({ "package.json": { type: "module" }, "node_modules/.keep": "" });
  project.copy(join(PACKAGE, "examples/game/src"), "examples/game/src");
  for (const file of ["index.html", "style.css", "vite.config.ts", "tsconfig.json"])
    project.must("cp", join(PACKAGE, "examples/game", file), "examples/game");
  project.must("ln", "-s", PACKAGE, "node_modules/gamebake");
  project.must("ln", "-s", join(PACKAGE, "node_modules/vite"), "node_modules/vite");
  return project;
}

export function startVite(project) {
  return startServer(project, [VITE, "examples/game", "--port", "0"], /Local: +(http\S+)/);
}

/** Holds the keys down until the element at `selector` contains `text`. */
export async function walkUntil(page, keys, selector, text) {
  for (const key of keys) await page.keyboard.down(key);
  await soon(() => page.textContent(selector)).toContain(text);
  for (const key of keys) await page.keyboard.up(key);
}

export function replaceIn(project, file, old, text) {
  if (!project.read(file).includes(old)) throw new Error(`${file} has no ${old}`);
  project.write({ [file]: project.read(file).replace(old, text) });
}
