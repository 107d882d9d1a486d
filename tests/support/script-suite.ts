// The scripts of tests/script/suite/, with the project and the natives that they run in. Both runtimes run them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesBelow, TestProject } from "./project.js";

const SUITE = join(import.meta.dirname, "../script/suite");

/** Each script's file and text. */
export const suiteScripts = filesBelow(SUITE).map((file) => [file, readFileSync(join(SUITE, file), "utf8")]);

/** Returns the suite's project, with the text as its script `main`. */
export const suiteProject = (text) => new TestProject({ "s/main.zephyr": text }).copy(join(SUITE, "../project"), ".");

/** Returns what a script's `// run:` comment asks for. */
export const runOptionsOf = (text) => ({ ticks: 1, ...JSON.parse(/\/\/ run: (.*)/.exec(text)?.[1] ?? "{}") });

/** Returns the natives that the project declares. `Ask` adds to `tasks` a function that finishes its task. */
export function hostWith(tasks) {
  const health = new Map();
  return {
    Echo: (_, { text, times }) => text.repeat(times),
    Grow: (_, args) => {
      args.amount += 1;
      args.at.x += 1;
      args.tags.push("grown");
    },
    Describe: (self, args) =>
      `${self.id} ${JSON.stringify({ ...args, who: args.who?.id, weapon: args.weapon?.damage })}`,
    Best: () => "bow",
    Poke: (_, { who }) => who.send("OnHit", { damage: 1 }),
    Throw: () => {
      throw new Error("it broke");
    },
    Lie: () => "seven",
    Ask: (_, { answer }, task) => tasks.push(() => task.finish(answer)),
    Hurry: (_self, _args, task) => task.finish(),
    health: { get: ({ id }) => health.get(id) ?? 10, set: ({ id }, value) => health.set(id, value) },
    position: { get: () => ({ x: 1, y: 2 }) },
  };
}
