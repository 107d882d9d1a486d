// Loads Node's module for threads on first use, since most builds start no thread.
import { createRequire } from "node:module";

const load = createRequire(import.meta.url);

export function workerThreads(): typeof import("node:worker_threads") {
  return load("node:worker_threads");
}
