// Fits V8's optimising compiler to the size of a build. A small one ends before most optimised code can pay for itself,
// while compiling it takes a third of the CPU time, and delays the collection of garbage and the process's exit.
// A large one needs that code early, and gets it sooner if less is inlined into each function.
import { statSync } from "node:fs";

/**
 * The budget is how much bytecode a function runs before V8 considers it. Inlining makes most of the compiler's work.
 * A small heap is collected sooner by one thread than by waking others, and reusing its pages is cheaper than growing.
 */
const FLAGS = {
  small: "--interrupt-budget=150000 --no-turbo-inlining --no-parallel-scavenge --semi-space-growth-factor=1",
  large: "--interrupt-budget=30000 --max-inlined-bytecode-size-cumulative=350",
  usual:
    "--interrupt-budget=67584 --turbo-inlining --max-inlined-bytecode-size-cumulative=920 " +
    "--parallel-scavenge --semi-space-growth-factor=2",
};
/** This is the V8 of Node 20. Later ones have other flags, and a cheaper compiler for code that is only warm. */
const HAS_FLAGS = process.versions.v8.startsWith("11.3.");

const MAX_SMALL_BYTES = 3e6;
/** A table holds several times as many values as JSON of its size. */
const MAX_SMALL_FILE_BYTES = 1e6;
/** Opening a file and baking a record for it costs about as much as reading this many bytes more. */
const BYTES_PER_FILE = 500;
const SAMPLED_FILES = 16;

type FlagSet = keyof typeof FLAGS;

export class Optimiser {
  private flagSet: FlagSet = "usual";

  constructor(private readonly setFlags = setV8Flags) {}

  /** Is called before a build reads these files. `absolute` gives the path of one on the disk. */
  readonly start = (files: readonly string[], absolute: (file: string) => string): void => {
    const step = Math.ceil(files.length / SAMPLED_FILES);
    let bytes = files.length * BYTES_PER_FILE;
    for (let at = 0; at < files.length && bytes < MAX_SMALL_BYTES; at += step) {
      const size = sizeOf(absolute(files[at] as string));
      bytes += size > MAX_SMALL_FILE_BYTES ? MAX_SMALL_BYTES : step * size;
    }
    // A build that starts over may have another size, and each set names only the flags that it changes.
    this.reset();
    this.choose(bytes < MAX_SMALL_BYTES ? "small" : "large");
  };

  /** Cached bytecode, Node's own included, is valid only under the flags that it was made with. */
  reset(): void {
    this.choose("usual");
  }

  /** Runs `load` under V8's usual flags, so that the code which it loads can come from the cache. */
  readonly withUsualFlags = (load: () => void): void => {
    const { flagSet } = this;
    this.reset();
    try {
      load();
    } finally {
      this.choose(flagSet);
    }
  };

  private choose(flagSet: FlagSet): void {
    if (flagSet !== this.flagSet) this.setFlags(FLAGS[flagSet]);
    this.flagSet = flagSet;
  }
}

function setV8Flags(flags: string): void {
  if (HAS_FLAGS) process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}

/** The build itself reports a file that cannot be read. */
function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}
