// Ten times the files, and a long day of saves.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { coldBake, PACKAGE, ROUNDS, race, remove, row, run } from "./measure.js";
import { writeFiles, writeOneEach } from "./records.js";
import { startWatcher } from "./watching.js";

export async function scale(scratch) {
  const [small, large] = ["small", "large"].map((name) => join(scratch, name));
  writeOneEach(small, 10_000);
  writeOneEach(large, 100_000);
  const cold = await race({ small: coldBake(small), large: coldBake(large) }, Math.min(ROUNDS, 5));
  row("Cold build, 100,000 files", cold.large, "bake on 10,000", cold.small, 11);

  // So that the peak is that of a cold build and of watching after it.
  remove(large, "build", ".bake");
  const watchers = [await startWatcher(small, 0), await startWatcher(large, 15_000)];
  try {
    const saved = await race({ small: watchers[0].contender, large: watchers[1].contender }, 2 * ROUNDS + 1);
    row("Watched save, 100,000 files", saved.large, "bake on 10,000", saved.small, 2);
    row("Peak memory of that watcher", watchers[1].peakMegabytes(), "the limit", 1000, 1, "MB");
  } finally {
    await Promise.all(watchers.map((watcher) => watcher.stop()));
  }
}

const SOAK = `import { watch } from "${pathToFileURL(PACKAGE)}/dist/index.js";
import { save } from "${pathToFileURL(PACKAGE)}/bench/watching.js";
let onBuild;
const watcher = await watch({ onBuild: ({ baked }) => baked === 1 && onBuild() });
const sizes = [];
for (let round = 1; round <= 2500; round += 1) {
  await new Promise((built) => { onBuild = built; save(".", round); });
  if (round !== 500 && round !== 2500) continue;
  await new Promise((rested) => setTimeout(rested, 1000));
  gc();
  gc();
  sizes.push((process.memoryUsage().heapUsed + process.memoryUsage().external) / 1e6);
}
await watcher.close();
console.log(JSON.stringify(sizes));`;

export function soak(folder) {
  writeOneEach(folder, 10_000);
  writeFiles(folder, [["soak.mjs", SOAK]]);
  const [before, after] = JSON.parse(run(folder, process.execPath, "--expose-gc", "soak.mjs"));
  row("Live memory after 2,000 more watched saves", after, "before them", before, 1.05, "MB");
}
