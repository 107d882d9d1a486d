// A running `bake watch`, and the time from a save to its report, which follows the manifest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { BAKE } from "./measure.js";
import { pathOf, unit } from "./records.js";

/** Another record each round, saved as most editors do: under another name, and then renamed. */
export function save(folder, round) {
  const index = (round * 997) % 10_000;
  const file = join(folder, pathOf(index));
  writeFileSync(`${file}.tmp`, JSON.stringify({ ...unit(index), description: `Saved in round ${round}.` }));
  renameSync(`${file}.tmp`, file);
}

/** Linux only. */
export function peakMegabytesOf(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1000;
}

/** `settleMs` lets it start watching all folders. */
export async function startWatcher(folder, settleMs) {
  const child = spawn(process.execPath, [BAKE, "watch", "--json"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const { live } = JSON.parse((await lines.next()).value);
  await sleep(settleMs);
  return {
    live,
    nextReport: async () => JSON.parse((await lines.next()).value),
    contender: {
      before: () => sleep(100),
      async work(round) {
        save(folder, round);
        const { value } = await lines.next();
        if (JSON.parse(value).baked !== 1) throw new Error(`the watcher said ${value}`);
      },
    },
    peakMegabytes: () => peakMegabytesOf(child.pid),
    async stop() {
      child.kill();
      await once(child, "exit");
    },
  };
}
