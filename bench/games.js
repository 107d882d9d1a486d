// Real games: a cold build against a script that only parses the same files, and a new process after one edit.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GAMES } from "./game-projects.js";
import { BAKE, coldBake, parseOnly, race, row, run } from "./measure.js";
import { raceOneEdit } from "./one-edit.js";

export async function games(scratch, part = "") {
  if (!process.env.GAMEBAKE_CORPORA) {
    console.log("| Real games | skipped: GAMEBAKE_CORPORA is not set | | | | |");
    return;
  }
  for (const [index, { name, setUp, goal, edit }] of GAMES.entries()) {
    if (!name.toLowerCase().includes(part.toLowerCase())) continue;
    const folder = join(scratch, String(index));
    setUp(folder);
    const sources = JSON.parse(run(folder, process.execPath, BAKE, "ls", "--json")).map(({ file }) => file);
    // Until files are a few seconds old, bake trusts only their hashes.
    await sleep(3500);
    const times = await race({ cold: coldBake(folder), parse: parseOnly(folder, [...new Set(sources)]) });
    row(`${name}, cold build`, times.cold, "parsing alone", times.parse, goal);
    await raceOneEdit(name, folder, edit);
  }
}
