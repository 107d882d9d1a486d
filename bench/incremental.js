// Against ninja, with one flatc step for each file.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFlatcSchema } from "./cold.js";
import { BAKE, ROUNDS, race, row, run } from "./measure.js";
import { writeFiles, writeOneEach } from "./records.js";
import { save, startWatcher } from "./watching.js";

export async function incremental(scratch) {
  const [ours, theirs] = ["bake", "ninja"].map((name) => join(scratch, name));
  writeOneEach(ours, 10_000);
  writeNinjaProject(theirs);
  const bake = () => run(ours, process.execPath, BAKE, "build");
  bake();
  // Until files are a few seconds old, bake trusts only their hashes.
  await sleep(3500);
  const idle = await race({ bake: { work: bake }, ninja: { work: () => run(theirs, "ninja") } }, 2 * ROUNDS + 1);
  row("Nothing changed, new process", idle.bake, "ninja", idle.ninja, 1.5);

  const watcher = await startWatcher(ours, 3000);
  const ninja = { before: (round) => save(theirs, round), work: () => run(theirs, "ninja") };
  const saved = await race({ bake: watcher.contender, ninja }, 2 * ROUNDS + 1).finally(watcher.stop);
  row("Save to published manifest, watching", saved.bake, "a new ninja, and flatc", saved.ninja, 0.5);
}

export function writeNinjaProject(folder) {
  const files = writeOneEach(folder, 10_000);
  writeFlatcSchema(folder);
  const steps = files.map(
    (file) => `build flatc/${file.replace(/.*\/(.*)json/, "$1bin")}: flatc ${file} | units.fbs\n`,
  );
  const rule = "rule flatc\n  command = flatc --binary --root-type content.Unit -o flatc units.fbs $in\n";
  writeFiles(folder, [["build.ninja", rule + steps.join("")]]);
  run(folder, "ninja");
}
