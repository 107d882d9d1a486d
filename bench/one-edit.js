// A new process after one edit, against the cold build and a build with no change.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BAKE, coldBake, race, row, run } from "./measure.js";
import { object, pathOf, projectFiles, writeFiles, writeInLists, writeOneEach } from "./records.js";

const LEVEL = /(?<="level":)\d+/;

export async function edits(scratch) {
  const [tiny, files, lists] = ["tiny", "files", "lists"].map((name) => join(scratch, name));
  const schema = object({ level: { type: "number" } });
  writeFiles(tiny, [...projectFiles("units/*.json", schema), ["units/only.json", { level: 1 }]]);
  await raceOneEdit("A project of one value", tiny, ["units/only.json", LEVEL]);
  writeOneEach(files, 10_000);
  await raceOneEdit("10,000 JSON files", files, [pathOf(5000), LEVEL]);
  await raceOneEdit("The same records in 100 files", lists, [writeInLists(lists, 10_000, 100)[50], LEVEL]);
}

/** The edit replaces the first match of `number` in `file`. Each contender has a copy, so that all can take turns. */
export async function raceOneEdit(name, folder, [file, number]) {
  const [untouched, edited] = ["untouched", "edited"].map((suffix) => `${folder}-${suffix}`);
  for (const copy of [untouched, edited]) cpSync(folder, copy, { recursive: true });
  const bakeIn = (copy) => () => run(copy, process.execPath, BAKE, "build");
  // Until files are a few seconds old, bake trusts only their hashes. That goes for the outputs too.
  for (const copy of [untouched, edited]) bakeIn(copy)();
  await sleep(3500);
  const change = (round) => {
    const text = readFileSync(join(edited, file), "utf8");
    if (!number.test(text)) throw new Error(`${file} has no ${number}`);
    writeFileSync(join(edited, file), text.replace(number, String(round + 2)));
  };
  const times = await race({
    cold: coldBake(folder),
    unchanged: { work: bakeIn(untouched) },
    edited: { before: change, work: bakeIn(edited) },
  });
  const [third, overUnchanged] = [times.cold / 3, 1.5 * times.unchanged];
  const peer = third > overUnchanged ? "a third of cold" : "1.5 times unchanged";
  row(`${name}, one edit, new process`, times.edited, peer, Math.max(third, overUnchanged), 1);
}
