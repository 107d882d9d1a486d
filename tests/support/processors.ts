// Projects with processors, the pieces from which tests write one, and random changes to what processors depend on.
import { TestProject } from "./project.js";
import { list, object, string } from "./schemas.js";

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

/** Each output depends on all that a result is cached by. The input "!" makes a run fail. */
const MIXER = `import { mark } from "./mark.mjs";
let table;
export default ({ files, options, target, emit, read }) => {
  table ??= read("raw/table.txt");
  const texts = files.map(({ path, bytes }) => bytes + (read(path + ".meta") ?? ""));
  if (texts.includes("!")) throw new Error("bad input");
  const [file, extra] = [emit("all.txt", [texts, mark, table].join()), emit("extra.txt", texts[0])];
  return texts.map((text) => ({ file, data: { size: text.length, options, target, extra } }));
};`;

/** What a project needs for `changeProcessed`. */
export const FOR_RANDOM_CHANGES = {
  processors: { one: "mixer.mjs", all: { module: "mixer.mjs", together: true } },
  fields: (n = 0) => ({
    sound: { ...string, "x-file": "raw", "x-process": { use: "one", n } },
    sprites: list({ ...string, "x-file": "raw", "x-process": { use: "all", n } }),
  }),
  files: {
    "mixer.mjs": MIXER,
    "mark.mjs": "export const mark = 0;",
    ...Object.fromEntries(["s", "z", "p", "deep/q"].map((name) => [`raw/${name}.bin`, name])),
  },
};

/** Has an asset of the type T name processed files, and makes one random change to what their results depend on. */
export function changeProcessed(project, choose, schemaWith) {
  const pick = (choices) => choices[choose(choices.length)];
  const sounds = ["s.bin", "z.bin"];
  project.write({
    "t/deep/noisy.json": { sound: pick(sounds), sprites: pick([["p.bin"], ["p.bin", "deep/q.bin"]]) },
    "t/quiet.json": pick([{}, { sound: "s.bin" }, { sound: "s.bin" }, { $extends: "deep/noisy" }]),
  });
  const input = () => `raw/${pick([...sounds, "p.bin", "deep/q.bin"])}`;
  pick([
    () => project.write({ [input()]: pick(["1", "2", "33", "!"]) }),
    () => project.write({ [input()]: String(choose(3)) }),
    () => project.write({ [`${input()}.meta`]: String(choose(3)) }),
    () => project.write({ "raw/table.txt": String(choose(3)) }),
    () => project.write({ "mark.mjs": `export const mark = ${choose(3)};` }),
    () => project.write({ "t.json": schemaWith(FOR_RANDOM_CHANGES.fields(choose(2))) }),
    () => project.remove(pick(["raw/table.txt", `${input()}.meta`, "build/files", ".bake/cache.processed"])),
  ])();
}
