// All of the command's output goes through this file. Results go to standard output, and progress and diagnostics go to
// standard error.
import { fstatSync, writeSync } from "node:fs";
import { type Diagnostic, isError } from "../diagnostics/diagnostic.js";
import { Failure, reasonOf, systemCode } from "../diagnostics/failure.js";
import { count } from "../diagnostics/phrases.js";
import { coloured, formatDiagnostic, type Paint, plain, printable } from "../diagnostics/print.js";

export const EXIT = { done: 0, contentErrors: 1, failure: 2 } as const;

/** Too many diagnostics hide the first error, which is often the cause of the rest. `--json` prints them all. */
const MAX_DIAGNOSTICS = 200;
const QUIET_MS = 300;
const REDRAW_MS = 80;

/** `performance.now` would do, but loading it takes a thirtieth of a build in which nothing changed. */
export function uptimeMs(): number {
  return process.uptime() * 1000;
}

/** Calls `fstat` first, since setting up a stream takes a twentieth of a build in which nothing changed. */
export function isTerminal(stream: "stdout" | "stderr"): boolean {
  return fstatSync(stream === "stdout" ? 1 : 2).isCharacterDevice() && process[stream].isTTY;
}

export function paintFor(stream: "stdout" | "stderr"): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return plain;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal(stream) && TERM !== "dumb";
  return isWanted ? coloured : plain;
}

const usedStreams = new Set<NodeJS.WriteStream>();

function writeToStream(stream: "stdout" | "stderr", text: string): void {
  usedStreams.add(process[stream]);
  process[stream].write(text);
}

/** A stream holds text back while its pipe is full, and that text is lost if the process ends. */
export function isAllWritten(): boolean {
  return [...usedStreams].every((stream) => stream.writableLength === 0);
}

export function print(text: string): void {
  if (isTerminal("stdout")) {
    writeToStream("stdout", `${text}\n`);
    return;
  }
  for (let rest = Buffer.from(`${text}\n`); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (cause) {
      // The reader has closed the pipe, as in `bake dump | head`.
      if (systemCode(cause) === "EPIPE") process.exit();
      if (systemCode(cause) !== "EAGAIN") throw new Failure(`the output cannot be written: ${reasonOf(cause)}`);
      // The pipe is full, so this sleeps for a millisecond before trying again.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function printError(text: string): void {
  writeToStream("stderr", `${text}\n`);
}

/** Prints rows in columns that are two spaces apart. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const widths: number[] = [];
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  const lines = rows.map((row) =>
    printable(
      row
        .map((cell, i) => cell.padEnd(widths[i] as number))
        .join("  ")
        .trimEnd(),
    ),
  );
  if (lines.length > 0) print(lines.join("\n"));
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length === 0) return;
  const paint = paintFor("stderr");
  // Errors are printed last, next to the prompt, and warnings are dropped first when there are too many.
  const errors = diagnostics.filter(isError).slice(0, MAX_DIAGNOSTICS);
  const warnings = diagnostics.filter((diagnostic) => !isError(diagnostic)).slice(0, MAX_DIAGNOSTICS - errors.length);
  const lines = [...warnings, ...errors].map((diagnostic) => formatDiagnostic(diagnostic, paint));
  const hidden = diagnostics.length - lines.length;
  if (hidden > 0) lines.push(`${count(hidden, "more diagnostic")} not shown; --json gives them all`);
  printError(`${lines.join("\n\n")}\n`);
}

/** A progress line shows only on a terminal, and only once the work has taken a while. */
export class ProgressLine {
  private drawnAt = 0;
  private isShown = false;
  private isProcessing = false;
  private readonly isWanted = isTerminal("stderr");

  readonly update = (done: number, total: number): void => {
    if (done === 1) this.drawnAt = uptimeMs() + QUIET_MS;
    if (done % 32 === 0) this.draw("baking", done, total);
  };

  /** Processors report now and then even if none has finished, so the line shows during one long run too. */
  readonly updateProcessed = (done: number, total: number): void => {
    if (!this.isProcessing) this.drawnAt = uptimeMs() + QUIET_MS;
    this.isProcessing = done < total;
    this.draw("processing", done, total);
  };

  private draw(work: string, done: number, total: number): void {
    if (uptimeMs() < this.drawnAt || !this.isWanted) return;
    this.drawnAt = uptimeMs() + REDRAW_MS;
    this.isShown = true;
    writeToStream("stderr", `\r${work} ${Math.floor((100 * done) / total)}% of ${count(total, "file")}\x1b[K`);
  }

  clear(): void {
    if (this.isShown) writeToStream("stderr", "\r\x1b[K");
    this.isShown = false;
  }
}
