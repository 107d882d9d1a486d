// Reads and hashes many small files on a second thread, while the first parses those before them. System calls are a
// third of a cold build. Either thread takes the next batch that nobody has, so a slow or dead helper costs little.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { FileContent } from "./file-system.js";

export const BATCH_FILES = 64;
/** The counters that the threads share, in batches. */
export const CLAIMED = 0;
export const SENT = 1;
export const USED = 2;

export interface ReadAheadSetup {
  readonly root: string;
  readonly counters: Int32Array;
  /** Takes the files, joined by `\0` since one string is copied much faster than many, and gives batches. */
  readonly port: MessagePort;
}

export interface Batch {
  readonly index: number;
  readonly bytes: Uint8Array;
  /** Each file's start, end and stamp. The start is -1 for one that the helper left alone. */
  readonly facts: Float64Array;
  readonly digests: string;
}

const DIGEST_LENGTH = 64;
const PATIENCE_MS = 2000;

export class ReadAhead {
  private readonly counters = new Int32Array(new SharedArrayBuffer(12));
  private readonly port: MessagePort;
  private readonly worker: Worker;
  private files: readonly string[] = [];
  private next = 0;
  private batch: Batch | undefined;
  private received = 0;
  private isAbandoned = false;

  /** The thread takes a while to start, so it is made before its files are known. */
  constructor(root: string) {
    const { port1, port2 } = new MessageChannel();
    const workerData: ReadAheadSetup = { root, counters: this.counters, port: port2 };
    this.port = port1;
    this.worker = new Worker(new URL("./read-ahead-worker.cjs", import.meta.url), {
      workerData,
      transferList: [port2],
      execArgv: [],
    });
    this.worker.on("error", () => {}).unref();
  }

  begin(files: readonly string[]): void {
    this.files = files;
    this.port.postMessage(files.join("\0"));
  }

  /** Undefined if the caller must read the file itself. */
  take(file: string): FileContent | undefined {
    if (file !== this.files[this.next]) return undefined;
    const at = this.next % BATCH_FILES;
    if (at === 0) this.batch = this.fetch(this.next / BATCH_FILES);
    this.next += 1;
    const start = this.batch?.facts[3 * at] ?? -1;
    if (!this.batch || start < 0) return undefined;
    const { bytes, facts, digests } = this.batch;
    const digest = digests.slice(at * DIGEST_LENGTH, (at + 1) * DIGEST_LENGTH);
    return { bytes: bytes.subarray(start, facts[3 * at + 1]), stamp: facts[3 * at + 2] as number, digest };
  }

  close(): void {
    this.port.close();
    void this.worker.terminate();
  }

  private fetch(index: number): Batch | undefined {
    const { counters } = this;
    Atomics.store(counters, USED, index);
    Atomics.notify(counters, USED);
    if (this.isAbandoned || Atomics.compareExchange(counters, CLAIMED, index, index + 1) === index) return undefined;
    this.isAbandoned = Atomics.wait(counters, SENT, this.received, PATIENCE_MS) === "timed-out";
    const batch = receiveMessageOnPort(this.port)?.message as Batch | undefined;
    this.received += 1;
    return batch?.index === index ? batch : undefined;
  }
}
