// `bake diff` of a one-file change, with no cache, as in a review job.
import { join } from "node:path";
import { BAKE, coldBake, race, remove, row, run } from "./measure.js";
import { unit, writeFiles, writeOneEach } from "./records.js";

export async function history(scratch) {
  const folder = join(scratch, "game");
  const files = writeOneEach(folder, 10_000);
  writeFiles(folder, [[".gitignore", "build\n"]]);
  run(folder, process.execPath, BAKE, "build");
  const git = (...words) =>
    run(folder, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", ...words);
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "All");
  writeFiles(folder, [[files[5000], { ...unit(5000), level: unit(5000).level === 1 ? 2 : 1 }]]);
  const work = () => {
    const printed = run(folder, process.execPath, BAKE, "diff", "HEAD");
    if (!/^Unit:\S+ level .*\n$/.test(printed)) throw new Error(`bake diff printed ${printed}`);
  };
  const times = await race({ cold: coldBake(folder), diff: { before: () => remove(folder, ".bake"), work } });
  row("`bake diff` of one file among 10,000, with no cache", times.diff, "a cold build", times.cold, 2);
}
