// The script machine against three Lua engines. Each run is a new process, which times only the work itself.
// `scripts:fib,many,lua5.4` runs only the named work and peers. To name no work, or no peer, is to choose all of them.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { BAKE, median, ROUNDS, row, run } from "./measure.js";
import { writeFiles } from "./records.js";
import { VARIANTS, ZEPHYR, zephyrEntity } from "./script-work.js";

const FOR_NUMBERS = { fengari: 0.2, wasmoon: "none", "lua5.4": "none" };
const FOR_ENTITIES = { fengari: 0.2, wasmoon: 0.5, "wasmoon's bare exports": "none", "lua5.4": "none" };
export const WORK = {
  fib: ["fib(27)", FOR_NUMBERS],
  loop: ["A numeric loop of five million steps", FOR_NUMBERS],
  one: ["10,000 entities, 200 updates", FOR_ENTITIES],
  many: ["The same with 200 scripts", FOR_ENTITIES],
};

export function scripts(folder, part) {
  const [works, peers] = choose(part?.split(",") ?? []);
  if (peers.has("lua5.4") && spawnSync("lua5.4", ["-v"]).error) {
    console.error("lua5.4 is not on the PATH, so the rows of native Lua are left out; Debian's package is lua5.4");
    process.exitCode = 1;
    peers.delete("lua5.4");
  }

  bakeScripts(folder);

  for (const work of works) {
    const [title, goals] = WORK[work];
    const chosenPeers = Object.keys(goals).filter((peer) => peers.has(peer));
    const times = Object.fromEntries(["gamebake", ...chosenPeers].map((engine) => [engine, []]));
    const checksums = new Set();
    for (let round = 0; round < ROUNDS; round += 1) {
      for (const engine of Object.keys(times)) {
        // It takes ten seconds a round.
        if (engine === "fengari" && goals === FOR_ENTITIES && round % 4 !== 1 && ROUNDS > 1) continue;
        const { checksum, milliseconds } = runEngine(folder, engine, work);
        checksums.add(checksum);
        times[engine].push(milliseconds);
      }
    }
    if (checksums.size > 1) throw new Error(`the checksums of ${work} differ: ${[...checksums].join(", ")}`);
    for (const peer of chosenPeers) row(title, median(times.gamebake), peer, median(times[peer]), goals[peer]);
  }
}

export function bakeScripts(folder) {
  const entities = Array.from({ length: VARIANTS }, (_, variant) => [`entity${variant}`, zephyrEntity(variant)]);
  const sources = [...Object.entries(ZEPHYR), ...entities].map(([key, text]) => [`s/${key}.zephyr`, text]);
  writeFiles(folder, [["bake.json", { scripts: { sources: ["s/*.zephyr"] } }], ...sources]);
  run(folder, process.execPath, BAKE, "build");
}

/** Does one piece of work in a new process, and returns its checksum and its milliseconds. */
export function runEngine(folder, engine, work) {
  return JSON.parse(run(folder, process.execPath, join(import.meta.dirname, "script-engines.js"), engine, work));
}

/** Returns the set of work and the set of peers that the words name. */
function choose(words) {
  const lists = [Object.keys(WORK), Object.keys(FOR_ENTITIES)];
  const unknown = words.find((word) => !lists.flat().includes(word));
  if (unknown !== undefined)
    throw new Error(`there is no work or peer "${unknown}"; choose from ${lists.flat().join(", ")}`);
  return lists.map((names) => {
    const named = names.filter((name) => words.includes(name));
    return new Set(named.length > 0 ? named : names);
  });
}
