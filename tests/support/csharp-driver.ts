// Keeps one C# driver running for each platform, since a new process spends most of its time compiling the runtime. A
// driver ends when its input closes, with the worker that started it.
import { createInterface } from "node:readline";
import { driver, start } from "./csharp.js";

const running = new Map();

async function startDriver(platform) {
  const child = start(platform, await driver(platform), ["any"]);
  const waiting = [];
  let stderr = "";
  child.stdin.on("error", () => {});
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  createInterface(child.stdout).on("line", (line) => waiting.shift().resolve(line));
  child.on("close", (status, signal) => {
    running.delete(platform);
    for (const { reject, name } of waiting) reject(new Error(`${name} ended with ${status ?? signal}:\n${stderr}`));
  });
  return (kind, request, index) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject, name: `${kind}, at request ${index},` });
      child.stdin.write(`${kind} ${JSON.stringify(request)}\n`);
    });
}

/** Does what `ask` does, in a process that earlier tests may have used. */
export async function askRunning(platform, kind, requests) {
  if (!running.has(platform)) running.set(platform, startDriver(platform));
  const send = await running.get(platform);
  return Promise.all(requests.map(async (request, i) => JSON.parse(await send(kind, request, i))));
}
