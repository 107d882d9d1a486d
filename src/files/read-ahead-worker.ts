// The second thread of `ReadAhead`.
import { workerData } from "node:worker_threads";
import { digestOf } from "./digest.js";
import { Disk } from "./disk.js";
import type { FileContent } from "./file-system.js";
import { BATCH_FILES, type Batch, CLAIMED, type ReadAheadSetup, SENT, USED } from "./read-ahead.js";

/** Together they bound the memory that waits, and leave the core to V8's compiler while the first thread is slow. */
const BATCH_BYTES = 2 ** 20;
const MOST_BATCHES_AHEAD = 6;
const NO_DIGEST = " ".repeat(digestOf("").length);

const { root, counters, port } = workerData as ReadAheadSetup;
const disk = new Disk(root);
const room = new Uint8Array(BATCH_BYTES);
let used = 0;

port.once("message", (joined: string) => {
  const files = joined.split("\0");
  for (let index = claim(); index * BATCH_FILES < files.length; index = claim()) {
    const batch = readBatch(index, files.slice(index * BATCH_FILES, (index + 1) * BATCH_FILES));
    port.postMessage(batch, [batch.bytes.buffer as ArrayBuffer]);
    Atomics.add(counters, SENT, 1);
    Atomics.notify(counters, SENT);
  }
});

function claim(): number {
  for (;;) {
    const used = Atomics.load(counters, USED);
    if (Atomics.load(counters, CLAIMED) - used < MOST_BATCHES_AHEAD) return Atomics.add(counters, CLAIMED, 1);
    Atomics.wait(counters, USED, used);
  }
}

function readBatch(index: number, files: readonly string[]): Batch {
  const facts = new Float64Array(3 * files.length);
  let digests = "";
  used = 0;
  for (let i = 0; i < files.length; i += 1) {
    const content = readIntoRoom(files[i] as string);
    facts[3 * i] = content ? used : -1;
    used += content?.bytes.length ?? 0;
    facts[3 * i + 1] = used;
    facts[3 * i + 2] = content?.stamp ?? 0;
    digests += content ? digestOf(content.bytes) : NO_DIGEST;
  }
  return { index, bytes: room.slice(0, used), facts, digests };
}

function allocate(size: number): Uint8Array {
  if (used + size > room.length) throw new RangeError("the batch is full");
  return room.subarray(used, used + size);
}

/** Whatever goes wrong, the first thread reads the file itself, and reports it if need be. */
function readIntoRoom(file: string): FileContent | undefined {
  try {
    return disk.read(file, allocate);
  } catch {
    return undefined;
  }
}
