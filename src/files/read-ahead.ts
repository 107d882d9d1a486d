// Reads and hashes many small files on a worker thread, while the main thread parses the earlier ones. System calls are
// a third of a cold build. Files go in batches, and either thread claims the next batch that is free, so a slow or dead
// worker costs little.
import type { MessagePort, Worker } from "node:worker_threads";
import type { FileContent } from "./file-system.js";
import { workerThreads } from "./worker-threads.js";

export const BATCH_FILES = 64;
/**
 * The indexes of the shared counters, which count batches. `CLAIMED` is how many either thread has claimed, `SENT` is
 * how many the worker has posted, and `USED` is the batch that the main thread has reached.
 */
export const CLAIMED = 0;
export const SENT = 1;
export const USED = 2;

export interface ReadAheadSetup {
  readonly root: string;
  readonly counters: Int32Array;
  /**
   * The worker gets the list of files through this port, and sends batches back. The list is joined by `\0`, since one
   * string is copied much faster than many.
   */
  readonly port: MessagePort;
}

export interface FileBatch {
  readonly index: number;
  /** The contents of the batch's files, one after another. */
  readonly bytes: Uint8Array;
  /** Three numbers for each file: its start and end in `bytes`, and its stamp. The start is -1 if it was not read. */
  readonly metadata: Float64Array;
  /** The files' digests joined together, each `DIGEST_LENGTH` characters long. */
  readonly digests: string;
}

const DIGEST_LENGTH = 64;
/** If a batch takes longer than this to arrive, the main thread gives up on the worker and reads the rest itself. */
const WORKER_TIMEOUT_MS = 2000;

export class ReadAhead {
  private readonly counters = new Int32Array(new SharedArrayBuffer(12));
  private readonly port: MessagePort;
  private readonly worker: Worker;
  private files: readonly string[] = [];
  private next = 0;
  private batch: FileBatch | undefined;
  private received = 0;
  private isAbandoned = false;

  /** Starts the worker. That takes a while, so it is done before the files are known. */
  constructor(root: string) {
    const { MessageChannel, Worker } = workerThreads();
    const { port1, port2 } = new MessageChannel();
    const workerData: ReadAheadSetup = { root, counters: this.counters, port: port2 };
    this.port = port1;
    this.worker = new Worker(new URL("./read-ahead-worker.cjs", import.meta.url), {
      workerData,
      transferList: [port2],
      execArgv: [],
    });
    // A worker's crash is ignored, because the main thread reads any file that does not arrive.
    this.worker.on("error", () => {}).unref();
  }

  /** Tells the worker which files `take` will be asked for, in order. */
  begin(files: readonly string[]): void {
    this.files = files;
    this.port.postMessage(files.join("\0"));
  }

  /** Returns the next file's content, or undefined if the caller must read the file itself. */
  take(file: string): FileContent | undefined {
    if (file !== this.files[this.next]) return undefined;
    const at = this.next % BATCH_FILES;
    if (at === 0) this.batch = this.fetch(this.next / BATCH_FILES);
    this.next += 1;
    const start = this.batch?.metadata[3 * at] ?? -1;
    if (!this.batch || start < 0) return undefined;
    const { bytes, metadata, digests } = this.batch;
    const digest = digests.slice(at * DIGEST_LENGTH, (at + 1) * DIGEST_LENGTH);
    return { bytes: bytes.subarray(start, metadata[3 * at + 1]), stamp: metadata[3 * at + 2] as number, digest };
  }

  close(): void {
    this.port.close();
    void this.worker.terminate();
  }

  /**
   * Waits for the worker to send a batch. Returns undefined if the caller must read the files itself: either the worker
   * had not started this batch, and will now skip it, or the worker did not answer in time.
   */
  private fetch(index: number): FileBatch | undefined {
    const { counters } = this;
    Atomics.store(counters, USED, index);
    Atomics.notify(counters, USED);
    if (this.isAbandoned || Atomics.compareExchange(counters, CLAIMED, index, index + 1) === index) return undefined;
    this.isAbandoned = Atomics.wait(counters, SENT, this.received, WORKER_TIMEOUT_MS) === "timed-out";
    const batch = workerThreads().receiveMessageOnPort(this.port)?.message as FileBatch | undefined;
    this.received += 1;
    return batch?.index === index ? batch : undefined;
  }
}
