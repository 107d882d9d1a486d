// `bake watch`
import type { WatchReport } from "../bake/watch/result.js";
import { Watch } from "../bake/watch/watch.js";
import { type CommonFlags, reportFailure, reportRun, tellOfWait } from "./report.js";
import { EXIT, isTerminal, Progress, printError } from "./terminal.js";

export interface WatchFlags extends CommonFlags {
  readonly strict?: boolean;
  readonly poll?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Leaves the scrollback alone. */
const CLEAR_SCREEN = "\x1b[2J\x1b[H";

export async function watch(flags: WatchFlags): Promise<number> {
  const { folder, target, strict, poll, json } = flags;
  const progress = new Progress();
  const isInteractive = !json && isTerminal("stdout") && isTerminal("stderr");
  let showsFaults = false;
  const onReport = (report: WatchReport) => {
    progress.clear();
    // What is on the screen is what is wrong now.
    if (isInteractive && showsFaults) process.stderr.write(CLEAR_SCREEN);
    showsFaults = !("run" in report) || report.run.diagnostics.length > 0;

    if ("run" in report)
      reportRun(report.run, "baked", report.milliseconds, flags, `${new Date().toTimeString().slice(0, 8)} `);
    else reportFailure(report.failure, flags, true);
  };
  const watching = new Watch(
    { folder, target, strict, poll, onProgress: progress.update, onWait: tellOfWait, onNotice: printError },
    onReport,
  );
  // A second signal finds no handler, and ends the process at once.
  const stopped = new Promise((stop) => {
    for (const signal of SIGNALS) process.once(signal, stop);
  });
  await watching.start();
  if (!json) printError("watching for changes; Ctrl+C stops");
  await stopped;
  await watching.close();
  return EXIT.done;
}
