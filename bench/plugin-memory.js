// The memory of a watcher whose plugin is saved again and again, with a studio page's workspace open. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { BAKE, median, row } from "./measure.js";

const RELOADS = 300;
/** Memory rises and falls with garbage collection, so each figure is the median of this many reloads. */
const SAMPLES = 10;

/** Each version holds a table of several megabytes, and imports a module, a CommonJS file and a package. */
const pluginFor = (version) => `import { field } from "./field.mjs";
import one from "./one.cjs";
import { rows } from "table";
const table = rows(${version});
export default (record) => ({ ...record, children: [{ name: field, value: table[0].version + one }] });`;

const FILES = {
  "bake.json": JSON.stringify({
    types: { T: { schema: "t.json", sources: [{ files: "t/*.ini", transform: "plugin.mjs" }] } },
  }),
  "t.json": JSON.stringify({ type: "object", properties: { hp: { type: "integer" } } }),
  "t/a.ini": "hp = 0",
  "field.mjs": 'export const field = "hp";',
  "one.cjs": "module.exports = 1;",
  "node_modules/table/package.json": JSON.stringify({ type: "module", exports: "./index.js" }),
  "node_modules/table/index.js":
    "export const rows = (version) => Array.from({ length: 50_000 }, (_, i) => ({ version, name: 'row ' + i }));",
  "plugin.mjs": pluginFor(0),
};

/** Makes its project in a subfolder of `folder`, and prints one row. */
export async function pluginMemory(folder) {
  const cwd = join(folder, "plugin-memory");
  const save = (file, text) => {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, "saving.tmp"), text);
    renameSync(join(cwd, "saving.tmp"), join(cwd, file));
  };
  for (const [file, text] of Object.entries(FILES)) save(file, text);
  const words = [BAKE, "studio", "--no-open", "--port", "0"];
  const child = spawn(process.execPath, words, { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const megabytes = [];
  try {
    // The first line is the studio's address, and the second is the first build's result.
    await lines.next();
    await lines.next();
    for (let version = 1; version <= RELOADS; version += 1) {
      save("plugin.mjs", pluginFor(version));
      const { value } = await lines.next();
      if (!value?.includes("baked 1 asset")) throw new Error(`the watcher said ${value}`);
      megabytes.push(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1000);
    }
  } finally {
    child.kill();
    await ended;
  }
  const after = (reloads) => median(megabytes.slice(reloads - SAMPLES, reloads));
  row(`A watcher's memory after ${RELOADS} reloads of a plugin`, after(RELOADS), "after 30", after(30), 1.25, "MB");
}
