// A project with one processor, "p", and the pieces from which tests write that processor.
import { TestProject } from "./project.js";
import { object, string } from "./schemas.js";

export const icon = (options = {}) => ({ ...string, "x-file": "art", "x-process": { use: "p", ...options } });

/** Returns a module with this body, which also logs each run for `runsOf`. */
export const processor = (body) => `import fs from "node:fs";
export default async ({ files, options, target, emit, read, list, warning }) => {
  fs.appendFileSync("runs.log", "x");
  ${body}
};`;

export const JOIN = processor(`const file = emit("sheet.txt", files.map(({ bytes }) => bytes).join(options.gap));
  return files.map((_, index) => ({ file, data: { index, target } }));`);

export function processed(module, { together = false, fields = { icon: icon() }, settings = {} } = {}) {
  return new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources: ["t/*"] } },
      processors: { p: together ? { module: "p.mjs", together } : "p.mjs" },
      ...settings,
    },
    "t.json": object(fields),
    "p.mjs": module,
    "art/a.txt": "A",
    "art/b.txt": "B",
    "t/a.json": { icon: "a.txt" },
    "t/b.json": { icon: "b.txt" },
  });
}

/** Returns one letter for each run since the last call. */
export function runsOf(project) {
  const runs = project.has("runs.log") ? project.read("runs.log") : "";
  project.remove("runs.log");
  return runs;
}

export async function textOf(content, path) {
  return Buffer.from(await content.readFile(path)).toString();
}
