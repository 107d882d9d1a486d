// Real games: a cold build against a script that only parses the same files, and a new process after one edit.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GAMES } from "./game-projects.js";
import { BAKE, coldBake, parseOnly, race, row, run } from "./measure.js";

export async function games(scratch, part = "") {
  if (!process.env.GAMEBAKE_CORPORA) {
    console.log("| Real games | skipped: GAMEBAKE_CORPORA is not set | | | | |");
    return;
  }
  for (const [index, { name, setUp, goal, edit }] of GAMES.entries()) {
    if (!name.toLowerCase().includes(part.toLowerCase())) continue;
    const folder = join(scratch, String(index));
    setUp(folder);
    const bake = () => run(folder, process.execPath, BAKE, "build");
    const sources = JSON.parse(run(folder, process.execPath, BAKE, "ls", "--json")).map(({ file }) => file);
    // Until files are a few seconds old, bake trusts only their hashes.
    await sleep(3500);
    const times = await race({ cold: coldBake(folder), parse: parseOnly(folder, [...new Set(sources)]) });
    row(`${name}, cold build`, times.cold, "parsing alone", times.parse, goal);

    await sleep(3500);
    const { unchanged } = await race({ unchanged: { work: bake } });
    const { edited } = await race({ edited: { before: (round) => change(folder, edit, round), work: bake } });
    const [peer, limit] =
      times.cold / 3 > 1.5 * unchanged ? ["a third of cold", times.cold / 3] : ["1.5 times unchanged", 1.5 * unchanged];
    row(`${name}, one edit, new process`, edited, peer, limit, 1);
  }
}

function change(folder, [file, number], round) {
  const text = readFileSync(join(folder, file), "utf8");
  if (!number.test(text)) throw new Error(`${file} has no ${number}`);
  writeFileSync(join(folder, file), text.replace(number, String(round + 2)));
}
