// Runs tests/csharp/driver/Linked.cs: a C# game with a live link, whose frames go on while the test waits.
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { driver, start } from "./csharp.js";
import { soon } from "./live.js";

export async function linkedInCSharp(platform, project, options = {}) {
  const child = start(platform, await driver(platform), ["Linked"]);
  const waiting = [];
  createInterface(child.stdout).on("line", (line) => waiting.shift()(JSON.parse(line)));
  child.stderr.pipe(process.stderr);
  const ask = async (...step) => {
    child.stdin.write(`${JSON.stringify(step)}\n`);
    const { value, thrown } = await new Promise((answered) => waiting.push(answered));
    if (thrown !== undefined) throw new Error(thrown);
    return value;
  };
  let frames: NodeJS.Timeout | undefined;
  onTestFinished(() => {
    clearInterval(frames);
    child.stdin.end();
  });
  await ask("open", { build: project.path("build"), ...options });
  frames = setInterval(() => waiting.length === 0 && ask("poll"), 2);
  const until = (status) => soon(() => ask("status")).toMatchObject(status);
  const next = async () => {
    await until({ isWaiting: true });
    return ask("apply");
  };
  return { ask, until, next };
}
