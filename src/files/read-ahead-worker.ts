// The worker thread of `ReadAhead` in read-ahead.ts. It claims batches of files, reads and hashes them, and posts them
// to the main thread.
import { workerData } from "node:worker_threads";
import { digestOf } from "./digest.js";
import { Disk } from "./disk.js";
import type { FileContent } from "./file-system.js";
import { BATCH_FILES, CLAIMED, type FileBatch, type ReadAheadSetup, SENT, USED } from "./read-ahead.js";

/**
 * This and `MAX_BATCHES_AHEAD` bound the memory that waits for the main thread. They also make the worker pause while
 * the main thread is slow, which leaves the core to V8's compiler.
 */
const BATCH_BYTES = 2 ** 20;
const MAX_BATCHES_AHEAD = 6;
const NO_DIGEST = " ".repeat(digestOf("").length);

const { root, counters, port } = workerData as ReadAheadSetup;
const disk = new Disk(root);
const buffer = new Uint8Array(BATCH_BYTES);
let filled = 0;

port.once("message", (joined: string) => {
  const files = joined.split("\0");
  for (let index = claim(); index * BATCH_FILES < files.length; index = claim()) {
    const batch = readBatch(index, files.slice(index * BATCH_FILES, (index + 1) * BATCH_FILES));
    port.postMessage(batch, [batch.bytes.buffer as ArrayBuffer]);
    Atomics.add(counters, SENT, 1);
    Atomics.notify(counters, SENT);
  }
});

/** Returns the index of the next free batch, after waiting until the main thread is near enough to it. */
function claim(): number {
  for (;;) {
    const reached = Atomics.load(counters, USED);
    if (Atomics.load(counters, CLAIMED) - reached < MAX_BATCHES_AHEAD) return Atomics.add(counters, CLAIMED, 1);
    Atomics.wait(counters, USED, reached);
  }
}

function readBatch(index: number, files: readonly string[]): FileBatch {
  const metadata = new Float64Array(3 * files.length);
  let digests = "";
  filled = 0;
  for (let i = 0; i < files.length; i += 1) {
    const content = readIntoBuffer(files[i] as string);
    metadata[3 * i] = content ? filled : -1;
    filled += content?.bytes.length ?? 0;
    metadata[3 * i + 1] = filled;
    metadata[3 * i + 2] = content?.stamp ?? 0;
    digests += content ? digestOf(content.bytes) : NO_DIGEST;
  }
  return { index, bytes: buffer.slice(0, filled), metadata, digests };
}

function allocate(size: number): Uint8Array {
  if (filled + size > buffer.length) throw new RangeError("the batch is full");
  return buffer.subarray(filled, filled + size);
}

/** Returns undefined on any error. The main thread then reads the file itself, and reports the error if it recurs. */
function readIntoBuffer(file: string): FileContent | undefined {
  try {
    return disk.read(file, allocate);
  } catch {
    return undefined;
  }
}
