// The second thread of `ReadAhead`.
import { workerData } from "node:worker_threads";
import { digestOf } from "./digest.js";
import { Disk } from "./disk.js";
import type { FileContent } from "./file-system.js";
import { BATCH_FILES, type Batch, CLAIMED, type ReadAheadTask, SENT, USED } from "./read-ahead.js";

/** Together they bound the memory that waits between the threads. */
const LARGEST_FILE = 2 ** 16;
const MOST_BATCHES_AHEAD = 32;
const NO_DIGEST = " ".repeat(digestOf("").length);

const { root, files: joined, counters, port } = workerData as ReadAheadTask;
const files = joined.split("\0");
const disk = new Disk(root);

for (let index = claim(); index * BATCH_FILES < files.length; index = claim()) {
  const batch = readBatch(index);
  port.postMessage(batch, [batch.bytes.buffer as ArrayBuffer]);
  Atomics.add(counters, SENT, 1);
  Atomics.notify(counters, SENT);
}

function claim(): number {
  for (;;) {
    const used = Atomics.load(counters, USED);
    if (Atomics.load(counters, CLAIMED) - used < MOST_BATCHES_AHEAD) return Atomics.add(counters, CLAIMED, 1);
    Atomics.wait(counters, USED, used);
  }
}

function readBatch(index: number): Batch {
  const contents = files.slice(index * BATCH_FILES, (index + 1) * BATCH_FILES).map(readSmall);
  const bytes = new Uint8Array(contents.reduce((size, content) => size + (content?.bytes.length ?? 0), 0));
  const facts = new Float64Array(3 * contents.length).fill(-1);
  let end = 0;
  for (const [i, content] of contents.entries()) {
    if (!content) continue;
    bytes.set(content.bytes, end);
    facts.set([end, end + content.bytes.length, content.stamp], 3 * i);
    end += content.bytes.length;
  }
  return {
    index,
    bytes,
    facts,
    digests: contents.map((content) => (content ? digestOf(content.bytes) : NO_DIGEST)).join(""),
  };
}

/** Whatever goes wrong, the first thread meets it again and reports it. */
function readSmall(file: string): FileContent | undefined {
  try {
    return disk.read(file, LARGEST_FILE);
  } catch {
    return undefined;
  }
}
