// Holds V8's optimising compiler back during a small build. Such a build ends before optimised code can pay for itself,
// while compiling it takes a third of the CPU time, and delays both the collection of garbage and the process's exit.
import { statSync } from "node:fs";

/** How much bytecode a function runs before V8 considers it for optimising. */
const USUAL_BUDGET = 67_584;
const SMALL_BUILD_BUDGET = 1_000_000;
/** Builds of about this size take the same time with either budget. */
const MAX_SMALL_BYTES = 3e6;
/** Opening a file and baking a record for it costs about as much as reading this many bytes more. */
const BYTES_PER_FILE = 500;
const SAMPLED_FILES = 16;
/** This is the V8 of Node 20. Later ones lack the flag, and have a cheaper compiler for code that is only warm. */
const HAS_BUDGET = process.versions.v8.startsWith("11.3.");

let budget = USUAL_BUDGET;

/** Chooses the budget for a build that is about to read these files. `absolute` gives the path of one on the disk. */
export function tuneOptimiser(files: readonly string[], absolute: (file: string) => string): void {
  const step = Math.ceil(files.length / SAMPLED_FILES);
  let bytes = files.length * BYTES_PER_FILE;
  for (let at = 0; at < files.length && bytes < MAX_SMALL_BYTES; at += step)
    bytes += step * sizeOf(absolute(files[at] as string));
  setBudget(bytes < MAX_SMALL_BYTES ? SMALL_BUILD_BUDGET : USUAL_BUDGET);
}

/** Cached bytecode, Node's own included, is valid only under the flags that it was made with. */
export function resetOptimiser(): void {
  setBudget(USUAL_BUDGET);
}

function setBudget(wanted: number): void {
  if (!HAS_BUDGET || wanted === budget) return;
  budget = wanted;
  process.getBuiltinModule("node:v8").setFlagsFromString(`--interrupt-budget=${budget}`);
}

/** The build itself reports a file that cannot be read. */
function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}
