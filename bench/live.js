// From a save to the changed value in a connected game, against ninja and flatc, which only rebuild the file.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, connect as dial } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../dist/live-node.js";
import { loadContent } from "../dist/runtime-node.js";
import { writeNinjaProject } from "./incremental.js";
import { ROUNDS, race, row, run } from "./measure.js";
import { writeOneEach } from "./records.js";
import { save, startWatcher } from "./watching.js";

export async function live(scratch) {
  const [ours, theirs] = ["bake", "ninja"].map((name) => join(scratch, name));
  writeOneEach(ours, 10_000);
  writeNinjaProject(theirs);
  const watcher = await startWatcher(ours, 3000);
  const wire = await countingProxy(watcher.live);
  const content = await loadContent(join(ours, "build"));
  let arrived = () => {};
  const link = await connect(content, wire.url, { onStatus: () => link.isWaiting && arrived(link.apply()) });
  const sent = [];
  const game = {
    before: () => sleep(100),
    async work(round) {
      const before = wire.bytes;
      const { changed } = await new Promise((resume) => {
        arrived = resume;
        save(ours, round);
      });
      const { description } = content.get("Unit", changed[0].slice("Unit:".length));
      if (changed.length !== 1 || description !== `Saved in round ${round}.`) throw new Error(`it got ${changed}`);
      sent.push(wire.bytes - before);
    },
  };
  const ninja = { before: (round) => save(theirs, round), work: () => run(theirs, "ninja") };
  const times = await race({ game, ninja }, 2 * ROUNDS + 1).finally(() => {
    link.close();
    wire.close();
    return watcher.stop();
  });
  const { packs } = JSON.parse(readFileSync(join(ours, "build/manifest.json"), "utf8"));
  const size = packs.reduce((sum, pack) => sum + pack.size, 0);
  row("Save to the value in a connected game", times.game, "ninja and flatc", times.ninja, 1);
  row("Most bytes on the wire for one save", Math.max(...sent) / 1000, "the build", size / 1000, 0.02, "kB");
}

/** Counts both ways, with headers. */
async function countingProxy(address) {
  const url = new URL(address);
  const { port, hostname } = url;
  const wire = { bytes: 0, close: () => server.close() };
  const server = createServer({ noDelay: true }, (near) => {
    const far = dial({ port: Number(port), host: hostname, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", ({ length }) => (wire.bytes += length)).on("error", () => to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, hostname), "listening");
  url.port = server.address().port;
  return Object.assign(wire, { url: url.href });
}
