// The script machine against two Lua engines. Each run is a new process, which times only the work itself.
import { join } from "node:path";
import { BAKE, median, ROUNDS, row, run } from "./measure.js";
import { writeFiles } from "./records.js";
import { VARIANTS, ZEPHYR, zephyrEntity } from "./script-work.js";

const FOR_ENTITIES = { fengari: 0.2, wasmoon: 0.5, "wasmoon's bare exports": "none" };
const WORK = {
  fib: ["fib(27)", { fengari: 0.2 }],
  loop: ["A numeric loop of five million steps", { fengari: 0.2 }],
  one: ["10,000 entities, 200 updates", FOR_ENTITIES],
  many: ["The same with 200 scripts", FOR_ENTITIES],
};

export function scripts(folder) {
  const entities = Array.from({ length: VARIANTS }, (_, variant) => [`entity${variant}`, zephyrEntity(variant)]);
  const sources = [...Object.entries(ZEPHYR), ...entities].map(([key, text]) => [`s/${key}.zephyr`, text]);
  writeFiles(folder, [["bake.json", { scripts: { sources: ["s/*.zephyr"] } }], ...sources]);
  run(folder, process.execPath, BAKE, "build");

  for (const [work, [title, goals]] of Object.entries(WORK)) {
    const times = Object.fromEntries(["gamebake", ...Object.keys(goals)].map((engine) => [engine, []]));
    const checksums = new Set();
    for (let round = 0; round < ROUNDS; round += 1) {
      for (const engine of Object.keys(times)) {
        // It takes ten seconds a round.
        if (engine === "fengari" && goals === FOR_ENTITIES && round % 4 !== 1 && ROUNDS > 1) continue;
        const { checksum, milliseconds } = JSON.parse(
          run(folder, process.execPath, join(import.meta.dirname, "script-engines.js"), engine, work),
        );
        checksums.add(checksum);
        times[engine].push(milliseconds);
      }
    }
    if (checksums.size > 1) throw new Error(`the checksums of ${work} differ: ${[...checksums].join(", ")}`);
    for (const [peer, goal] of Object.entries(goals))
      row(title, median(times.gamebake), peer, median(times[peer]), goal);
  }
}
