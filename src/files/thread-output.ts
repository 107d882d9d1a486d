// Gives a worker thread standard streams that write at once. Node's own pass through the main thread, and hold back
// what is written while either thread is busy, or lose it if the worker is ended.
import { writeSync } from "node:fs";
import { isatty, WriteStream } from "node:tty";
import { systemCode } from "../diagnostics/failure.js";

const TERMINAL_METHODS = [
  "clearLine",
  "clearScreenDown",
  "cursorTo",
  "moveCursor",
  "getColorDepth",
  "hasColors",
  "getWindowSize",
] as const;

/** Gives this thread's standard input its descriptor, so that a program that the thread starts can inherit it. */
export function describeInput(): void {
  Object.assign(process.stdin, { fd: 0, isTTY: isatty(0) });
}

/** Makes one of this thread's streams write straight to a file descriptor. */
export function writeDirectly(name: "stdout" | "stderr", descriptor: 1 | 2): void {
  // A terminal needs Node's stream for it, which on Windows translates the encoding and the colours.
  const terminal = isatty(descriptor) ? new WriteStream(descriptor) : undefined;
  const stream = process[name];
  // With a descriptor, the stream can be given to a child process.
  Object.assign(stream, { fd: descriptor, isTTY: !!terminal });
  if (terminal) {
    // Code that sees `isTTY` expects the rest of a terminal too.
    Object.assign(stream, { columns: terminal.columns, rows: terminal.rows });
    for (const method of TERMINAL_METHODS) Object.assign(stream, { [method]: terminal[method].bind(terminal) });
  }
  stream._writev = (chunks, done) => {
    for (const { chunk, encoding } of chunks) {
      if (terminal) terminal.write(chunk, encoding);
      else writeAll(descriptor, Buffer.from(chunk, encoding));
    }
    done();
  };
}

function writeAll(descriptor: number, bytes: Buffer): void {
  for (let rest = bytes; rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (cause) {
      // A log that nobody reads any more is no reason to stop.
      if (systemCode(cause) !== "EAGAIN") return;
      // The pipe is full, so this sleeps for a millisecond before trying again.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
