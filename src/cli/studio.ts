// `bake studio` opens the editor in a browser, and starts a watcher to serve it unless one is running.
import { spawn } from "node:child_process";
import { Failure } from "../diagnostics/failure.js";
import { locateProject } from "../repo/locate-project.js";
import { connectToWatcher } from "../server/connect-to-watcher.js";
import { EXIT, print, printError } from "./terminal.js";
import { type WatchFlags, watch } from "./watch.js";

export interface StudioFlags extends WatchFlags {
  readonly open: boolean;
}

export async function studio(flags: StudioFlags, what: string | undefined, stopped: Promise<void>): Promise<number> {
  const show = (home: string) => {
    const page = what?.includes(":") ? "asset" : "table";
    const url = what === undefined ? home : `${home}#/${page}/${encodeURIComponent(what).replace("%3A", ":")}`;
    print(url);
    if (flags.open) openInBrowser(url);
  };
  // Games are connected to the watcher that is running, so its studio is the one that shows them.
  const hasOwnAddress = flags.port !== undefined || flags.host !== undefined;
  const running = hasOwnAddress ? undefined : await connectToWatcher(locateProject(flags.folder), flags.target);
  if (running) {
    running.close();
    show(running.url);
    printError("a watcher is running for this project already, and serves the studio");
    return EXIT.done;
  }
  return watch(flags, stopped, async (watching) => {
    if (!watching.addresses) throw new Failure("the studio needs a port to listen on");
    await watching.studio.prepare();
    show(watching.addresses.tools);
  });
}

function openInBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const [command = "xdg-open", ...args] = openers[process.platform] ?? [];
  spawn(command, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => printError("no browser could be started; open that address in one"))
    .unref();
}
