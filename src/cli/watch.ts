// `bake watch` builds whenever a file changes and prints each result, until a signal stops it.
import type { WatchReport } from "../bake/watch/result.js";
import { printable } from "../diagnostics/print.js";
import { type GameNews, LiveWatch } from "../server/live-watch.js";
import { type CommonFlags, printWaiting, reportFailure, reportRun } from "./report.js";
import { EXIT, isTerminal, ProgressLine, paintFor, printError } from "./terminal.js";

export interface WatchFlags extends CommonFlags {
  readonly strict?: boolean;
  readonly poll?: boolean;
  readonly port?: number;
  readonly host?: string;
  readonly allowOrigin?: string[];
}

/** This sequence clears the screen, and leaves the scrollback alone. */
const CLEAR_SCREEN = "\x1b[2J\x1b[H";

/** Reports are held back until `onReady` has finished, and then only the latest is printed. */
export async function watch(
  flags: WatchFlags,
  stopped: Promise<void>,
  onReady?: (watching: LiveWatch) => Promise<void>,
): Promise<number> {
  const { folder, target, strict, poll, json } = flags;
  const progress = new ProgressLine();
  const isInteractive = !json && isTerminal("stdout") && isTerminal("stderr");
  let showsDiagnostics = false;
  let held: WatchReport[] | undefined = onReady && [];
  const onReport = (report: WatchReport) => {
    progress.clear();
    if (held?.push(report)) return;
    // Old diagnostics are cleared, so that the screen shows only what is wrong now.
    if (isInteractive && showsDiagnostics) process.stderr.write(CLEAR_SCREEN);
    showsDiagnostics = !("run" in report) || report.run.diagnostics.length > 0;

    const reportFlags = { ...flags, live: watching.addresses?.live };
    if ("run" in report) reportRun(report.run, "baked", report.milliseconds, reportFlags, `${clock()} `);
    else reportFailure(report.failure, reportFlags, true);
  };
  const listen = flags.live !== false && { port: flags.port, host: flags.host, origins: flags.allowOrigin };
  // The first build may have a lot to process, and there is no watcher to close until it has ended.
  const stopper = new AbortController();
  void stopped.then(() => stopper.abort());
  const listeners = { onProgress: progress.update, onProcess: progress.updateProcessed, onWait: printWaiting };
  const watching = new LiveWatch(
    { folder, target, strict, poll, listen, ...listeners, onNotice: printError, signal: stopper.signal },
    { onReport, onGameNews: printGameNews },
  );
  await watching.start();
  await onReady?.(watching).catch((cause) => watching.close().then(() => Promise.reject(cause)));
  const latest = held?.at(-1);
  held = undefined;
  if (latest) onReport(latest);
  const { addresses } = watching;
  if (!json && addresses && !onReady) printError(`the studio is at ${addresses.tools}`);
  if (!json && addresses) printError(`games connect to ${addresses.live}`);
  if (!json) printError("watching for changes; Ctrl+C stops");
  await stopped;
  await watching.close();
  return EXIT.done;
}

function clock(): string {
  return new Date().toTimeString().slice(0, 8);
}

function printGameNews({ game, severity, message, details = [] }: GameNews): void {
  const label = severity ? `${paintFor("stderr")(severity === "error" ? "red" : "yellow", `${severity}:`)} ` : "";
  printError([`${clock()} [${printable(game)}] ${label}${printable(message)}`, ...details.map(printable)].join("\n"));
}
