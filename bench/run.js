// `npm run bench [-- name ...]` prints the table of docs/performance.md. It needs flatc and ninja on the PATH.
// `growth:WORDS` runs only the cases of `growth` or `games` whose names have those words.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { awkward } from "./awkward.js";
import { cold } from "./cold.js";
import { csharpLoad } from "./csharp-load.js";
import { csharpScripts } from "./csharp-scripts.js";
import { family } from "./family.js";
import { games } from "./games.js";
import { growth } from "./growth.js";
import { history } from "./history.js";
import { incremental } from "./incremental.js";
import { languages } from "./languages.js";
import { live } from "./live.js";
import { load } from "./load.js";
import { lsp } from "./lsp.js";
import { ROUNDS } from "./measure.js";
import { edits } from "./one-edit.js";
import { processors } from "./processors.js";
import { quests } from "./quests.js";
import { scale, soak } from "./scale.js";
import { scripts } from "./scripts.js";
import { size } from "./size.js";
import { studio } from "./studio.js";
import { tables } from "./tables.js";
import { wide } from "./wide.js";

const BENCHMARKS = {
  games,
  wide,
  cold,
  tables,
  awkward,
  family,
  incremental,
  edits,
  languages,
  processors,
  live,
  scale,
  soak,
  lsp,
  load,
  "csharp-load": csharpLoad,
  history,
  scripts,
  "csharp-scripts": csharpScripts,
  size,
  studio,
  quests,
  growth,
};

const chosen = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)).map((each) =>
  each.split(":"),
);
const unknown = chosen.map(([name]) => name).find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`there is no benchmark "${unknown}"; choose from ${Object.keys(BENCHMARKS).join(", ")}`);

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, medians of ${ROUNDS}\n`);
console.log("| Work | gamebake | Peer | Its figure | Ratio | Goal: at most |\n|---|---|---|---|---|---|");
for (const [name, part] of chosen) {
  const scratch = mkdtempSync(join(tmpdir(), "gamebake-bench-"));
  try {
    await BENCHMARKS[name](scratch, part);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
