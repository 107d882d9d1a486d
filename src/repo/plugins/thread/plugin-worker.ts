// The program of a plugin's two threads. A thread's death is told only to its parent's event loop, and the build blocks
// while it waits for a plugin. So the build starts a supervisor, which starts the plugin's thread and tells of its end.
import { Worker, workerData } from "node:worker_threads";
import { systemCode } from "../../../diagnostics/failure.js";
import { BlockingChannel, type FromPlugin, type SupervisorData, type ThreadData, toThrown } from "./messages.js";
import { hostPlugin } from "./plugin-host.js";

function supervise({ exitPort, ...data }: SupervisorData): void {
  const channel = new BlockingChannel<FromPlugin, never>(exitPort, data.counter);
  let reason = "it exited, or waits for something that will never happen";
  new Worker(new URL(import.meta.url), { argv: process.argv.slice(2), workerData: data, transferList: [data.port] })
    .on("error", (cause) => {
      reason = systemCode(cause) === "ERR_WORKER_OUT_OF_MEMORY" ? "it ran out of memory" : toThrown(cause).message;
    })
    .on("exit", () => channel.send({ kind: "exit", reason }));
}

const data = workerData as SupervisorData | ThreadData;
if ("exitPort" in data) supervise(data);
else hostPlugin(data);
