// A copy of the sample game, under Vite.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { soon } from "./live.js";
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

export async function startVite(project) {
  const { VITEST: _, NODE_ENV: __, ...env } = process.env;
  const child = spawn(process.execPath, [VITE, "examples/game", "--port", "0"], {
    cwd: project.dir,
    env: { ...env, NO_COLOR: "1" },
  });
  const ended = once(child, "exit");
  onTestFinished(() => child.kill() && ended);
  const vite = { printed: "", url: "" };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (vite.printed += text));
  await soon(() => vite.printed).toMatch(/Local: +http/);
  vite.url = /http:\S+/.exec(vite.printed)[0];
  return vite;
}

/** Holds the keys until the part of the page has that text. */
export async function walkUntil(page, keys, selector, text) {
  for (const key of keys) await page.keyboard.down(key);
  await soon(() => page.textContent(selector)).toContain(text);
  for (const key of keys) await page.keyboard.up(key);
}

export function replaceIn(project, file, old, text) {
  if (!project.read(file).includes(old)) throw new Error(`${file} has no ${old}`);
  project.write({ [file]: project.read(file).replace(old, text) });
}
