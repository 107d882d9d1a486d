// `bake lsp` serves a text editor over standard input and output. The server runs in a child process whose own output
// goes to standard error, so that nothing which a plugin prints or starts can get into the protocol.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Socket } from "node:net";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { reasonOf } from "../diagnostics/failure.js";
import type { CommonFlags } from "./report.js";
import { EXIT, printError } from "./terminal.js";

export interface LspFlags extends CommonFlags {
  /** True in the child process. */
  readonly child?: boolean;
}

/** The child's descriptors for the protocol. */
const [INPUT, OUTPUT] = [3, 4];
/** How long the server may stay once the editor has gone. It may be in a long check, or a plugin's endless loop. */
const GRACE_MS = 1000;

export function lsp(flags: LspFlags): Promise<number> {
  return flags.child ? runServer(flags) : relay();
}

async function relay(): Promise<number> {
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1), "--child"], {
    stdio: ["ignore", 2, 2, "pipe", "pipe"],
    windowsHide: true,
  });
  const input = child.stdio[INPUT] as Writable;
  // The server writes nothing, so it can be ended at any point.
  const end = () => child.kill("SIGKILL");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, end);
  process.stdout.on("error", end);
  // The input fails only once the child has ended, which `close` reports.
  input.on("error", () => {});
  process.stdin.on("end", () => setTimeout(end, GRACE_MS).unref()).pipe(input);
  (child.stdio[OUTPUT] as Readable).pipe(process.stdout);
  const [status] = await once(child, "close");
  process.stdin.destroy();
  return status ?? (child.killed ? EXIT.done : EXIT.failure);
}

/** The connection ends the process when the editor says so, closes the input, or is found to be gone. */
async function runServer({ folder }: LspFlags): Promise<number> {
  const { serveOver } = await import("../lsp/server.js");
  process.on("uncaughtException", (cause) => printError(`bake: a plugin left an error uncaught: ${reasonOf(cause)}`));
  const input = new Socket({ fd: INPUT, readable: true, writable: false });
  const output = new Socket({ fd: OUTPUT, readable: false, writable: true });
  serveOver(input, output, folder === "." ? [] : [resolve(folder)]);
  return EXIT.done;
}
