// Times whole processes side by side. Rounds alternate between them, so that a busy moment hits all alike.
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const PACKAGE = join(import.meta.dirname, "..");
export const BAKE = join(PACKAGE, "bin/bake.js");
export const ROUNDS = Number(process.env.ROUNDS ?? 11);

// It adds 50 ms to every start of Node.
delete process.env.NODE_EXTRA_CA_CERTS;

export function run(cwd, command, ...words) {
  const result = spawnSync(command, words, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (result.status !== 0) throw new Error(`${command} failed: ${result.error ?? result.stdout + result.stderr}`);
  return result.stdout;
}

export function remove(folder, ...names) {
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** Each contender has `work`, and may have `before`, which is not timed. Gives the median milliseconds of each. */
export async function race(contenders, rounds = ROUNDS) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  // The first round only warms the caches.
  for (let round = 0; round <= rounds; round += 1) {
    for (const [name, { before, work }] of Object.entries(contenders)) {
      await before?.(round);
      const started = performance.now();
      await work(round);
      if (round > 0) times[name].push(performance.now() - started);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)]));
}

export function coldBake(folder) {
  return { before: () => remove(folder, "build", ".bake"), work: () => run(folder, process.execPath, BAKE, "build") };
}

/** A process that only parses the files, with the usual library for their format. */
export function parseOnly(folder, files) {
  writeFileSync(join(folder, ".files"), JSON.stringify(files));
  return { work: () => run(folder, process.execPath, join(PACKAGE, "bench/parse-only.cjs"), ".files") };
}

/** One row of the results: `ours` over `peer` must be at most `goal`. */
export function row(work, ours, peerName, peer, goal, unit = "ms") {
  const ratio = ours / peer;
  const shown = (figure) => `${figure.toFixed(figure < 100 ? 1 : 0)} ${unit}`;
  const cells = [work, shown(ours), peerName, shown(peer), ratio.toFixed(ratio < 0.02 ? 3 : 2), goal ?? "none"];
  console.log(`| ${cells.join(" | ")}${ratio > goal ? " (missed)" : ""} |`);
}
