// Gets the address of an asset's page from `bake studio`. That command uses a running watcher's studio and ends, or
// else becomes the watcher, which then lasts as long as the editor's window.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { BakeCommand } from "./bake.js";

export class Studios {
  private readonly running = new Set<ChildProcess>();
  private last: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  /** Calls take turns, since two at once would each start a watcher. Without an `id`, it is the first page's address. */
  addressOf(bake: BakeCommand, root: string, id: string | undefined): Promise<string> {
    const address = this.last.then(() => this.start(bake, root, id));
    this.last = address.catch(() => {});
    return address;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(Array.from(this.running, (child) => child.kill() && once(child, "exit")));
  }

  private start({ command, args, env }: BakeCommand, root: string, id: string | undefined): Promise<string> {
    if (this.isClosed) throw new Error("The window is closing.");
    const words = [...args, "studio", "--no-open", ...(id === undefined ? [] : ["--", id])];
    const child = spawn(command, words, { cwd: root, env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    this.running.add(child);
    let errors = "";
    const note = (text: string) => {
      errors += text;
    };
    child.stderr.setEncoding("utf8").on("data", note);
    return new Promise((resolve, reject) => {
      const fail = (reason: string) => {
        this.running.delete(child);
        reject(new Error(`The studio did not start: ${reason}`));
      };
      child.on("error", ({ message }) => fail(message)).on("close", () => fail(errors.trim()));
      // A plugin may print lines of its own before the address.
      createInterface(child.stdout).on("line", (line) => {
        if (!/^http:\/\/\S+$/.test(line)) return;
        child.stderr.off("data", note).resume();
        resolve(line);
      });
    });
  }
}
